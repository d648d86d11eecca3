"""Tables that hold several languages side by side, as `question` and `question_ru` do."""

from dataclasses import replace

from audit._sources.layouts.names import NAMES, OPTION_PREFIXES, language_affixes, series
from audit._sources.layouts.view import Column, View
from checks._core import column_key


def language_views(plain: View, question: str | None) -> list[View]:
    """One view, or one for each language."""
    wanted = [question, *(stem for stem, _ in language_affixes(question))] if question else NAMES["question"]
    asks = [column_key(name) for name in wanted]
    affixed: dict[str, dict[str, Column]] = {}
    for column in plain.contents:
        for stem, language in language_affixes(str(column)):
            affixed.setdefault(language, {}).setdefault(column_key(stem), column)
    found = [
        replace(plain, columns={**plain.columns, **own}, language=language, own=frozenset(own.values()))
        for language, own in affixed.items()
        if any(key in own and _holds_questions(plain, own[key]) for key in asks)
    ]
    if not found:
        return [plain]
    translated = {column for view in found for column in view.own}
    stems = {key for view in found for key, column in view.columns.items() if column in view.own}
    unmarked = {key: column for key, column in plain.columns.items() if column not in translated}
    base = replace(plain, own=frozenset(unmarked[key] for key in stems & unmarked.keys()))
    native = [key for key in asks if key in unmarked and not isinstance((plain.sample(unmarked[key]) or [{}])[0], dict)]
    if stems.intersection(native):
        return [base, *found]
    if len(found) == 1 and any(map(_says_question, native)) and _is_gloss(found[0]):
        return [plain]
    return found


def _holds_questions(view: View, column: Column) -> bool:
    """`question_no` is not Norwegian, nor `question_cat` Catalan."""
    contents = view.contents[column]
    return not contents.values or not (contents.is_numeric or (contents.is_label and not contents.is_prose))


def _says_question(key: str) -> bool:
    return key.startswith(("question", "problem", "query"))


def _is_gloss(view: View) -> bool:
    """Whether only the question is translated, to help the reader of the file."""
    own = [key for key, column in view.columns.items() if column in view.own]
    return not set(own) & {*NAMES["answer"], *NAMES["choices"]} and not series(own).keys() & set(OPTION_PREFIXES)
