from collections import Counter
from dataclasses import dataclass

import numpy as np

from checks._core import AuditError, Benchmark, Check, CheckResult, Inputs, Item, count, grouped, quote
from checks._measures.findings import Findings, by_subset
from checks._measures.matching.copies import across_languages, distinct, language_scope, told_apart
from checks._stats.arrays import Ints
from checks._stats.similarity import components, ratios, similar_pairs
from checks._text.comparable import Text, texts
from checks._text.normal import loose
from checks._text.references import reference

_TEMPLATE_SIZE = 6
_TEMPLATED_SET = 50


@dataclass(frozen=True)
class NearDuplicate(Check):
    """Items that are nearly the same.

    ## What it finds
    The same passage, question and keyed text with other distractors, spacing or case, and very similar preference
    items (warning). Similar text with the same keyed text (note). Similar items with different keys, and families of
    six or more that vary one template, are siblings: they are counted in the metrics and not reported.

    ## Why it matters
    Two wordings of one question weigh one fact twice.

    ## Limits
    Similarity is rapidfuzz's `ratio` on passage, question and sorted options (beyond 8,000 characters, the share
    of character n-grams in common), so a paraphrase in other words needs
    `semantic-duplicate`. Candidates come from MinHash, which can miss a pair. In a very large template only
    neighbours are compared; `exhaustive` is then false, and `similar_pairs` a lower bound.

    ## Example
    One question and key with two sets of distractors.

    ## Use instead
    One of the two, or a waiver that says why both are needed.

    ## Options
    - `threshold`: the similarity, from 70 to 100, at which two texts are near.
    """

    id = "near-duplicate"
    family = "duplicates"
    threshold: float = 90.0

    def __post_init__(self) -> None:
        if not 70 <= self.threshold <= 100:
            raise AuditError("threshold must lie between 70 and 100.")

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        known, findings = texts(benchmark), Findings(self.id, benchmark)
        searches = [
            _Search(benchmark, items, self.threshold)
            for items in grouped(benchmark.items, language_scope(benchmark)).values()
        ]
        same = across_languages(benchmark, [group for search in searches for group in search.same])
        near = across_languages(benchmark, [group for search in searches for group in search.near])
        for group in same:
            text = known[group[0]]
            message = f"{distinct(benchmark, group):,} items ask {quote(text.question)} with the key {quote('; '.join(text.keyed), 30)}."
            findings.add("same-question", "warning", group, message, "Keep one, unless the variants are deliberate.")
        for group in near:
            subject = f"{distinct(benchmark, group):,} items like {quote(known[group[0]].question)} are very similar"
            if group[0].kind == "preference":
                findings.add(
                    "preference", "warning", group, f"{subject}.", "Keep one, or make them differ in substance."
                )
            else:
                key = " and share a key" if known[group[0]].keyed else ""
                findings.add("similar", "note", group, f"{subject}{key}.", "Read them side by side.")
        involved = {item for group in (*same, *near) for item in group}
        metrics = {
            "groups": len(same) + len(near),
            "items": len(involved),
            "similar_pairs": sum(search.pairs for search in searches),
            "sibling_pairs": sum(search.siblings for search in searches),
            "exhaustive": all(search.complete for search in searches),
            "subsets": by_subset(benchmark.items, lambda part: {"items": len(involved.intersection(part))}),
        }
        summary = f"{count(len(same) + len(near), 'group')}; {count(sum(search.siblings for search in searches), 'sibling pair')}"
        return self.result(len(benchmark.items), findings.done(fold_above=100), summary, metrics)


class _Search:
    """The near-duplicates among items of one language. Exact copies stand as one."""

    def __init__(self, benchmark: Benchmark, items: list[Item], threshold: float) -> None:
        known = texts(benchmark)
        # Ordered by key, so that where only neighbours are compared, those with the same key are.
        items = sorted(items, key=lambda item: (known[item].keyed, known[item].content))
        self._copies = list(grouped(items, lambda item: known[item].content).values())
        self._texts = [known[group[0]] for group in self._copies]
        pairs, self.complete = similar_pairs(
            [f"{text.context} {_body(text)}".lstrip() for text in self._texts], threshold
        )
        self.pairs = len(pairs)

        asked = self._same_question(benchmark)
        numbers: dict[tuple[str, ...], int] = {}
        key = np.array([numbers.setdefault(text.keyed, len(numbers)) for text in self._texts])
        family = components(len(key), pairs)
        varied = np.zeros(len(key), dtype=bool)
        varied[family[(key != key[family]) | np.array([not text.keyed for text in self._texts])]] = True
        preference = np.array([group[0].kind == "preference" for group in self._copies])
        template = varied & (np.bincount(family, minlength=len(key)) >= _TEMPLATE_SIZE) & ~preference
        first, second = pairs.T
        # Where most items have a neighbour and keys vary among neighbours, the whole set is built from templates.
        if len(np.unique(pairs)) > max(_TEMPLATED_SET, len(key) / 2) and (key[first] != key[second]).mean() > 0.1:
            template = ~preference
        repeats = asked[first] == asked[second]
        close = pairs[~repeats & (key[first] == key[second]) & ~template[family[first]]]
        # A long shared passage makes any two of its questions look alike, so the rest must be similar by itself.
        left, right = ([_body(self._texts[at]) for at in side] for side in close.T.tolist())
        close = close[ratios(left, right) >= threshold]
        self.siblings = len(pairs) - int(repeats.sum()) - len(close)
        self.same, self.near = self._groups(asked), self._groups(components(len(key), close))

    def _same_question(self, benchmark: Benchmark) -> Ints:
        """Label items alike if passage, question and keyed text are the same."""
        labels = np.arange(len(self._texts))
        keyed = [at for at, text in enumerate(self._texts) if text.keyed]
        shared = Counter(self._texts[at].keyed for at in keyed)
        groups = grouped(
            (at for at in keyed if shared[self._texts[at].keyed] > 1),
            lambda at: (loose(self._texts[at].context), loose(self._texts[at].question), self._texts[at].keyed),
        )
        for group in groups.values():
            text, language = self._texts[group[0]], self._copies[group[0]][0].language
            # "Which is true?" keyed "All of the above" says nothing of its subject.
            if len(group) > 1 and not reference(benchmark, language, text.keyed[0]):
                labels[group] = group[0]
        return labels

    def _groups(self, labels: Ints) -> list[list[Item]]:
        joined = np.flatnonzero(np.bincount(labels, minlength=len(labels))[labels] > 1).tolist()
        content = {item: at for at in joined for item in self._copies[at]}
        return [
            sorted(part, key=lambda item: (item.location.file, item.location.row or 0))
            for group in grouped(content, lambda item: int(labels[content[item]])).values()
            for part in told_apart(group)
            if len({content[item] for item in part}) > 1
        ]


def _body(text: Text) -> str:
    return " ".join([text.question, *sorted(text.options)])
