from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Expectation, Inputs, Severity, count, quote
from checks._measures.findings import Findings, fault_counts
from checks._measures.promises.expectations import validate

_SEVERITIES: dict[str, Severity] = {"warning": "warning", "info": "note"}


@dataclass(frozen=True)
class UnmetExpectation(Check):
    """Rows that break a profile's column contract.

    ## What it finds
    Each failing row of each Great Expectations expectation in the profile's `[[expectations]]` (error, unless the
    expectation's own `severity` is `warning` or `info`).

    ## Why it matters
    A benchmark promises things of its own columns that no general check knows: subset names, document ids, a script.

    ## Limits
    Loading Great Expectations takes several seconds, so its verdicts are cached, and the simplest expectations need it
    only when a row may fail. A blank cell counts as null, and most expectations pass over nulls.

    ## Example
    A row with no `source_doc_id`, under the `heritage-ko-bench` profile.

    ## Use instead
    A value that meets the expectation, or an expectation that says what is really meant.
    """

    id = "unmet-expectation"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if not benchmark.expectations or not benchmark.items:
            return self.not_applicable("the profile has no [[expectations]]")
        findings, hint = Findings(self.id, benchmark), "Mend the data, or change the expectation in the profile."
        outcomes = list(validate(benchmark.items, benchmark.expectations, inputs.memory))
        for outcome in outcomes:
            rule, severity = (
                _describe(outcome.expectation),
                _SEVERITIES.get(outcome.expectation.get("severity", ""), "error"),
            )
            column = outcome.expectation["kwargs"].get(
                "column", outcome.expectation["kwargs"].get("column_A", "the row")
            )
            for item, value in outcome.failing:
                shown = "empty" if value is None or value != value else quote(value)
                findings.add(rule, severity, [item], f"{column} is {shown}; expected: {rule}.", hint)
            if outcome.overall:
                findings.add(rule, severity, [], f"{outcome.overall}; expected: {rule}.", hint)
        applied = sum(outcome.examined > 0 for outcome in outcomes)
        if not applied:
            return self.not_applicable("no item matches any expectation's `where`")
        unmet = sum(bool(outcome.failing or outcome.overall) for outcome in outcomes)
        metrics = {
            "expectations": applied,
            "unmet": unmet,
            **fault_counts(benchmark.items, (item for outcome in outcomes for item, _ in outcome.failing)),
        }
        return self.result(
            len(benchmark.items), findings.done(), f"{unmet} of {count(applied, 'expectation')} unmet", metrics
        )


def _describe(expectation: Expectation) -> str:
    arguments = ", ".join(f"{name}={quote(value, 120)}" for name, value in expectation["kwargs"].items())
    return str(
        expectation.get("description")
        or f"{expectation['type'].removeprefix('expect_').replace('_', ' ')} ({arguments})"
    )
