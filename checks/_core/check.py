"""The shape of a check."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from checks._core.benchmark import Benchmark, Remark
from checks._core.corpus import Corpus
from checks._core.protocols import Encoder, Memory, Model, Response, forgetful
from checks._core.results import CheckResult, Finding


@dataclass(frozen=True)
class Inputs:
    """All that a run hands to the checks besides the benchmark."""

    seed: int = 0
    limit: int | None = None
    model: Model | None = None
    encoder: Encoder | None = None
    responses: Sequence[Response] | None = None
    documents: Mapping[str, str] | None = None
    """Source documents by id."""
    corpus: Corpus | None = None
    waivers: Sequence[Remark | None] = ()
    """For each waiver whose check has run, a remark if it matched nothing."""
    memory: Memory = forgetful


@dataclass(frozen=True)
class Check(ABC):
    """A check's fields are its options, and its docstring is its manual page."""

    id: ClassVar[str]
    family: ClassVar[str]
    on_request: ClassVar[bool] = False
    """If so, it runs only where `--select` names it or a profile has a table for it."""
    needs_input: ClassVar[bool] = False
    """Whether it needs a model, documents or the like. Its figure is then shown even when it passes."""
    repair: ClassVar[str] = ""
    """What `benchlint fix` does about it unasked, as a sentence. Empty if nothing."""

    @abstractmethod
    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult: ...

    def result(
        self, examined: int, findings: Iterable[Finding], summary: str = "", metrics: Mapping[str, Any] | None = None
    ) -> CheckResult:
        """Notes alone leave a check passed; having examined nothing never does."""
        found = tuple(findings)
        if not examined and not found:
            return self.not_applicable("nothing to examine")
        flagged = any(finding.severity != "note" for finding in found)
        return CheckResult(self.id, "flagged" if flagged else "passed", examined, None, summary, metrics or {}, found)

    def not_applicable(self, reason: str) -> CheckResult:
        return CheckResult(self.id, "not_applicable", reason=reason)

    def skipped(self, reason: str) -> CheckResult:
        return CheckResult(self.id, "skipped", reason=reason)
