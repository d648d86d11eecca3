"""The corpus scan beside lm-evaluation-harness's decontamination code, and its memory at ten times the corpus.

Usage: python -m benchmarks.corpus DATA
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from lm_eval.decontamination.janitor import Janitor

import audit
from audit._corpus.shards import list_shards
from audit._corpus.workers import search_shard
from benchmarks.measure import BENCHLINT, measure
from benchmarks.planting import paragraphs, write_jsonl
from checks._measures.overlap.contamination import item_needles
from checks._measures.overlap.haystack import Haystack

MEGABYTES = 20


def shard(path: Path, texts: list[str], megabytes: int) -> Path:
    once = write_jsonl(path, [{"id": f"web-{at}", "text": text} for at, text in enumerate(texts)]).read_bytes()
    with path.open("wb") as out:
        for _ in range(-(-megabytes * 10**6 // len(once))):
            out.write(once)
    return path


def speeds(source: Path, path: Path) -> str:
    """Both read and parse the shard on one core. Neither's index building is timed."""
    benchmark, size = audit.load(source), path.stat().st_size / 1e6
    haystack, janitor = Haystack(item_needles(benchmark)[0]), Janitor()
    for item in benchmark:
        janitor.register_contaminant_python(" ".join([item.context, item.question, *item.choices]))
    start = time.process_time()
    assert not search_shard(list_shards(str(path))[0], haystack).fault
    ours, start = time.process_time() - start, time.process_time()
    with path.open() as lines:
        for line in lines:
            janitor.clean_python(json.loads(line)["text"])
    theirs = time.process_time() - start
    return f"{size / ours:.1f} MB/s per core; Janitor {size / theirs:.1f} MB/s; {theirs / ours:.1f} times"


def main() -> None:
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.jsonl")
        for name, host in (("mmlu/test", "xquad"), ("click", "korquad"), ("arc", "xquad")):
            texts = [paragraph["context"] for paragraph in paragraphs(data, host)]
            print(f"{name} in {host}: {speeds(data / name, shard(path, texts, MEGABYTES))}")
        command = [BENCHLINT, "check", data / "arc", "--select", "corpus-overlap", "--corpus"]
        small, large = (measure([*command, shard(path, texts, size * MEGABYTES)]) for size in (2, 20))
        print(
            f"one shard of {2 * MEGABYTES} MB: {small}; ten times that: {large}; memory {large.mib / small.mib:.2f} times"
        )


if __name__ == "__main__":
    main()
