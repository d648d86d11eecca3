"""Finding the texts that make an item: a question with or without options, or a pair."""

from collections.abc import Sequence
from typing import NamedTuple

from audit._profile import Columns
from audit._sources.layouts.find_pairs import Pair, better_and_worse, minimal_pair, related_texts
from audit._sources.layouts.find_shape import find_shape
from audit._sources.layouts.find_texts import named_question, spare_prose, unnamed_question
from audit._sources.layouts.names import OPTION_PREFIXES, series
from audit._sources.layouts.shapes.base import Shape
from audit._sources.layouts.shapes.series import ColumnSeries, KeyAndDistractors
from audit._sources.layouts.view import Column, View
from audit._sources.records import Note
from checks._core import AuditError, Kind, listed
from checks._core.item import column_key


class ItemTexts(NamedTuple):
    question: Column | None
    """None where the options are the whole item."""
    shape: Shape | None
    passage: Column | None = None
    """The first text of a pair."""
    notes: Sequence[Note] = ()

    @property
    def kind(self) -> Kind:
        return "choice" if self.shape else "open"


def find_item(view: View, declared: Columns, side_keys: str | None) -> ItemTexts:
    question = view.named(declared.question, "the question") if declared.question else named_question(view)
    shape = find_shape(view, declared, question, side_keys)
    may_pair = declared.kind != "open" and not (declared.choices or declared.distractors)
    if shape is None and may_pair and (ranked := better_and_worse(view, question)):
        shape = KeyAndDistractors(tuple(ranked), ragged=False)
    if not declared.question and (pair := related_texts(view)) and (found := _of_pair(view, pair, question, shape)):
        return found
    if question:
        return ItemTexts(question, shape, notes=[] if declared.distractors else _options_as_distractors(shape))
    if shape is None and may_pair and (pair := minimal_pair(view)):
        return ItemTexts(None, ColumnSeries(tuple(pair), ragged=False))
    known = [*(shape.columns if shape else ()), *view.candidates("answer")]
    if shape and (not spare_prose(view, known) or declared.question == ""):
        return ItemTexts(None, shape)
    if guess := unnamed_question(view, known):
        message = f"no column has a question's usual name; {guess} was taken."
        note = Note("question-column", "note", message, "Set [columns] question to confirm it.")
        return ItemTexts(guess, shape or find_shape(view, declared, guess, side_keys), notes=[note])
    if shape and len(shape.columns) == 2 and minimal_pair(view) in (shape.columns, shape.columns[::-1]):
        return ItemTexts(None, shape)
    raise AuditError(f"no question column among {listed(view.names(), 12)}. Set [columns] question in a profile.")


def _of_pair(view: View, pair: Pair, question: Column | None, shape: Shape | None) -> ItemTexts | None:
    """The second text is asked about the first, unless the two are options."""
    if shape and not set(shape.columns) & set(pair):
        return None if question else ItemTexts(pair.second, shape, pair.first)
    if question not in (None, *pair):
        return None
    labels = [view.contents[column] for column in view.candidates("answer", pair)]
    if not labels and not any(view.contents[column].is_label for column in view.spare(pair)):
        return ItemTexts(None, ColumnSeries(tuple(pair), ragged=False)) if minimal_pair(view) else None
    if labels and {text.strip().upper() for text in labels[0].texts} in ({"1", "2"}, {"A", "B"}):
        return ItemTexts(None, ColumnSeries(tuple(pair), ragged=False))
    message = f"{pair.first} and {pair.second} were read as a passage and a question whose relation is the answer."
    hint = "If they are two options, name them in [columns] choices."
    return ItemTexts(pair.second, None, pair.first, [Note("sentence-pair", "note", message, hint)])


def _options_as_distractors(shape: Shape | None) -> list[Note]:
    if shape is None or shape.ordered:
        return []
    key, *wrong = shape.columns
    if not series(column_key(str(column)) for column in wrong).keys() & set(OPTION_PREFIXES):
        return []
    message = f"{key} is never among {listed(wrong)}, so they were read as its distractors."
    return [Note("distractors", "note", message, "Set [columns] answer, and distractors or choices, to confirm it.")]
