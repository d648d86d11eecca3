"""Working out which column holds what."""

import re
from collections.abc import Sequence
from typing import Any

from audit._profile import Columns
from audit._sources.layouts.find_keys import KeyFit, choose_encoding
from audit._sources.layouts.find_shape import find_shape
from audit._sources.layouts.headerless import positional
from audit._sources.layouts.keys import Keys, is_hidden
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import FACTORS
from audit._sources.layouts.roles import find_question, find_roles
from audit._sources.layouts.shapes.base import BadRecordError, Options, Shape
from audit._sources.layouts.view import Column, View, views
from audit._sources.records import Note, Table, as_text, is_blank
from checks._core import AuditError, column_key, count, listed, quote
from checks._text.language import UNKNOWN, detect

_KEY_WORDS = re.compile("answer|label|gold|correct|key|target|truth|정답|ответ")


def detect_layouts(table: Table, declared: Columns, languages: Sequence[str]) -> list[Layout]:
    """`languages` are those that the profile expects."""
    sound = [record for record in table.records if record.error is None]
    found = views(sound, declared.question)
    if table.headerless or list(table.columns)[:3] == ["0", "1", "2"]:
        declared = positional(found[0], declared)
    layouts = [_layout(view, table, declared, found[0], languages) for view in found]
    for layout in layouts[1:]:
        _share_text_key(layouts[0], layout, table)
    for layout in layouts:
        for column in (layout.question, layout.answer, *(layout.shape.columns if layout.shape else ())):
            if column and any(name.startswith(f"{column} (column ") for name in table.columns):
                raise AuditError(f"two columns are called {str(column)!r}. Rename or remove one.")
    return layouts


def _share_text_key(first: Layout, layout: Layout, table: Table) -> None:
    """One key column that quotes the first language's option gives the same position in the others."""
    if not (first.keys and first.keys.encoding == "option text" and layout.answer == first.answer):
        return
    for at, (record, source, own) in enumerate(zip(table.records, first.options, layout.options, strict=True)):
        if isinstance(source, Options) and isinstance(own, Options):
            keys = first.keys.attempt(first.keys.column.get(record.values), source)
            layout.options[at] = own._replace(marked=keys if keys and keys[-1] < len(own.texts) else None)
    layout.answer, layout.keys, layout.key_notes = None, None, ()


def _layout(view: View, table: Table, declared: Columns, first: View, languages: Sequence[str]) -> Layout:
    question = view.named(declared.question, "the question") if declared.question else find_question(view)
    shape = find_shape(view, declared, question)
    taken = [question, *(shape.columns if shape else ())]
    options = [_read(shape, record.values) if shape and record.error is None else None for record in table.records]
    roles = find_roles(view, first, declared, taken)
    language = _language(view, question, options, languages)
    layout = Layout(
        declared.kind or ("choice" if shape else "open"), question, shape, options, roles, view.language, language
    )
    candidates = (
        [view.named(declared.answer, "the answer")]
        if declared.answer
        else [column for column in view.likely("answer", roles.values()) if not any(map(column.within, taken[1:]))]
    )
    if shape is None:
        _open_answer(layout, view, declared, candidates)
    elif declared.kind != "preference" and shape.ordered:
        _key(layout, view, table, declared, candidates)
    if layout.kind == "preference" and "subset" not in roles and "axis" in roles:
        roles["subset"] = roles["axis"]
    return layout


