"""The heritage profile beside no profile, and four commands on MMLU beside themselves on ten times as many items.

Usage: python -m benchmarks.commands DATA
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from audit._samples import SAMPLES
from benchmarks.measure import BENCHLINT, Cost, best, measure
from benchmarks.speed import Row, mmlu_rows, multiplied, saved


def profile_cost(folder: Path) -> None:
    """On 1,547 items, about heritage-ko-bench's size: the sample, with each copy's syllables shifted."""
    shutil.copytree(SAMPLES / "heritage", folder, ignore=shutil.ignore_patterns("*.md"))
    for path in folder.glob("*/*.jsonl"):
        text = path.read_text(encoding="utf-8")
        ciphers = ({0xAC00 + at: 0xAC00 + (at + 588 * copy) % 11172 for at in range(11172)} for copy in range(13))
        path.write_text("".join(map(text.translate, ciphers)), encoding="utf-8")
    plain, contracted = (
        best([BENCHLINT, "check", folder, *flags], 5) for flags in ((), ("--profile", "heritage-ko-bench"))
    )
    print(
        f"heritage profile, empty cache: {contracted}; none: {plain}; {contracted.cpu / plain.cpu:.2f} times",
        flush=True,
    )


def costs(rows: list[Row], folder: Path) -> dict[str, Cost]:
    rng, rows = random.Random(0), [row | {"id": str(at)} for at, row in enumerate(rows)]
    folder.mkdir()
    old = saved(folder / "old.jsonl", rows)
    edited = (row | {"question": f"{row['question']} Why?"} if rng.random() < 0.01 else row for row in rows)
    answers = ({"model": model, "item_id": row["id"], "choice": rng.choice("ABCD")} for model in "xyz" for row in rows)
    lines = {
        "diff": ["diff", old, saved(folder / "new.jsonl", edited)],
        "fix": ["fix", old, "--out", folder / "fixed"],
        "score": ["score", old, "--responses", saved(folder / "answers.jsonl", answers)],
        "review start": ["review", "start", old, "--reviewer", "a", "--out", folder / "a.html"],
    }
    return {name: measure([BENCHLINT, *line]) for name, line in lines.items()}


def main() -> None:
    rows = mmlu_rows(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        profile_cost(Path(folder, "heritage"))
        small, large = costs(rows, Path(folder, "small")), costs(list(multiplied(rows, 10)), Path(folder, "large"))
    for name in small:
        print(
            f"{name}: {small[name]}; ten times the items: {large[name]}; {large[name].cpu / small[name].cpu:.1f} times"
        )


if __name__ == "__main__":
    main()
