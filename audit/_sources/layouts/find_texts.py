"""Finding what an item asks: its question, and the passage that it is about."""

import re
from collections.abc import Sequence

from audit._sources.layouts.contents import flat_text
from audit._sources.layouts.names import has_word
from audit._sources.layouts.view import Column, View
from audit._sources.records import as_text
from checks._core import column_key

_PLACEHOLDER = re.compile(r"(?<![\w\\}^])\{[a-z]\w+\}")
_PROMPTS = ("instruction", "prompt")
QUESTION_MARK = re.compile(r"[?？؟]")
LONG_TEXT = 200
"""Characters. Prose of this length that has no role may be a passage."""


def named_question(view: View) -> Column | None:
    candidates = (
        [column for column in view.likely("question") if _is_text(view, column)]
        or [column for key, column in view.columns.items() if "question" in key and _is_prose(view, column)]
        or [column for column in view.by_compound_name("question") if view.contents[column].is_free_text]
        or [column for key, column in view.columns.items() if key == "context" and view.is_scalar(column)]
    )
    return min(
        candidates,
        key=lambda column: (
            not view.sample(column),
            bool(view.own) and column not in view.own,
            column_key(column.path[-1]) in _PROMPTS and _repeats(view, column),
        ),
        default=None,
    )


def unnamed_question(view: View, taken: Sequence[Column]) -> Column | None:
    """The only column of sentences, or the only one that asks."""
    prose = [column for column in spare_prose(view, taken) if view.is_scalar(column)]
    asking = [column for column in prose if view.contents[column].share(QUESTION_MARK.search) > 0.5]
    if len(asking) == 1:
        return asking[0]
    return prose[0] if taken and len(prose) == 1 else None


def spare_prose(view: View, taken: Sequence[Column | None]) -> list[Column]:
    """Free columns of sentences that are not known to be explanations, or quotes from the item's source document."""
    citations = view.called(["quote"]) if view.likely("document") else []
    return [
        column
        for column in view.spare([*taken, *citations])
        if not has_word(str(column), "explanation") and view.contents[column].is_prose
    ]


def unnamed_passage(view: View, question: Column, taken: Sequence[Column]) -> Column | None:
    """What the question is about, in a column with a general name such as `text`."""
    for column in view.likely("question", taken):
        general = column_key(column.path[-1]) in ("text", "sentence", "input")
        if general and _is_prose(view, column) and not quotes(view, column, question):
            return column
    return None


def inferred_passage(view: View, question: Column, taken: Sequence[Column], nested: bool) -> Column | None:
    """Prose that a compound name calls a passage, that questions share, or without which they would be the same."""
    named = view.by_compound_name("context", taken)
    asked = view.contents[question]
    repeated = asked.distinct <= 0.9 * len(asked.values)

    def is_passage(column: Column) -> bool:
        contents = view.contents[column]
        if column in named or (nested and not contents.is_unique):
            return True
        if contents.distinct == 1 or 2 * len(contents.values) < len(view.records):
            return False
        is_shared = contents.length >= LONG_TEXT and contents.distinct <= 0.8 * len(contents.values)
        return is_shared or (repeated and _tells_questions_apart(view, column, question))

    found = [
        column
        for column in spare_prose(view, taken)
        if not may_be_an_answer(column) and is_passage(column) and not quotes(view, column, question)
    ]
    return max(found, key=lambda column: (column in named, view.contents[column].length), default=None)


def may_be_an_answer(column: Column) -> bool:
    return any(has_word(str(column), role) for role in ("answer", "choices")) or "response" in str(column).lower()


def quotes(view: View, column: Column, question: Column) -> bool:
    """Whether the column holds the question, as a ready-made prompt does."""
    rows = [record.values for record in view.records if column.get(record.values)]
    return 2 * sum(as_text(question.get(row)).strip() in flat_text(column.get(row)) for row in rows) >= len(rows)


def _tells_questions_apart(view: View, column: Column, question: Column) -> bool:
    rows = [record.values for record in view.records]
    without = {flat_text(question.get(row)) for row in rows}
    with_it = {(flat_text(question.get(row)), flat_text(column.get(row))) for row in rows}
    return len(with_it) - len(without) >= (len(rows) - len(without)) / 2 > 0


def _is_text(view: View, column: Column) -> bool:
    """Not a template, as `Answer the question: {text}` is."""
    values = view.sample(column)
    prompt = bool(values) and column_key(column.path[-1]) in _PROMPTS
    return view.is_scalar(column) and not (prompt and all(_PLACEHOLDER.search(str(value)) for value in values))


def _is_prose(view: View, column: Column) -> bool:
    return view.is_scalar(column) and view.contents[column].is_prose


def _repeats(view: View, column: Column) -> bool:
    contents = view.contents[column]
    return 2 * contents.distinct <= len(contents.values)
