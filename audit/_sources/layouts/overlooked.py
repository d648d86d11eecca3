"""Warnings about columns that have no role, and look as if they should."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from audit._profile import Columns
from audit._sources.layouts.contents import Contents
from audit._sources.layouts.find_texts import LONG_TEXT, may_be_an_answer, quotes, spare_prose
from audit._sources.layouts.keys import as_list
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import FACTORS, ROLE_WORDS, has_word, words
from audit._sources.layouts.view import Column, View
from audit._sources.records import Note

_TWO_SIDED_KEYS = ({"0", "1"}, {"1", "2"}, {"a", "b"})


def overlooked(layout: Layout, view: View, used: Sequence[Column], declared: Columns) -> Iterator[Note]:
    taken = [*used, *view.called(declared.bookkeeping)]
    if declared.context is None:
        for column in _passages(layout, view, taken):
            yield _warning(column, "a passage", "context")
    for column in view.by_compound_name("question", taken):
        if view.contents[column].is_prose and _is_another_question(layout, view, column):
            yield _warning(column, "a question", "question")
    if layout.kind == "open" and declared.kind is None:
        for column in _option_lists(layout, view, taken):
            yield _warning(column, "options", "choices")
    if layout.kind == "preference" and declared.kind is None and not layout.roles.keys() & set(FACTORS):
        for column in view.spare(taken):
            if {text.strip().lower() for text in view.contents[column].texts} in _TWO_SIDED_KEYS:
                yield _warning(column, "a key", "answer")


def _warning(column: Column, role: str, setting: str) -> Note:
    hint = f"Set [columns] {setting}, or list it in [columns] bookkeeping if a model never sees it."
    return Note(f"overlooked {column}", "warning", f"{column} looks like {role}, but was not read as that.", hint)


def _is_another_question(layout: Layout, view: View, column: Column) -> bool:
    """Such as a translation that has an answer column of its own, under a name that gives no language."""
    marks = set(words(str(column))) - ROLE_WORDS["question"]
    has_answers = any(marks <= set(words(str(other))) for other in view.by_compound_name("answer", [layout.answer]))
    return bool(marks) and has_answers and not set(words(str(column))) & {"original", "orig", "old", "source"}


def _passages(layout: Layout, view: View, taken: Sequence[Column]) -> list[Column]:
    named = [*view.likely("context"), *view.by_compound_name("context")]
    read = [column for column in (layout.question, layout.roles.get("context")) if column]
    return [
        column
        for column in spare_prose(view, taken)
        if (view.contents[column].length >= LONG_TEXT or column in named)
        and (view.contents[column].distinct > 1 or len(view.records) == 1)
        and not may_be_an_answer(column)
        and not any(_repeats_item(view, column, other) for other in read)
    ]


def _repeats_item(view: View, column: Column, other: Column) -> bool:
    """A prompt that holds the question, and little else, hides no passage; nor does an excerpt of the passage."""
    adds_little = view.contents[column].length < 2 * view.contents[other].length + 3 * LONG_TEXT
    return (adds_little and quotes(view, column, other)) or quotes(view, other, column)


def _option_lists(layout: Layout, view: View, taken: Sequence[Column]) -> list[Column]:
    spare = [column for column in view.spare(taken) if not has_word(str(column), "explanation")]
    found = [
        column
        for column in spare
        if (column in view.candidates("choices") and not has_word(str(column), "answer"))
        or _are_alternatives(view.contents[column])
    ]
    if layout.answer and _are_alternatives(view.contents[layout.answer]):
        found.append(layout.answer)
    return found


def _are_alternatives(contents: Contents) -> bool:
    """Lists of one length, of texts that differ. Accepted spellings of one answer repeat or contain each other."""
    lists = [as_list(value) or [] for value in contents.sample]
    sizes = set(map(len, lists))
    if len(sizes) != 1 or not 3 <= sizes.pop() <= 10 or len(lists) < 3 or contents.length > 3 * LONG_TEXT:
        return False
    texts = [[entry.casefold() for entry in entries if isinstance(entry, str)] for entries in lists]
    apart = [
        entries for entries in texts if entries and not any(one in other for one, other in permutations(entries, 2))
    ]
    return len(apart) >= 0.8 * len(lists)
