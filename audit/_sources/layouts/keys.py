"""Reading and writing keys in a known encoding."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from audit._sources.layouts.list_text import parse_list
from audit._sources.layouts.shapes.base import BadRecordError, Options, typed_like
from audit._sources.layouts.view import Column
from audit._sources.records import as_text, is_blank
from checks._core import column_key, letter, quote
from checks._text.labels import ALPHABETS, OTHER_ALPHABETS, bare_options, key_label
from checks._text.normal import tidy

INDEXES = ("index from 0", "index from 1")
_MARKS = {"letter": "upper", "circled digit": "circled", "Cyrillic letter": "cyrillic", "Hangul letter": "hangul"}
_AROUND_KEY = re.compile(
    r"^(?:(?:option|choice|answer|정답|보기|вариант|ответ)\s*:?\s*)?[(\[]?|[)\].:번]*$", re.IGNORECASE
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
SEVERAL = re.compile(r"[A-Za-z\d①-⑮](?:\s*[,;|/ ]\s*[A-Za-z\d①-⑮])+|[A-J]{2,}")


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    return _AROUND_KEY.sub("", text.strip().translate(_FULL_WIDTH)).upper()


def key_number(raw: Any) -> int | None:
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
    label = key_label(text)
    if label and label.place < len(options.texts) and label.rest in ("", *(texts[label.place] for texts in spellings)):
        return label.place
    if isinstance(raw, bool | float):  # A number or truth value that its writer left unquoted.
        forms = {text.lower(), ("no", "yes")[raw] if isinstance(raw, bool) else str(key_number(raw))}
        return next((place for place, option in enumerate(options.texts) if option.strip().lower() in forms), None)
    return None


def _by_mark(marks: str) -> Callable[[Any, Options], int | None]:
    places = {mark: place for place, mark in enumerate(marks)}
    return lambda raw, _: places.get(_bare(raw)) if isinstance(raw, str) and len(raw) < 20 else None


def _by_label(raw: Any, options: Options) -> int | None:
    text = as_text(raw).strip()
    return options.labels.index(text) if text in options.labels else None


def _by_index(base: int) -> Callable[[Any, Options], int | None]:
    return lambda raw, _: None if (number := key_number(raw)) is None else number - base


DECODERS: dict[str, Callable[[Any, Options], int | None]] = {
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
    return is_blank(raw) or raw in ([], "[]", "?") or key_number(raw) == -1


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
            return re.findall(r"[^\s,;|/]", raw) if isinstance(raw, str) and SEVERAL.fullmatch(raw.strip()) else [raw]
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
                place = DECODERS[self.encoding](part, options)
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
        numbers = [key_number(part) for part in self.parts(raw) or [None]]
        if self.encoding in INDEXES and None not in numbers:
            base = INDEXES.index(self.encoding)
            message = f"{self.column} is {raw}, but {size} choices allow {base} to {size - 1 + base}."
            other = (size if base == 0 else 0) in numbers
            hint = f"If answers count from {1 - base}, set answer_base = {1 - base}." if other else "Correct the key."
            raise BadRecordError(
                "key-range", message, hint, "answer-base" if self.contradicted and other else "invalid-record"
            )
        if self.encoding == "letter" and DECODERS["letter"](raw, options) is not None:
            raise BadRecordError(
                "key-range", f"{said}, but {size} choices allow A to {letter(size - 1)}.", "Correct the key."
            )
        label = key_label(tidy(as_text(raw))) if self.encoding == "option text" else None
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

    def can_move(self, values: dict[str, Any]) -> bool:
        """Whether `write` can point this record's one key elsewhere."""
        raw = self.column.get(values)
        if self.plural is None or (self.plural == "mask" and isinstance(raw, list)):
            return True
        lone = self.plural != "mask" and len(self.parts(raw) or ()) == 1
        return lone and (isinstance(raw, list) or self.encoding not in ("option text", "option label"))

    def write(self, values: dict[str, Any], old: Options, order: Sequence[int], texts: Sequence[str]) -> None:
        """Follow the options `old` to their new `order` and `texts`, writing the key as it was written before."""
        raw = self.column.get(values)
        if not self.can_move(values):
            if self.encoding == "option text" and self.plural == "list" and isinstance(raw, list):
                self.column.put(values, [tidy(entry) if isinstance(entry, str) else entry for entry in raw])
        elif self.plural == "mask":
            self.column.put(values, [raw[source] for source in order])
        else:
            was = self.read(raw, old)[0]
            wrapped = self.plural is not None and isinstance(raw, list)
            key = _moved_key(raw[0] if wrapped else raw, self, old, was, order.index(was), texts)
            self.column.put(values, [key] if wrapped else key)


def _moved_key(raw: Any, keys: Keys, old: Options, was: int, now: int, texts: Sequence[str]) -> Any:
    text = as_text(raw)
    if keys.encoding == "option text":
        if text == old.texts[was] or tidy(text) == tidy(old.texts[was]):
            return typed_like(raw, texts[now])
        if label := key_label(tidy(text)):
            alphabet = (ALPHABETS | OTHER_ALPHABETS)[label.alphabet]
            return tidy(text).replace(alphabet[was], alphabet[now], 1)
        return typed_like(raw, tidy(text))
    if was == now:
        return raw
    if keys.encoding in INDEXES or keys.encoding == "option label":
        mark = old.labels[now] if keys.encoding == "option label" else str(now + INDEXES.index(keys.encoding))
        if not isinstance(raw, str):
            return float(mark) if isinstance(raw, float) else int(mark)
        return mark if keys.encoding == "option label" else re.sub(r"\d+", mark, raw, count=1)
    # A letter, a circled digit or a column's name: its last mark moves along its alphabet.
    at, marks = next(
        (at, marks)
        for at in reversed(range(len(text)))
        for marks in ("0123456789", *ALPHABETS.values())
        if text[at] in marks
    )
    return text[:at] + marks[marks.index(text[at]) + now - was] + text[at + 1 :]
