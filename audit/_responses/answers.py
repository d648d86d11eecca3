"""Other models' answers: a long table, or lm-evaluation-harness sample logs."""

import os
from collections.abc import Iterator
from typing import Any

from audit._responses.harness_logs import logged_responses
from audit._sources.plain_tables import PlainTable, cell, file_table, memory_table, table_files
from checks._core import AuditError, Response, column_key

_COLUMNS = ("model", "item_id", "choice")


def read_responses(source: Any) -> list[Response]:
    """`source` is a path, or a table in memory."""
    if isinstance(source, str | os.PathLike):
        paths = table_files(source)
        if any(path.name.startswith("samples_") for path in paths):
            paths = [path for path in paths if not path.name.startswith("results_")]
        name, tables = str(source), (file_table(path, _COLUMNS) for path in paths)
    else:
        name, tables = "the table", (memory_table(rows) for rows in [source])
    responses: list[Response] = []
    for table in tables:
        if table.path and any("filtered_resps" in record.values for record in table.records[:5]):
            responses += logged_responses(table.path, table.records)
        else:
            responses += _from_table(table)
    if not responses:
        raise AuditError(f"{name} holds no responses.")
    return responses


def _from_table(table: PlainTable) -> Iterator[Response]:
    names = table.columns(_COLUMNS, "Responses")
    for record in table.records:
        model, item_id, choice = (cell(record.values.get(names[column_key(name)])) for name in _COLUMNS)
        place = tuple(
            (role, value)
            for role in ("subset", "split", "language")
            if (value := cell(record.values.get(names.get(role, ""))))
        )
        yield Response(model, item_id, "(broken row)" if record.error else choice, place=place)
