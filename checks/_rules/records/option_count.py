from collections import Counter
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Count, Inputs, Item, count, grouped
from checks._measures.findings import Findings, by_subset

_USUAL_SHARE = 0.9


@dataclass(frozen=True)
class OptionCount(Check):
    """Items with an unexpected number of options.

    ## What it finds
    With `expected`, every item with another count (error). Without it, the few items that differ from nine in ten
    of their subset (note).

    ## Why it matters
    A lost option, or an explanation pasted in as one, changes the chance of a guess and breaks fixed prompts.

    ## Limits
    Short-answer items have no options and are not examined.

    ## Example
    Three options in a four-choice benchmark.

    ## Use instead
    As many options as the subset's other items have.

    ## Options
    - `expected`: the number of options that every item must have.
    """

    id = "option-count"
    family = "records"
    expected: Count | None = None

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        items = [item for item in benchmark.items if item.choices]
        if not items:
            return self.not_applicable("no item has options")
        findings = Findings(self.id, benchmark)
        if self.expected is not None:
            for item in items:
                if len(item.choices) != self.expected:
                    message = f"{count(len(item.choices), 'option')}, but the profile expects {self.expected}."
                    findings.add("declared", "error", [item], message, "Mend the options, or change `expected`.")
        else:
            for part in grouped(items, lambda item: item.subset).values():
                usual, times = Counter(len(item.choices) for item in part).most_common(1)[0]
                if _USUAL_SHARE * len(part) <= times < len(part):
                    odd = [item for item in part if len(item.choices) != usual]
                    message = f"{count(len(odd), 'item')} without the {usual} options that the other {times:,} have."
                    hint = f"If that is a fault, set [checks.option-count] expected = {usual}."
                    findings.add("unusual", "note", odd, message, hint)
        sizes = sorted({len(item.choices) for item in items})
        summary = f"{sizes[0]} options each" if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]} options"
        return self.result(
            len(items), findings.done(), summary, {**_counts(items), "subsets": by_subset(items, _counts)}
        )


def _counts(items: list[Item]) -> dict[str, dict[str, int]]:
    return {
        "counts": {str(size): times for size, times in sorted(Counter(len(item.choices) for item in items).items())}
    }
