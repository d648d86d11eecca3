"""Working out which column holds what."""

from collections.abc import Sequence
from typing import Any

from audit._profile import Columns
from audit._sources.layouts.contents import flat_text
from audit._sources.layouts.find_item import find_item
from audit._sources.layouts.find_key_column import find_key_column
from audit._sources.layouts.find_short_answer import find_short_answer
from audit._sources.layouts.find_texts import inferred_passage, unnamed_passage
from audit._sources.layouts.headerless import positional
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.overlooked import overlooked
from audit._sources.layouts.roles import find_roles, names_passages
from audit._sources.layouts.shapes.base import BadRecordError, Options, Shape
from audit._sources.layouts.side_by_side import language_views
from audit._sources.layouts.unfold import NESTED
from audit._sources.layouts.view import Column, View
from audit._sources.records import Note, Table
from checks._core import AuditError
from checks._text.language import UNKNOWN, detect


def detect_layouts(table: Table, plain: View, declared: Columns, languages: Sequence[str]) -> list[Layout]:
    """`languages` are those that the profile expects."""
    found = language_views(plain, declared.question)
    if table.headerless or list(table.columns)[:3] == ["0", "1", "2"]:
        declared = positional(found[0], declared, table.side_keys)
    layouts = [_layout(view, table, declared, found[0], languages) for view in found]
    for layout in layouts[1:]:
        _share_text_key(layouts[0], layout, table)
    for layout in layouts:
        for column in (layout.question, layout.answer, *(layout.shape.columns if layout.shape else ())):
            if column and any(name.startswith(f"{column} (column ") for name in table.columns):
                raise AuditError(f"two columns are called {str(column)!r}. Rename or remove one.")
    used = [column for layout in layouts for column in layout.columns]
    layouts[0].notes += overlooked(layouts[0], found[0], used, declared)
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
    texts = find_item(view, declared, table.side_keys)
    question, shape = texts.question, texts.shape
    option_columns = shape.columns if shape else ()
    options = [_read(shape, record.values) if shape and record.error is None else None for record in table.records]
    taken = [column for column in (question, *option_columns) if column]
    roles = find_roles(view, first, declared, taken)
    layout = Layout(
        kind=declared.kind or texts.kind,
        question=question,
        shape=shape,
        options=options,
        roles=roles,
        language=view.language,
        detected=_language(view, [question, roles.get("context")], options, languages),
        notes=list(texts.notes),
    )
    if declared.context is None and texts.passage:
        layout.roles["context"] = texts.passage
    candidates = _answer_columns(view, declared, layout, table.side_keys)
    if shape is None:
        find_short_answer(layout, view, declared, candidates, is_pair=texts.passage is not None)
    elif declared.kind != "preference" and shape.ordered:
        find_key_column(layout, view, table, declared, candidates)
    if question and declared.context is None and "context" not in layout.roles:
        _find_passage(layout, view, question, declared, nested=table.unfolded == NESTED)
    if question and declared.id is None and {"id", "context"} <= roles.keys() and names_passages(view, roles, question):
        del roles["id"]
    if layout.kind == "preference" and "subset" not in roles and "axis" in roles:
        roles["subset"] = roles["axis"]
    return layout


def _answer_columns(view: View, declared: Columns, layout: Layout, side_keys: str | None) -> list[Column]:
    if declared.answer:
        return [view.named(declared.answer, "the answer")]
    option_columns = layout.shape.columns if layout.shape else ()
    taken = [layout.question, *layout.roles.values()]
    # For options, a column with a compound name counts only if it fits them, which is tried later.
    named = view.likely("answer", taken) if layout.shape else view.candidates("answer", taken)
    found = [column for column in named if not any(map(column.within, option_columns))]
    return list(dict.fromkeys([*found, Column((side_keys,))])) if side_keys else found


def _find_passage(layout: Layout, view: View, question: Column, declared: Columns, nested: bool) -> None:
    taken = [*layout.columns, *view.called(declared.bookkeeping)]
    if passage := unnamed_passage(view, question, taken):
        layout.roles["context"] = passage
    elif passage := inferred_passage(view, question, taken, nested):
        layout.roles["context"], layout.inferred_context = passage, True
        message = f"no column has a passage's usual name; {passage} was taken for the passage."
        layout.notes.append(Note("passage-column", "note", message, 'Set [columns] context to confirm it, or to "".'))


def _language(view: View, asking: Sequence[Column | None], options: Sequence[object], expected: Sequence[str]) -> str:
    """Options are often names and formulas, so they are heard only where questions and passages do not tell."""
    questions = list(
        dict.fromkeys(flat_text(value)[:400] for column in asking if column for value in view.sample(column))
    )
    if len(questions) > 2 and (language := detect(questions, expected)) != UNKNOWN:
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
