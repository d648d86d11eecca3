"""`writing-flaw` against BenchMarker's human labels.

Usage: python -m benchmarks.writing_flaws DATA [tuned|held-out]

Items are divided by a hash of their question. The rules were written with three quarters of them in view.
"""

import hashlib
import json
import sys
from pathlib import Path
from statistics import mean

from checks._core import Benchmark, Item
from checks._rules.style.writing_flaw import WritingFlaw

RULES = {
    "no_none_of_the_above": "none-of-the-above",
    "no_all_of_the_above": "all-of-the-above",
    "no_fill_in_blank": "blank",
    "avoid_negatives": "negative-stem",
    "equal_length_options": "long-key",
    "no_absolute_terms": "absolute",
    "no_vague_terms": "vague",
    "ordered_options": "unordered-numbers",
    "avoid_k_type": "combination",
    "avoid_repetition": "repeated-word",
}


def f1_scores(data: Path, held_out: bool) -> dict[str, float]:
    rows = map(json.loads, (data / "writing_flaws" / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    part = [row for row in rows if (hashlib.sha256(row["question"].encode()).digest()[0] % 4 == 3) == held_out]
    scores = {}
    for label, rule in RULES.items():
        own = [row for row in part if row["flaw_type"] == label]
        items = [
            Item("", "choice", row["question"], tuple(map(str, row["choices"])), (ord(row["answer"]) - ord("A"),))
            for row in own
        ]
        benchmark, check = Benchmark(tuple(items)), WritingFlaw(rules=(rule,))
        found = [any(check.faults(item, benchmark)) for item in items]
        both = sum(is_found and bool(row["label"]) for is_found, row in zip(found, own, strict=True))
        scores[rule] = 2 * both / (sum(found) + sum(bool(row["label"]) for row in own))
    return scores


def main() -> None:
    scores = f1_scores(Path(sys.argv[1]), sys.argv[2:] != ["tuned"])
    print(*(f"{rule}: {score:.2f}" for rule, score in scores.items()), f"mean: {mean(scores.values()):.3f}", sep="\n")


if __name__ == "__main__":
    main()
