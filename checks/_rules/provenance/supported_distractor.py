from dataclasses import dataclass, replace

from checks._asking.judging import Method, judge_items, judgeable
from checks._core import Benchmark, Check, CheckResult, Inputs, count, quote
from checks._measures.findings import Findings, fault_counts


@dataclass(frozen=True)
class SupportedDistractor(Check):
    """A distractor that the source document supports too.

    ## What it finds
    With `--documents` and `--model`: a wrong option that the model judges a right answer according to the most
    relevant passages (warning). The finding quotes them.

    ## Why it matters
    An item with two right answers marks a model wrong for knowing the other one.

    ## Limits
    It is as good as its judge, which must first pass simple controls in each language, or the check is
    inconclusive. Each distractor costs one call. Items with options such as "all of the above" are not judged.

    ## Example
    "What was found in the tomb?" is keyed "a gold crown", and the report also lists the distractor "a glass cup".

    ## Use instead
    A distractor that the report does not list.

    ## Options
    - `method`: `yes-no` asks about each distractor alone. `comparison` shows the distractors and "none of these" under
      every rotation, and reports one that is nearly always picked. `auto` takes the first whose controls the judge passes.
    """

    id = "supported-distractor"
    family = "provenance"
    needs_input = True
    method: Method = "auto"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if inputs.documents is None:
            return self.skipped("needs --documents")
        if not judgeable(benchmark, inputs.documents):
            return self.not_applicable("no keyed choice item has its document")
        if inputs.model is None:
            return self.skipped("needs --model")
        findings, faulty = Findings(self.id, benchmark), set()
        verdicts = judge_items(benchmark, inputs, "distractors", self.method)
        for (item, option), (supported, passage) in verdicts.supported.items():
            if supported:
                message = f"the judge finds that {item.document!r} supports the distractor {quote(option, 40)}: {quote(passage, 160)}"
                hint = "Read the passage; replace the distractor, or narrow the question."
                findings.add("supported", "warning", [item], message, hint, about=option, evidence={"passage": passage})
                faulty.add(item)
        judged = list(dict.fromkeys(item for item, _ in verdicts.supported))
        summary = f"{len(faulty):,} of {count(len(judged), 'item')} with a supported distractor" if judged else ""
        metrics = {**fault_counts(judged, faulty), **verdicts.metrics}
        result = self.result(len(judged), findings.done(), summary, metrics)
        return (
            replace(result, status="inconclusive", reason=verdicts.doubt, metrics=metrics) if verdicts.doubt else result
        )
