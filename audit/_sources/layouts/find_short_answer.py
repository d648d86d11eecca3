"""Finding the answers of items that have no options, and making sure that they are not keys."""

import re

from audit._profile import Columns
from audit._sources.layouts.find_shape import bare_key
from audit._sources.layouts.find_texts import QUESTION_MARK
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import has_word, series, words
from audit._sources.layouts.view import Column, View
from audit._sources.records import Note, as_text
from checks._core import AuditError, listed
from checks._core.item import column_key

_LETTER = r"[(\[]?(?:[A-Ja-eА-Да-д①-⑩Ａ-Ｅ]|[가나다라마]|[1-5]번)[)\].]?"
_LETTERS = re.compile(rf"(?i:(?:option|choice|answer):? ?)?{_LETTER}(?:[\s,;/|、]+{_LETTER})*|(?=..)A?B?C?D?E?")
_NEARLY_ALL = 0.8
_ADVICE = "Set [columns] choices and answer in a profile"


def find_short_answer(layout: Layout, view: View, declared: Columns, candidates: list[Column], is_pair: bool) -> None:
    if declared.kind not in (None, "open"):
        raise AuditError(f"no options among {listed(view.names(), 12)}. {_ADVICE}.")
    if not candidates and declared.kind is None:
        candidates = [_unnamed_answer(layout, view, is_pair)]
    layout.answer = next((column for column in candidates if view.sample(column)), None)
    if layout.answer is None or set(view.contents[layout.answer].texts) == {"-1"}:
        layout.hidden = True
        message = "no row has an answer, so the keyed checks skip this file."
        layout.notes.append(Note("hidden-key", "note", message, "Audit the keyed copy too."))
    elif declared.kind is None and not is_pair and _are_keys(layout, view, layout.answer):
        raise AuditError(
            f"{layout.answer} looks like a key, but no options were found among {listed(view.names(), 12)}. "
            'Set [columns] choices in a profile, or kind = "open" for short answers.'
        )
    elif declared.kind is None and _are_lines_of_the_question(layout, view, layout.answer):
        message = f"{layout.answer} repeats one line of the question, which may list options under unknown labels."
        hint = 'Label the options A, B and so on, or set [columns] kind = "open" for short answers.'
        layout.notes.append(Note("options-in-question", "warning", message, hint))


def _unnamed_answer(layout: Layout, view: View, is_pair: bool) -> Column:
    """The one solution, the one label of a pair, or the one other text beside plain questions."""
    spare = view.spare(layout.columns)
    if solutions := [column for column in spare if "solution" in words(str(column))]:
        fitting = solutions
    elif is_pair:
        fitting = [column for column in spare if view.contents[column].is_label and view.contents[column].distinct > 1]
    elif layout.question and view.contents[layout.question].share(QUESTION_MARK.search) > 0.5:
        fitting = [column for column in spare if view.contents[column].length < 100] if len(spare) == 1 else []
    else:
        fitting = []
    if len(fitting) != 1:
        raise AuditError(f"no options or answer among {listed(view.names(), 12)}. {_ADVICE}.")
    message = f"no column has an answer's usual name; {fitting[0]} was taken."
    layout.notes.append(Note("answer-column", "note", message, "Set [columns] answer to confirm it."))
    return fitting[0]


def _are_keys(layout: Layout, view: View, answer: Column) -> bool:
    answers = [bare_key(value) for value in view.contents[answer].values]
    if sum(bool(_LETTERS.fullmatch(text)) for text in answers) >= _NEARLY_ALL * len(answers):
        return True
    are_places = sum(bool(re.fullmatch(r"[0-5](\.0)?", text)) for text in answers) >= 0.95 * len(answers)
    return are_places and _may_hold_options(view, view.spare(layout.columns))


def _are_lines_of_the_question(layout: Layout, view: View, answer: Column) -> bool:
    if layout.question is None:
        return False
    found = 0
    for record in view.records:
        later_lines = as_text(layout.question.get(record.values)).splitlines()[1:]
        wanted = as_text(answer.get(record.values)).strip()
        unlabelled = [form for line in later_lines for form in (line.strip(), line.strip().partition(" ")[2])]
        found += len(later_lines) > 1 and bool(wanted) and wanted in unlabelled
    return 2 * found > len(view.records)


def _may_hold_options(view: View, spare: list[Column]) -> bool:
    others = [column for column in spare if not has_word(str(column), "explanation")]
    texts = [column for column in others if view.contents[column].is_free_text]
    return (
        len(texts) > 1
        or any(view.contents[column].length > 12 for column in texts)
        or any(not view.is_scalar(column) for column in others)
        or any(column in others for column in view.candidates("choices"))
        or bool(series(column_key(str(column)) for column in others))
    )
