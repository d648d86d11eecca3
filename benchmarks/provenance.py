"""How much planted contamination and how many swapped answers are found.

Usage: python -m benchmarks.provenance DATA
"""

import random
import sys
import tempfile
from pathlib import Path

import audit
from benchmarks.planting import disguised, open_items, paragraphs, planted_corpus, write_jsonl
from checks import CheckResult


def _rates(result: CheckResult, places: list[object], planted: set[object]) -> tuple[float, float]:
    """The shares flagged among the planted items and among the rest."""
    flagged = {place for finding in result.findings if finding.severity != "note" for place in finding.locations}
    return len(flagged & planted) / len(planted), len(flagged - planted) / (len(places) - len(planted))


def overlap(data: Path, name: str, host: str, folder: Path, seed: int = 0, whole: bool = True) -> tuple[float, float]:
    benchmark, rng = audit.load(data / name), random.Random(seed)
    chosen = rng.sample(benchmark.items, len(benchmark) // 5)
    plants = [disguised(item, rng) if whole else item.question for item in chosen]
    corpus = planted_corpus([paragraph["context"] for paragraph in paragraphs(data, host)], plants, rng)
    result = audit.run(benchmark, select="corpus-overlap", corpus=write_jsonl(folder / "corpus.jsonl", corpus))[
        "corpus-overlap"
    ]
    return _rates(result, [item.location for item in benchmark], {item.location for item in chosen})


def grounding(data: Path, name: str, folder: Path, seed: int = 0) -> tuple[float, float]:
    source, rng = paragraphs(data, name), random.Random(seed)
    sound, rows = open_items(source), open_items(source)
    swapped = rng.sample(range(len(rows)), len(rows) // 5)
    for at in swapped:
        rows[at]["answer"] = rng.choice([row for row in sound if row["source_doc_id"] != rows[at]["source_doc_id"]])[
            "answer"
        ]
    documents = write_jsonl(
        folder / "documents.jsonl", [{"id": f"p{at}", "text": one["context"]} for at, one in enumerate(source)]
    )
    benchmark = audit.load(write_jsonl(folder / "items.jsonl", rows))
    result = audit.run(benchmark, select="ungrounded-answer", documents=documents)["ungrounded-answer"]
    return _rates(result, [item.location for item in benchmark], {benchmark.items[at].location for at in swapped})


def main() -> None:
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        for name, host in (("click", "korquad"), ("arc", "xquad")):
            for whole in (True, False):
                found, alarms = overlap(data, name, host, Path(folder), 1, whole)
                print(
                    f"{name} in {host}, {'whole items' if whole else 'questions alone'}: {found:.1%} found, {alarms:.2%} of the rest flagged"
                )
            print(
                "{}, swapped answers: {:.1%} found, {:.2%} of the rest flagged".format(
                    host, *grounding(data, host, Path(folder), 1)
                )
            )


if __name__ == "__main__":
    main()
