"""Finding the column that holds the keys of choice items."""

import re
from collections.abc import Sequence
from typing import Any

from audit._profile.model import Columns
from audit._sources.layouts.find_keys import KeyFit, choose_encoding
from audit._sources.layouts.keys import Keys, is_hidden
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import FACTORS, words
from audit._sources.layouts.shapes.base import Options
from audit._sources.layouts.view import Column, View
from audit._sources.records import Note, Table, as_text
from checks._core.item import column_key
from checks._core.wording import count, listed, quote

_KEY_WORDS = re.compile("answer|label|gold|correct|key|target|truth|정답|ответ|答案|正解|winner|prefer")
_COUNTS = {"n", "nb", "nbr", "count", "len", "length", "total"}


def find_key_column(layout: Layout, view: View, table: Table, declared: Columns, candidates: list[Column]) -> None:
    assert layout.shape
    rows = [
        (record.values, options)
        for record, options in zip(table.records, layout.options, strict=True)
        if isinstance(options, Options)
    ]
    if not rows or (not declared.answer and 2 * sum(options.marked is not None for _, options in rows) > len(rows)):
        return
    columns = layout.shape.columns

    def read_as_keys(column: Column) -> KeyFit:
        return choose_encoding(column, [(column.get(values), options) for values, options in rows], declared, columns)

    hidden = [column for column in candidates if _hides_keys(column, rows)]
    fits = [read_as_keys(column) for column in candidates if column not in hidden]
    two_sided = all(len(options.texts) == 2 for _, options in rows[:: max(1, len(rows) // 20)])
    if not declared.answer and not hidden and not any(one.fit >= 0.5 for one in fits):
        others = _other_columns(view, [*layout.columns, *candidates, *view.called(declared.bookkeeping)], two_sided)
        if guesses := [one for one in map(read_as_keys, others) if one.fit >= 0.9]:
            fits = guesses
            message = f"no column has a key's usual name; {guesses[0].keys.column} fits the options and was taken."
            layout.notes.append(Note("key-column", "note", message, "Set [columns] answer to confirm it."))
    best = max(fits, key=lambda one: one.fit, default=None)
    if hidden and (best is None or best.fit < 0.5):
        layout.answer, layout.hidden = hidden[0], True
        message = f"{hidden[0]} is blank or -1 throughout, so the key is hidden and the keyed checks skip this file."
        layout.notes.append(Note("hidden-key", "note", message, "Audit the keyed copy too."))
    elif best is None or (not best.fit and two_sided and not declared.answer and layout.roles.keys() & set(FACTORS)):
        _without_key(layout, view, is_preference=two_sided and declared.kind is None)
    else:
        layout.answer, layout.keys, layout.key_notes = best.keys.column, best.keys, best.notes
        for rival in fits:
            if rival is not best and rival.fit == best.fit and best.fit:
                layout.notes += _disagreement(best.keys, rival.keys, table, layout)


def _hides_keys(column: Column, rows: Sequence[tuple[dict[str, Any], Options]]) -> bool:
    if len(rows) == 1 and as_text(column.get(rows[0][0])) in rows[0][1].texts:
        return False
    return all(is_hidden(column.get(values)) for values, _ in rows)


def _other_columns(view: View, taken: Sequence[Column], two_sided: bool) -> list[Column]:
    """Columns that might hold the key under an unusual name."""
    spare = [column for column in view.leaves(taken) if view.contents[column].length < 1000]
    named = [
        column
        for column in spare
        if _KEY_WORDS.search(column_key(str(column))) and not _COUNTS & set(words(str(column)))
    ]
    if named or two_sided:  # With two options any flag would fit.
        return named
    # An index column fits a very short file.
    return [
        column
        for column in spare
        if view.is_scalar(column) and not str(column).startswith("Unnamed") and view.contents[column].distinct > 1
    ]


def _without_key(layout: Layout, view: View, is_preference: bool) -> None:
    absent = f"no key column among {listed(view.names(), 8)}"
    if not is_preference:
        layout.hidden = True
        hint = 'Set [columns] answer, or kind = "preference" if no option is right.'
        layout.notes.append(Note("no-key", "warning", f"{absent}, so the keyed checks skip this file.", hint))
        return
    layout.kind = "preference"
    if layout.question is None or not layout.roles.keys() & set(FACTORS):
        hint = 'Set [columns] answer (and distractors, if one column is always right), or kind = "preference".'
        layout.notes.append(Note("no-key", "note", f"{absent}, so neither option was taken to be right.", hint))


def _disagreement(taken: Keys, rival: Keys, table: Table, layout: Layout) -> list[Note]:
    differing = [
        record
        for record, options in zip(table.records, layout.options, strict=True)
        if isinstance(options, Options)
        and len({keys.attempt(keys.column.get(record.values), options) for keys in (taken, rival)}) > 1
    ]
    if not differing:
        return []
    first = differing[0]
    places = listed([record.line or record.row for record in differing])
    values = " against ".join(quote(keys.column.get(first.values), 30) for keys in (taken, rival))
    message = (
        f"{taken.column} and {rival.column} both fit as the key, and differ in {count(len(differing), 'row')} "
        f"({'line' if first.line else 'row'} {places}), first {values}; {taken.column} was taken."
    )
    return [Note("key-column", "warning", message, "Make them agree, or set [columns] answer.", first.line)]
