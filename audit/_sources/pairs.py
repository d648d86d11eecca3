"""Joining the translations of an item, where their files leave that unsaid."""

import re
from collections.abc import Iterator, Sequence

from audit._sources.layouts.decode import Draft
from checks._core import Location, Remark, Translation, field_text, grouped
from checks._measures.matching.pairing import pair_up
from checks._text.language import base_language, language_code

_PAIR_COLUMNS = ("pair_id", "translation_id", "parallel_id", "original_id", "source_id")
_ByLanguage = dict[str | None, list[Draft]]


def set_pairs(drafts: Sequence[Draft], settings: Translation) -> list[Remark]:
    """Set what pairs translations, where that is not simply the id. Returns what was guessed."""
    sound = [draft for draft in drafts if draft.text]
    if settings.pair_by == "row":
        _pair_by_row(drafts)
        return []
    if settings.declared and not any(draft.own_id or draft.pair for draft in sound):
        _pair_by_row(drafts)
        message = "the items have no ids, so they were paired by row."
        return [_guess("by-row", message, 'Set [translation] pair_by = "row" to confirm it.', drafts[0])]
    by_language = grouped((draft for draft in sound if draft.pair is None), lambda draft: draft.language)
    if len(by_language) < 2 or set.intersection(*({draft.id for draft in own} for own in by_language.values())):
        return []
    for column, names in _candidates(by_language):
        if _pairs_up(by_language, names):
            for draft in drafts:
                draft.pair = draft.pair or names.get(draft) or _stem(draft.id, draft.language)
            return [_how_paired(names, column)]
    return []


def share_factors(drafts: Sequence[Draft], settings: Translation) -> None:
    """A translation's file may hold only its texts. Its items then stand in the cells of their sources."""
    sound = [draft for draft in drafts if draft.text]
    labelled = {draft.location.file for draft in sound if draft.factors}
    if labelled and any(draft.location.file not in labelled for draft in sound):
        for source, target in pair_up(sound, settings).pairs:
            if target.location.file not in labelled:
                target.factors = source.factors


def _pair_by_row(drafts: Sequence[Draft]) -> None:
    for rows in grouped(drafts, lambda draft: (draft.language, draft.subset, draft.split)).values():
        for number, draft in enumerate(rows, 1):
            draft.pair = draft.pair or f"row {number}"


def _candidates(by_language: _ByLanguage) -> Iterator[tuple[str | None, dict[Draft, str]]]:
    """Other names for the items: a part of the id, or another column."""
    drafts = [draft for own in by_language.values() for draft in own]
    if all(draft.own_id for draft in drafts):
        yield None, {draft: _stem(draft.id, draft.language) for draft in drafts}
    for column in _PAIR_COLUMNS:
        if any(field_text(own[0].record.values, column) for own in by_language.values()):
            yield column, {draft: field_text(draft.record.values, column) or draft.id for draft in drafts}


def _pairs_up(by_language: _ByLanguage, names: dict[Draft, str]) -> bool:
    """Whether the names tell items apart as well as the ids do, and the languages share most of them."""
    found = [{names[draft] for draft in own} for own in by_language.values()]
    ids = [{draft.id for draft in own} for own in by_language.values()]
    distinct = all(len(new) >= len(old) for new, old in zip(found, ids, strict=True))
    return distinct and 2 * len(set.intersection(*found)) >= min(map(len, found))


def _how_paired(names: dict[Draft, str], column: str | None) -> Remark:
    changed = next(draft for draft, name in names.items() if name != draft.id)
    if column:
        message = f"the languages share no id, so they were paired by {column}."
        return _guess("id-part", message, "Set [columns] id to confirm it.", changed)
    message = f"the languages share no whole id, so {changed.id!r} was paired as {changed.pair!r}, and the rest alike."
    return _guess("id-part", message, "Set id_pattern in [[sources]] to confirm it.", changed)


def _guess(rule: str, message: str, hint: str, about: Draft) -> Remark:
    return Remark("unpaired-translation", rule, "note", message, hint, Location(about.location.file))


def _stem(name: str, language: str | None) -> str:
    """An id without any path before it, and without its own language's code or name."""
    pieces = re.split(r"([-_.:])", name.rpartition("/")[2])
    own = base_language(language)
    for at in reversed(range(0, len(pieces), 2)):
        if pieces[at] == language or language_code(pieces[at]) == own:
            del pieces[max(at - 1, 0) : max(at + 1, 2)]
            break
    return "".join(pieces)
