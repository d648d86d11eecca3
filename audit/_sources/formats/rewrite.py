"""Records back to bytes. Rows that did not change keep their bytes, or in a binary format their cells."""

import csv
from collections.abc import Sequence
from functools import partial
from io import BytesIO, StringIO
from typing import Any

from audit._profile import ReadingOptions
from audit._sources.formats.arrow import open_arrow
from audit._sources.formats.encoding import decode
from audit._sources.formats.packing import codec_of, decompressed, rezipped
from audit._sources.formats.rewrite_excel import rewrite_workbook
from audit._sources.records import Changes, Record, Table, as_text, dump_json, is_same
from checks._core import AuditError
from checks._core.grouping import grouped

Edits = Sequence[tuple[Table, Changes]]


def rewrite(data: bytes, edits: Edits, reading: ReadingOptions) -> bytes:
    """`edits` has an entry for each table of the file that changes."""
    if edits[0][0].member is None:
        return _rewrite_file(data, edits, reading)
    by_member = grouped(edits, lambda edit: str(edit[0].member))
    return rezipped(data, {name: partial(_rewrite_file, edits=own, reading=reading) for name, own in by_member.items()})


def _rewrite_file(data: bytes, edits: Edits, reading: ReadingOptions) -> bytes:
    if codec := codec_of(data):
        return codec.compress(_rewrite_file(decompressed(data), edits, reading))
    kind = edits[0][0].format
    if kind == "xlsx":
        return rewrite_workbook(data, edits)
    if kind in ("parquet", "arrow"):
        return _arrow(data, *edits[0])
    decoded = decode(data, reading.encoding)
    if not all(record.span for table, _ in edits for record in table.records):
        raise AuditError(
            "its rows are not a JSON list, so they cannot be rewritten one by one. Convert it to JSON Lines first."
        )
    text = decoded.text
    for table, changes in sorted(edits, key=lambda edit: edit[0].records[0].span or (), reverse=True):
        text = _splice(text, table, changes)
    try:
        return text.encode(decoded.encoding)
    except UnicodeError as error:
        raise AuditError(
            f"the repaired text does not fit the file's encoding ({error}). Save it as UTF-8 first."
        ) from None


def _splice(text: str, table: Table, changes: Changes) -> str:
    """Each kept record follows the separator that it had before it, which suits lines and arrays alike."""
    spans = [record.span or (0, 0) for record in table.records]
    pieces, previous = [text[: spans[0][0]]], spans[0][0]
    for record, (start, end) in zip(table.records, spans, strict=True):
        if (values := changes.get(record.row, record.values)) is not None:
            written = text[start:end]
            if record.row in changes:
                written = _delimited(written, table, record, values) if table.delimiter else _json(written, values)
            pieces += [text[previous:start] if len(pieces) > 1 else "", written]
        previous = end
    return "".join([*pieces, text[previous:]])


def _json(written: str, values: dict[str, Any]) -> str:
    return dump_json(list(values.values()) if written.startswith("[") else values, written)


def _delimited(written: str, table: Table, record: Record, values: dict[str, Any]) -> str:
    separator = table.delimiter + " " * table.spaced
    plain = written.split(separator)
    literal = all(place >= len(plain) or plain[place] == record.values[name] for name, place in table.columns.items())
    reader = csv.reader(StringIO(written, newline=""), delimiter=table.delimiter, skipinitialspace=table.spaced)
    cells = plain if literal else next(reader)
    cells += [""] * (max(place for name, place in table.columns.items() if values[name] is not None) + 1 - len(cells))
    for name, place in table.columns.items():
        if values[name] is not None:
            cells[place] = as_text(values[name])
    if (
        literal
        and not any(mark in cell for cell in cells for mark in (table.delimiter, "\n", "\r"))
        and (table.delimiter == "\t" or not any(cell.startswith('"') for cell in cells))
    ):
        return separator.join(cells)
    everything = written[0] == written[-1] == '"' and written.count(f'"{separator}"') >= len(cells) - 1
    return separator.join(
        '"' + cell.replace('"', '""') + '"'
        if everything or any(mark in cell for mark in (table.delimiter, '"', "\n", "\r"))
        else cell
        for cell in cells
    )


def _arrow(data: bytes, table: Table, changes: Changes) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    old, out = open_arrow(data, table.format), BytesIO()
    kept = [record for record in table.records if changes.get(record.row, record.values) is not None]
    try:
        columns = [_arrow_column(old.column(at), name, kept, changes) for at, name in enumerate(old.column_names)]
        new = pa.Table.from_arrays(columns, schema=old.schema)
    except pa.ArrowException as error:
        raise AuditError(f"the repaired rows do not fit the file's column types ({error}).") from None
    if table.format == "parquet":
        pq.write_table(new, out)
    else:
        with (pa.ipc.new_file if data.startswith(b"ARROW1") else pa.ipc.new_stream)(out, new.schema) as writer:
            writer.write_table(new)
    return out.getvalue()


def _arrow_column(column: Any, name: str, kept: Sequence[Record], changes: Changes) -> Any:
    """Only the cells that change pass through Python, which cannot hold every Arrow value exactly."""
    import pyarrow as pa

    places: list[int] = []
    edited: list[Any] = []
    for record in kept:
        value = (changes.get(record.row) or record.values)[name]
        if is_same(value, record.values[name]):
            places.append(record.row - 1)
        else:
            places.append(len(column) + len(edited))
            edited.append(value)
    chunks = [*column.chunks, pa.array(edited, column.type)] if edited else column.chunks
    return pa.chunked_array(chunks, column.type).take(pa.array(places, pa.int64()))
