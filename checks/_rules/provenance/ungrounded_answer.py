from collections.abc import Mapping
from dataclasses import dataclass, replace

from checks._asking.judging import Method, Verdicts, judge_items, judgeable
from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, quote
from checks._measures.findings import Findings, fault_counts
from checks._text.documents import CitedDocuments
from checks._text.mentions import mentions, plain
from checks._text.passages import Passages

_HINT = "Correct the key or the document's id, or drop the item."


@dataclass(frozen=True)
class UngroundedAnswer(Check):
    """An answer that its source document does not support.

    ## What it finds
    With `--documents`: an item whose document is missing or empty, or that names none while others do (error), and a
    short answer that its document does not contain (warning). Matching allows for case, spacing, punctuation, Korean
    particles, Russian endings, accents, the order of a list and asides in brackets. With `--model` too, the two most
    relevant passages are retrieved and the model judges the key of each choice item (warning).

    An item may name several documents, in a list or separated by commas, semicolons or bars. An id finds its document
    despite a folder, an extension, case or leading zeros, if only one document fits.

    ## Why it matters
    An item drafted from a document can be verified only if the document says what the key says.

    ## Limits
    A short answer that occurs anywhere in the document passes, even about something else; one that is paraphrased or
    computed is reported. A judge must first pass simple controls in each language, or the check is inconclusive.
    Items with options such as "all of the above" are not judged.

    ## Example
    The key is 근정전, and the document that the item names is about 불국사.

    ## Use instead
    The id of the document that says 근정전, or a question about 불국사.

    ## Options
    - `method`: `yes-no` asks about the key alone. `comparison` shows all options and "none of these" under every
      rotation, and reports a key that is hardly ever picked. `auto` takes the first of these whose controls the judge passes.
    """

    id = "ungrounded-answer"
    family = "provenance"
    needs_input = True
    method: Method = "auto"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if (documents := inputs.documents) is None:
            return self.skipped("needs --documents")
        sources = CitedDocuments(benchmark, documents)
        if not sources.items:
            return CheckResult(
                self.id, "inconclusive", reason="no item names a document; set [columns] document in a profile"
            )
        findings = Findings(self.id, benchmark)
        faulty, compared = _missing(sources, documents, findings), []
        for names, items in grouped((item for item in benchmark.items if item.answers), sources.of.__getitem__).items():
            if text := plain(sources.text(names)):
                compared += items
                passages = None
                for item in (item for item in items if not any(mentions(text, answer) for answer in item.answers)):
                    passages = passages or Passages(sources.text(names))
                    passage = passages.about(item.question, item.answers[0])
                    message = f"the answer {quote(item.answers[0], 40)} is not in the document {', '.join(names)!r}."
                    findings.add("absent", "warning", [item], message, _HINT, evidence={"passage": passage})
                    faulty.append(item)
        asks = inputs.model and judgeable(benchmark, documents)
        verdicts = judge_items(benchmark, inputs, "keys", self.method) if asks else Verdicts()
        for (item, answer), (supported, passage) in verdicts.supported.items():
            if not supported:
                message = f"the judge finds no support for the key {quote(answer, 40)} in {item.document!r}: {quote(passage, 160)}"
                findings.add(
                    "unsupported", "warning", [item], message, _HINT, about=answer, evidence={"passage": passage}
                )
                faulty.append(item)
        compared += dict.fromkeys(item for item, _ in verdicts.supported)
        if verdicts.caveat:
            findings.add("weak-judge", "note", [], verdicts.caveat, "A stronger model also finds unsupported items.")
        if rest := len(benchmark.items) - len({*compared, *faulty}):
            message = f"for {count(rest, 'item')}, only the presence of the document was checked."
            findings.add(
                "unjudged",
                "note",
                [],
                message,
                "Choice items are judged with --model, up to --limit, where the judge is sure.",
            )
        summary = f"{len(set(faulty)):,} ungrounded; {count(len(compared), 'answer')} compared with the text"
        metrics = {**fault_counts(benchmark.items, faulty), "compared": len(compared), **verdicts.metrics}
        result = self.result(len(benchmark.items), findings.done(), summary, metrics)
        return replace(result, status="inconclusive", reason=verdicts.doubt) if verdicts.doubt else result


def _missing(sources: CitedDocuments, documents: Mapping[str, str], findings: Findings) -> list[Item]:
    lacking = [item for item, names in sources.of.items() if not names]
    if lacking:
        message = f"no document is named by {count(len(lacking), 'item')}."
        findings.add("unnamed", "error", list(lacking), message, "Fill in the document's id.")
    for name, items in sources.items.items():
        if not sources.text((name,)):
            state = "missing" if sources.get(name) is None else "empty"
            message = f"the document {name!r} of {count(len(items), 'item')} is {state}."
            hint = f"Add it, or correct the id. The documents have ids like {min(documents, default='')!r}."
            findings.add("missing", "error", items, message, hint, about=name)
            lacking += items
    return list(dict.fromkeys(lacking))
