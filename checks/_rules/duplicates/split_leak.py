from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, quote
from checks._core.grouping import grouped
from checks._core.item import Item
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

    ## Use instead
    The item in the test split alone, and another example in its place.
    """

    id = "split-leak"
    family = "duplicates"
    repair = "`fix` drops dev copies that are equal in every column."

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if len({item.split for item in benchmark.items}) < 2:
            return self.not_applicable("there is one split")
        findings = Findings(self.id, benchmark)
        groups = across_languages(
            benchmark, (group for group in copies(benchmark) if len({item.split for item in group}) > 1)
        )
        for file, shared in grouped(groups, _file_in_two_splits).items():
            if file:
                items = [item for group in shared for item in group]
                message = f"the card lists this file under {' and '.join(sorted({str(item.split) for item in items}))}, so its {count(len(shared), 'item')} are in both."
                findings.add("file", "error", items, message, "Narrow the patterns in the card's `data_files`.")
        for group in (group for group in groups if not _file_in_two_splits(group)):
            splits = " and ".join(sorted({item.split or "an unnamed split" for item in group}))
            message = f"{quote(texts(benchmark)[group[0]].question)} is in {splits}."
            findings.add("leak", "error", group, message, "Keep the test copy; `benchlint fix` drops dev copies.")
        summary = f"{count(len(groups), 'item')} in two splits"
        return self.result(
            len(benchmark.items), findings.done(fold_above=500), summary, group_metrics(benchmark, groups)
        )


def _file_in_two_splits(group: list[Item]) -> str | None:
    splits = {item.split for item in group if item.location == group[0].location}
    return group[0].location.file if len(splits) > 1 else None
