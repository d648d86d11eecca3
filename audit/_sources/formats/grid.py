"""Rows of cells to records: finding the header under any titles. CSV and Excel share it."""

import re
from collections import Counter
from typing import NamedTuple

from audit._sources.formats import limits
from audit._sources.records import HeaderTest, Note, Record, Table, is_blank
from checks._core import count
from checks._core.wording import listed

_KEY_LIKE = re.compile(r"\(?[A-Za-z①-⑩]\)?|-?\d{1,2}(?:\.0)?")
_MOST_TITLES = 20


class Row(NamedTuple):
    cells: list[str]
    line: int
    span: tuple[int, int] | None = None
    error: str | None = None


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def to_table(kind: str, rows: list[Row], is_header: HeaderTest, header: bool | None) -> Table:
    rows = [row for row in rows if row.error or any(map(str.strip, row.cells))]
    if not rows:
        return Table(kind, [])
    start, has_header = _start(rows, is_header, header)
    body = rows[start + has_header :]
    if has_header:
        names = [cell.strip().lstrip("\ufeff") for cell in rows[start].cells]
    else:
        names = [str(place + 1) for place in range(Counter(len(row.cells) for row in body).most_common(1)[0][0])]
    limits.check_columns(len(names))
    columns: dict[str, int] = {}
    for place, name in enumerate(names):
        if (has_header and name) or any(row.cells[place].strip() for row in body if place < len(row.cells)):
            name = name or f"Unnamed: {place}"
            columns[f"{name} (column {place + 1})" if name in columns else name] = place
    records = []
    for number, (cells, line, span, error) in enumerate(body, 1):
        if error is None and len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            error = f"the row has {len(cells)} cells, but the table has {len(names)} columns. Quote cells that hold the delimiter."
        values = {name: cells[place] if place < len(cells) else None for name, place in columns.items()}
        records.append(Record(values, number, line, span, error))
    table = Table(kind, records, columns=columns, headerless=not has_header)
    _report_short_rows(table, body)
    if start:
        title = next((cell for cell in rows[0].cells if cell.strip()), "")[:40]
        message = f"skipped {count(start, 'title row')} above the table: {title!r}."
        table.notes.append(
            Note("title-rows", "note", message, "Other readers will take a title for the header.", rows[0].line)
        )
    return table


def _report_short_rows(table: Table, body: list[Row]) -> None:
    """Some writers leave out empty cells at the end. Where that cell is never empty, another was lost before it."""
    names = list(table.columns)
    width = max(table.columns.values(), default=-1) + 1
    sound = [(record, row) for record, row in zip(table.records, body, strict=True) if record.error is None]
    short = [(record, row) for record, row in sound if len(row.cells) < width]
    if not short:
        return
    filled = sum(not is_blank(record.values[names[-1]]) for record, _ in sound)
    usual = len(short) > max(2, len(sound) / 5)
    if not usual and filled == len(sound) - len(short) >= len(short):
        for record, row in short:
            record.error = f"the row has {len(row.cells)} cells, but the table has {width} columns. Look for a lost delimiter or quote."
        return
    lines = [row.line for _, row in short]
    message = f"{count(len(short), 'row')} with fewer than {width} cells (line {listed(lines)}); the last were taken to be empty."
    hint = "Check that no cell was lost before them, and write the empty ones."
    table.notes.append(Note("short-rows", "note" if usual else "warning", message, hint, lines[0]))


def _start(rows: list[Row], is_header: HeaderTest, header: bool | None) -> tuple[int, bool]:
    """Where the table begins, and whether that row is a header."""
    usual = Counter(map(_filled, rows[:200])).most_common(1)[0][0]
    top = rows[: _MOST_TITLES + 1]
    if header is not False:
        for place, row in enumerate(top):
            if is_header(row.cells):
                return place, True
            if _filled(row) >= max(usual, 3) and _is_data(row, rows[place + 1 : place + 200]):
                break
    start = next((place for place, row in enumerate(top) if row.error or _filled(row) > min(usual - 1, usual // 2)), 0)
    return start, not _is_data(rows[start], rows[start + 1 : start + 200]) if header is None else header


def _is_data(row: Row, later: list[Row]) -> bool:
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    if cells == [str(number) for number in range(len(cells))]:
        return False
    if any(len(cell) > 50 or "?" in cell for cell in cells) or cells[-1] in cells[:-1]:
        return True
    for place, cell in enumerate(row.cells):
        column = [other.cells[place].strip() for other in later if place < len(other.cells)]
        if _KEY_LIKE.fullmatch(cell.strip()) and sum(
            bool(_KEY_LIKE.fullmatch(entry)) and entry.isalpha() == cell.strip().isalpha() for entry in column
        ) >= 0.8 * len(column):
            return True
    return False
