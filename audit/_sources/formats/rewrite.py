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
from audit._sources.records import Changes, Record, Table, as_text, dump_json, is_blank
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
        return _excel(data, edits)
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
    edited = {row: values for row, values in changes.items() if values is not None}
    places = {row: len(old) + at for at, row in enumerate(edited)}
    kept = [
        places.get(record.row, record.row - 1)
        for record in table.records
        if record.row in places or record.row not in changes
    ]
    try:
        new = pa.concat_tables([old, pa.Table.from_pylist(list(edited.values()), old.schema)]).take(
            pa.array(kept, pa.int64())
        )
    except pa.ArrowException as error:
        raise AuditError(f"the repaired rows do not fit the file's column types ({error}).") from None
    if table.format == "parquet":
        pq.write_table(new, out)
    else:
        with (pa.ipc.new_file if data.startswith(b"ARROW1") else pa.ipc.new_stream)(out, new.schema) as writer:
            writer.write_table(new)
    return out.getvalue()


def _excel(data: bytes, edits: Edits) -> bytes:
    import openpyxl

    book, saved = (openpyxl.load_workbook(BytesIO(data), data_only=only) for only in (False, True))
    # openpyxl cannot compute formulas and would drop their saved values, which are what readers see.
    for sheet in book.worksheets:
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            if saved[sheet.title][cell.coordinate].value is not None:
                raise AuditError(
                    f"{sheet.title}!{cell.coordinate} is a formula, whose value would be lost. Paste the cells as values first."
                )
    for table, changes in edits:
        sheet = book[table.name] if table.name else max(book.worksheets, key=_filled_rows)
        for record in reversed(table.records):
            if (values := changes.get(record.row, record.values)) is None:
                sheet.delete_rows(record.line)
            elif record.row in changes:
                _excel_row(
                    {name: sheet.cell(record.line, place + 1) for name, place in table.columns.items()},
                    record.values,
                    values,
                )
    book.save(out := BytesIO())
    return out.getvalue()


def _filled_rows(sheet: Any) -> int:
    """`max_row` also counts rows that are only formatted."""
    return sum(not all(map(is_blank, row)) for row in sheet.iter_rows(values_only=True))


def _excel_row(cells: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    changed = [name for name in cells if new[name] != old[name]]
    typed = {old[name]: (cells[name].value, cells[name].number_format) for name in changed}
    for name in changed:
        cell, text = cells[name], as_text(new[name])
        if isinstance(cell.value, int | float) and text.isdecimal() and text not in typed:
            cell.value = int(text)
        else:  # An option that moves keeps its type and format.
            cell.value, cell.number_format = typed.get(text, (text, cell.number_format))
        if isinstance(cell.value, str):
            cell.data_type = "s"  # Never a formula, whatever it begins with.
