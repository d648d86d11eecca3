from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, grouped
from checks._measures.findings import Findings


@dataclass(frozen=True)
class InvalidRecord(Check):
    """Rows that cannot be read as items.

    ## What it finds
    Broken JSON, a row with more cells than the header, a blank question or option, and a key that is missing, points
    at no option or is written differently from the rest of its column. These rows are rejected, as errors. It also
    reports what reading had to guess, such as a text encoding, and a file that holds no rows.

    ## Why it matters
    A harness crashes on such a row, drops it or scores it wrongly.

    ## Limits
    Rejected rows take part in no other check.

    ## Example
    `{"choices": ["oak", "elm"], "answer": 2}` in a file whose other keys count from 0.

    ## Use instead
    The row with all its cells, and a key that names one of its options.
    """

    id = "invalid-record"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        findings = Findings(self.id, benchmark)
        findings.add_remarks([*benchmark.rejected, *benchmark.remarks])
        rows, rejected = len(benchmark.items) + len(benchmark.rejected), len(benchmark.rejected)
        subsets = grouped((remark for remark in benchmark.rejected if remark.subset), lambda remark: remark.subset)
        metrics = {"rejected": rejected, "subsets": {name: {"rejected": len(found)} for name, found in subsets.items()}}
        return self.result(rows, findings.done(), f"{rejected:,} of {count(rows, 'row')} rejected", metrics)
