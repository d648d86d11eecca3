"""Which items are translations of one another."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from checks._core import Benchmark, Item, Translation, grouped, listed, per_benchmark
from checks._text.language import UNKNOWN, base_language


class Pairable(Protocol):
    """An item, or what the reader has before it builds one."""

    @property
    def id(self) -> str: ...

    @property
    def pair(self) -> str | None: ...

    @property
    def language(self) -> str | None: ...


Entry = TypeVar("Entry", bound=Pairable)


@dataclass(frozen=True)
class Pairing(Generic[Entry]):
    source: str = ""
    languages: tuple[str, ...] = ()
    groups: tuple[Mapping[str, Entry], ...] = ()
    """Each item in all the languages that have it."""
    absent: str | None = None
    """Why there is nothing to pair."""
    unit: Mapping[Entry, Entry] = field(default_factory=dict)
    """For a translation, the item that it stands for in a count."""

    @property
    def pairs(self) -> list[tuple[Entry, Entry]]:
        return [
            (group[self.source], item)
            for group in self.groups
            if self.source in group
            for language, item in group.items()
            if language != self.source
        ]


@per_benchmark
def pairing(benchmark: Benchmark) -> Pairing[Item]:
    return pair_up(benchmark.items, benchmark.translation)


def pair_up(entries: Sequence[Entry], settings: Translation) -> Pairing[Entry]:
    by_language = grouped(entries, lambda item: item.language or UNKNOWN)
    languages = sorted({*by_language, *settings.languages})
    if len(languages) < 2:
        return Pairing(absent="the items are in one language")
    wanted = base_language(settings.source or "en")
    named = [language for language in languages if base_language(language) == wanted]
    if settings.source and not named:
        named = [settings.source]
        languages = sorted([*languages, settings.source])
    source = named[0] if named else max(languages, key=lambda language: len(by_language.get(language, ())))

    # Ids that start again in each split or subset pair only within it.
    scopes: list[tuple[str, ...]] = [(), ("split",), ("subset",), ("subset", "split")]
    candidates = [_match(by_language, scope) for scope in scopes]
    groups = min(candidates, key=lambda found: (found[1], len(found[0])))[0]
    shared = sum(len(group) > 1 for group in groups)
    # A few ids can coincide in unrelated files; translations share most of the smaller language's.
    second = sorted([0, *map(len, by_language.values())])[-2]
    if not settings.declared and (not shared or shared < second / 2):
        return Pairing(
            absent=f"{listed(languages)} share {'few' if shared else 'no'} ids; "
            'to pair them, set id_pattern or [translation] pair_by = "row"'
        )
    unit = {item: group.get(source, group[min(group)]) for group in groups for item in group.values()}
    return Pairing(source, tuple(languages), tuple(groups), None, unit)


def _match(by_language: Mapping[str, list[Entry]], scope: tuple[str, ...]) -> tuple[list[dict[str, Entry]], int]:
    """Group items by id within a scope, and count the ids that repeat in one language."""
    groups: dict[Hashable, dict[str, Entry]] = {}
    repeats = 0
    for language, items in by_language.items():
        seen: Counter[Hashable] = Counter()
        for item in items:
            key = (item.pair or item.id, *(getattr(item, name) for name in scope))
            repeats += seen[key] > 0
            groups.setdefault((key, seen[key]), {})[language] = item
            seen[key] += 1
    return list(groups.values()), repeats


@per_benchmark
def originals(benchmark: Benchmark) -> list[Item]:
    """The items without their translations."""
    unit = pairing(benchmark).unit
    return [item for item in benchmark.items if unit.get(item, item) is item]
