from dataclasses import dataclass

import numpy as np

from checks._core import Benchmark, Check, CheckResult, Encoder, Inputs, Item, count, grouped, quote
from checks._measures.findings import Findings, fault_counts
from checks._measures.matching.alignment import embed, similarities
from checks._measures.matching.copies import across_languages, distinct, language_scope, told_apart
from checks._stats.similarity import components, ratios
from checks._text.comparable import texts
from checks._text.normal import loose

_NEIGHBOURS = 5
_SAME_WORDING = 90


@dataclass(frozen=True)
class SemanticDuplicate(Check):
    """Items that may ask the same thing in other words.

    ## What it finds
    With `--encoder`: items whose questions mean much the same, and whose keyed texts and passages do too, though
    the wording differs. These are notes, and never fail an audit.

    ## Why it matters
    Items drafted by a model often return to one fact in new words.

    ## Limits
    It is advice only. Encoders confuse opposites and numbers, and small multilingual ones are weak on Korean.
    Questions that are worded alike are left to `near-duplicate`.

    ## Example
    "What is pottery fired in?" and "Which device bakes clay pots?", both keyed "a kiln".

    ## Use instead
    One of the two, or a question about another fact.

    ## Options
    - `threshold`: the least cosine between questions, between keyed texts and between passages.
    """

    id = "semantic-duplicate"
    family = "duplicates"
    needs_input = True
    threshold: float = 0.88

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if inputs.encoder is None:
            return self.skipped("needs --encoder")
        known, findings = texts(benchmark), Findings(self.id, benchmark)
        found = []
        for items in grouped(benchmark.items, language_scope(benchmark)).values():
            found += self._groups(
                benchmark, inputs.encoder, list({known[item].content: item for item in items}.values())
            )
        groups = across_languages(benchmark, (part for group in found for part in told_apart(group)))
        for group in groups:
            message = f"{distinct(benchmark, group)} items may ask the same: {quote(known[group[0]].question)} and {quote(known[group[1]].question)}."
            findings.add("paraphrase", "note", group, message, "Read them side by side.")
        metrics = fault_counts(benchmark.items, (item for group in groups for item in group))
        return self.result(
            len(benchmark.items),
            findings.done(fold_above=100),
            f"{count(len(groups), 'group')} of paraphrases",
            metrics,
        )

    def _groups(self, benchmark: Benchmark, encoder: Encoder, items: list[Item]) -> list[list[Item]]:
        own = [texts(benchmark)[item] for item in items]
        vectors, near = embed(encoder, [text.question for text in own]), []
        for start, block in similarities(vectors, vectors):
            closest = np.argpartition(-block, min(_NEIGHBOURS, len(items) - 1), axis=1)[:, : _NEIGHBOURS + 1]
            rows, ranks = np.nonzero(np.take_along_axis(block, closest, axis=1) >= self.threshold)
            near.append(np.stack([rows + start, closest[rows, ranks]], axis=1))
        pairs = np.unique(np.sort(np.concatenate(near), axis=1), axis=0)
        left, right = ([loose(own[at].question) for at in side] for side in pairs.T.tolist())
        pairs = pairs[ratios(left, right) < _SAME_WORDING]
        for parts in (["; ".join(text.keyed or sorted(text.options)) for text in own], [text.context for text in own]):
            if len(pairs):
                first, second = (embed(encoder, [parts[at] for at in side]) for side in pairs.T.tolist())
                pairs = pairs[np.einsum("ij,ij->i", first, second) >= self.threshold]
        labels = components(len(items), pairs)
        return [
            [items[at] for at in group]
            for group in grouped(np.unique(pairs).tolist(), lambda at: int(labels[at])).values()
        ]
