"""The outcome of an audit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from checks._core import SEVERITIES, Benchmark, CheckResult, Finding


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of an audit. `report["length-cue"]` is that check's result."""

    benchmark: Benchmark
    results: tuple[CheckResult, ...]
    settings: Mapping[str, Any]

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
        if any(self._fails(finding) for finding in self.findings):
            return 1
        return 2 if self._obstacles() else 0

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def _fails(self, finding: Finding) -> bool:
        threshold = SEVERITIES.index(self.settings["fail_on"])
        return finding.waiver is None and SEVERITIES.index(finding.severity) <= threshold

    def _obstacles(self) -> list[str]:
        """Why this audit cannot count as a pass, whatever it found."""
        found = [] if self.benchmark.items else ["no items were read"]
        for result in self.results:
            idle = result.status in ("skipped", "not_applicable")
            if result.status in ("error", "inconclusive") or (idle and result.check in self.settings["required"]):
                found.append(f"{result.check}: {result.reason}")
        if not found and not any(result.examined for result in self.results):
            found.append("no check examined anything")
        return found
