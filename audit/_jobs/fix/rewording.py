"""A reviewer's edit, in the user's own layout."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from audit._sources.layouts.keys import Keys
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.shapes.base import BadRecordError, Options
from audit._sources.records import as_text
from checks._core import Edit, Item

Values = dict[str, Any]


class UnwritableError(Exception):
    """Why an edit cannot be applied."""


def reworded(item: Item, layout: Layout, edit: Edit, twin_keys: Sequence[Keys], has_translations: bool) -> Item:
    values = deepcopy(dict(item.fields))
    try:
        if has_translations or not item.ordered:
            edit = _aligned(edit, item)
        if item.choices and (edit.choices, edit.keys) != (item.choices, item.keys):
            _write_options(values, item, layout, edit, twin_keys)
        elif edit.answers != item.answers:
            _write_answers(values, item, layout, edit)
        for name, column, old, new in (
            ("question", layout.question, item.question, edit.question),
            ("passage", layout.roles.get("context"), item.context, edit.context),
        ):
            if old != new:
                # The cell may hold more than this text, as a question does that has its options in it.
                if column is None or not isinstance(written := column.get(values) or "", str) or old not in written:
                    raise UnwritableError(f"this layout has no plain cell for the {name}")
                column.put(values, written.replace(old, new, 1))
        _require_read_back(values, layout, edit)
    except (BadRecordError, LookupError, ValueError):
        raise UnwritableError("it does not fit the file's layout") from None
    return replace(
        item,
        context=edit.context,
        question=edit.question,
        choices=edit.choices,
        keys=edit.keys,
        answers=edit.answers,
        fields=values,
    )


def _aligned(edit: Edit, item: Item) -> Edit:
    """Options keep their present places, which their translations share. Where the key has its own column, it is first."""
    if not item.ordered and len(edit.keys) == 1:
        key = edit.choices[edit.keys[0]]
        return replace(edit, choices=(key, *(text for text in edit.choices if text != key)), keys=(0,))
    if len(edit.choices) != len(item.choices):
        return edit
    new = [text for text in reversed(edit.choices) if text not in item.choices]
    choices = tuple(
        text if text in edit.choices and text not in item.choices[:at] else new.pop()
        for at, text in enumerate(item.choices)
    )
    return replace(edit, choices=choices, keys=tuple(sorted(choices.index(edit.choices[key]) for key in edit.keys)))


def _write_options(values: Values, item: Item, layout: Layout, edit: Edit, twin_keys: Sequence[Keys]) -> None:
    assert layout.shape
    original, order = dict(item.fields), list(range(max(len(item.choices), len(edit.choices))))
    old = layout.shape.read(original)
    keys = [
        one for one in (layout.keys, *twin_keys) if one and item.keys and one.attempt(one.column.get(original), old)
    ]
    if edit.keys != item.keys:
        if item.answer is None or len(edit.keys) != 1 or not all(one.can_move(original) for one in keys):
            raise UnwritableError("only a single key can be changed")
        # The key follows the option that it named, so that option is said to have moved to the new key's place.
        order[item.answer], order[edit.keys[0]] = edit.keys[0], item.answer
    if len(edit.choices) == len(item.choices):
        layout.write_options(values, original, order, edit.choices, keys)
        return
    _resize(values, layout, old, edit.choices)
    for one in keys:
        one.write(values, old, order, edit.choices)


def _resize(values: Values, layout: Layout, old: Options, choices: Sequence[str]) -> None:
    assert layout.shape
    columns = layout.shape.columns
    if len(columns) >= max(len(choices), len(old.texts)):
        for at, column in enumerate(columns):
            column.put(values, choices[at] if at < len(choices) else "")
    elif len(columns) == 1 and columns[0].get(values) == list(old.texts):
        columns[0].put(values, list(choices))
    else:
        raise UnwritableError("this layout's number of options cannot be changed")


def _write_answers(values: Values, item: Item, layout: Layout, edit: Edit) -> None:
    assert layout.answer
    written = layout.answer.get(values)
    if written == list(item.answers):
        layout.answer.put(values, list(edit.answers))
    elif len(edit.answers) == 1 and (as_text(written),) == item.answers:
        is_a_number = isinstance(written, int) and re.fullmatch(r"0|-?[1-9]\d*", edit.answers[0])
        layout.answer.put(values, int(edit.answers[0]) if is_a_number else edit.answers[0])
    else:
        raise UnwritableError("this layout's answers cannot be rewritten so")


def _require_read_back(values: Values, layout: Layout, edit: Edit) -> None:
    if layout.shape and edit.choices:
        options = layout.shape.read(values)
        keys = (
            layout.keys.read(layout.keys.column.get(values), options)
            if layout.keys and edit.keys
            else options.marked or edit.keys
        )
        if (options.texts, keys) != (edit.choices, edit.keys):
            raise UnwritableError("it would not read back as it was meant")
