"""Excel workbooks."""

import warnings
import zipfile
from io import BytesIO
from typing import Any

from audit._profile import ReadingOptions
from audit._sources.formats import limits
from audit._sources.formats.cell_text import shown
from audit._sources.formats.grid import Row, to_table
from audit._sources.records import HeaderTest, Note, Table
from checks._core import AuditError


def read_excel(data: bytes, reading: ReadingOptions, is_header: HeaderTest) -> list[Table]:
    import openpyxl

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            limits.check_unpacked(len(data), sum(entry.file_size for entry in archive.infolist()))
            sheet_files = [name for name in archive.namelist() if "worksheets/" in name]
            is_inline_rich = any(b"vertAlign" in archive.read(name) for name in sheet_files)
        with warnings.catch_warnings(action="ignore"):
            # A formula has a value only if a spreadsheet program has saved one, so both views are needed.
            values, formulas = (
                openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=only, rich_text=True)
                for only in (True, False)
            )
            # The quick, read-only mode flattens rich text that stands in the sheet itself.
            rich = openpyxl.load_workbook(BytesIO(data), data_only=True, rich_text=True) if is_inline_rich else None
            sheets = {
                sheet.title: _rows(sheet, formulas[sheet.title], rich and rich[sheet.title])
                for sheet in values.worksheets
            }
            hidden = [sheet.title for sheet in values.worksheets if sheet.sheet_state != "visible"]
    except AuditError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise AuditError(f"this is no readable .xlsx workbook ({error}). Save it again as .xlsx or CSV.") from None
    tables = []
    for title, rows in sheets.items():
        if (table := to_table("xlsx", rows, is_header, reading.header)).records:
            table.name = title
            if title in hidden:
                message = f"the sheet {title!r} is hidden, and was read like the others."
                table.notes.append(
                    Note("hidden-sheet", "note", message, "Delete it, if it is no part of the benchmark.")
                )
            tables.append(table)
    return tables or [Table("xlsx", [])]


def _rows(values: Any, formulas: Any, rich: Any) -> list[Row]:
    def text(cell: Any, typed: Any) -> str:
        if cell.value is None:
            return shown(typed)
        return shown(rich.cell(cell.row, cell.column) if rich and isinstance(cell.value, str) else cell)

    for sheet in (values, formulas):
        sheet.reset_dimensions()  # The stated size is often wrong, and would cut rows off.
    rows = [
        Row([text(cell, typed) for cell, typed in zip(*pair, strict=False)], line)
        for line, pair in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1)
        if pair[0]
    ]
    for row in rows:  # A cell that is only formatted may stand thousands of columns to the right.
        while row.cells and not row.cells[-1]:
            row.cells.pop()
    width = max((len(row.cells) for row in rows), default=0)
    limits.check_columns(width)
    for row in rows:
        limits.check_value(row.cells)
        row.cells.extend([""] * (width - len(row.cells)))
    return rows
