"""An analysis as plain text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from rich.cells import cell_len, set_cell_size

from audit._jobs.study.figures import Setting, Study
from audit._jobs.study.sections import Section, headline, sections
from audit._reports.common import printable
from checks._core import count

_Figure = TypeVar("_Figure", bound=Setting)
_MOST_SETTINGS = 16
_REST = "See them all with --report study.html, or --format json."


def _lines(section: Section) -> Iterator[str]:
    yield from ("", section.title)
    rows = [list(map(printable, row)) for row in (section.heads, *section.rows)] if section.rows else []
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(set_cell_size, row, widths)).rstrip()
    yield from (f"  {printable(remark)}" for remark in section.remarks)


def tables(shown: Iterable[Section]) -> str:
    return "".join(f"{line}\n" for section in shown if not section.detail for line in _lines(section))


def _in_main_condition(entries: list[_Figure], study: Study) -> list[_Figure]:
    """A model that lacks the main condition keeps all its rows, so that none drops out of sight."""
    covered = {entry.model for entry in entries if study.in_main_condition(entry)}
    return [entry for entry in entries if study.in_main_condition(entry) or entry.model not in covered]


def render(study: Study) -> str:
    lines = headline(study)
    if (settings := len(study.yield_)) > _MOST_SETTINGS:
        scores, yields = _in_main_condition(study.scores, study), _in_main_condition(study.yield_, study)
        study = replace(study, scores=scores, yield_=yields)
        if hidden := settings - len(yields):
            lines.append(f"Scores and yield leave out {count(hidden, 'row')} of other conditions. {_REST}")
    head = "".join(f"{printable(line)}\n" for line in lines)
    return head + tables([*sections(study), Section("Cautions", (), (), study.cautions)])
