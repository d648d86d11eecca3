"""Choosing among files that hold the same items, as a release may in several forms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from audit._sources.discovery.files import matches_any
from audit._sources.layouts.decode import Draft
from audit._sources.layouts.shapes.base import BadRecordError
from audit._sources.parts import Part, Unread
from audit._sources.places import language_of
from checks._core import Remark, quote

_Key = tuple[str | None, ...]
_HINT = "Make the copy agree with the original, or audit it apart."


class Chosen(NamedTuple):
    parts: list[Part]
    passed: list[Unread]
    differences: list[Remark]


def one_copy(parts: Sequence[Part]) -> Chosen:
    """Prefer tables with more languages, then those that the profile does not call copies, then longer ones."""
    keys = {part: _keys(part) for part in parts}

    def rank(part: Part) -> tuple[int, bool, int, int]:
        languages = {key[0] for key in keys[part].values()}
        is_copy = matches_any(part.entry.path, part.reading.copies)
        return -len(languages), is_copy, -len(part.table.records), -len(part.layouts[0].roles)

    originals: dict[_Key, list[Draft]] = defaultdict(list)
    passed: dict[Part, Unread] = {}
    differences: list[Remark] = []
    for part in sorted(parts, key=rank):
        known = [originals[key][0] for key in keys[part].values() if key in originals]
        if 2 * len(known) <= len(keys[part]):
            for draft, key in keys[part].items():
                originals[key].append(draft)
            continue
        found = [
            remark for draft in part.drafts for remark in _compare(draft, originals.get(keys[part].get(draft, ()), []))
        ]
        reason = f"it repeats {known[0].location.file}" + (
            f", but for {len(found):,} items that differ." if found else "."
        )
        passed[part] = Unread(part.shown, reason, "warning" if found else "note", "copy")
        differences += found
    return Chosen([part for part in parts if part not in passed], list(passed.values()), differences)


def _keys(part: Part) -> dict[Draft, _Key]:
    """A copy may have reworded options, so they count only where many items ask the same thing."""
    sound = {draft: draft.text for draft in part.drafts if draft.text}
    asked = {draft: (language_of(draft, part), text.context, text.question) for draft, text in sound.items()}
    times = Counter(asked.values())
    return {draft: (*key, sound[draft].content if times[key] > 2 else "") for draft, key in asked.items()}


def _compare(copy: Draft, originals: Sequence[Draft]) -> Iterator[Remark]:
    faults = [_difference(copy, original) for original in originals] or [_unmatched(copy)]
    if None not in faults and (fault := faults[0]):
        rule, message = fault
        content = copy.text.identity if copy.text else copy.id
        yield Remark(
            "invalid-record", f"copy-{rule}", "warning", message, _HINT, copy.location, copy.id, content=content
        )


def _unmatched(copy: Draft) -> tuple[str, str]:
    if isinstance(copy.content, BadRecordError):
        return "invalid", f"in this copy, {copy.content.message}"
    return "question", f"the original has no item that asks {quote(copy.content.question)}."


def _difference(copy: Draft, original: Draft) -> tuple[str, str] | None:
    assert copy.text and original.text
    own, other, place = copy.text, original.text, original.location
    if own.content != other.content:
        changed = [option for option in own.options if option not in other.options] or list(own.options)
        return "options", f"the options differ from those at {place}: here {quote(changed[0] if changed else '')}."
    if own.options != other.options:
        return "order", f"the options stand in another order than at {place}."
    if own.keyed != other.keyed:
        return "key", f"the key differs from that at {place}."
    for name in sorted(copy.factors.keys() & original.factors.keys()):
        here, there = copy.factors[name], original.factors[name]
        if here != there and here.isascii() == there.isascii():  # A label in another script is a translation.
            return "factor", f"{name} is {quote(here)}, but {quote(there)} at {place}."
    return None
