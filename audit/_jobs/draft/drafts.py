"""A draft, and its rejection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from audit._engine.run import run_checks
from audit._jobs.draft.passages import Passage
from audit._profile import Profile
from audit._reports.report import Report
from checks._core import AuditError, Benchmark, Inputs, Item, Location, digest


@dataclass(frozen=True, eq=False)
class Draft:
    passage: Passage
    question: str
    answer: str
    distractors: tuple[str, ...]
    quote: str

    @cached_property
    def id(self) -> str:
        return digest(self.passage.document.id, self.question, self.answer, *self.distractors)

    @cached_property
    def item(self) -> Item:
        """As the gates see it. The key gets its final place when the set is balanced."""
        choices = tuple(sorted((self.answer, *self.distractors), key=lambda text: digest(self.id, text)))
        return Item(
            id=self.id,
            kind="choice" if self.distractors else "open",
            question=self.question,
            choices=choices if self.distractors else (),
            keys=(choices.index(self.answer),) if self.distractors else (),
            answers=() if self.distractors else (self.answer,),
            language=self.passage.language,
            document=self.passage.document.id,
            fields={"quote": self.quote},
            location=Location(f"draft {self.id}"),
        )


class Rejection(NamedTuple):
    draft: Draft
    gate: str
    reason: str


def as_benchmark(drafts: Iterable[Draft], profile: Profile, others: Sequence[Item] = ()) -> Benchmark:
    return Benchmark((*others, *(draft.item for draft in drafts)), words=profile.words)


def audited(benchmark: Benchmark, profile: Profile, inputs: Inputs, select: str | None, ignore: str = "") -> Report:
    """A check that breaks must not let drafts through."""
    report = run_checks(benchmark, profile, inputs, select=select, ignore=ignore)
    if broken := next((result for result in report.results if result.status == "error"), None):
        raise AuditError(f"the gate {broken.check} could not run: {broken.reason}")
    return report
