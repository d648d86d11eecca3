"""Tables that have a row for each option."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from audit._profile import Columns
from audit._sources.layouts.contents import flat_text
from audit._sources.layouts.find_texts import named_question
from audit._sources.layouts.names import ID_WORDS, OPTION_PREFIXES, series, words
from audit._sources.layouts.view import Column, View
from audit._sources.records import Record
from checks._core import grouped, quote
from checks._text.normal import tidy

_OPTION_WORDS = {"option", "choice", "candidate", "ending", "alternative", "보기", "선택지", "вариант", "选项"}
_ANSWER_WORDS = {"answer", "response", "completion", "ответ"}
"""These name an option only beside a column that says whether it is right."""
_FLAG_WORDS = {
    "correct",
    "label",
    "gold",
    "right",
    "key",
    "answer",
    "true",
    "score",
    "target",
    "정답",
    "верный",
    "правильный",
}
_TRUE = ("1", "1.0", "true", "yes", "y", "x", "o", "correct", "да")
_FALSE = ("0", "0.0", "false", "no", "n", "", "incorrect", "wrong", "нет")
_MOST = 0.7
"""The share of rows that must fit. The rest may be a total, a remark or a slip, and are then reported as rows."""


def joined_options(records: Sequence[Record], view: View, declared: Columns) -> list[Record] | None:
    """The rows of one question become one record, with a list called `options`."""
    asked = view.called([declared.question]) if declared.question else [named_question(view)]
    question = asked[0] if asked else None
    if question is None or declared.kind == "open" or view.contents[question].distinct > _MOST * len(view.records):
        return None
    if any(not view.is_scalar(column) for column in view.likely("choices")) or series(view.columns).keys() & set(
        OPTION_PREFIXES
    ):
        return None
    shared = [question, *view.likely("context", [question])[:1], *_question_ids(view, question)]
    groups = list(grouped(view.records, lambda record: _texts(record, shared)).values())
    if sum(len(group) for group in groups if len(group) > 1) < _MOST * len(view.records):
        return None
    varying = [column for column in view.contents if len(column.path) == 1 and _varies(column, groups)]
    flag = next((column for column in varying if _is_flag(view, column)), None)
    wanted = _OPTION_WORDS | _ANSWER_WORDS if flag else _OPTION_WORDS
    named = [
        column for column in varying if column != flag and wanted & set(words(str(column))) and view.is_scalar(column)
    ]
    if not named:
        return None
    text = max(named, key=lambda column: (not ID_WORDS & set(words(str(column))), view.contents[column].length))
    label = next(
        (column for column in varying if column not in (text, flag) and view.contents[column].length == 1), None
    )
    joined = [
        Record(_joined(group, varying, text, flag, label), group[0].row, group[0].line, error=_bad_flag(group, flag))
        for group in groups
    ]
    broken = [Record(record.values, record.row, record.line, None, record.error) for record in records if record.error]
    return sorted([*joined, *broken], key=lambda record: record.row)


def _texts(record: Record, columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(" ".join(tidy(flat_text(column.get(record.values))).split()) for column in columns)


def _question_ids(view: View, question: Column) -> list[Column]:
    """Ids that keep two questions with the same words apart. An option's number changes from row to row."""
    ids = [column for column in view.leaves() if ID_WORDS & set(words(str(column)))]
    pairs = list(pairwise(view.records))
    within = [(one, following) for one, following in pairs if _texts(one, [question]) == _texts(following, [question])]
    return [
        column
        for column in ids
        if 2 * sum(column.get(one.values) == column.get(following.values) for one, following in within) > len(within)
    ]


def _varies(column: Column, groups: Sequence[Sequence[Record]]) -> bool:
    return any(len({_texts(record, [column]) for record in group}) > 1 for group in groups)


def _mark(value: Any) -> str:
    return normalize("NFKC", flat_text(value)).strip().lower()


def _is_flag(view: View, column: Column) -> bool:
    marks = [_mark(column.get(record.values)) for record in view.records]
    is_named = bool(_FLAG_WORDS & set(words(str(column))))
    known = sum(mark in _TRUE or mark in _FALSE for mark in marks)
    return is_named and known >= _MOST * len(marks) and any(mark in _TRUE for mark in marks)


def _bad_flag(group: Sequence[Record], flag: Column | None) -> str | None:
    for record in group if flag else ():
        assert flag
        if _mark(value := flag.get(record.values)) not in (*_TRUE, *_FALSE):
            return f"{flag} is {quote(value)} for one of its options, which is neither true nor false."
    return None


def _joined(
    group: Sequence[Record], varying: Sequence[Column], text: Column, flag: Column | None, label: Column | None
) -> dict[str, Any]:
    options = []
    for record in group:
        option = {"text": text.get(record.values)}
        if flag:
            option["correct"] = _mark(flag.get(record.values)) in _TRUE
        elif label:
            option["label"] = label.get(record.values)
        options.append(option)
    values = {name: value for name, value in group[0].values.items() if Column((name,)) not in varying}
    others = [column for column in varying if column not in (text, flag)]
    return (
        values
        | {"options": options}
        | {f"{column} of each": [column.get(record.values) for record in group] for column in others}
    )
