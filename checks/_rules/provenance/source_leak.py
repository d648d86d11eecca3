from dataclasses import dataclass, replace

from checks._core import AuditError, Benchmark, Check, CheckResult, Inputs, Item, Severity, count, listed, quote
from checks._measures.findings import Findings, fault_counts
from checks._measures.overlap.contamination import Contamination, contamination, evidence
from checks._text.documents import CitedDocuments

_HINT = "Remove the document from the training data, or drop its items."


@dataclass(frozen=True)
class SourceLeak(Check):
    """A source document that is in the training data.

    ## What it finds
    With `--corpus`: a record whose id is that of an item's document (error; a warning for a plain number in `id`,
    which may be a counter). With `--documents` too: a document whose text is in the corpus, in one record or across
    many. It also notes the documents that dev and test items share.

    ## Why it matters
    A benchmark built from held-out documents measures recall of the training data once they are no longer held out.

    ## Limits
    A document is cut into stretches of about 13 English words or 21 Korean syllables, of which at most 200 are looked
    for, whatever their case, spacing and punctuation. Stretches that three documents share are boilerplate. A
    rewritten document is not found. An unreadable shard makes the check inconclusive.

    ## Example
    An excavation report was held out under one id, and crawled from the web under another.

    ## Use instead
    Items from documents that the corpus lacks, or a corpus without the document.

    ## Options
    - `error_share`, `warning_share`: the share of a document that must be found. A warning also needs two stretches.
    """

    id = "source-leak"
    family = "provenance"
    needs_input = True
    error_share: float = 0.5
    warning_share: float = 0.1

    def __post_init__(self) -> None:
        if not 0 < self.warning_share <= self.error_share <= 1:
            raise AuditError("warning_share and error_share must rise in that order, from above 0 to at most 1.")

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if inputs.corpus is None:
            return self.skipped("needs --corpus")
        named = CitedDocuments(benchmark, inputs.documents).items
        sources = named or {name: [] for name in inputs.documents or ()}
        if not sources:
            return self.not_applicable("no item names a document")
        found, findings = contamination(benchmark, inputs.corpus, inputs.documents), Findings(self.id, benchmark)
        leaked = [name for name in sorted(sources) if self._report(name, sources[name], found, findings)]
        if shared := {
            name: items for name, items in sources.items() if {"dev", "test"} <= {item.split for item in items}
        }:
            message = f"dev and test items share {count(len(shared), 'document')}: {listed(sorted(shared), 3)}."
            findings.add(
                "shared",
                "note",
                list(dict.fromkeys(item for items in shared.values() for item in items)),
                message,
                "Few-shot examples may give test answers away.",
            )
        if unread := sorted(set(sources) - set(found.documents)):
            message = f"{count(len(unread), 'document')} could not be searched for by content: {listed(unread, 3)}."
            findings.add(
                "by-id", "note", [], message, "A copy under another id is found only with the text, from --documents."
            )
        examined = len(sources) if found.scan.with_ids else len({*found.documents, *leaked})
        summary = f"{len(leaked):,} of {count(examined, 'document')} in the corpus; {len(found.documents):,} searched by content"
        metrics = (
            found.metrics
            | fault_counts(benchmark.items, {item for name in leaked for item in sources[name]})
            | {"leaked": leaked}
        )
        result = self.result(examined, findings.done(len(leaked) + 1), summary, metrics)
        if not examined:
            result = replace(
                result,
                status="inconclusive" if inputs.documents else "skipped",
                reason="needs --documents with the items' sources, as no corpus record has an id",
            )
        return found.judged(result)

    def _report(self, name: str, items: list[Item], found: Contamination, findings: Findings) -> bool:
        by_id, parts = found.scan.hits.get(f"id {name}", ()), found.documents.get(name, ())
        seen = [hits[0] for hits in parts if hits]
        share = len(seen) / max(len(parts), 1)
        by_content = seen if share >= self.error_share or (share >= self.warning_share and len(seen) > 1) else []
        if not (hits := [*by_content[:3], *by_id]):
            return False
        severity: Severity = "error" if share >= self.error_share or (by_id and by_id[0].sure) else "warning"
        what = f"{share:.0%} of the document {name!r}" if by_content else f"the id of the document {name!r}"
        message = f"{what} is in {hits[0].shard}, record {hits[0].record}: {quote(hits[0].excerpt, 120)}"
        findings.add(
            f"leak-{severity}",
            severity,
            items,
            message,
            _HINT,
            about=name,
            evidence=evidence(hits) | {"document": name, "share": share},
        )
        return True
