"""Items with the same passage, question and options."""

from collections.abc import Callable, Iterable
from typing import Any

from checks._core import Benchmark, Item, grouped, per_benchmark
from checks._measures.findings import by_subset
from checks._measures.matching.pairing import pairing
from checks._text.comparable import texts


def told_apart(group: list[Item]) -> list[list[Item]]:
    """The parts of a group of look-alikes that also agree in the unused columns which all of them have."""
    names = set.intersection(*({name for name, _ in item.extras} for item in group))
    parts = grouped(group, lambda item: tuple(extra for extra in item.extras if extra[0] in names))
    return [part for part in parts.values() if len(part) > 1]


def language_scope(benchmark: Benchmark) -> Callable[[Item], str | None]:
    """Where items have translations, only items of one language can be copies of each other."""
    return (lambda item: None) if pairing(benchmark).absent else (lambda item: item.language)


@per_benchmark
def copies(benchmark: Benchmark) -> list[list[Item]]:
    known, scope = texts(benchmark), language_scope(benchmark)
    groups = grouped(benchmark.items, lambda item: (scope(item), known[item].content))
    return [part for group in groups.values() if len(group) > 1 for part in told_apart(group)]


def across_languages(benchmark: Benchmark, groups: Iterable[list[Item]]) -> list[list[Item]]:
    """Join groups that are translations of each other, since they have one cause."""
    unit = pairing(benchmark).unit
    same = grouped(groups, lambda group: frozenset(unit.get(item, item) for item in group))
    return [[item for group in versions for item in group] for versions in same.values()]


def distinct(benchmark: Benchmark, items: Iterable[Item]) -> int:
    """How many items these are, translations apart."""
    unit = pairing(benchmark).unit
    return len({unit.get(item, item) for item in items})


def group_metrics(benchmark: Benchmark, groups: list[list[Item]]) -> dict[str, Any]:
    sizes = [distinct(benchmark, group) for group in groups]
    involved = {item for group in groups for item in group}
    return {
        "groups": len(groups),
        "pairs": sum(size * (size - 1) // 2 for size in sizes),
        "items": len(involved),
        "subsets": by_subset(benchmark.items, lambda part: {"items": len(involved.intersection(part))}),
    }
