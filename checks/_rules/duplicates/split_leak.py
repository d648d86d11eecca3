from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, quote
from checks._measures.findings import Findings
from checks._measures.matching.copies import across_languages, copies, group_metrics
from checks._text.comparable import texts


@dataclass(frozen=True)
class SplitLeak(Check):
    """The same item in two splits.

    ## What it finds
    Items with the same passage, question and options, in any order and any subset, that lie in different
    splits (error).

    ## Why it matters
    A few-shot or training example that is also a test item shows the model the answer.

    ## Limits
    A reworded copy is left to `near-duplicate`.

    ## Example
    One of the five `dev` items is also in `test`.
    """

    id = "split-leak"
    family = "duplicates"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if len({item.split for item in benchmark.items}) < 2:
            return self.not_applicable("there is one split")
        findings = Findings(self.id, benchmark)
        groups = across_languages(
            benchmark, (group for group in copies(benchmark) if len({item.split for item in group}) > 1)
        )
        for group in groups:
            splits = " and ".join(sorted({item.split or "an unnamed split" for item in group}))
            message = f"{quote(texts(benchmark)[group[0]].question)} is in {splits}."
            findings.add("leak", "error", group, message, "Keep the test copy; `benchlint fix` drops dev copies.")
        summary = f"{count(len(groups), 'item')} in two splits"
        return self.result(
            len(benchmark.items), findings.done(fold_above=500), summary, group_metrics(benchmark, groups)
        )
