"""Finding a table's options."""

import re

from audit._profile import Columns
from audit._sources.layouts.list_text import parse_list
from audit._sources.layouts.names import DISTRACTOR_PREFIXES, NAMES, OPTION_PREFIXES, after_gap, series
from audit._sources.layouts.shapes.base import BadRecordError, Shape
from audit._sources.layouts.shapes.inline import InQuestion
from audit._sources.layouts.shapes.listed import ListColumn
from audit._sources.layouts.shapes.series import ColumnSeries, KeyAndDistractors, KeyAndList
from audit._sources.layouts.view import Column, View
from audit._sources.records import as_text, is_blank
from checks._core import AuditError, column_key

KEY_LIKE = re.compile(r"[(\[]?(?:[A-Za-zА-Е가나다라마①-⑮]|-?\d{1,2}(?:\.0)?)[)\].번]?")


def find_shape(view: View, declared: Columns, question: Column) -> Shape | None:
    if declared.kind == "open":
        return None
    if declared.distractors:
        names = [declared.distractors] if isinstance(declared.distractors, str) else declared.distractors
        return _with_key(view, declared, [view.named(name, "the distractors") for name in names])
    if isinstance(declared.choices, str):
        column = view.named(declared.choices, "the choices")
        return (
            InQuestion(column)
            if column == question
            else _list_column(view, column) or _labelled(view, column) or ListColumn(column)
        )
    if declared.choices:
        return _series(view, declared, [view.named(name, "the choices") for name in declared.choices])

    runs = {prefix: [view.columns[key] for key in keys] for prefix, keys in series(view.columns).items()}
    runs = {
        prefix: run
        for prefix, run in runs.items()
        if question not in run and not isinstance((view.sample(run[0]) or [[]])[0], list | dict)
    }
    lists = [shape for column in view.likely("choices") if (shape := _list_column(view, column))]
    # A list called `answers` is the accepted answers of an open item, unless something else is the key.
    lists = [shape for shape in lists if column_key(shape.column.path[-1]) != "answers" or _is_keyed(view, shape)]
    named = [_series(view, declared, runs[prefix]) for prefix in OPTION_PREFIXES if prefix in runs]
    for prefix, keys in series(view.columns).items() if not lists else ():
        if (
            prefix in OPTION_PREFIXES
            and prefix in runs
            and (stray := after_gap(view.columns, keys))
            and view.sample(view.columns[stray])
        ):
            raise AuditError(
                f"the option columns jump from {runs[prefix][-1]} to {view.columns[stray]}. Restore the missing one, or set [columns] choices."
            )
    wrong = [runs[prefix] for prefix in DISTRACTOR_PREFIXES if prefix in runs] + [
        [column] for column in view.likely("distractors")
    ]
    found: list[Shape] = [*lists, *named]
    if found:
        return min(
            found, key=lambda shape: (bool(view.own) and shape.columns[0] not in view.own, len(shape.columns[0].path))
        )
    if wrong:
        return _with_key(view, declared, wrong[0])
    answers = [as_text(value).strip() for column in view.likely("answer")[:1] for value in view.sample(column)]
    key_like = 2 * sum(bool(KEY_LIKE.fullmatch(answer)) for answer in answers) > len(answers)
    for column in view.likely("choices", view.likely("answer")):
        if labelled := _labelled(view, column):
            return labelled
    inline = InQuestion(question)
    if _reads(view, inline) and (key_like or not answers or _names_options(view, inline)):
        return inline
    if key_like and len(runs) == 1 and not runs.keys() & set(NAMES["question"]):
        return _series(view, declared, *runs.values())
    return next((_series(view, declared, run) for run in runs.values() if _holds_answers(view, run)), None)


def _labelled(view: View, column: Column) -> InQuestion | None:
    shape = InQuestion(column, asks=False)
    return shape if view.is_scalar(column) and _reads(view, shape) else None


def _holds_answers(view: View, run: list[Column]) -> bool:
    """Whether the answer is the text of one of these columns, and not always of the same one."""
    rows = [record.values for record in view.records[:50]]
    for answer in view.likely("answer", run)[:1]:
        cells = [([column.get(row) for column in run], answer.get(row)) for row in rows]
        places = [options.index(key) for options, key in cells if not is_blank(key) and key in options]
        return len(places) >= 0.8 * len(rows) and len(set(places)) > 1
    return False


def _reads(view: View, shape: Shape) -> bool:
    """Whether the shape reads at least half of the rows that have something in its column."""
    column = shape.columns[0]
    values, read = view.sample(column), 0
    for value in values:
        record = value
        for step in reversed(column.path):
            record = {step: record}
        try:
            shape.read(record)
        except BadRecordError as error:
            read += error.rule == "blank-option"
        else:
            read += 1
    return read > 0 and 2 * read >= len(values)


def _names_options(view: View, shape: InQuestion) -> bool:
    """Whether answers are among the labelled lines. In an open question those are steps or statements."""
    answer, rows = view.likely("answer")[0], view.records[:50]
    texts = [as_text(shape.column.get(record.values)) for record in rows]
    options = [[text[start:end] for start, end in shape.spans(text)[1]] for text in texts]
    return 2 * sum(
        as_text(answer.get(record.values)).strip() in found for record, found in zip(rows, options, strict=True)
    ) > len(rows)


def _list_column(view: View, column: Column) -> ListColumn | None:
    if _reads(view, shape := ListColumn(column)):
        return shape
    values = view.sample(column)
    if (
        any(isinstance(value, list) and not isinstance(value[0], dict) for value in values)
        and column_key(str(column)) != "answers"
    ):
        return shape
    for separator in ("\n", " | ", "|", "; ", ";"):
        if values and sum(
            isinstance(value, str) and separator in value.strip() and value[0] not in "[{" for value in values
        ) > 0.9 * len(values):
            return ListColumn(column, separator)
    return None


def _is_keyed(view: View, shape: ListColumn) -> bool:
    if any(column.path[0] != shape.column.path[0] for column in view.likely("answer")):
        return True
    try:
        return shape.read(view.records[0].values).marked is not None
    except BadRecordError:
        return False


def _series(view: View, declared: Columns, columns: list[Column]) -> ColumnSeries:
    while len(columns) > 2 and not view.sample(columns[-1]):
        columns = columns[:-1]
    # A last column that is often empty is there for the longest items. One that is seldom empty has lost an option.
    empty = sum(is_blank(columns[-1].get(record.values)) for record in view.records)
    ragged = empty >= max(3, len(view.records) / 5) or 2 * empty > len(view.records)
    return ColumnSeries(tuple(columns), ragged if declared.ragged is None else declared.ragged)


def _with_key(view: View, declared: Columns, wrong: list[Column]) -> Shape:
    keys = [view.named(declared.answer, "the answer")] if declared.answer else view.likely("answer", wrong)
    if not keys:
        raise AuditError(f"{wrong[0]} holds distractors, but no column holds the right answer. Set [columns] answer.")
    key = max(keys, key=lambda column: len(set(map(str, view.sample(column)))))
    first = (view.sample(wrong[0]) or [None])[0]
    if len(wrong) == 1 and isinstance(parse_list(first) if isinstance(first, str) else first, list):
        return KeyAndList(key, ListColumn(wrong[0]))
    return KeyAndDistractors((key, *wrong), _series(view, declared, [key, *wrong]).ragged)
