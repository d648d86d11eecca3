"""Options in one column, as a list or a mapping."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from audit._sources.layouts.list_text import list_text, parse_list
from audit._sources.layouts.shapes.base import BadRecordError, Options, Shape, option_texts, typed_like
from audit._sources.layouts.view import Column
from audit._sources.records import Repeating, as_text, is_blank
from checks._core import column_key, quote

TEXT_NAMES = ("text", "texts", "content", "option", "choice", "choices", "options", "value", "answer", "atext")
LABEL_NAMES = ("label", "labels", "key", "letter", "id")
_MARK_NAMES = ("iscorrect", "correct", "isanswer", "score", "label", "labels")


def member(record: dict[Any, Any], names: tuple[str, ...]) -> Any:
    """The key of a nested record that has the first of these names."""
    keys = {column_key(str(key)): key for key in record}
    return next((keys[name] for name in names if name in keys), None)


def _marks(values: list[Any]) -> tuple[int, ...] | None:
    """The places marked true, if these are truth values."""
    if all(isinstance(value, int | float) and value in (0, 1) for value in values):
        return tuple(place for place, value in enumerate(values) if value)
    return None


@dataclass(frozen=True)
class ListColumn(Shape):
    """One column with a list of texts or of records, parallel lists, or a mapping; perhaps inside a string."""

    ordered = True
    column: Column
    separator: str | None = None

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.column,)

    def describe(self) -> str:
        return str(self.column)

    def container(self, values: dict[str, Any]) -> Any:
        value = self.column.get(values)
        if isinstance(value, str) and value.strip():
            return value.split(self.separator) if self.separator else parse_list(value)
        return [] if is_blank(value) else value

    def read(self, values: dict[str, Any]) -> Options:
        held = self.container(values)
        if isinstance(held, list):
            return (
                _from_records(held)
                if held and all(isinstance(entry, dict) for entry in held)
                else Options(option_texts(held))
            )
        if isinstance(held, dict):
            return _from_mapping(held)
        message = f"{self.column} is {quote(self.column.get(values))}, not a list of options."
        raise BadRecordError("options", message, 'Write it as ["one", "two"].')

    def write(self, values: dict[str, Any], order: Sequence[int], texts: Sequence[str]) -> None:
        raw, held = self.column.get(values), self.container(values)
        # A lone distractor is a list too short to read as options.
        old = self.read(values) if len(texts) > 1 else Options(())
        moves = list(zip(order, texts, strict=True))
        new = _moved_list(held, old, moves) if isinstance(held, list) else _moved_mapping(held, old, moves)
        if not isinstance(raw, str):
            self.column.put(values, new)
        else:
            self.column.put(values, self.separator.join(new) if self.separator else list_text(new, raw))

    def names_fields(self, values: dict[str, Any]) -> bool:
        held = self.column.get(values)
        return isinstance(held, dict) and self.read(values).texts[0] in held


def _from_records(records: list[dict[str, Any]]) -> Options:
    text, label, mark = (member(records[0], names) for names in (TEXT_NAMES, LABEL_NAMES, _MARK_NAMES))
    if text is None:
        raise BadRecordError("options", f"no text field in the option {quote(records[0])}.", "Call it `text`.")
    marks = [record.get(mark) for record in records]
    marked = (
        _marks(marks)
        if mark and (mark != label or len(set(map(str, marks))) < len(marks) or isinstance(marks[0], bool))
        else None
    )
    labels = tuple(as_text(record.get(label)) for record in records) if label and marked is None else ()
    return Options(option_texts([record.get(text) for record in records]), labels, marked)


def _from_mapping(mapping: dict[Any, Any]) -> Options:
    text = member(mapping, TEXT_NAMES)
    if isinstance(mapping.get(text), list):
        other = mapping.get(member(mapping, (*LABEL_NAMES, *_MARK_NAMES)))
        other = other if isinstance(other, list) else []
        if other and len(other) != len(mapping[text]):
            raise BadRecordError(
                "options", f"{len(mapping[text])} options have {len(other)} labels.", "Give each one label."
            )
        marked = _marks(other) if other else None
        return Options(option_texts(mapping[text]), tuple(map(as_text, other)) if marked is None else (), marked)
    pairs = mapping.pairs if isinstance(mapping, Repeating) else list(mapping.items())
    # Parquet pads each row's mapping with the other rows' names.
    while len(pairs) > 2 and pairs[-1][1] is None:
        pairs = pairs[:-1]
    if not all(len(str(name)) == 1 for name, _ in pairs):
        given = [pair for pair in pairs if pair[1] is not None]
        if (marked := _marks([value for _, value in given])) is not None:
            return Options(option_texts([name for name, _ in given]), (), marked)
    elif len(pairs) > 2 and (marked := _marks([value for _, value in pairs])) is not None:
        return Options(option_texts([name for name, _ in pairs]), (), marked)
    return Options(option_texts([value for _, value in pairs]), tuple(str(name) for name, _ in pairs))


_Moves = list[tuple[int, str]]
"""For each place, where its option stood and its new text."""


def _moved_list(held: list[Any], old: Options, moves: _Moves) -> list[Any]:
    if not isinstance(held[0], dict):
        return [typed_like(held[source], text) for source, text in moves]
    name = member(held[0], TEXT_NAMES)
    moved = [held[source] | {name: typed_like(held[source][name], text)} for source, text in moves]
    if old.labels:  # Labels stay in their places.
        label = member(held[0], LABEL_NAMES)
        return [new | {label: earlier[label]} for new, earlier in zip(moved, held, strict=True)]
    return moved


def _moved_mapping(held: dict[Any, Any], old: Options, moves: _Moves) -> dict[Any, Any]:
    name = member(held, TEXT_NAMES)
    if isinstance(held.get(name), list):
        label = member(held, LABEL_NAMES) if old.labels else None
        parallel = {
            key: [entries[source] for source, _ in moves]
            for key, entries in held.items()
            if key != label and isinstance(entries, list) and len(entries) == len(moves)
        }
        return held | parallel | {name: [typed_like(held[name][source], text) for source, text in moves]}
    if old.marked is not None:
        marks = [mark for _, mark in (held.pairs if isinstance(held, Repeating) else held.items()) if mark is not None]
        marked = Repeating(pairs := [(text, marks[source]) for source, text in moves])
        marked.pairs = pairs
        return marked
    labels = list(held)
    return held | {labels[place]: typed_like(held[labels[source]], text) for place, (source, text) in enumerate(moves)}
