"""How often the cue checks raise an alarm on random keys, and the smallest effects that they find.

Usage: python -m benchmarks.false_alarms DATA [--seeds 200]
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import audit
from checks import Benchmark, Item

CUES = "position-imbalance,length-cue,hedging-cue,surface-cue,choices-only-probe"
SETS = ("click", "truthfulqa", "arc", "arc_ru", "commonsenseqa", "kmmlu", "bbq", "mmlu/test")
MOST_ITEMS = 2000


def redrawn(items: Sequence[Item], rng: random.Random) -> list[Item]:
    return [replace(item, keys=(rng.randrange(len(item.choices)),)) for item in items]


def alarm_rates(items: Sequence[Item], seeds: int, most: int = MOST_ITEMS) -> tuple[float, float]:
    """The shares of runs with a statistical error, and with any error or warning."""
    errors = alarms = 0
    for seed in range(seeds):
        rng = random.Random(seed)
        sample = rng.sample(list(items), min(most, len(items)))
        report = audit.run(Benchmark(tuple(redrawn(sample, rng))), select=CUES, seed=seed)
        assert not report.obstacles, report.obstacles
        found = {finding.severity for finding in report.findings}
        errors += "error" in found
        alarms += bool(found - {"note"})
    return errors / seeds, alarms / seeds


def power(
    items: Sequence[Item], check: str, favoured: Callable[[Item], int], size: int, points: int, seeds: int
) -> float:
    """The share of runs that find a cue which earns `points` over chance."""
    found = 0
    for seed in range(seeds):
        rng = random.Random(seed)
        sample = redrawn(rng.sample(list(items), size), rng)
        planted = [replace(item, keys=(favoured(item),)) if rng.random() < points / 75 else item for item in sample]
        found += bool(audit.run(Benchmark(tuple(planted)), select=check).findings)
    return found / seeds


def longest(item: Item) -> int:
    return max(range(len(item.choices)), key=lambda place: len(item.choices[place].strip()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=200)
    arguments = parser.parse_args()
    for name in SETS:
        items = audit.load(arguments.data / name).items
        errors, alarms = alarm_rates(items, arguments.seeds)
        print(
            f"{name}: {min(MOST_ITEMS, len(items))} items; error in {errors:.1%} of runs, error or warning in {alarms:.1%}",
            flush=True,
        )
    # Four options, one subset, and a single longest option, so that the planted size is the true one.
    pool = [
        replace(item, subset=None)
        for item in audit.load(arguments.data / "mmlu/test")
        if sorted(map(len, map(str.strip, item.choices)))[-2] < len(item.choices[longest(item)].strip())
    ]
    for check, favoured in (("position-imbalance", lambda item: 0), ("length-cue", longest)):
        for size in (100, 250, 1000):
            points = next(
                points for points in range(3, 60) if power(pool, check, favoured, size, points, arguments.seeds) >= 0.8
            )
            print(f"{check}, {size} items: found in 80% of runs from {points} points over chance", flush=True)


if __name__ == "__main__":
    main()
