from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count
from checks._measures.findings import Findings


@dataclass(frozen=True)
class UnusedWaiver(Check):
    """A waiver or baseline entry that matches no finding.

    ## What it finds
    A profile's waiver (warning) or a baseline's entry (note) whose fault was mended, or whose item was edited.

    ## Why it matters
    A stale waiver would let the same fault come back unseen.

    ## Limits
    A waiver is judged only when its own check ran to an end.

    ## Example
    A duplicate was waived, and later one copy was removed.

    ## Use instead
    The profile without that waiver.
    """

    id = "unused-waiver"
    family = "waivers"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if not inputs.waivers:
            return self.not_applicable("no waiver applies to the checks that ran")
        findings = Findings(self.id, benchmark)
        findings.add_remarks(unused := [remark for remark in inputs.waivers if remark])
        summary = f"{len(unused):,} of {count(len(inputs.waivers), 'waiver')} unused"
        return self.result(
            len(inputs.waivers), findings.done(), summary, {"unused": [remark.content for remark in unused]}
        )
