"""Reading shards, resuming, and the three places where a scan can run."""

import bz2
import gzip
import json
import lzma
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
import pytest

import audit
from audit._corpus import reading, workers
from tests.helpers import command, named, result, rows, write
from tests.servers import dask_cluster, free_port, hub

RECORDS = rows(40)
PACKERS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def texts(at, filler=2):
    return ["Some other words."] * filler + ["\n".join([RECORDS[at]["question"], *RECORDS[at]["choices"]])]


def shard(path, at, filler=2):
    lines = texts(at, filler)
    return write(path, "\n".join(lines) if path.suffix == ".txt" else [{"text": text} for text in lines])


def scan(corpus, **arguments):
    return result("corpus-overlap", RECORDS, corpus=corpus, **arguments)


@pytest.mark.parametrize(
    ("suffix", "packing"),
    [(suffix, packing) for suffix in (".jsonl", ".txt") for packing in PACKERS]
    + [(suffix, "") for suffix in (".parquet", ".arrow", ".json")],
)
def test_formats(tmp_path, suffix, packing):
    path = write(
        tmp_path / f"packed{suffix}{packing}", PACKERS[packing](shard(tmp_path / f"plain{suffix}", 7).read_bytes())
    )
    (finding,) = (found := scan(path)).findings
    assert found.status == "flagged" and finding.item_ids == ("q0-7",) and finding.severity == "error"
    assert (finding.evidence["matches"][0]["shard"], finding.evidence["matches"][0]["record"]) == (str(path), 3)


def test_an_item_across_the_edge_of_a_block(tmp_path):
    filler = reading._BLOCK // len("Some other words.\n") - 1
    for suffix, content, record in (
        ("txt", "\n".join(texts(7, filler)), filler + 1),
        ("jsonl", [{"text": "\n".join(texts(7, filler))}], 1),
    ):
        (finding,) = scan(write(tmp_path / f"long.{suffix}", content)).findings
        assert finding.severity == "error" and finding.evidence["matches"][0]["record"] == record


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.jsonl.gz", gzip.compress(b'{"text": "abc"}\n' * 99, mtime=0)[:-9]),
        ("cut.txt.zst", PACKERS[".zst"](b"abc def " * 99)[:-4]),
        ("torn.jsonl", b'{"text": "a"}\n{"text": "b'),
        ("legacy.txt", "경복궁의 정전".encode("cp949")),
        ("bad.parquet", b"PAR1 nothing"),
        ("archive.zip", b"PK\x03\x04"),
        ("pointer.txt", b"version https://git-lfs.github.com/spec/v1\n"),
    ],
)
def test_an_unreadable_shard_is_named_and_never_clean(tmp_path, name, content):
    write(tmp_path / name, content)
    write(tmp_path / "clean.txt", "Nothing here.")
    for _ in range(2):
        report = audit.run(RECORDS, corpus=tmp_path)
        assert report.exit_code == 2 and name in report["corpus-overlap"].reason
    shard(tmp_path / "dirty.jsonl", 7)
    assert named(found := scan(tmp_path)) == {"q0-7"} and found.status == "inconclusive"


def test_finished_shards_are_remembered_until_either_side_changes(tmp_path, monkeypatch):
    searched, search = [], workers.search_shard

    def interrupted(one, searcher):
        searched.append(one.name)
        if len(searched) == 3:
            raise KeyboardInterrupt
        return search(one, searcher)

    monkeypatch.setattr(workers, "search_shard", interrupted)
    paths = [shard(tmp_path / f"{at}.jsonl", at) for at in range(4)]
    with pytest.raises(KeyboardInterrupt):
        scan(tmp_path)
    assert len(named(scan(tmp_path))) == 4 and len(searched) == 5
    shard(paths[0], 20)
    assert "q0-20" in named(scan(tmp_path)) and len(searched) == 6
    assert len(named(result("corpus-overlap", RECORDS[2:], corpus=tmp_path))) == 3


def test_a_hub_dataset_at_a_revision(tmp_path):
    shard(tmp_path / "old" / "data" / "train.parquet", 7)
    shard(tmp_path / "old" / "other" / "train.jsonl", 8)
    source = write(tmp_path / "test.jsonl", RECORDS)
    with hub({"some/corpus": {"v1": tmp_path / "old"}}) as address:
        done = subprocess.run(
            [
                Path(sys.executable).with_name("benchlint"),
                "check",
                source,
                "--corpus",
                "hf://datasets/some/corpus@v1/data",
                "--format",
                "json",
            ],
            env={name: value for name, value in os.environ.items() if not name.startswith("HF_")}
            | {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "home")},
            capture_output=True,
        )
    (found,) = (one for one in json.loads(done.stdout)["results"] if one["check"] == "corpus-overlap")
    assert [finding["item_ids"] for finding in found["findings"]] == [["q0-7"]] and not list(
        (tmp_path / "home").rglob("*.parquet")
    )


def test_a_pool_and_a_cluster_find_what_one_process_does(tmp_path, monkeypatch):
    def afresh(name, **arguments):
        monkeypatch.setenv("BENCHLINT_CACHE", str(tmp_path / name))
        return scan(tmp_path / "corpus", **arguments)

    for at in range(30):
        shard(tmp_path / "corpus" / f"{at}.jsonl", at % 25, 3000)
    expected = afresh("alone")
    assert len(named(expected)) == 25
    monkeypatch.setattr(workers, "_POOL_FROM", 1)
    assert afresh("pool") == expected
    with dask_cluster(Path(sys.executable).with_name("dask"), tmp_path, workers=2) as (address, victims):
        assert afresh("cluster", scheduler=address) == expected

        @contextmanager
        def kill_a_worker(label, total):
            yield lambda steps: len(victims) == 2 and victims.pop().kill()

        assert afresh("killed", scheduler=address, progress=kill_a_worker) == expected
        assert len(victims) == 1


def test_bad_flags(tmp_path):
    assert "no file is there" in command("check", "sample:heritage", "--corpus", tmp_path / "none").stderr
    assert "needs --corpus" in command("check", "sample:heritage", "--scheduler", f"127.0.0.1:{free_port()}").stderr


@pytest.mark.skipif(
    not Path("/proc/self/stat").exists() or (os.cpu_count() or 1) < 2, reason="needs /proc and two cores"
)
def test_workers_end_when_the_scan_is_killed(tmp_path):
    def processes_of(session):
        stats = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                stats.append(path.read_text().rpartition(") ")[2].split())
        return [stat for stat in stats if int(stat[3]) == session and stat[0] != "Z"]

    def wait_for(condition):
        deadline = time.monotonic() + 30
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.05)
        return condition()

    write(tmp_path / "test.jsonl", rows(8))
    for shard in range(40):
        write(tmp_path / "train" / f"{shard}.txt", "some ordinary words of a corpus " * 150_000)
    program = [sys.executable, "-c", "from audit._cli import main; main()", "check", "test.jsonl", "--corpus", "train"]
    scan = subprocess.Popen(program, cwd=tmp_path, start_new_session=True, stdout=subprocess.DEVNULL)
    assert wait_for(lambda: len(processes_of(scan.pid)) > 3)
    scan.kill()
    scan.wait()
    assert wait_for(lambda: not processes_of(scan.pid))
