"""An analysis as plain text."""

from dataclasses import replace
from typing import TypeVar

from audit._jobs.study.figures import Setting, Study
from audit._jobs.study.sections import headline, sections
from audit._reports.common import printable
from audit._reports.sections import Section, tables
from checks._core import count

_Figure = TypeVar("_Figure", bound=Setting)
_MOST_SETTINGS = 16
_REST = "See them all with --report study.html, or --format json."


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
