"""The response table that a run writes: reading it, adding to it, and resuming from it."""

import csv
import re
import time
from collections.abc import Iterator, Sequence
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any, Self

from audit._files import write_file
from audit._reports.common import to_json
from audit._sources.plain_tables import cell, file_table
from checks._core import AuditError

FORMAT_VERSION = 1
KEY = ("model", "language", "temperature", "reasoning", "item_id", "run", "order")
ResponseRow = dict[str, Any]
"""Beside the fixed columns, a row has one for each factor of the instrument."""

_TYPES = {"temperature": float, "applied_temperature": float, "run": int, "counted": int, "schema_version": int}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def unguarded(text: str) -> str:
    """A CSV cell without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def call_of(row: ResponseRow) -> tuple[Any, ...]:
    """A table may lack the last two columns."""
    return (*(row[name] for name in KEY), row.get("variant") or "", bool(row.get("options_only")))


class ResponseTable:
    """Use it in a `with` block, which saves what was added however it ends.

    The file is only ever replaced whole. What a kill loses since the last save is in the reply cache. Each save
    takes in the rows that other runs have saved meanwhile, under a lock.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._version = self._on_disk()
        self._rows = {call_of(row): row for row in read_rows(path)}
        self._unsaved, self._next_save = False, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._save()

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[ResponseRow]:
        return iter(self._rows.values())

    def find(self, call: ResponseRow) -> ResponseRow | None:
        """The row that answers a call, if an earlier run made it."""
        return self._rows.get(call_of(call))

    def relabel(self, row: ResponseRow, labels: ResponseRow) -> None:
        if not labels.items() <= row.items():
            row |= labels
            self._unsaved = True

    def append(self, row: ResponseRow) -> None:
        self._rows[call_of(row)] = row
        self._unsaved = True
        if (start := time.monotonic()) > self._next_save:
            self._save()
            # At most once a second, and for at most a twentieth of the time.
            self._next_save = start + max(1, 20 * (time.monotonic() - start))

    def _on_disk(self) -> tuple[int, ...] | None:
        found = self.path.stat() if self.path.exists() else None
        return found and (found.st_ino, found.st_mtime_ns, found.st_size)

    def _save(self) -> None:
        from filelock import FileLock

        if not self._unsaved:
            return
        with FileLock(self.path.with_name(f".{self.path.name}.lock")):
            for row in read_rows(self.path) if self._on_disk() != self._version else ():
                if self._rows.setdefault(call_of(row), row)["prompt_hash"] != row["prompt_hash"]:
                    raise AuditError(
                        f"another run wrote {row['item_id']} to {self.path} with another prompt. Choose another --out."
                    )
            write_rows(self.path, sorted(self, key=call_of))
            self._version, self._unsaved = self._on_disk(), False


def require_table_name(path: Path) -> None:
    if path.suffix not in (".jsonl", ".csv", ".parquet"):
        raise AuditError(f"{path}: the table's name must end in .jsonl, .csv or .parquet.")


def read_rows(path: Path) -> list[ResponseRow]:
    require_table_name(path)
    if not path.exists() or not path.stat().st_size:
        return []
    records = file_table(path, KEY).records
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


def _typed(values: ResponseRow) -> ResponseRow:
    row = {name: _TYPES.get(name, unguarded)(value) if value else None for name, value in values.items()}
    truths = {name: cell(row[name]).lower() == "true" for name in ("reasoning", "options_only") if name in row}
    return row | truths | {"reply": row["reply"] or ""}


def encodable(value: Any) -> Any:
    """A reply that was cut inside an emoji holds half a character, which Parquet refuses."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def write_rows(path: Path, ordered: Sequence[ResponseRow]) -> None:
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
        write_file(path, text.getvalue().replace("\0", "\ufffd"))  # With a NUL, it would pass for a binary file.
    else:
        import pyarrow as pa
        import pyarrow.parquet as pq

        columns = {name: [encodable(row.get(name)) for row in ordered] for name in names}
        pq.write_table(pa.table(columns), data := BytesIO())
        write_file(path, data.getvalue())
