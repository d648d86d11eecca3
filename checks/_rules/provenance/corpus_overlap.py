from dataclasses import dataclass, replace

from checks._core import Benchmark, Check, CheckResult, Inputs, count, quote
from checks._measures.findings import Findings, fault_counts
from checks._measures.overlap.contamination import contamination, evidence


@dataclass(frozen=True)
class CorpusOverlap(Check):
    """An item whose text is in the training data.

    ## What it finds
    With `--corpus`: a question that stands in one record with its options, or an open one with its answer (error),
    and a distinctive question or set of options that stands there alone (warning). Case, spacing, punctuation, HTML,
    JSON escapes, option labels and option order do not matter. The finding gives shard, record and excerpt.

    ## Why it matters
    A model that was trained on an item may recall it without knowing the subject.

    ## Limits
    Paraphrases and translations are not found. Text that more than eight items share is boilerplate, and a passage
    without its question is no overlap. A short or common question counts only beside its options. A note names the
    items that have too little text of their own to search for. A templated item is reported also where a sibling's
    text contains all of its own. An unreadable or tokenised shard makes the check inconclusive.

    ## Example
    A quiz page in the corpus has the question in capitals, with its options numbered ① to ④.

    ## Use instead
    A new item, or a corpus without it.
    """

    id = "corpus-overlap"
    family = "provenance"
    needs_input = True

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if inputs.corpus is None:
            return self.skipped("needs --corpus")
        found, findings = contamination(benchmark, inputs.corpus, inputs.documents), Findings(self.id, benchmark)
        faulty = [item for item, hits in found.items.items() if hits]
        for item in faulty:
            first = found.items[item][0]
            message = f"{'the item' if first.sure else 'part of the item'} is in {first.shard}, record {first.record}: {quote(first.excerpt, 120)}"
            findings.add(
                "whole" if first.sure else "part",
                "error" if first.sure else "warning",
                [item],
                message,
                "Remove it from the training data, or replace the item.",
                evidence=evidence(found.items[item]),
            )
        if unsearched := [item for item in benchmark.items if item not in found.items]:
            message = f"too little text of their own to search for in {count(len(unsearched), 'item')}."
            findings.add("unsearched", "note", unsearched, message, "Nothing is known about these.")
        summary = f"{len(faulty):,} of {count(len(found.items), 'item')} in {count(found.scan.records, 'record')}"
        # Each finding has evidence of its own, which folding would lose.
        result = self.result(
            len(found.items), findings.done(len(faulty) + 1), summary, found.metrics | fault_counts(found.items, faulty)
        )
        return found.judged(
            result
            if found.items
            else replace(result, status="inconclusive", reason="no item has enough text to search for")
        )
