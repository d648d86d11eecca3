"""Tables of figures, for the terminal and for HTML alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from audit._reports.common import printable

NONE = "n/a"


class Section(NamedTuple):
    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    remarks: Sequence[str] = ()
    detail: bool = False
    """Too long for a terminal."""


def number(value: float | None, form: str = ".2f", interval: Sequence[float] | None = None) -> str:
    if value is None:
        return NONE
    return f"{value:{form}}" + (f" ({span(interval, form)})" if interval else "")


def span(interval: Sequence[float] | None, form: str = ".2f") -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else NONE


def _lines(section: Section) -> Iterator[str]:
    yield from ("", section.title)
    rows = [list(map(printable, row)) for row in (section.heads, *section.rows)] if section.rows else []
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(set_cell_size, row, widths)).rstrip()
    yield from (f"  {printable(remark)}" for remark in section.remarks)


def tables(shown: Iterable[Section]) -> str:
    return "".join(f"{line}\n" for section in shown if not section.detail for line in _lines(section))
