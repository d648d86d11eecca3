"""Plain tables that are not benchmarks, such as model responses, in any format that the audit reads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from audit._profile import ReadingOptions
from audit._sources.discovery.locate import data_files, locate
from audit._sources.formats import read_bytes, read_tables
from audit._sources.records import NotDataError, Record, as_text, is_blank
from checks._core import AuditError, column_key


def table_files(source: str) -> list[Path]:
    return data_files(Path(source)) if Path(source).is_dir() else [entry.path for entry in locate(source).entries]


def read_records(path: Path, names: Sequence[str]) -> Iterator[Record]:
    """`names` are columns by which the header is known."""
    wanted = set(map(column_key, names))
    try:
        tables = read_tables(
            read_bytes(path),
            path.name,
            ReadingOptions(header=True),
            lambda cells: wanted <= set(map(column_key, cells)),
        )
    except (AuditError, OSError) as error:
        raise (NotDataError if isinstance(error, NotDataError) else AuditError)(f"{path}: {error}") from None
    for table in tables:
        yield from table.records


def cell(value: object) -> str:
    """A value as text, the same in every format: 7.0 is 7, and null is blank."""
    if is_blank(value):
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else as_text(value)
