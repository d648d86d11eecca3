"""What reading found or guessed, as remarks for the checks to report."""

from collections.abc import Iterable, Iterator, Sequence

from audit._sources.layouts.decode import Draft
from audit._sources.layouts.keys import INDEXES
from audit._sources.layouts.unfold import OPTION_ROWS
from audit._sources.parts import Part, Unread
from audit._sources.records import Note
from audit._sources.unread import unread_remarks
from checks._core import Location, Remark
from checks._core.grouping import grouped
from checks._core.wording import count


def reading_remarks(parts: Sequence[Part], unread: Sequence[Unread]) -> list[Remark]:
    remarks = list(unread_remarks(unread))
    for part in parts:
        notes = [
            *part.layouts[0].notes,
            *part.table.notes,
            *_how_read(part),
            *(note for layout in part.layouts[1:] for note in layout.notes),
        ]
        remarks += [_remark("invalid-record", note, part) for note in notes]
    return remarks + _base_remarks(parts)


def _how_read(part: Part) -> Iterator[Note]:
    if part.table.unfolded == OPTION_ROWS:
        message = f"{part.file_rows:,} rows were read as the options of {count(len(part.table.records), 'question')}."
        yield Note("option-rows", "note", message, 'If each row is an item, set [columns] kind = "open".')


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
        # Splits and languages that version 1 of fingerprints did not know by these names.
        earlier=tuple(
            f"{place.subset}/{split}/{language}"
            for split in (place.split, None)
            for language in (place.language, "en", "und")
        ),
    )


def repeat_remarks(repeats: Iterable[Draft]) -> Iterator[Remark]:
    for config, drafts in grouped(repeats, lambda draft: draft.subset).items():
        message = (
            f"{count(len(drafts), 'row')} of config {config!r} repeat those of other configs, and were counted once."
        )
        hint = "List the other configs' files in it, so that it cannot fall out of step."
        yield Remark(
            "invalid-record", "umbrella", "note", message, hint, Location(drafts[0].location.file), content=str(config)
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
