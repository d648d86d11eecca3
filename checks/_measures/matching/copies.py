"""Items with the same passage, question and options."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from checks._core import Benchmark, Item, grouped, per_benchmark
from checks._measures.findings import by_subset
from checks._measures.matching.pairing import pairing
from checks._text.comparable import texts

_MEDIA = re.compile(
    r"(?<![a-z])(?:image|img|picture|photo|figure|diagram|audio|video|table|이미지|그림|사진|изображени)"
)


def media(item: Item) -> tuple[str, ...]:
    """What an item shows besides its text. The same question about another picture is another item."""
    return tuple(repr(item.fields[name]) for name in _media_columns(tuple(item.fields)))


@lru_cache(maxsize=256)
def _media_columns(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if _MEDIA.search(str(name).lower())]


def language_scope(benchmark: Benchmark) -> Callable[[Item], str | None]:
    """Where items have translations, only items of one language can be copies of each other."""
    return (lambda item: None) if pairing(benchmark).absent else (lambda item: item.language)


@per_benchmark
def copies(benchmark: Benchmark) -> list[list[Item]]:
    known, scope = texts(benchmark), language_scope(benchmark)
    groups = grouped(benchmark.items, lambda item: (scope(item), known[item].content))
    alike = (part for group in groups.values() if len(group) > 1 for part in grouped(group, media).values())
    return [group for group in alike if len(group) > 1]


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