def _language(view: View, question: Column, options: Sequence[object], expected: Sequence[str]) -> str:
    """Options are often names and formulas, so they are heard only where the questions do not tell."""
    questions = [as_text(value)[:400] for value in view.sample(question)]
    if (language := detect(questions)) != UNKNOWN:
        return language
    spread = options[:: max(1, len(options) // 300)]
    return detect(
        [*questions, *(text[:400] for one in spread if isinstance(one, Options) for text in one.texts)], expected
    )


def _read(shape: Shape, values: dict[str, Any]) -> Options | BadRecordError:
    try:
        return shape.read(values)
    except BadRecordError as error:
        return error.with_traceback(None)


def _key(layout: Layout, view: View, table: Table, declared: Columns, candidates: list[Column]) -> None:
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

    def empty(column: Column) -> bool:
        return all(
            is_hidden(column.get(values)) and as_text(column.get(values)) not in options.texts
            for values, options in rows
        )

    hidden = [
        column
        for column in candidates
        if all(is_hidden(column.get(values)) for values, _ in rows) and (len(rows) > 1 or empty(column))
    ]
    choices = [read_as_keys(column) for column in candidates if column not in hidden]
    two_sided = all(len(options.texts) == 2 for _, options in rows[:: max(1, len(rows) // 20)])
    if not declared.answer and not hidden and not any(choice.fit >= 0.5 for choice in choices):
        used = {layout.question, *columns, *layout.roles.values(), *candidates}
        others = [
            column for column in dict.fromkeys(view.columns.values()) if column not in used and view.is_scalar(column)
        ]
        named = [column for column in others if _KEY_WORDS.search(column_key(str(column)))]
        # With two options any flag would fit, and an index column fits a very short file.
        unnamed = (
            []
            if two_sided
            else [
                column
                for column in others
                if not str(column).startswith("Unnamed") and len(set(map(str, view.sample(column)))) > 1
            ]
        )
        guesses = [choice for column in named or unnamed if (choice := read_as_keys(column)).fit >= 0.9]
        if guesses:
            choices = guesses
            message = f"no column has a key's usual name; {guesses[0].keys.column} fits the options and was taken."
            layout.notes.append(Note("key-column", "note", message, "Set [columns] answer to confirm it."))
    best = max(choices, key=lambda choice: choice.fit, default=None)
    if hidden and (best is None or best.fit < 0.5):
        layout.answer, layout.hidden = hidden[0], True
        message = f"{hidden[0]} is blank or -1 throughout, so the key is hidden and the keyed checks skip this file."
        layout.notes.append(Note("hidden-key", "note", message, "Audit the keyed copy too."))
    elif best is None or (not best.fit and two_sided and not declared.answer and layout.roles.keys() & set(FACTORS)):
        if two_sided and declared.kind is None:
            layout.kind = "preference"
            if not layout.roles.keys() & set(FACTORS):
                message = f"no key column among {listed(view.names(), 8)}, so neither option was taken to be right."
                hint = 'Set [columns] answer, or kind = "preference" to confirm it.'
                layout.notes.append(Note("no-key", "note", message, hint))
        else:
            layout.hidden = True
            message = f"no key column among {listed(view.names(), 8)}, so the keyed checks skip this file."
            layout.notes.append(
                Note(
                    "no-key", "warning", message, 'Set [columns] answer, or kind = "preference" if no option is right.'
                )
            )
    else:
        layout.answer, layout.keys, layout.key_notes = best.keys.column, best.keys, best.notes
        for rival in choices:
            if rival is not best and rival.fit == best.fit and best.fit:
                layout.notes += _disagreement(best.keys, rival.keys, table, layout)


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


def _open_answer(layout: Layout, view: View, declared: Columns, candidates: list[Column]) -> None:
    advice = "Set [columns] choices and answer in a profile"
    if not candidates and declared.kind != "open":
        raise AuditError(f"no options or answer among {listed(view.names(), 12)}. {advice}.")
    if declared.kind not in (None, "open"):
        raise AuditError(f"no options among {listed(view.names(), 12)}. {advice}.")
    layout.answer = next((column for column in candidates if view.sample(column)), None)
    if layout.answer is None:
        layout.hidden = True
        layout.notes.append(
            Note(
                "hidden-key",
                "note",
                "no row has an answer, so the keyed checks skip this file.",
                "Audit the keyed copy too.",
            )
        )
        return
    answers = [as_text(value).strip() for value in view.sample(layout.answer) if not is_blank(value)]
    used = {layout.question, layout.answer, *layout.roles.values()}
    spare = [column for column in dict.fromkeys(view.columns.values()) if column not in used and view.sample(column)]
    room = (
        len(spare) > 1
        or any(column in spare for column in view.likely("choices"))
        or any(not view.is_scalar(column) or len(as_text(view.sample(column)[0])) > 12 for column in spare)
    )
    lettered = all(re.fullmatch(r"\(?[A-Ea-eА-Д①-⑤]\)?\.?|[1-5]번", answer) for answer in answers)
    if declared.kind is None and (
        lettered or (room and all(re.fullmatch(r"[0-5](\.0)?", answer) for answer in answers))
    ):
        raise AuditError(
            f"{layout.answer} looks like a key, but no options were found among {listed(view.names(), 12)}. "
            'Set [columns] choices in a profile, or kind = "open" for short answers.'
        )
