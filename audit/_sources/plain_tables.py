"""Tables that are not benchmarks, such as model responses: in memory, or in any format that the audit reads."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from audit._files import PathLike
from audit._profile.model import ReadingOptions
from audit._sources.discovery.files import data_files
from audit._sources.discovery.locate import locate
from audit._sources.formats import read_tables
from audit._sources.formats.arrow import read_memory
from audit._sources.formats.limits import read_bytes
from audit._sources.records import NotDataError, Record, as_text, is_blank
from checks._core import AuditError, column_key, listed


class PlainTable(NamedTuple):
    name: str
    records: list[Record]
    path: Path | None = None

    def place(self, record: Record) -> str:
        return f"{self.name}:{record.line or record.row}"

    def columns(self, required: Sequence[str], what: str) -> dict[str, str]:
        """The columns by their `column_key`. `what` names the rows, for the error."""
        names = {column_key(name): name for record in self.records for name in record.values}
        if absent := [name for name in required if column_key(name) not in names]:
            raise AuditError(
                f"{self.name}: no column {listed(absent)}. {what} are one long table with {listed(required)}."
            )
        return names


def table_files(source: PathLike) -> list[Path]:
    if Path(source).is_dir():
        return data_files(Path(source))
    return [entry.path for entry in locate(os.fspath(source)).entries]


def file_table(path: Path, names: Sequence[str]) -> PlainTable:
    """`names` are columns by which the header is known."""
    wanted = set(map(column_key, names))

    def is_header(cells: Sequence[str]) -> bool:
        return wanted <= set(map(column_key, cells))

    try:
        tables = read_tables(read_bytes(path), path.name, ReadingOptions(header=True), is_header)
    except (AuditError, OSError) as error:
        raise (NotDataError if isinstance(error, NotDataError) else AuditError)(f"{path}: {error}") from None
    return PlainTable(str(path), [record for table in tables for record in table.records], path)


def memory_table(rows: Any) -> PlainTable:
    return PlainTable(f"<{type(rows).__name__}>", read_memory(rows).records)


def cell(value: object) -> str:
    """A value as text, the same in every format: 7.0 is 7, and null is blank."""
    if is_blank(value):
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else as_text(value)
