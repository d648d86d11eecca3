"""The response table that `study run` writes, and reads again to resume."""

import csv
import re
from collections.abc import Iterable
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from audit._files import write_file
from audit._reports.common import to_json
from audit._sources.plain_tables import cell, read_records
from checks._core import AuditError

FORMAT_VERSION = 1
KEY = ("model", "language", "temperature", "reasoning", "item_id", "run", "order")
Row = dict[str, Any]

_TYPES = {"temperature": float, "run": int, "counted": int, "schema_version": int}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def unguarded(text: str) -> str:
    """A CSV cell without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def call_of(row: Row) -> tuple[Any, ...]:
    return tuple(row[name] for name in KEY)


def read_rows(path: Path) -> list[Row]:
    if path.suffix not in (".jsonl", ".csv", ".parquet"):
        raise AuditError(f"{path}: the table's name must end in .jsonl, .csv or .parquet.")
    if not path.exists() or not path.stat().st_size:
        return []
    records = list(read_records(path, KEY))
    if path.suffix == ".jsonl" and records and records[-1].error and len(records) > 1:
        records.pop()  # A last line that was cut off is asked again, or comes from the cache.
    try:
        rows = [_typed(record.values) if path.suffix == ".csv" else record.values for record in records]
        if any(row["schema_version"] > FORMAT_VERSION for row in rows):
            raise AuditError(f"{path} was written by a newer benchlint. Upgrade, or choose another --out.")
        if rows and len({call_of(row) for row in rows if row["prompt_hash"]}) == len(rows):
            return [row | {"temperature": float(row["temperature"])} for row in rows]
    except (KeyError, TypeError, ValueError):
        pass
    raise AuditError(f"{path} is not a table of `benchlint study run`, and is not overwritten. Choose another --out.")


def _typed(values: Row) -> Row:
    row = {name: _TYPES.get(name, unguarded)(value) if value else None for name, value in values.items()}
    return row | {"reasoning": cell(row["reasoning"]).lower() == "true", "reply": row["reply"] or ""}


def _encodable(value: object) -> object:
    """A reply that was cut inside an emoji holds half a character, which Parquet refuses."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    ordered = sorted(rows, key=call_of)
    names = list(dict.fromkeys(name for row in ordered for name in row))
    if path.suffix == ".jsonl":
        write_file(path, "".join(map(to_json, ordered)))
    elif path.suffix == ".csv":
        cells = (
            [
                f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
                for value in map(row.get, names)
            ]
            for row in ordered
        )
        csv.writer(text := StringIO()).writerows([names, *cells])
        write_file(path, text.getvalue())
    else:
        import pyarrow as pa
        import pyarrow.parquet as pq

        columns = {name: [_encodable(row.get(name)) for row in ordered] for name in names}
        pq.write_table(pa.table(columns), data := BytesIO())
        write_file(path, data.getvalue())
