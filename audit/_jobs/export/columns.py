"""The columns of an export: the standard ones, then every other column of the source."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from audit._jobs.export.features import SourceTypes, class_names
from audit._sources import SourcedBenchmark
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.view import Column, columns_besides
from audit._sources.records import as_text
from audit._sources.standard_rows import standard_rows
from checks._core import Item, grouped

Row = dict[str, Any]
_SAID_BY_THE_ITEM = {"text", "content", "label", "key", "correct", "is_correct", "option", "choice", "answer"}
"""The members of an option's record that the standard columns make needless."""


@dataclass
class Rows:
    rows: list[Row]
    features: dict[str, Any] = field(default_factory=dict)
    """The types that the source declares, by the export's names for the columns."""


def export_rows(benchmark: SourcedBenchmark, types: SourceTypes, items: Sequence[Item], with_language: bool) -> Rows:
    made = Rows(standard_rows(items))
    for item, row in zip(items, made.rows, strict=True):
        if with_language:
            row["language"] = item.language
        if item.counted is not None:
            row["counted_option"] = item.counted + 1
    standard = {name for row in made.rows for name in row}
    cells: dict[Column, dict[int, Any]] = {}
    declared: dict[Column, Any] = {}
    for layout, places in grouped(range(len(items)), lambda at: benchmark.layouts[items[at]]).items():
        replaced = _replaced(types.parts[layout].layouts, standard)
        if layout.answer and class_names(feature := types.of(layout, layout.answer)):
            if all(layout.answer.get(dict(items[at].fields)) == made.rows[at].get("answer") for at in places):
                made.features["answer"] = feature
            else:
                replaced.remove(layout.answer)
        for at in places:
            values = dict(items[at].fields)
            richer = [column for column in replaced if _says_more(column.get(values))]
            for column in (*columns_besides(values, replaced), *richer):
                cells.setdefault(column, {})[at] = column.get(values)
                if column not in declared:
                    declared[column] = types.of(layout, column)
    _add_columns(made, standard, cells, declared)
    return made


def _replaced(layouts: Sequence[Layout], standard: set[str]) -> list[Column]:
    found = []
    for layout in layouts:
        roles = [column for role, column in layout.roles.items() if role in standard or role == "context"]
        found += [layout.question, layout.answer, *roles, *(layout.shape.columns if layout.shape else ())]
    return list(dict.fromkeys(filter(None, found)))


def _says_more(value: Any) -> bool:
    """Whether options or answers are records that also hold such a thing as a rationale or an offset."""
    entries = value if isinstance(value, list) else [value] if isinstance(value, dict) and "text" in value else []
    return any(isinstance(entry, dict) and len(entry) > 1 and set(entry) - _SAID_BY_THE_ITEM for entry in entries)


def _add_columns(
    made: Rows, standard: set[str], cells: dict[Column, dict[int, Any]], declared: dict[Column, Any]
) -> None:
    """A column keeps its name. One whose name is taken by other values becomes `source_NAME`."""
    taken, own_names = set(standard), {str(column) for column in cells if not column.path[1:]}
    for column, values in cells.items():
        name = "_".join(column.path) or "unnamed"
        if name in standard and all(as_text(made.rows[at].get(name)) == as_text(cell) for at, cell in values.items()):
            continue
        while name in taken or (name in own_names and name != str(column)):
            name = f"source_{name}"
        taken.add(name)
        made.features[name] = declared[column]
        for at, value in values.items():
            made.rows[at][name] = value
