"""Changed records back into a workbook. What openpyxl would lose stops the job."""

import re
import warnings
import zipfile
from bisect import bisect
from collections.abc import Sequence
from copy import copy
from io import BytesIO
from typing import Any

from audit._sources.records import Changes, Table, as_text, is_blank
from checks._core import AuditError

_MOVES = ("value", "number_format", "font", "fill", "comment")
"""An option that moves keeps its type and its look, which may be what marks the key."""
_NOT_KEPT = {
    r"xl/(?:media|richData)/": "pictures",
    r"xl/(?:charts|drawings)/[^/]*\.xml": "charts or shapes",
    r"xl/vbaProject": "macros",
    r"xl/threadedComments/": "threaded comments",
}


def _open(data: bytes, data_only: bool = False) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(BytesIO(data), data_only=data_only, rich_text=True)


def _sheet_of(book: Any, table: Table) -> Any:
    def filled_rows(sheet: Any) -> int:
        # `max_row` also counts rows that are only formatted.
        return sum(not all(map(is_blank, row)) for row in sheet.iter_rows(values_only=True))

    return book[table.name] if table.name else max(book.worksheets, key=filled_rows)


def rich_rows(data: bytes, tables: Sequence[Table]) -> list[dict[int, str]]:
    """For each table, by line, a description of the cells that have several fonts, as an underlined word has."""
    from openpyxl.cell.rich_text import CellRichText

    book, found = _open(data), []
    for table in tables:
        rows = enumerate(_sheet_of(book, table).iter_rows(values_only=True), 1)
        rich = {line: sorted(repr(value) for value in row if isinstance(value, CellRichText)) for line, row in rows}
        found.append({line: "".join(cells) for line, cells in rich.items() if cells})
    return found


def rewrite_workbook(data: bytes, edits: Sequence[tuple[Table, Changes]]) -> bytes:
    book = _open(data)
    _refuse_losses(data, book)
    for table, changes in edits:
        sheet, dropped = _sheet_of(book, table), []
        for record in (record for record in table.records if record.row in changes):
            if (values := changes[record.row]) is None:
                dropped.append(record.line or 0)
            else:
                cells = {name: sheet.cell(record.line, place + 1) for name, place in table.columns.items()}
                _write_row(cells, record.values, values)
        if dropped:
            _delete_lines(sheet, dropped)
    book.save(out := BytesIO())
    return out.getvalue()


def _refuse_losses(data: bytes, book: Any) -> None:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        for pattern, what in _NOT_KEPT.items():
            if any(re.match(pattern, name) for name in archive.namelist()):
                raise AuditError(f"the workbook holds {what}, which would be lost. Repair a copy without them.")
    # openpyxl cannot compute formulas and would drop their saved values, which are what readers see.
    saved = _open(data, data_only=True)
    for sheet in book.worksheets:
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            if saved[sheet.title][cell.coordinate].value is not None:
                raise AuditError(
                    f"{sheet.title}!{cell.coordinate} is a formula, whose value would be lost. Paste the cells as values first."
                )


def _write_row(cells: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    changed = [name for name in cells if new[name] != old[name]]
    movable = {old[name]: {part: copy(getattr(cells[name], part)) for part in _MOVES} for name in changed}
    for name in changed:
        cell, text = cells[name], as_text(new[name])
        if source := movable.get(text):
            for part, value in source.items():
                setattr(cell, part, value)
        else:
            cell.value = int(text) if isinstance(cell.value, int | float) and text.isdecimal() else text
        if isinstance(cell.value, str):
            cell.data_type = "s"  # Never a formula, whatever it begins with.


def _delete_lines(sheet: Any, lines: list[int]) -> None:
    """Each stretch between two lines moves up once, where `delete_rows` would move all the rest for every line."""
    from openpyxl.worksheet.cell_range import CellRange

    if merged := [area for area in sheet.merged_cells.ranges if area.max_row >= lines[0]]:
        raise AuditError(f"no row can be dropped at or above the merged cells {merged[0]}. Unmerge them first.")
    last, width = sheet.max_row, sheet.max_column
    for gone, (line, following) in enumerate(zip(lines, [*lines[1:], last + 1], strict=True), 1):
        if following > line + 1:
            sheet.move_range(CellRange(min_col=1, min_row=line + 1, max_col=width, max_row=following - 1), rows=-gone)
    sheet.delete_rows(last - len(lines) + 1, len(lines))
    _shift_row_settings(sheet, lines)
    for cell in (cell for row in sheet.iter_rows(min_row=lines[0]) for cell in row if cell.hyperlink):
        cell.hyperlink.ref = cell.coordinate


def _shift_row_settings(sheet: Any, gone: list[int]) -> None:
    """A row's height, and whether it is hidden."""
    settings = dict(sheet.row_dimensions)
    sheet.row_dimensions.clear()
    for line in settings.keys() - set(gone):
        settings[line].index = line - bisect(gone, line)
        sheet.row_dimensions[settings[line].index] = settings[line]
