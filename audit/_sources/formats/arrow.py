"""Parquet and Arrow files, and tables that are already in memory."""

from collections.abc import Iterable, Mapping
from typing import Any

from audit._sources.formats import limits
from audit._sources.records import Record, Table
from checks._core import AuditError, digest


def open_arrow(data: bytes, kind: str) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if kind == "arrow":
        return (pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream)(
            pa.BufferReader(data)
        ).read_all()
    file = pq.ParquetFile(pa.BufferReader(data))
    limits.check_unpacked(
        len(data), sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups))
    )
    # Repeated values are stored once, so the stated size says little about the size in memory.
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=256):
        limits.check_unpacked(limits.FILE_BYTES, size := size + batch.nbytes)
        batches.append(batch)
    return pa.Table.from_batches(batches, file.schema_arrow)


def read_arrow(data: bytes, kind: str) -> Table:
    import pyarrow as pa

    try:
        table = open_arrow(data, kind)
        table.validate(full=True)
        rows = table.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise AuditError(
            f"this is no readable {kind.capitalize()} file ({error}). Write or download it again."
        ) from None
    if table.nbytes > limits.FIELD_CHARACTERS or str(table.schema).count("<") > limits.NESTING:
        for row in rows:
            limits.check_value(row)
    return Table(kind, [Record(values, row) for row, values in enumerate(rows, 1)])


def read_memory(source: Any) -> Table:
    """A `datasets.Dataset`, a pandas or polars DataFrame, an Arrow table, or an iterable of dicts."""
    if not isinstance(source, Iterable) and not hasattr(source, "to_pylist"):
        raise AuditError(
            f"cannot read a {type(source).__name__}. Pass a path, a Dataset, a DataFrame or a list of dicts."
        )
    rows: Any = source
    if hasattr(source, "isna"):
        frame = source.reset_index() if any(source.index.names) else source
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    else:
        for method in ("to_pylist", "to_dicts", "to_list"):
            if hasattr(source, method):
                rows = getattr(source, method)()
                break
    records = [
        Record(_plain(values), row)
        if isinstance(values, Mapping)
        else Record({}, row, error="the record is not a mapping.")
        for row, values in enumerate(rows, 1)
    ]
    return Table("memory", records)


def _plain(value: Any, depth: int = 0) -> Any:
    if depth > limits.NESTING:
        raise AuditError(limits.TOO_DEEP)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(name): _plain(entry, depth + 1) for name, entry in value.items()}
    return [_plain(entry, depth + 1) for entry in value] if isinstance(value, list | tuple) else value


def memory_hash(table: Table) -> str:
    return digest(*(repr(record.values) for record in table.records))
