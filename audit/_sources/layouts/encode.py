"""Items back to records, in the shape that each record had."""

import json
import re
from collections.abc import Sequence
from typing import Any

from audit._sources.layouts.detect import Layout
from audit._sources.layouts.keys import INDEXES, Keys
from audit._sources.layouts.options import (
    LABEL_NAMES,
    TEXT_NAMES,
    ColumnSeries,
    InQuestion,
    KeyAndDistractors,
    ListColumn,
    Options,
    member,
)
from audit._sources.records import Repeating, as_text, dump_json
from checks._text.labels import ALPHABETS, label_of
from checks._text.normal import tidy


def write_options(values: dict[str, Any], layout: Layout, order: Sequence[int], texts: Sequence[str]) -> None:
    """Place `p` takes the option that stood at `order[p]`, with the text `texts[p]`. The record is changed in place."""
    shape = layout.shape
    if isinstance(shape, InQuestion):
        question = as_text(shape.column.get(values))
        for (start, end), text in reversed(list(zip(shape.spans(question)[1], texts, strict=True))):
            question = question[:start] + text + question[end:]
        shape.column.put(values, question)
    elif isinstance(shape, ListColumn):
        _write_list(values, shape, order, texts)
    elif isinstance(shape, KeyAndDistractors) and shape.listed:
        shape.key.put(values, _like(shape.key.get(values), texts[0]))
        _write_list(values, ListColumn(shape.distractors[0]), range(len(texts) - 1), texts[1:])
    elif isinstance(shape, ColumnSeries | KeyAndDistractors):
        cells = [column.get(values) for column in shape.columns]
        for column, source, text in zip(shape.columns, order, texts, strict=False):
            column.put(values, _like(cells[source], text))


def _like(value: Any, text: str) -> Any:
    """A number stays a number, if its text is unchanged."""
    return value if as_text(value) == text else text


def _write_list(values: dict[str, Any], shape: ListColumn, order: Sequence[int], texts: Sequence[str]) -> None:
    raw, held, read = (
        shape.column.get(values),
        shape.container(values),
        shape.read(values) if len(texts) > 1 else Options(()),
    )
    moves = list(zip(order, texts, strict=True))
    new: Any
    if isinstance(held, list) and isinstance(held[0], dict):
        name, label = member(held[0], TEXT_NAMES), member(held[0], LABEL_NAMES) if read.labels else None
        new = [
            {**held[source], name: _like(held[source][name], text), **({label: held[place][label]} if label else {})}
            for place, (source, text) in enumerate(moves)
        ]
    elif isinstance(held, list):
        new = [_like(held[source], text) for source, text in moves]
    elif isinstance(held.get(name := member(held, TEXT_NAMES)), list):
        label = member(held, LABEL_NAMES) if read.labels else None
        parallel = [
            key
            for key, entries in held.items()
            if key != label and isinstance(entries, list) and len(entries) == len(texts)
        ]
        new = (
            held
            | {key: [held[key][source] for source in order] for key in parallel}
            | {name: [_like(held[name][source], text) for source, text in moves]}
        )
    elif read.marked is not None:
        marks = [mark for _, mark in (held.pairs if isinstance(held, Repeating) else held.items()) if mark is not None]
        new = Repeating(pairs := [(text, marks[source]) for source, text in moves])
        new.pairs = pairs
    else:
        names = list(held)
        new = held | {names[place]: _like(held[names[source]], text) for place, (source, text) in enumerate(moves)}
    shape.column.put(values, _as_string(new, raw, shape.separator) if isinstance(raw, str) else new)


def _as_string(value: Any, model: str, separator: str | None) -> str:
    if separator:
        return separator.join(value)
    try:
        json.loads(model, strict=False)
    except ValueError:
        as_numpy = isinstance(value, list) and not re.search(r"""['"\d]\s*,\s*['"\d-]""", model)
        return (
            f"[{' '.join(map(repr, value))}]" if as_numpy else repr(dict(value) if isinstance(value, dict) else value)
        )
    return dump_json(value, model)


def can_move(keys: Keys, values: dict[str, Any]) -> bool:
    """Whether `write_key` can point this record's one key elsewhere."""
    raw = keys.column.get(values)
    if keys.plural is None or (keys.plural == "mask" and isinstance(raw, list)):
        return True
    lone = keys.plural != "mask" and len(keys.parts(raw) or ()) == 1
    return lone and (isinstance(raw, list) or keys.encoding not in ("option text", "option label"))


def write_key(
    values: dict[str, Any], keys: Keys, old: Options, places: Sequence[int], order: Sequence[int], texts: Sequence[str]
) -> None:
    """Point the key at the options that stood at `places`, written as it was written before."""
    raw = keys.column.get(values)
    if can_move(keys, values) and keys.plural == "mask":
        keys.column.put(values, [raw[source] for source in order])
    elif can_move(keys, values):
        wrapped = keys.plural is not None and isinstance(raw, list)
        key = _key(raw[0] if wrapped else raw, keys, old, places[0], order.index(places[0]), texts)
        keys.column.put(values, [key] if wrapped else key)
    elif keys.encoding == "option text" and keys.plural == "list" and isinstance(raw, list):
        keys.column.put(values, [tidy(entry) if isinstance(entry, str) else entry for entry in raw])


def _key(raw: Any, keys: Keys, old: Options, was: int, now: int, texts: Sequence[str]) -> Any:
    text = as_text(raw)
    if keys.encoding == "option text":
        if text == old.texts[was] or tidy(text) == tidy(old.texts[was]):
            return _like(raw, texts[now])
        label = label_of(tidy(text))
        return (
            tidy(text).replace(ALPHABETS[label.alphabet][was], ALPHABETS[label.alphabet][now], 1)
            if label
            else _like(raw, tidy(text))
        )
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
