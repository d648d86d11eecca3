from collections import Counter
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, letter, quote
from checks._measures.findings import Findings, fault_counts
from checks._text.comparable import texts


@dataclass(frozen=True)
class DuplicateOption(Check):
    """An item that offers the same option twice.

    ## What it finds
    A repeated key, or a repeated option of a preference item (error), and a repeated distractor (warning).

    ## Why it matters
    A model that picks the key's twin is marked wrong, and a repeated distractor raises the chance of a guess.

    ## Limits
    Options are compared after trimming, NFC and setting labels aside. Case, signs and punctuation count, so `TT`
    and `Tt`, or `3` and `-3`, differ.

    ## Example
    `["6", "8", "6", "4"]` keyed at the first `6`.

    ## Use instead
    `["6", "8", "2", "4"]`
    """

    id = "duplicate-option"
    family = "records"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        items = {item: text for item, text in texts(benchmark).items() if item.choices}
        if not items:
            return self.not_applicable("no item has options")
        findings = Findings(self.id, benchmark)
        faulty = [item for item, text in items.items() if len(set(text.options)) < len(text.options)]
        for item in faulty:
            text = items[item]
            repeated = [option for option, times in Counter(text.options).items() if times > 1]
            option = next((option for option in repeated if option in text.keyed), repeated[0])
            places = " and ".join(letter(at) for at, other in enumerate(text.options) if other == option)
            if option in text.keyed:
                message = f"the key {quote(option)} is both options {places}."
                findings.add("key", "error", [item], message, "Replace the copy with a distractor.")
            elif item.kind == "preference":
                findings.add(
                    "preference", "error", [item], f"options {places} are both {quote(option)}.", "Rewrite one."
                )
            else:
                findings.add(
                    "distractor", "warning", [item], f"options {places} are both {quote(option)}.", "Replace one."
                )
        return self.result(
            len(items), findings.done(), f"{count(len(faulty), 'item')} with a repeat", fault_counts(items, faulty)
        )
