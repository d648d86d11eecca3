"""`benchlint study run`"""

from dataclasses import dataclass
from pathlib import Path

from audit._jobs.study import by_model
from audit._jobs.study.figures import Score, Yield
from audit._jobs.study.preparing import in_both_orders
from audit._jobs.study.reports.sections import model_sections
from audit._jobs.study.running.administer import Administered, Schedule, administer
from audit._jobs.study.running.members import Member, require_distinct
from audit._reports.common import printable
from audit._reports.sections import tables
from audit._responses.frame import as_frame, response_tables
from audit._responses.table import ResponseTable
from checks._core import count

_MOST_SETTINGS = 32


@dataclass(frozen=True, repr=False)
class StudyRun(Administered):
    out: Path
    axes: list[str]
    scores: list[Score]
    """Of the whole table, earlier rows included."""
    yields: list[Yield]

    def __repr__(self) -> str:
        return f"<StudyRun in {self.out}: {self.asked} new rows, {self.kept} from before, {len(self.failures)} failed>"

    @property
    def exit_code(self) -> int:
        return 2 if self.failures else 0

    @property
    def notices(self) -> list[str]:
        return [
            *(f"{name} gave no trace in reasoning mode. It may not have such a mode." for name in self.traceless),
            *(
                f"{name} reasoned although it was asked not to, so its two modes may be one."
                for name in self.unstoppable
            ),
            *(
                f"{self.out} has rows of {name} from other weights or another server, and they were kept. "
                "If that was another model, choose another --out."
                for name in self.moved
            ),
        ]


def run_schedule(schedule: Schedule, members: list[Member], out: Path) -> StudyRun:
    require_distinct(members)
    with ResponseTable(out) as table:
        done = administer(schedule, members, table)
    if not len(table):
        return StudyRun(**vars(done), out=out, axes=[], scores=[], yields=[])
    frame = as_frame(response_tables([out]))
    frame = in_both_orders(frame[~frame["options_only"]], [])
    scores, yields = list(by_model.scores(frame)), list(by_model.yields(frame))
    return StudyRun(**vars(done), out=out, axes=by_model.axes_of(frame), scores=scores, yields=yields)


def run_text(run: StudyRun) -> str:
    if not run.asked + run.kept:
        return ""
    head = printable(f"{run.out}: {count(run.asked, 'new row')}, and {run.kept:,} from before.")
    if len(run.yields) > _MOST_SETTINGS:
        return (
            f"{head}\n`benchlint study analyze` gives the figures of its {len(run.yields):,} models and conditions.\n"
        )
    return f"{head}\n{tables(model_sections(run.axes, run.scores, run.yields))}"
