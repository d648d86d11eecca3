from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, grouped, listed, quote
from checks._measures.findings import Findings
from checks._measures.matching.copies import across_languages, copies, distinct, group_metrics
from checks._text.comparable import texts


@dataclass(frozen=True)
class DuplicateItem(Check):
    """The same item more than once in a split.

    ## What it finds
    Items with the same passage, question, options and keyed text, in any option order and in any subset (error).

    ## Why it matters
    A copy counts twice in the score, and makes intervals look narrower than they are.

    ## Limits
    Text is compared after trimming and NFC. A translation is no copy, nor is an item that an unused column tells
    apart, unless `[columns] bookkeeping` names it. Copies with different keys are
    `conflicting-answer`, and copies in different splits `split-leak`.

    ## Example
    One question under both `clinical_knowledge` and `college_medicine`.

    ## Use instead
    One copy.
    """

    id = "duplicate-item"
    family = "duplicates"
    repair = "`fix` drops copies that are equal in every column."

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        known, findings = texts(benchmark), Findings(self.id, benchmark)
        parts = (
            part
            for group in copies(benchmark)
            for part in grouped(group, lambda item: (item.split, known[item].keyed)).values()
        )
        groups = across_languages(benchmark, (part for part in parts if len(part) > 1))
        for group in groups:
            subsets = sorted({item.subset for item in group if item.subset})
            reordered = len({known[item].options for item in group if item.language == group[0].language}) > 1
            message = (
                f"{quote(known[group[0]].question)} appears {distinct(benchmark, group):,} times"
                f"{', with options reordered' if reordered else ''}{f', in {listed(subsets, 3)}' if len(subsets) > 1 else ''}."
            )
            findings.add("copy", "error", group, message, "Keep one; `benchlint fix` drops the others.")
        summary = f"{count(len(groups), 'item')} repeated"
        return self.result(
            len(benchmark.items), findings.done(fold_above=500), summary, group_metrics(benchmark, groups)
        )
