"""Other models' answers: a long table, a wide one, or lm-evaluation-harness sample logs."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from audit._profile.model import Profile
from audit._responses.harness_logs import BROKEN, METRICS, lettered_option, logged_responses
from audit._responses.table import FORMAT_VERSION, unguarded
from audit._sources.loading import load_sources
from audit._sources.plain_tables import PlainTable, cell, file_table, memory_table, table_files
from audit._sources.records import Record
from checks._core import AuditError, Outcome, Response, column_key, grouped
from checks._text.comparable import texts

_COLUMNS = ("model", "item_id", "choice")
_NO_MODEL = re.compile(r"majority|ensemble|consensus|gold|truth|correct|grade|level", re.IGNORECASE)


def read_responses(source: Any, metrics: Sequence[str] = ("acc_norm", *METRICS)) -> list[Response]:
    """`source` is a path, or a table in memory. By default a log is read as its length-normalised metric reads it."""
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
            responses += logged_responses(table.path, table.records, metrics)
        elif table.path and (wide := _from_wide_table(table)):
            responses += wide
        else:
            responses += _from_table(table)
    if not responses:
        raise AuditError(f"{name} holds no responses.")
    return responses


def _from_table(table: PlainTable) -> Iterator[Response]:
    names = table.columns(_COLUMNS, "Responses")
    is_ours = column_key("schema_version") in names

    def read(record: Record, name: str) -> str:
        text = cell(record.values.get(names.get(column_key(name), "")))
        return unguarded(text) if is_ours and table.name.endswith(".csv") else text

    for record in table.records:
        place = tuple((role, value) for role in ("subset", "split", "language") if (value := read(record, role)))
        response = Response(
            read(record, "model"),
            read(record, "item_id"),
            BROKEN if record.error else read(record, "choice"),
            place=place,
        )
        if is_ours and (outcome := read(record, "outcome")) in get_args(Outcome):
            if read(record, "schema_version") != str(FORMAT_VERSION):
                raise AuditError(f"{table.name} was written by a newer benchlint. Upgrade to read it.")
            option, content = read(record, "option") or None, read(record, "content") or None
            response = replace(
                response, option=option, content=content, outcome=cast(Outcome, outcome), run=read(record, "setting")
            )
        yield response


def _from_wide_table(table: PlainTable) -> list[Response]:
    """A table that has the items themselves, and a column of letters for each model."""
    names = dict.fromkeys(name for record in table.records[:50] for name in record.values)
    if "model" in map(column_key, names):
        return []
    try:
        logged = load_sources([table.path], Profile())
    except AuditError:
        return []
    unused = [one.column for one in logged.unused_columns if not _NO_MODEL.search(one.column)]
    letters = {
        name: sum(bool(re.fullmatch("[A-Z]", cell(item.fields.get(name)))) for item in logged) for name in unused
    }
    same = grouped(logged, lambda item: texts(logged)[item].content).values()
    copies = {item: at for items in same for at, item in enumerate(items)}
    return [
        Response(
            name,
            item.id,
            choice := cell(item.fields.get(name)),
            lettered_option(text, choice),
            text.content,
            copy=copies[item],
        )
        for name in unused
        if letters[name] > len(logged) / 2
        for item, text in texts(logged).items()
    ]
