"""The default audit beside dinostomp, beside itself on larger and degenerate sets, and start-up beside click's.

Usage: python -m benchmarks.speed DATA DINOSTOMP [million]
DINOSTOMP is the peer's command, from `pip install dinostomp==0.63.0` in an environment of its own.
"""

import compileall
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import audit
import checks
from benchmarks.measure import BENCHLINT, best, measure

Row = dict[str, Any]


def mmlu_rows(data: Path) -> list[Row]:
    return [
        {"question": item.question, "choices": item.choices, "answer": item.answer, "subject": item.subset}
        for item in audit.load(data / "mmlu" / "test")
    ]


def multiplied(rows: list[Row], times: int) -> Iterator[Row]:
    """Copies with their own cipher for all but the commonest words, so that each is English and unlike the others."""
    words = Counter(word for row in rows for word in re.findall("[a-z]+", row["question"]))
    common = {word for word, _ in words.most_common(150)}
    for copy in range(times):
        cipher = (
            str.maketrans(ascii_lowercase, "".join(random.Random(copy).sample(ascii_lowercase, 26))) if copy else {}
        )

        def disguise(text: str, cipher: dict[int, int] = cipher) -> str:
            return re.sub("[a-z]{2,}", lambda word: word[0] if word[0] in common else word[0].translate(cipher), text)

        yield from (
            row | {"question": disguise(row["question"]), "choices": list(map(disguise, row["choices"]))}
            for row in rows
        )


def templated(size: int) -> Iterator[Row]:
    rng = random.Random(0)
    for _ in range(size):
        crates, each = rng.randrange(100, 10_000), rng.randrange(10, 1000)
        choices = [f"{crates * each + error} parts" for error in rng.sample((0, -each, each, crates), 4)]
        question = (
            f"A warehouse receives {crates} crates, and each crate holds exactly {each} parts. None is lost, damaged or "
            "sent back, and the warehouse held no parts before the delivery. How many parts does it hold now?"
        )
        yield {"question": question, "choices": choices, "answer": choices.index(f"{crates * each} parts")}


def with_passages(rows: list[Row], size: int) -> Iterator[Row]:
    """Passages from one small vocabulary, so that every pair must be compared."""
    rng = random.Random(0)
    vocabulary = sorted({word for row in rows[:30] for word in row["question"].split()})
    for row in rows[:40]:
        yield row | {"context": " ".join(rng.choices(vocabulary, k=size))[:size]}


def saved(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def main() -> None:
    for package in (audit, checks):  # As an installed package is, and as the peers are.
        compileall.compile_dir(package.__path__[0], quiet=1)
    rows = mmlu_rows(Path(sys.argv[1]))
    ours, bare = best([BENCHLINT, "--help"], 20), best([sys.executable, "-c", "import click"], 20)
    print(
        f"--help: {1000 * ours.wall:.0f} ms; import click: {1000 * bare.wall:.0f} ms; {ours.wall / bare.wall:.2f} times"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = saved(Path(folder, "test.jsonl"), rows)
        once, peer = best([BENCHLINT, "check", path]), best([sys.argv[2], "stomp", path], 2)
        alone = best(["taskset", "-c", "0", BENCHLINT, "check", path])
        print(
            f"{len(rows):,} items on one core: {alone}; dinostomp: {peer}; {alone.cpu / peer.cpu:.2f} of its CPU time"
        )
        print(f"  on two cores: {once}; {once.wall / peer.wall:.2f} of its wall time", flush=True)
        size, ordinary = 10 * len(rows), best([BENCHLINT, "check", saved(path, multiplied(rows, 10))], 1)
        print(f"{size:,} items: {ordinary}; {ordinary.wall / once.wall:.1f} times the time")
        for name, made in (("one template", templated(size)), ("all identical", [rows[0]] * size)):
            cost = measure([BENCHLINT, "check", saved(path, made)])
            print(
                f"  {name}: {cost}; {cost.wall / ordinary.wall:.2f} times; {len(cost.output.splitlines())} lines of report"
            )
        short, long = (best([BENCHLINT, "check", saved(path, with_passages(rows, size))]) for size in (20_000, 80_000))
        print(f"40 passages of 80,000 characters: {long}; {long.cpu / short.cpu:.1f} times the CPU time of 20,000")
        if sys.argv[3:]:
            print(f"{72 * len(rows):,} items: {measure([BENCHLINT, 'check', saved(path, multiplied(rows, 72))])}")


if __name__ == "__main__":
    main()
