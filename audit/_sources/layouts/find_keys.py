"""Choosing how a file writes its keys. That is decided once for the file, never row by row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from audit._profile.model import Columns
from audit._sources.layouts.keys import DECODERS, INDEXES, SEVERAL, Keys, as_list, key_number
from audit._sources.layouts.shapes.base import Options
from audit._sources.layouts.view import Column
from audit._sources.records import Note, is_blank
from checks._core import column_key

Sample = Sequence[tuple[Any, Options]]
"""Each record's raw key with its options."""
_DECLARED = {
    "index": (*INDEXES, "circled digit"),
    "letter": ("letter", "Cyrillic letter", "Hangul letter"),
    "label": ("option label",),
    "text": ("option text",),
}


@dataclass(frozen=True)
class KeyFit:
    """The best reading of one column as keys."""

    keys: Keys
    fit: float
    notes: tuple[Note, ...] = ()


def choose_encoding(column: Column, sample: Sample, declared: Columns, option_columns: Sequence[Column]) -> KeyFit:
    filled = [(raw, options) for raw, options in sample if not is_blank(raw)]
    names = tuple(column_key(option.path[-1]) for option in option_columns) if len(option_columns) > 1 else ()
    allowed = _DECLARED[declared.answer_encoding] if declared.answer_encoding else (*DECODERS, "column name")
    candidates = [Keys(column, encoding, plural, names) for plural in _plurals(filled) for encoding in allowed]
    readings = _readings(candidates, filled)
    if not readings:
        return KeyFit(Keys(column, _encoding_for_messages(filled, declared)), 0)
    most = max(map(_fitting, readings.values()))
    tied = [keys for keys, found in readings.items() if _fitting(found) == most]
    best, notes = _among_tied(tied, readings, filled, declared)
    if best.encoding in INDEXES and best.plural != "mask":
        bases = [replace(best, encoding=encoding) for encoding in INDEXES]
        from_zero, from_one = (readings.get(keys, [None] * len(filled)) for keys in bases)
        if (base := declared.answer_base) is not None:
            own, other = (from_zero, from_one) if base == 0 else (from_one, from_zero)
            best = replace(bases[base], contradicted=_rows_read(own) < _rows_read(other))
            notes = []
        elif not notes and _rows_read(from_zero) == _rows_read(from_one):
            message = "the keys fit counting from 0 and from 1; 0 was assumed."
            notes.append(Note("either-base", "note", message, "Set [columns] answer_base to 0 or 1."))
        elif best.encoding == INDEXES[1]:
            hint = "Most harnesses count from 0. Set [columns] answer_base = 1 to confirm."
            notes.append(Note("from-one", "note", "the keys count from 1.", hint))
    return KeyFit(best, most / len(sample), tuple(notes))


_Reading = list[tuple[int, ...] | None]
"""Each row's keys under one encoding, or None where it does not fit."""


def _fitting(reading: _Reading) -> int:
    return len(reading) - reading.count(None)


def _rows_read(reading: _Reading) -> set[int]:
    return {row for row, keys in enumerate(reading) if keys is not None}


def _readings(candidates: Sequence[Keys], filled: Sample) -> dict[Keys, _Reading]:
    """A spread of rows weeds out hopeless encodings; the rest are tried on every row."""
    trial = filled[:: max(1, len(filled) // 200)]
    rough = {keys: sum(keys.attempt(*row) is not None for row in trial) for keys in candidates}
    return {
        keys: [keys.attempt(*row) for row in filled]
        for keys, fitting in rough.items()
        if fitting > max(rough.values()) / 3 or (fitting and keys.encoding in INDEXES)
    }


def _encoding_for_messages(filled: Sample, declared: Columns) -> str:
    """Where no key fits, each row is rejected, in the terms of what was most likely meant."""
    if any(key_number(raw) is not None for raw, _ in filled):
        return INDEXES[declared.answer_base or 0]
    return _DECLARED[declared.answer_encoding][-1] if declared.answer_encoding else "option text"


def _among_tied(
    tied: list[Keys], readings: dict[Keys, _Reading], filled: Sample, declared: Columns
) -> tuple[Keys, list[Note]]:
    """The first, unless the keys are also option texts that point elsewhere, as the key 2 does among 4, 3, 2 and 1."""
    first = tied[0]
    by_text = next((keys for keys in tied if keys.encoding == "option text"), None)
    if by_text is None or declared.answer_base is not None or readings[by_text] == readings[first]:
        return first, []
    are_numbers = not any(isinstance(raw, str) for raw, _ in filled)
    if are_numbers or first.encoding not in INDEXES:
        best, rival = first, by_text
    else:
        # Strings that are among their options in every row are those options. An index that agrees is as good.
        best, rival = next(keys for keys in tied if readings[keys] == readings[by_text]), first
    message = f"the keys fit both {best.encoding} and {rival.encoding}, which disagree; read as {best.encoding}."
    hint = "Set [columns] answer_encoding, and answer_base for an index."
    return best, [Note("ambiguous", "warning", message, hint)]


def _plurals(filled: Sample) -> list[str | None]:
    """The forms worth trying. A few lists among single keys are faults, not a multi-answer set."""
    trial = [raw for raw, _ in filled[:: max(1, len(filled) // 500)]]
    if 2 * sum(as_list(raw) is not None for raw in trial) > len(trial):
        return [None, "mask", "list"]
    several = sum(isinstance(raw, str) and bool(SEVERAL.fullmatch(raw.strip())) for raw in trial)
    return [None, "joined"] if several >= max(3, len(trial) / 5) else [None]
