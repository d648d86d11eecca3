"""One pass over a corpus, for items and source documents together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from checks._core import Benchmark, Block, CheckResult, Corpus, Hit, Item, Scan, count, digest, listed, per_benchmark
from checks._measures.overlap.haystack import Haystack
from checks._measures.overlap.letters import letters_of_each
from checks._measures.overlap.needles import Chunk, ItemNeedle, Needle, chunks, marked
from checks._text.comparable import texts
from checks._text.documents import CitedDocuments

_COMMON_FROM = 3
"""A stretch that this many source documents hold is boilerplate, such as a licence."""


@dataclass(frozen=True)
class Contamination:
    scan: Scan
    items: Mapping[Item, Sequence[Hit]]
    """For each item that could be searched for, its hits."""
    documents: Mapping[str, Sequence[Sequence[Hit]]]
    """For each document that could be searched for by content, the hits of each of its chunks."""

    @property
    def metrics(self) -> dict[str, Any]:
        scan = self.scan
        return {
            "shards": scan.shards,
            "records": scan.records,
            "characters": scan.characters,
            "unreadable": dict(scan.faults),
        }

    def judged(self, result: CheckResult) -> CheckResult:
        """What was found stands, but a scan with gaps is never clean."""
        if faults := [f"{shard} ({why})" for shard, why in self.scan.faults.items()]:
            return replace(
                result,
                status="inconclusive",
                reason=f"{count(len(faults), 'shard')} could not be read whole: {listed(faults, 3)}",
            )
        return (
            result
            if self.scan.characters
            else replace(result, status="inconclusive", reason="the corpus holds no text")
        )


def evidence(hits: Sequence[Hit]) -> dict[str, Any]:
    return {"matches": [{"shard": hit.shard, "record": hit.record, "excerpt": hit.excerpt} for hit in hits]}


def item_needles(benchmark: Benchmark) -> tuple[dict[str, Needle], dict[Item, str]]:
    """Copies of an item share a needle, or they would make each other's text look common."""
    known = texts(benchmark)
    wording = {item: (text.question, text.context, *(text.options or text.keyed)) for item, text in known.items()}
    letters = iter(letters_of_each([piece for pieces in wording.values() for piece in pieces]))
    names, distinct = {}, {}
    for item, pieces in wording.items():
        question, context, *options = (next(letters) for _ in pieces)
        own = (question, context, *sorted(filter(None, options)))
        names[item] = f"item {digest(str(item.kind == 'open'), *(piece.decode() for piece in own))}"
        distinct[names[item]] = own, item.kind == "open"
    pieces_of = marked([own for own, _ in distinct.values()])
    needles: dict[str, Needle] = {
        name: ItemNeedle(question, context, tuple(options), is_open)
        for (name, (_, is_open)), (question, context, *options) in zip(distinct.items(), pieces_of, strict=True)
    }
    return needles, names


def _document_chunks(documents: Mapping[str, str]) -> dict[str, dict[str, Chunk]]:
    letters = {name: letters_of_each([text])[0] for name, text in documents.items()}
    own = {
        name: {f"chunk {digest(chunk.letters.hex())}": chunk for chunk in chunks(text)}
        for name, text in letters.items()
    }
    haystack = Haystack({key: chunk for found in own.values() for key, chunk in found.items()})
    holders = Counter(key for text in set(letters.values()) for key in haystack.search([Block(1, text.decode())]))
    return {
        name: {key: chunk for key, chunk in found.items() if holders[key] < _COMMON_FROM} for name, found in own.items()
    }


@per_benchmark
def _scans(benchmark: Benchmark) -> list[tuple[Corpus, Contamination]]:
    return []


def contamination(benchmark: Benchmark, corpus: Corpus, documents: Mapping[str, str] | None) -> Contamination:
    """The documents searched for are those that items name, or all where no item names one."""
    scans = _scans(benchmark)
    if scans and scans[0][0] is corpus:
        return scans[0][1]
    named = CitedDocuments(benchmark, documents)
    sources = set(named.items or documents or ())
    needles, names = item_needles(benchmark)
    parts = _document_chunks({name: text for name in sorted(sources) if (text := named.get(name))}) if documents else {}
    haystack = Haystack(needles | {key: chunk for own in parts.values() for key, chunk in own.items()}, sources)
    scan = corpus.scan(haystack)
    found = Contamination(
        scan,
        {item: scan.hits.get(name, ()) for item, name in names.items() if name in haystack.needles},
        {name: [scan.hits.get(key, ()) for key in own] for name, own in parts.items() if own},
    )
    scans[:] = [(corpus, found)]
    return found
