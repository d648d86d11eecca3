"""Choosing among files that hold the same items, as a release may in several forms."""

from collections import Counter
from collections.abc import Sequence

from audit._sources.parts import Part, Unread
from audit._sources.places import language_of

_Key = tuple[str | None, ...]


def one_copy(parts: Sequence[Part]) -> tuple[list[Part], list[Unread]]:
    """Prefer tables with more languages, then those that are no temperature run, then longer ones."""
    keys = {part: _keys(part) for part in parts}

    def rank(part: Part) -> tuple[int, bool, int, int]:
        languages = {key[0] for key in keys[part]}
        is_run = "temp" in part.entry.path.name.lower()
        return -len(languages), is_run, -len(part.table.records), -len(part.layouts[0].roles)

    holders: dict[_Key, str] = {}
    passed: dict[Part, Unread] = {}
    for part in sorted(parts, key=rank):
        known = [holders[key] for key in keys[part] if key in holders]
        if 2 * len(known) > len(keys[part]):
            others = len(keys[part]) - len(known)
            reason = f"it repeats {known[0]}" + (f", but for {others:,} items that differ." if others else ".")
            passed[part] = Unread(part.shown, reason, "warning" if others else "note", "copy")
        else:
            holders |= dict.fromkeys(keys[part], part.shown)
    return [part for part in parts if part not in passed], list(passed.values())


def _keys(part: Part) -> list[_Key]:
    """A copy may have reworded options, so they count only where many items ask the same thing."""
    sound = [(language_of(draft, part), draft.text) for draft in part.drafts if draft.text]
    asked = [(language, text.context, text.question) for language, text in sound]
    times = Counter(asked)
    return [(*key, text.content if times[key] > 2 else "") for key, (_, text) in zip(asked, sound, strict=True)]
