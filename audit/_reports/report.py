"""The outcome of an audit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, TypedDict

from audit._reports.common import extent, severity_counts, where, worst_first
from checks._catalog import BUILT_IN, Catalog
from checks._core import SEVERITIES, Benchmark, CheckResult, Finding, Location, Severity
from checks._core.benchmark import NO_MATH
from checks._core.wording import listed

_FINDING_COLUMNS = ("severity", "message", "hint", "subset", "item_ids", "fingerprint", "waiver", "size")


class Settings(TypedDict):
    """What an audit was asked to do. The JSON report records it."""

    profile: str | None
    select: list[str]
    ignore: list[str]
    required: list[str]
    """The checks that were named one by one, and so must run."""
    fail_on: Severity
    seed: int
    limit: int | None
    model: dict[str, str] | None
    encoder: dict[str, str] | None
    documents: int | None
    corpus: str | None
    checks: dict[str, dict[str, Any]]
    """Each check's options."""
    severities: dict[str, Severity]


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of an audit. `report["length-cue"]` is that check's result."""

    benchmark: Benchmark
    results: tuple[CheckResult, ...]
    settings: Settings
    catalog: Catalog = BUILT_IN
    notices: tuple[str, ...] = ()
    """What the user should know of the run itself, such as that a baseline was written."""
    excused: frozenset[str] = frozenset()
    """The unread data files that a waiver or a baseline accepts."""
    dropped_by_fix: Callable[[], Collection[Location] | None] = field(default=lambda: None, compare=False)
    """The rows that `fix` would drop, worked out when a report asks. None where it cannot run."""

    def __getitem__(self, check: str) -> CheckResult:
        return {result.check: result for result in self.results}[check]

    def __repr__(self) -> str:
        return f"<Report on {self.benchmark.name}: exit code {self.exit_code}, {len(self.findings)} findings>"

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for result in self.results for finding in result.findings)

    @property
    def exit_code(self) -> int:
        """0: passed. 1: an unwaived finding at or above `fail_on`. 2: the audit could not be completed."""
        if any(self.fails(finding) for finding in self.findings):
            return 1
        return 2 if self.obstacles else 0

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @property
    def verdict(self) -> str:
        return ("PASSED", "FAILED", "INCOMPLETE")[self.exit_code]

    @property
    def obstacles(self) -> list[str]:
        """Why this audit cannot count as a pass, whatever it found."""
        missed = [one.file for one in self.benchmark.unread_files if one.holds_data and one.file not in self.excused]
        return [*([f"unread data: {listed(missed)} could not be read"] if missed else []), *self.unfinished]

    @property
    def unfinished(self) -> list[str]:
        """The obstacles that no waiver can remove."""
        found = [] if self.benchmark.items else ["no items were read"]
        for result in self.results:
            idle = result.status in ("skipped", "not_applicable")
            if result.status in ("error", "inconclusive") or (idle and result.check in self.settings["required"]):
                found.append(f"{result.check}: {result.reason}")
        if not found and not any(result.examined for result in self.results):
            found.append("no check examined anything")
        return found

    def fails(self, finding: Finding) -> bool:
        threshold = SEVERITIES.index(self.settings["fail_on"])
        return finding.waiver is None and SEVERITIES.index(finding.severity) <= threshold

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each finding. Findings that the report folds into one get a row each."""
        import pandas as pd

        rows = []
        for result in self.results:
            for part in (part for finding in result.findings for part in finding.cases):
                first = part.locations[0] if part.locations else None
                place = (first.file, first.row, first.line) if first else (None, None, None)
                rows.append((result.check, *(getattr(part, name) for name in _FINDING_COLUMNS), *place))
        frame = pd.DataFrame(rows, columns=["check", *_FINDING_COLUMNS, "file", "row", "line"])
        return frame.astype({"row": "Int64", "line": "Int64"})

    def _repr_html_(self) -> str:
        from audit._reports.page import render_page

        return render_page(
            "notebook.html.j2",
            report=self,
            counts=severity_counts(self.findings),
            extent=extent(self.benchmark),
            findings=worst_first(self.results),
            where=where,
            no_math=NO_MATH,
        )
