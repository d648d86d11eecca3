"""Joining the translations of an item, where their files leave that unsaid."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from audit._profile import Profile
from audit._sources.parts import Part
from checks._core import Benchmark, Item, Location, Remark, grouped
from checks._measures.matching.pairing import pairing
from checks._text.language import base_language, language_code

_PAIR_COLUMNS = ("pair_id", "translation_id", "parallel_id", "original_id", "source_id")


def set_pairs(items: Sequence[Item], rejected: list[Remark], parts: Sequence[Part], profile: Profile) -> list[Remark]:
    """Set what pairs translations, where that is not simply the id. The items are still private to the reader."""
    nameless = profile.translation.declared and not any(item.own_id or item.pair for item in items)
    if profile.translation.pair_by == "row" or nameless:
        order = {part.shown: at for at, part in enumerate(parts)}
        rows: list[Item | Remark] = [*items, *rejected]
        seen: Counter[tuple[str | None, ...]] = Counter()
        for row in sorted(rows, key=lambda row: (order[row.location.file], row.location.row or 0)):
            seen[scope := (row.language, row.subset, row.split)] += 1
            object.__setattr__(row, "pair", row.pair or f"row {seen[scope]}")
        guess = Remark(
            "unpaired-translation",
            "by-row",
            "note",
            "the items have no ids, so they were paired by row.",
            'Set [translation] pair_by = "row" to confirm it.',
            Location(parts[0].shown),
        )
        return [] if profile.translation.pair_by == "row" else [guess]
    by_language = grouped((item for item in items if item.pair is None), lambda item: item.language)
    if len(by_language) < 2 or set.intersection(*({item.id for item in part} for part in by_language.values())):
        return []
    for column, names in _candidates(by_language):
        if _pairs_up(by_language, names):
            return [_adopt(names, rejected, column)]
    return []


def share_factors(benchmark: Benchmark) -> None:
    """A translation's file may hold only its texts. Its items then stand in the cells of their sources."""
    labelled = {item.location.file for item in benchmark.items if item.factors}
    if 0 < len(labelled) < len(benchmark.files):
        for source, target in pairing(benchmark).pairs:
            if target.location.file not in labelled:
                object.__setattr__(target, "factors", source.factors)


def _candidates(by_language: dict[str | None, list[Item]]) -> Iterator[tuple[str | None, dict[Item, str]]]:
    """Other names for the items: a part of the id, or another column."""
    items = [item for part in by_language.values() for item in part]
    if all(item.own_id for item in items):
        yield None, {item: _stem(item.id, item.language) for item in items}
    for column in _PAIR_COLUMNS:
        if any(part[0].value(column) for part in by_language.values()):
            yield column, {item: item.value(column) or item.id for item in items}


def _pairs_up(by_language: dict[str | None, list[Item]], names: dict[Item, str]) -> bool:
    """Whether the names tell items apart as well as the ids do, and the languages share most of them."""
    found = [{names[item] for item in part} for part in by_language.values()]
    distinct = all(
        len(own) >= len({item.id for item in part}) for own, part in zip(found, by_language.values(), strict=True)
    )
    return distinct and 2 * len(set.intersection(*found)) >= min(map(len, found))


def _adopt(names: dict[Item, str], rejected: list[Remark], column: str | None) -> Remark:
    changed = next(item for item, name in names.items() if name != item.id)
    for item, name in names.items():
        object.__setattr__(item, "pair", name)
    for row in rejected:
        object.__setattr__(row, "pair", row.pair or _stem(row.item_id or "", row.language))
    if column:
        message, hint = (
            f"the languages share no id, so they were paired by {column}.",
            "Set [columns] id to confirm it.",
        )
    else:
        message = (
            f"the languages share no whole id, so {changed.id!r} was paired as {changed.pair!r}, and the rest alike."
        )
        hint = "Set id_pattern in [[sources]] to confirm it."
    return Remark("unpaired-translation", "id-part", "note", message, hint, Location(changed.location.file))


def _stem(name: str, language: str | None) -> str:
    """An id without any path before it, and without its own language's code or name."""
    pieces = re.split(r"([-_.:])", name.rpartition("/")[2])
    own = base_language(language)
    for at in reversed(range(0, len(pieces), 2)):
        if pieces[at] == language or language_code(pieces[at]) == own:
            del pieces[max(at - 1, 0) : max(at + 1, 2)]
            break
    return "".join(pieces)
