"""CSV and TSV. What is valid is read as `csv` reads it; in what is not, a lost quote spoils one row at most."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import StringIO
from itertools import accumulate, islice

from audit._profile import ReadingOptions
from audit._sources.formats import limits
from audit._sources.formats.grid import Row, to_table
from audit._sources.formats.swallowed import swallowed_rows
from audit._sources.records import HeaderTest, Table
from checks._core import AuditError

_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')


def read_delimited(text: str, usual: str, reading: ReadingOptions, is_header: HeaderTest) -> Table:
    # The limit is the whole process's. One over ours, so that ours is the one that a field meets.
    csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_CHARACTERS + 1))
    lines = StringIO(text, newline="").readlines()
    offsets = [0, *accumulate(map(len, lines))]
    announced = re.fullmatch(r'"?sep=([^"\r\n])"?\s*', lines[0]) if lines else None
    first = int(announced is not None)
    delimiter = reading.delimiter or (announced[1] if announced else _sniff(lines, usual, is_header))
    rows = [
        Row(cells, start + 1, (offsets[start], offsets[stop - 1] + len(lines[stop - 1].rstrip("\r\n"))), error)
        for cells, start, stop, error in (_tab_rows if delimiter == "\t" else _quoted_rows)(lines, first, delimiter)
    ]
    if len(text) > limits.FIELD_CHARACTERS:
        for row in rows:
            if any(len(cell) > limits.FIELD_CHARACTERS for cell in row.cells):
                raise AuditError(f"line {row.line}: {limits.TOO_LONG}")
    table = to_table("tsv" if delimiter == "\t" else "csv", rows, is_header, reading.header)
    table.delimiter, table.spaced = delimiter, _is_spaced(lines[first : first + 20], delimiter)
    table.notes += swallowed_rows(rows, lines, partial(_literal, delimiter=delimiter))
    return table


_Parsed = tuple[list[str], int, int, str | None]
"""Cells, the first line's index, the index after the last line, and an error."""


def _sniff(lines: list[str], usual: str, is_header: HeaderTest) -> str:
    def fit(delimiter: str) -> tuple[bool, float, bool]:
        rows = [(cells, error) for cells, _, _, error in islice(_quoted_rows(lines, 0, delimiter), 60) if cells]
        width, times = Counter([len(cells) * (not error) for cells, error in rows] or [0]).most_common(1)[0]
        return (
            any(is_header(cells) for cells, _ in rows[:21]),
            round(times / len(rows), 1) if width > 1 else 0,
            delimiter == usual,
        )

    return max(",\t;|", key=fit)


def _quoted_rows(lines: list[str], at: int, delimiter: str) -> Iterator[_Parsed]:
    width, spaced = 0, _is_spaced(lines[at : at + 20], delimiter)
    while at < len(lines):
        rest = map(lines.__getitem__, range(at, len(lines)))
        base, reader = at, csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=spaced)
        try:
            for cells in reader:
                width = max(width, len(cells)) if at < 25 else width
                yield cells, at, base + reader.line_num, None
                at = base + reader.line_num
        except csv.Error as error:
            if "field limit" in str(error):
                raise AuditError(f"line {at + 1}: {limits.TOO_LONG}") from None
            # Take this line alone, with its odd quote as text, and go on with the next.
            cells = _literal(lines[at].rstrip("\r\n"), delimiter)
            fault = None if len(cells) == width else "a quote is not closed, or is not doubled inside a quoted cell."
            stop = _end_of_spoilt_row(lines, at, delimiter, width) if fault else at + 1
            yield cells, at, stop, fault
            at = stop


def _end_of_spoilt_row(lines: list[str], start: int, delimiter: str, width: int) -> int:
    """The lines of a cell that lost its closing quote are no rows. They end where a whole row begins."""
    for at in range(start + 1, min(start + 20, len(lines))):
        cells = len(_literal(lines[at].rstrip("\r\n"), delimiter))
        if cells >= width:
            return at
    return start + 1 if len(lines) > start + 20 else len(lines)


def _is_spaced(lines: list[str], delimiter: str) -> bool:
    """Whether a space after the delimiter is part of it, as in a table typed by hand."""
    bare = _QUOTED.sub('""', "".join(lines))
    return delimiter != "\t" and delimiter in bare and not re.search(rf"{re.escape(delimiter)}\S", bare)


def _literal(line: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    cells = re.findall(
        rf"(?:^|{mark})({_QUOTED.pattern}(?={mark}|$)|[^{mark}]*)", line if line[:1] != delimiter else f" {line}"
    )
    return [_unquote(cell) for cell in cells]


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _tab_rows(lines: list[str], first: int, delimiter: str) -> Iterator[_Parsed]:
    """TSV is written both with CSV's quoting and with none, where a quote is a character like any other."""
    plain = [line.rstrip("\r\n").split("\t") for line in lines]
    width = Counter([len(cells) for cells in plain if len(cells) > 1] or [1]).most_common(1)[0][0]
    quoted = list(_quoted_rows(lines, first, "\t"))
    marked = [cell for cells in plain for cell in cells if '"' in cell]
    swallows = any(sum(len(cells) >= width for cells in plain[start:stop]) > 1 for _, start, stop, _ in quoted)
    multiline = any(stop - start > 1 and len(cells) == width for cells, start, stop, _ in quoted)
    tabbed = any(len(cells) == width < len(plain[start]) for cells, start, _, _ in quoted)
    # A writer that quotes leaves no bare quote, and quotes for a reason unless it quotes the header too.
    needed = any(re.search('[",;]', cell[1:-1]) for cell in marked) or (plain and plain[0][0].startswith('"'))
    sound = all(map(_QUOTED.fullmatch, marked))
    if not swallows and (multiline or tabbed or (sound and needed)):
        yield from quoted
        return
    escaped = any('""' in cell[1:-1] and _QUOTED.fullmatch(cell) for cell in marked)
    spanning = {start: (cells, stop) for cells, start, stop, _ in quoted if stop - start > 1 and len(cells) == width}
    at = first
    while at < len(lines):
        cells, stop = spanning.get(at, (None, at + 1))
        if cells is None or sum(len(part) >= width for part in plain[at:stop]) > 1:
            cells, stop = list(map(_unquote, plain[at])) if escaped else plain[at], at + 1
        yield cells, at, stop, None
        at = stop
