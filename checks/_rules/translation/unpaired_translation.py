from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, listed
from checks._measures.findings import Findings, fault_counts
from checks._measures.matching.pairing import pairing


@dataclass(frozen=True)
class UnpairedTranslation(Check):
    """An item that some language lacks.

    ## What it finds
    A source item without a translation, and a translation without a source item (errors).

    ## Why it matters
    Scores in two languages compare only on the same items. Where rows pair by position, one lost row shifts all
    that follow.

    ## Limits
    Items pair by id, by the part of it that `id_pattern` matches, by row, or by standing side by side in one row.
    A translation that was rejected is left to `invalid-record`.

    ## Example
    `q4` is in `en.jsonl` and not in `ru.jsonl`.

    ## Use instead
    The item in every language, under one id.
    """

    id = "unpaired-translation"
    family = "translation"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        paired = pairing(benchmark)
        findings = Findings(self.id, benchmark)
        if paired.absent:
            if not benchmark.translation.declared or not benchmark.items:
                return self.not_applicable(paired.absent)
            message = f"the profile declares translations, but {paired.absent}."
            findings.add(
                "one-language", "warning", [], message, "Pass every language's files, or name the language column."
            )
            return self.result(len(benchmark.items), findings.done(), "one language")
        rejected = {(row.language, row.pair or row.item_id) for row in benchmark.rejected}
        findings.add_remarks(benchmark.remarks)
        lonely = []
        for group in paired.groups:
            item = group.get(paired.source, group[min(group)])
            wanted = paired.languages if paired.source in group else (paired.source,)
            missing = [name for name in wanted if name not in group and (name, item.pair or item.id) not in rejected]
            if missing:
                lonely.append(item)
                lacks = f"{listed(missing)} translation" if paired.source in group else f"{paired.source} source item"
                hint = "Add it, or drop the item from every language."
                findings.add(f"no-{'-'.join(missing)}", "error", [item], f"{item.id} has no {lacks}.", hint)
        metrics = {
            **fault_counts(benchmark.items, lonely),
            "pairs": len(paired.pairs),
            "source": paired.source,
            "languages": list(paired.languages),
        }
        summary = f"{count(len(paired.pairs), 'pair')} in {listed(paired.languages)}; {len(lonely):,} unpaired"
        return self.result(len(benchmark.items), findings.done(), summary, metrics)
