"""Finding a table's options."""

import re
from contextlib import suppress
from typing import Any

from audit._profile import Columns
from audit._sources.layouts.keys import SEVERAL, as_list
from audit._sources.layouts.list_text import parse_list
from audit._sources.layouts.names import DISTRACTOR_PREFIXES, NAMES, OPTION_PREFIXES, after_gap, has_word, series, words
from audit._sources.layouts.shapes.base import BadRecordError, Shape
from audit._sources.layouts.shapes.inline import InQuestion, in_text
from audit._sources.layouts.shapes.listed import ListColumn
from audit._sources.layouts.shapes.series import ColumnSeries, KeyAndDistractors, KeyAndList
from audit._sources.layouts.view import Column, View
from audit._sources.records import as_text, is_blank
from checks._core import AuditError, column_key
from checks._text.labels import key_label

KEY_LIKE = re.compile(r"[(\[]?(?:[A-Za-zА-Е가나다라마①-⑮]|-?\d{1,2}(?:\.0)?)[)\].번]?")


def find_shape(view: View, declared: Columns, question: Column | None, side_keys: str | None) -> Shape | None:
    if declared.kind == "open":
        return None
    if declared.distractors or declared.choices:
        return _declared_shape(view, declared, question)
    runs = _runs(view, question)
    if shape := _named_shape(view, declared, runs):
        return shape
    if declared.answer:
        answers = view.called([declared.answer])
    else:
        answers = [*view.candidates("answer", [question]), *view.called([side_keys] if side_keys else [])]
    answers = [column for column in answers if view.sample(column)]
    return _labelled_shape(view, question, answers) or _shape_by_content(view, declared, question, runs, answers)


def bare_key(value: Any) -> str:
    """A cell as text, where `["A"]` is `A`."""
    entries = as_list(value)
    return (as_text(value) if entries is None else " ".join(map(as_text, entries))).strip()


def _declared_shape(view: View, declared: Columns, question: Column | None) -> Shape:
    if declared.distractors:
        names = [declared.distractors] if isinstance(declared.distractors, str) else declared.distractors
        return _with_key(view, declared, [view.named(name, "the distractors") for name in names])
    if not isinstance(declared.choices, str):
        return _series(view, declared, [view.named(name, "the choices") for name in declared.choices or ()])
    column = view.named(declared.choices, "the choices")
    if column == question:
        return in_text(column, view.contents[column].texts)
    return _list_column(view, column) or _labelled(view, column) or ListColumn(column)


def _runs(view: View, question: Column | None) -> dict[str, list[Column]]:
    runs = {prefix: [view.columns[key] for key in keys] for prefix, keys in series(view.columns).items()}
    return {
        prefix: run
        for prefix, run in runs.items()
        if question not in run and not isinstance((view.sample(run[0]) or [[]])[0], list | dict)
    }


def _named_shape(view: View, declared: Columns, runs: dict[str, list[Column]]) -> Shape | None:
    lists = [shape for column in view.likely("choices") if (shape := _list_column(view, column))]
    # A list called `answers` is the accepted answers of an open item, unless something else is the key.
    lists = [shape for shape in lists if column_key(shape.column.path[-1]) != "answers" or _is_keyed(view, shape)]
    if not lists:
        _refuse_gaps(view, runs)
    found: list[Shape] = [*lists, *(_series(view, declared, runs[name]) for name in OPTION_PREFIXES if name in runs)]
    if found:
        best = min(
            found, key=lambda shape: (bool(view.own) and shape.columns[0] not in view.own, len(shape.columns[0].path))
        )
        return _beside_key(view, declared, best) or best
    wrong = [runs[prefix] for prefix in DISTRACTOR_PREFIXES if prefix in runs]
    wrong += [[column] for column in view.likely("distractors")]
    if wrong and (view.likely("answer", wrong[0]) or declared.answer or len(wrong[0]) > 1):
        return _with_key(view, declared, wrong[0])
    return next(filter(None, (_list_column(view, column) for column in view.by_compound_name("choices"))), None)


def _refuse_gaps(view: View, runs: dict[str, list[Column]]) -> None:
    for prefix, keys in series(view.columns).items():
        stray = after_gap(view.columns, keys) if prefix in OPTION_PREFIXES and prefix in runs else None
        if stray and view.sample(view.columns[stray]):
            raise AuditError(
                f"the option columns jump from {runs[prefix][-1]} to {view.columns[stray]}. "
                "Restore the missing one, or set [columns] choices."
            )


