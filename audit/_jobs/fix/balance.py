"""Evening out the positions of keys with the fewest moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from audit._jobs.fix.fixed_order import FixedOrder, Unit
from audit._sources import SourcedBenchmark
from checks._core import digest, grouped
from checks._text.comparable import texts


@dataclass(frozen=True)
class Stuck:
    """A group that could not be balanced."""

    name: str
    counts: list[int]
    reasons: Counter[str]


def rebalance(
    benchmark: SourcedBenchmark, units: Sequence[Unit], fixed: FixedOrder, seed: int, rotate: bool
) -> tuple[dict[Unit, list[int]], list[Stuck]]:
    """For each unit that moves, the old place of each new option.

    Moving a key from the fullest position to the emptiest never needs undoing, so no plan has fewer moves. A move is
    a swap of two options; with `rotate`, it turns them all, which leaves the item's set of rotations as it was.
    """
    orders, stuck = {}, []
    several = len({unit[0].language for unit in units}) > 1
    keyed = (unit for unit in units if unit[0].keys and unit[0].ordered)
    for (subset, split, size, language), group in grouped(
        keyed, lambda unit: (unit[0].subset, unit[0].split, len(unit[0].choices), unit[0].language)
    ).items():
        counts = [sum(place in unit[0].keys for unit in group) for place in range(size)]
        if max(counts) - min(counts) <= 1:
            continue
        reasons = {unit: fixed.reason(unit) for unit in group}
        free = sorted(
            (unit for unit in group if reasons[unit] is None),
            key=lambda unit: digest(str(seed), texts(benchmark)[unit[0]].content),
        )
        movable = grouped(free, lambda unit: unit[0].keys[0])
        places = sorted(range(size), key=lambda place: digest(str(seed), str(subset), str(split), str(place)))
        while givers := [place for place in places if movable.get(place) and counts[place] > min(counts) + 1]:
            source, target = max(givers, key=counts.__getitem__), min(places, key=counts.__getitem__)
            swap = {source: target, target: source}
            orders[movable[source].pop()] = [
                (place + source - target) % size if rotate else swap.get(place, place) for place in range(size)
            ]
            counts[source] -= 1
            counts[target] += 1
        if max(counts) - min(counts) > 1:
            name = " ".join(filter(None, [subset, split, language if several else None, f"({size} options)"]))
            stuck.append(Stuck(name, counts, Counter(filter(None, reasons.values()))))
    return orders, stuck
