"""Choosing among files that hold the same items, as a release may in several forms."""

from collections import Counter
from collections.abc import Sequence

from audit._sources.layouts import Decoded, decode_table
from audit._sources.parts import Part, Unread
from checks._core import Design

_Key = tuple[str | None, ...]


def one_copy(parts: Sequence[Part]) -> tuple[list[Part], list[Unread]]:
    """Prefer tables with more languages, then those that are no temperature run, then longer ones."""
    entries = {
        id(part): [
            entry
            for entry in decode_table(part.table, part.layouts, part.place, Design())
            if isinstance(entry, Decoded)
        ]
        for part in parts
    }

    def rank(part: Part) -> tuple[int, bool, int, int]:
        languages = {entry.item.language for entry in entries[id(part)]}
        return (
            -len(languages),
            "temp" in part.entry.path.name.lower(),
            -len(part.table.records),
            -len(part.layouts[0].roles),
        )

    holders: dict[_Key, str] = {}
    passed: dict[int, Unread] = {}
    for part in sorted(parts, key=rank):
        keys = _keys(entries[id(part)])
        known = [holders[key] for key in keys if key in holders]
        if 2 * len(known) > len(keys):
            others = len(keys) - len(known)
            reason = f"it repeats {known[0]}" + (f", but for {others:,} items that differ." if others else ".")
            passed[id(part)] = Unread(part.shown, reason, "warning" if others else "note", "copy")
        else:
            holders |= dict.fromkeys(keys, part.shown)
    return [part for part in parts if id(part) not in passed], list(passed.values())


def _keys(entries: Sequence[Decoded]) -> list[_Key]:
    """A copy may have reworded options, so they count only where many items ask the same thing."""
    asked = [(entry.item.language, entry.text.context, entry.text.question) for entry in entries]
    times = Counter(asked)
    return [(*key, entry.text.content if times[key] > 2 else "") for key, entry in zip(asked, entries, strict=True)]
