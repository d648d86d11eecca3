"""For a table that was refused, settings with which it is read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from statistics import median
from typing import Any

from audit._profile import Columns
from audit._sources.layouts.decode import decode_table
from audit._sources.layouts.detect import detect_layouts
from audit._sources.layouts.find_texts import QUESTION_MARK, named_question
from audit._sources.layouts.names import has_word
from audit._sources.layouts.view import Column, View, plain_view
from audit._sources.records import Table
from checks._core import AuditError

Settings = dict[str, Any]
"""Keys of a profile's `[columns]`."""
_ROWS_TRIED = 500
_MOST_COLUMNS = 40


def working_settings(table: Table, declared: Columns) -> Settings | None:
    """The likeliest guess that was tried on the table, and read nine rows in ten."""
    table = replace(table, records=[record for record in table.records if record.error is None][:_ROWS_TRIED])
    view = plain_view(table.records)
    for settings in _guesses(view, declared):
        with suppress(AuditError):
            layouts = detect_layouts(table, view, replace(declared, **settings), ())
            drafts = decode_table(table, layouts, "")
            if sum(draft.text is not None for draft in drafts) >= 0.9 * len(drafts):
                return settings
    return None


def _guesses(view: View, declared: Columns) -> Iterator[Settings]:
    spare = view.spare([])[:_MOST_COLUMNS]
    texts = [column for column in spare if view.is_scalar(column) and not view.contents[column].is_numeric]
    if len(spare) < 2 or not texts or declared.question:
        return
    question = named_question(view) or max(texts, key=lambda column: _how_like_a_question(view, column))
    others = [column for column in spare if column != question and column not in view.likely("id")]
    named = [column for column in view.candidates("answer") if column in others]
    answers = named or [column for column in reversed(others) if view.is_scalar(column)]
    for answer in answers[:8]:
        for choices in _option_guesses(view, [column for column in others if column != answer]):
            yield {"question": str(question), "choices": choices, "answer": str(answer)}
    if declared.kind in (None, "open"):
        # A rating such as `answer_difficulty` is named like an answer too.
        worded = [column for column in others if has_word(str(column), "answer") and column in texts]
        for answer in (*worded, *answers)[:8]:
            yield {"question": str(question), "answer": str(answer), "kind": "open"}
        yield {"question": str(question), "kind": "open"}
    else:
        for choices in _option_guesses(view, others):
            yield {"question": str(question), "choices": choices}


def _how_like_a_question(view: View, column: Column) -> tuple[bool, bool, float]:
    contents = view.contents[column]
    return contents.share(QUESTION_MARK.search) > 0.5, contents.is_free_text, contents.length


def _option_guesses(view: View, columns: list[Column]) -> Iterator[str | tuple[str, ...]]:
    texts = [column for column in columns if view.contents[column].is_free_text]
    if len(texts) > 2:  # Options are of about one length; a passage or an explanation is far longer.
        usual = median(view.contents[column].length for column in texts)
        texts = [column for column in texts if view.contents[column].length <= 4 * usual]
    yield from (str(column) for column in columns if not view.is_scalar(column))
    if len(texts) > 1:
        yield tuple(map(str, texts))
    yield from map(str, texts[:5])
    if len(scalars := [str(column) for column in columns if view.is_scalar(column)]) > 1:
        yield tuple(scalars)