def _beside_key(view: View, declared: Columns, shape: Shape) -> Shape | None:
    """Columns called options are distractors, if a right answer in words stands beside them and never among them."""
    answers = view.likely("answer", shape.columns)
    if declared.answer or len(answers) != 1 or not isinstance(shape, ColumnSeries):
        return None
    key, contents = answers[0], view.contents[answers[0]]
    if not {"correct", "right", "true", "best"} & set(words(str(key))) or contents.share(KEY_LIKE.fullmatch) > 0.5:
        return None
    rows = [record.values for record in view.records]
    names = [column_key(str(column)) for column in shape.columns]

    def names_an_option(row: dict[str, Any]) -> bool:
        answer = column_key(as_text(key.get(row)))
        options = [column_key(as_text(column.get(row))) for column in shape.columns]
        return any(
            option and answer.endswith(option) and len(answer) < len(option) + 4 for option in (*options, *names)
        )

    if not contents.values or contents.is_label or sum(map(names_an_option, rows)) > len(rows) / 10:
        return None
    return KeyAndDistractors((key, *shape.columns), shape.ragged)


def _are_key_like(view: View, answers: list[Column]) -> bool:
    texts = [bare_key(value) for column in answers[:1] for value in view.sample(column)]
    return 2 * sum(bool(KEY_LIKE.fullmatch(text) or SEVERAL.fullmatch(text)) for text in texts) > len(texts)


def _labelled_shape(view: View, question: Column | None, answers: list[Column]) -> Shape | None:
    """Options with labels, in a cell of their own or inside the question."""
    for column in view.candidates("choices", view.likely("answer")):
        if labelled := _labelled(view, column):
            return labelled
    if question is None:
        return None
    inline = in_text(question, view.contents[question].texts)
    if _reads(view, inline) and (
        not answers or _are_key_like(view, answers) or _names_options(view, inline, answers[0])
    ):
        return inline
    return None


def _shape_by_content(
    view: View, declared: Columns, question: Column | None, runs: dict[str, list[Column]], answers: list[Column]
) -> Shape | None:
    """Options under any name, known by the key that points at them."""
    if not answers:
        return None
    spare = [column for column in view.spare([question, *answers]) if not has_word(str(column), "explanation")]
    if _are_key_like(view, answers):
        texts = [run for prefix, run in runs.items() if prefix not in NAMES["question"] or question is None]
        texts = [run for run in texts if len(texts) == 1 or view.contents[run[0]].is_free_text]
        if len(texts) == 1:
            return _series(view, declared, texts[0])
        if view.contents[answers[0]].share(str.isalpha) > 0.9:
            shapes = [shape for column in spare if (shape := _list_column(view, column) or _labelled(view, column))]
            if len(shapes) == 1:
                return shapes[0]
    for run in runs.values():
        if _holds_answers(view, ColumnSeries(tuple(run), ragged=True), answers[0]):
            return _series(view, declared, run)
    lists = [
        ListColumn(column)
        for column in spare
        if not has_word(str(column), "answer") and "alias" not in str(column).lower()
    ]
    return next((shape for shape in lists if _reads(view, shape) and _holds_answers(view, shape, answers[0])), None)


def _labelled(view: View, column: Column) -> InQuestion | None:
    shape = in_text(column, view.contents[column].texts, asks=False)
    return shape if view.is_scalar(column) and _reads(view, shape) else None


def _holds_answers(view: View, shape: Shape, answer: Column) -> bool:
    """Whether the answer is the text of one of these options, and not always of the same one."""
    rows, places = [record.values for record in view.records[:200]], []
    for row in rows:
        with suppress(BadRecordError, ValueError):
            places.append(shape.read(row).texts.index(as_text(answer.get(row))))
    return answer not in shape.columns and len(places) >= 0.8 * len(rows) and len(set(places)) > 1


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


def _names_options(view: View, shape: InQuestion, answer: Column) -> bool:
    """Whether answers are among the labelled lines. In an open question those are steps or statements."""
    rows = view.records[:50]
    texts = [as_text(shape.column.get(record.values)) for record in rows]
    options = [[text[start:end] for start, end in shape.spans(text)[1]] for text in texts]
    return 2 * sum(
        _without_label(bare_key(answer.get(record.values))) in found
        for record, found in zip(rows, options, strict=True)
    ) > len(rows)


def _without_label(text: str) -> str:
    label = key_label(text)
    return label.rest if label else text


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
    two_short = sum(all(is_blank(column.get(record.values)) for column in columns[-2:]) for record in view.records)
    ragged = (
        empty >= max(3, len(view.records) / 5) or (len(columns) > 4 and two_short >= 3) or 2 * empty > len(view.records)
    )
    return ColumnSeries(tuple(columns), ragged if declared.ragged is None else declared.ragged)


def _with_key(view: View, declared: Columns, wrong: list[Column]) -> Shape:
    keys = [view.named(declared.answer, "the answer")] if declared.answer else view.likely("answer", wrong)
    if not keys:
        raise AuditError(f"{wrong[0]} holds distractors, but no column holds the right answer. Set [columns] answer.")
    key = max(keys, key=lambda column: view.contents[column].distinct)
    first = (view.sample(wrong[0]) or [None])[0]
    if len(wrong) == 1 and isinstance(parse_list(first) if isinstance(first, str) else first, list):
        return KeyAndList(key, ListColumn(wrong[0]))
    return KeyAndDistractors((key, *wrong), _series(view, declared, [key, *wrong]).ragged)
