"""How a file writes its keys. That is decided once for the file, never row by row."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from audit._profile import Columns
from audit._sources.layouts.options import BadRecordError, Options, parse_list
from audit._sources.layouts.view import Column
from audit._sources.records import Note, as_text, is_blank
from checks._core import column_key, letter, quote
from checks._text.labels import ALPHABETS, bare_options, label_of
from checks._text.normal import tidy

Sample = Sequence[tuple[Any, Options]]
"""Each record's raw key with its options."""

INDEXES = ("index from 0", "index from 1")
_MARKS = {"letter": "upper", "circled digit": "circled", "Cyrillic letter": "cyrillic", "Hangul letter": "hangul"}
_DECLARED = {
    "index": (*INDEXES, "circled digit"),
    "letter": ("letter", "Cyrillic letter", "Hangul letter"),
    "label": ("option label",),
    "text": ("option text",),
}
_AROUND_KEY = re.compile(
    r"^(?:(?:option|choice|answer|정답|보기|вариант|ответ)\s*:?\s*)?[(\[]?|[)\].:번]*$", re.IGNORECASE
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SEVERAL = re.compile(r"[A-Za-z\d①-⑮](?:\s*[,;|/ ]\s*[A-Za-z\d①-⑮])+|[A-J]{2,}")


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    return _AROUND_KEY.sub("", text.strip().translate(_FULL_WIDTH)).upper()


def _number(raw: Any) -> int | None:
    if isinstance(raw, str):
        match = re.fullmatch(r"(-?\d{1,6})(?:[.,]0+)?", _bare(raw)) if len(raw) < 20 else None
        return int(match[1]) if match else None
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        return None
    return int(raw) if isinstance(raw, int) or raw.is_integer() else None


def _by_text(raw: Any, options: Options) -> int | None:
    if raw in options.texts:
        return options.texts.index(raw)
    text = tidy(as_text(raw))
    spellings = ([tidy(option) for option in options.texts], bare_options(options.texts))
    for texts in spellings:
        if text in texts:
            return texts.index(text)
    # In `B. oak` the label and the text must agree, since a harness may go by either.
    if (label := label_of(text)) and any(label.rest in texts[label.place : label.place + 1] for texts in spellings):
        return label.place
    if isinstance(raw, bool | float):  # A number or truth value that its writer left unquoted.
        forms = {text.lower(), ("no", "yes")[raw] if isinstance(raw, bool) else str(_number(raw))}
        return next((place for place, option in enumerate(options.texts) if option.strip().lower() in forms), None)
    return None


def _by_mark(marks: str) -> Callable[[Any, Options], int | None]:
    places = {mark: place for place, mark in enumerate(marks)}
    return lambda raw, _: places.get(_bare(raw)) if isinstance(raw, str) and len(raw) < 20 else None


def _by_label(raw: Any, options: Options) -> int | None:
    text = as_text(raw).strip()
    return options.labels.index(text) if text in options.labels else None


def _by_index(base: int) -> Callable[[Any, Options], int | None]:
    return lambda raw, _: None if (number := _number(raw)) is None else number - base


_DECODERS: dict[str, Callable[[Any, Options], int | None]] = {
    "option label": _by_label,
    **{name: _by_index(base) for base, name in enumerate(INDEXES)},
    **{name: _by_mark(ALPHABETS[alphabet]) for name, alphabet in _MARKS.items()},
    "option text": _by_text,
}


def as_list(raw: Any) -> list[Any] | None:
    if isinstance(raw, str) and raw.lstrip().startswith("["):
        raw = parse_list(raw)
    return raw if isinstance(raw, list) else None


def is_hidden(raw: Any) -> bool:
    return is_blank(raw) or raw in ([], "[]", "?") or _number(raw) == -1


@dataclass(frozen=True)
class Keys:
    column: Column
    encoding: str
    plural: str | None = None
    """`list`, `joined` (as in `A,C`) or `mask` (a 0 or 1 for each option), in a multi-answer set."""
    names: tuple[str, ...] = ()
    """The option columns, for keys that name one."""
    contradicted: bool = False
    """The keys fit only the base that the profile does not declare."""

    def parts(self, raw: Any) -> list[Any] | None:
        if self.plural is None:
            return None if isinstance(raw, list | dict) else [raw]
        if self.plural == "joined":
            return re.findall(r"[^\s,;|/]", raw) if isinstance(raw, str) and _SEVERAL.fullmatch(raw.strip()) else [raw]
        return as_list(raw)

    def attempt(self, raw: Any, options: Options) -> tuple[int, ...] | None:
        parts, size = self.parts(raw), len(options.texts)
        if not parts:
            return None
        if self.plural == "mask":
            fits = len(parts) == size and all(part in (0, 1) for part in parts)
            return tuple(place for place, part in enumerate(parts) if part) or None if fits else None
        places = set()
        for part in parts:
            if self.encoding == "column name":
                key = column_key(as_text(part))
                place = self.names.index(key) if key in self.names else None
            else:
                place = _DECODERS[self.encoding](part, options)
            if place is None or not 0 <= place < size:
                return None
            places.add(place)
        return tuple(sorted(places))

    def read(self, raw: Any, options: Options) -> tuple[int, ...]:
        if (keys := self.attempt(raw, options)) is not None:
            return keys
        size, said = len(options.texts), f"{self.column} is {quote(raw)}"
        if is_blank(raw) or raw == []:
            raise BadRecordError("blank-key", f"{self.column} is empty, while other rows have a key.", "Fill it in.")
        numbers = [_number(part) for part in self.parts(raw) or [None]]
        if self.encoding in INDEXES and None not in numbers:
            base = INDEXES.index(self.encoding)
            message = f"{self.column} is {raw}, but {size} choices allow {base} to {size - 1 + base}."
            other = (size if base == 0 else 0) in numbers
            hint = f"If answers count from {1 - base}, set answer_base = {1 - base}." if other else "Correct the key."
            raise BadRecordError(
                "key-range", message, hint, "answer-base" if self.contradicted and other else "invalid-record"
            )
        if self.encoding == "letter" and _DECODERS["letter"](raw, options) is not None:
            raise BadRecordError(
                "key-range", f"{said}, but {size} choices allow A to {letter(size - 1)}.", "Correct the key."
            )
        label = label_of(tidy(as_text(raw))) if self.encoding == "option text" else None
        if label and (place := _by_text(label.rest, options)) is not None:
            raise BadRecordError(
                "key-form", f"{said}, but that text is option {letter(place)}.", "Make the label and the text agree."
            )
        if self.encoding in ("option text", "option label") and self.parts(raw):
            raise BadRecordError(
                "key-form",
                f"{said}, which is no {self.encoding} of this item.",
                "Make the key match an option exactly.",
            )
        form = f"a list, by {self.encoding}" if self.plural else self.encoding
        raise BadRecordError("key-form", f"{said}, but this file gives keys as {form}.", "Write it like the others.")


@dataclass(frozen=True)
class Choice:
    """The best reading of one column as keys."""

    keys: Keys
    fit: float
    notes: tuple[Note, ...] = ()


def choose_encoding(column: Column, sample: Sample, declared: Columns, option_columns: Sequence[Column]) -> Choice:
    filled = [(raw, options) for raw, options in sample if not is_blank(raw)]
    names = tuple(column_key(option.path[-1]) for option in option_columns) if len(option_columns) > 1 else ()
    allowed = _DECLARED[declared.answer_encoding] if declared.answer_encoding else (*_DECODERS, "column name")
    candidates = [Keys(column, encoding, plural, names) for plural in _plurals(filled) for encoding in allowed]
    # A spread of rows weeds out hopeless encodings; the rest are judged on every row.
    trial = filled[:: max(1, len(filled) // 200)]
    rough = {keys: sum(keys.attempt(*row) is not None for row in trial) for keys in candidates}
    readings = {
        keys: [keys.attempt(*row) for row in filled]
        for keys in candidates
        if rough[keys] > max(rough.values()) / 3 or (rough[keys] and keys.encoding in INDEXES)
    }
    fits = {keys: len(found) - found.count(None) for keys, found in readings.items()}
    if not fits:
        numeric = any(_number(raw) is not None for raw, _ in trial)
        return Choice(
            Keys(
                column,
                INDEXES[declared.answer_base or 0]
                if numeric
                else allowed[-1]
                if declared.answer_encoding
                else "option text",
            ),
            0,
        )
    tied = [keys for keys in fits if fits[keys] == max(fits.values())]
    best, notes = tied[0], []
    typed = not any(isinstance(raw, str) for raw, _ in trial)
    text = next((keys for keys in tied if keys.encoding == "option text"), None)
    if text and best is not text and declared.answer_base is None and readings[text] != readings[best]:
        # Keys that happen to be among their options in every row are those options, unless their type says otherwise.
        agreeing = next((keys for keys in tied if keys is not text and readings[keys] == readings[text]), None)
        rival, best = (text, best) if typed or best.encoding not in INDEXES else (best, agreeing or text)
        message = f"the keys fit both {best.encoding} and {rival.encoding}, which disagree; read as {best.encoding}."
        notes.append(
            Note("ambiguous", "warning", message, "Set [columns] answer_encoding, and answer_base for an index.")
        )
    if best.encoding in INDEXES and best.plural != "mask":
        bases = [Keys(column, encoding, best.plural, names) for encoding in INDEXES]
        if declared.answer_base is not None:
            own, other = bases[declared.answer_base], bases[1 - declared.answer_base]
            wrong = fits.get(own, 0) < fits.get(other, 0) and all(
                mine is None or theirs is not None
                for mine, theirs in zip(readings.get(own, []), readings[other], strict=False)
            )
            return Choice(Keys(column, own.encoding, own.plural, names, wrong), max(fits.values()) / len(sample))
        if (
            not notes
            and fits.get(bases[0]) == fits.get(bases[1])
            and readings[bases[0]].count(None)
            == sum(a is b is None for a, b in zip(*(readings[base] for base in bases), strict=True))
        ):
            message = "the keys fit counting from 0 and from 1; 0 was assumed."
            notes.append(Note("either-base", "note", message, "Set [columns] answer_base to 0 or 1."))
        elif best is not text and best.encoding == INDEXES[1]:
            notes.append(
                Note(
                    "from-one",
                    "note",
                    "the keys count from 1.",
                    "Most harnesses count from 0. Set [columns] answer_base = 1 to confirm.",
                )
            )
    return Choice(best, fits[best] / len(sample), tuple(notes))


def _plurals(filled: Sample) -> list[str | None]:
    """The forms worth trying. A few lists among single keys are faults, not a multi-answer set."""
    trial = [raw for raw, _ in filled[:: max(1, len(filled) // 500)]]
    if 2 * sum(as_list(raw) is not None for raw in trial) > len(trial):
        return [None, "mask", "list"]
    several = sum(isinstance(raw, str) and bool(_SEVERAL.fullmatch(raw.strip())) for raw in trial)
    return [None, "joined"] if several >= max(3, len(trial) / 5) else [None]
