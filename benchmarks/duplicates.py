"""The near-duplicate search beside rapidfuzz's comparison of all pairs.

Usage: python -m benchmarks.duplicates DATA
"""

import sys
import time
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

import audit
from benchmarks.planting import open_items, paragraphs
from checks._stats.similarity import similar_pairs
from checks._text.normal import loose

THRESHOLD = 90


def compare(name: str, texts: list[str]) -> None:
    start = time.process_time()
    scores = process.cdist(texts, texts, scorer=fuzz.ratio, score_cutoff=THRESHOLD, dtype=np.uint8)
    theirs, every = (
        time.process_time() - start,
        {pair for pair in map(tuple, np.argwhere(scores).tolist()) if pair[0] < pair[1]},
    )
    start = time.process_time()
    pairs = similar_pairs(texts, THRESHOLD)[0]
    ours, found = time.process_time() - start, len(every & set(map(tuple, pairs.tolist())))
    print(
        f"{name}: {found:,} of {len(every):,} pairs ({found / len(every):.1%}) in {ours:.2f} CPU s; cdist {theirs:.1f}; {theirs / ours:.0f} times"
    )


def main() -> None:
    data = Path(sys.argv[1])
    for name in ("mmlu/test", "click", "kobbq"):
        items = audit.load(data / name)
        compare(
            name, [loose(" ".join([item.context, item.question, *sorted(map(loose, item.choices))])) for item in items]
        )
    compare("korquad questions", sorted({row["question"] for row in open_items(paragraphs(data, "korquad"))}))


if __name__ == "__main__":
    main()
