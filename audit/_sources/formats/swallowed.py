"""Quoted cells that look like rows. Two stray quotes make valid CSV, in which the rows between them are one cell."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from audit._sources.formats.grid import Row
from audit._sources.records import Note
from checks._core import Severity

_MOST_LINES = 0.8
_HINT = 'If its quotes are stray ones, quote each cell that holds one, and write the quote as "".'


def swallowed_rows(rows: Sequence[Row], lines: Sequence[str], split: Callable[[str], list[str]]) -> Iterator[Note]:
    """`split` cuts one line into cells, taking a stray quote for text."""
    ends = [*(row.line for row in rows[1:]), len(lines) + 1]
    joined = [(row, end) for row, end in zip(rows, ends, strict=False) if end > row.line + 1 and not row.error]
    if not joined:
        return
    plain = [row.cells for row, end in zip(rows, ends, strict=True) if end == row.line + 1 and row.cells]
    width = Counter(map(len, plain or [rows[0].cells])).most_common(1)[0][0]
    whole = [cells for cells in plain if len(cells) == width][1:]
    tests = [_like(column) for column in zip(*whole, strict=True)]
    for row, end in joined:
        pieces = [split(line.rstrip("\r\n")) for line in lines[row.line - 1 : end - 1] if line.strip()]
        fitting = [cells for cells in pieces if len(cells) == width and cells[0] != '"']
        if width < 2 or len(fitting) < max(2, _MOST_LINES * len(pieces)) or len(pieces[0]) != width:
            continue
        usual = [cells for cells in fitting if all(fits(cell) for fits, cell in zip(tests, cells, strict=False))]
        alike = len(usual) >= _MOST_LINES * len(fitting)
        message = (
            f"a quoted cell runs over {len(pieces)} lines that each have the {width} cells of a row. "
            "They were read as one row, as every CSV reader will."
        )
        yield Note("swallowed-rows", _severity(len(fitting), width, alike), message, _HINT, row.line)


def _like(column: Sequence[str]) -> Callable[[str], bool]:
    """Whether a cell could stand in this column: as one of its few values, or else by its length."""
    values = set(column)
    if 3 * len(values) <= len(column):
        return values.__contains__
    shortest, longest = min(map(len, values)), max(map(len, values))
    return lambda cell: shortest / 2 <= len(cell) <= 2 * longest


def _severity(lines: int, width: int, alike: bool) -> Severity:
    """In a table of two columns, any line with a comma could be a row."""
    if width == 2:
        return "warning" if alike and lines > 2 else "note"
    if lines > 2:
        return "error" if alike else "warning"
    return "warning" if alike else "note"
