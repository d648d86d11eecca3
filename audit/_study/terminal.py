"""An analysis as plain text."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size

from audit._reports.common import printable
from audit._study.concordance import Figure
from audit._study.sections import Section, headline, sections


def _lines(section: Section) -> Iterator[str]:
    yield from ("", section.title)
    rows = [list(map(printable, row)) for row in (section.heads, *section.rows)] if section.rows else []
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(set_cell_size, row, widths)).rstrip()
    yield from (f"  {printable(remark)}" for remark in section.remarks)


def tables(shown: Iterable[Section]) -> str:
    return "".join(f"{line}\n" for section in shown if not section.detail for line in _lines(section))


def render(study: Figure) -> str:
    head = "".join(f"{printable(line)}\n" for line in headline(study))
    return head + tables([*sections(study), Section("Cautions", (), (), study["cautions"])])
