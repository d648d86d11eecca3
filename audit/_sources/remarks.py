"""What reading found or guessed, as remarks for the checks to report."""

from collections.abc import Sequence
from pathlib import Path

from audit._sources.layouts.keys import INDEXES
from audit._sources.parts import Part, Unread
from audit._sources.records import Note
from checks._core import Location, Remark


def reading_remarks(parts: Sequence[Part], unread: Sequence[Unread]) -> list[Remark]:
    remarks = list(map(_unread_remark, unread))
    for part in parts:
        notes = [
            *part.layouts[0].notes,
            *part.table.notes,
            *(note for layout in part.layouts[1:] for note in layout.notes),
        ]
        remarks += [_remark("invalid-record", note, part) for note in notes]
    return remarks + _base_remarks(parts)


def _unread_remark(one: Unread) -> Remark:
    return Remark(
        check="invalid-record",
        rule="copy" if one.rule == "copy" else "unread",
        severity=one.severity,
        message=f"not read: {one.reason}",
        hint="Audit it apart." if one.rule == "copy" else "Mend it, or name only the data files as SOURCE.",
        location=Location(one.shown),
        content=Path(one.shown).name,
    )


def _remark(check: str, note: Note, part: Part) -> Remark:
    place = part.place
    content = f"{place.subset}/{place.split}/{place.language}"
    return Remark(
        check,
        note.rule,
        note.severity,
        note.message,
        note.hint,
        Location(part.shown, None, note.line),
        subset=place.subset,
        content=content,
    )


def _base_remarks(parts: Sequence[Part]) -> list[Remark]:
    """What was guessed about the keys, and files that count differently from the rest."""
    notes = [(note, part) for part in parts for layout in part.layouts for note in layout.key_notes]
    guessed = [part for note, part in notes if note.rule == "from-one"]
    from_zero = [
        part
        for part in parts
        if (keys := part.layouts[0].keys) and keys.encoding == INDEXES[0] and part.spec.columns.answer_base is None
    ]
    if guessed and from_zero:
        hint = "Set [columns] answer_base; if the files really differ, set it for each of [[sources]]."
        for part in from_zero if len(from_zero) <= len(guessed) else guessed:
            base, other = (0, guessed[0]) if part in from_zero else (1, from_zero[0])
            message = f"keys were read as counting from {base} here, but from {1 - base} in {other.shown}."
            notes.append((Note("mixed-bases", "warning", message, hint), part))
    return [_remark("answer-base", note, part) for note, part in notes]
