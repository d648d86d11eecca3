"""The files that were not read: as a list, as remarks, or as the refusal of a whole source."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from audit._profile.writing import toml_value
from audit._sources.discovery.source import Source
from audit._sources.parts import Part, Unread
from checks._core import AuditError, Location, Remark, UnreadFile, count
from checks._core.results import SEVERITIES


def keys_shown(part: Part) -> str:
    assert part.side_keys
    relative = os.path.relpath(part.side_keys.path, part.entry.path.parent)
    if "://" in part.entry.shown:
        return f"{part.entry.shown.rpartition('/')[0]}/{relative}"
    return os.path.normpath(Path(part.entry.shown).parent / relative)


def unread_of(outcomes: Sequence[Part | Unread], sources: Sequence[Source]) -> list[Unread]:
    """Those that reading gave up on, and those that were never taken for data."""
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    read = {part.shown for part in parts} | {keys_shown(part) for part in parts if part.side_keys}
    found = [outcome for outcome in outcomes if isinstance(outcome, Unread)]
    for source in sources:
        found += [Unread(one.file, one.reason, "error" if one.holds_data else None) for one in source.left]
        found += [Unread(name, "no config of the card names it.", None) for name in source.unlisted]
    return [one for one in dict.fromkeys(found) if one.severity or one.shown not in read]


def unread_files(unread: Sequence[Unread]) -> Iterator[UnreadFile]:
    """Those that may hold data come first."""
    for one in sorted(unread, key=lambda one: (*SEVERITIES, None).index(one.severity)):
        yield UnreadFile(one.shown, one.reason, holds_data=one.severity == "error")


def unread_remarks(unread: Sequence[Unread]) -> Iterator[Remark]:
    for one in unread:
        if one.severity:
            rule = "copy" if one.rule == "copy" else "unread"
            message, place = f"not read: {one.reason}", Location(one.shown)
            yield Remark("invalid-record", rule, one.severity, message, _hint(one), place, content=Path(one.shown).name)


def _hint(one: Unread) -> str:
    if one.rule == "copy":
        return "Audit it apart."
    exclude = "name it in [reading] exclude"
    if one.settings:
        return f"Its entry in [[sources]] would read it with columns = {toml_value(one.settings)}. Or {exclude}."
    return f"Mend it, or {exclude}."


def refusal(unread: Sequence[Unread]) -> AuditError:
    failed = [one for one in unread if one.severity] or unread or [Unread("the source", "it holds no rows.", "error")]
    worst = min(failed, key=lambda one: (one.severity or "", one.settings is None))
    message = f"{worst.shown}: {worst.reason}"
    if failed[1:]:
        message += f" Nor could the {count(len(failed) - 1, 'other file')} be read."
    if worst.settings:
        lines = [f"{name} = {toml_value(value)}" for name, value in worst.settings.items()]
        message += "\n".join(
            ["\nThis guess reads it. Check it, and save it as benchlint.toml beside the data:\n", "[columns]", *lines]
        )
    return AuditError(message)
