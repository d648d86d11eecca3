"""Parquet and Arrow files, and tables that are already in memory."""

from collections.abc import Iterable, Mapping
from typing import Any

from audit._sources.formats import limits
from audit._sources.records import Record, Table
from checks._core import AuditError, digest

_BYTES_PER_VALUE = 8
_BATCH_ROWS = 4096


def open_arrow(data: bytes, kind: str) -> Any:
    """Repeated values are stored once, so the size that a file states says little about its size in memory."""
    import pyarrow as pa

    schema, batches = _parquet_batches(data) if kind == "parquet" else _arrow_batches(data)
    limits.check_columns(len(schema))
    kept, size = [], 0
    for batch in batches:
        size += sum(map(_decoded_size, batch.columns))
        limits.check_unpacked(len(data), size)
        kept.append(batch)
    return pa.Table.from_batches(kept, schema)


def _arrow_batches(data: bytes) -> tuple[Any, Iterable[Any]]:
    import pyarrow as pa

    if not data.startswith(b"ARROW1"):
        stream = pa.ipc.open_stream(pa.BufferReader(data))
        return stream.schema, stream
    file = pa.ipc.open_file(pa.BufferReader(data))
    return file.schema, map(file.get_batch, range(file.num_record_batches))


def _parquet_batches(data: bytes) -> tuple[Any, Iterable[Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(data))
    limits.check_columns(file.metadata.num_columns)
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    limits.check_unpacked(len(data), sum(group.total_byte_size for group in groups))
    limits.check_unpacked(len(data), _BYTES_PER_VALUE * values)
    # A row may be as large as all that its group stores. Even a batch of such rows must stay within the limit.
    largest_row = max([1, *(group.total_byte_size for group in groups)])
    rows = max(1, min(_BATCH_ROWS, limits.most_unpacked(len(data)) // largest_row))
    return file.schema_arrow, file.iter_batches(batch_size=rows)


def _decoded_size(array: Any) -> int:
    """An array's bytes, with each value of a dictionary counted as often as it is used."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if "dictionary" not in str(array.type):
        return max(int(array.nbytes), len(array))
    if pa.types.is_struct(array.type):
        return sum(map(_decoded_size, array.flatten()))
    if not pa.types.is_dictionary(array.type):
        return _decoded_size(array.values) if hasattr(array, "values") else int(array.nbytes)
    if not any(word in str(array.type.value_type) for word in ("string", "binary")):
        return int(array.nbytes)
    return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)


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
    limits.check_record_columns(records)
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
