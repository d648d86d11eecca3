"""Items that are two texts: a better and a worse one, or two whose relation is asked."""

from itertools import combinations
from typing import NamedTuple

from rapidfuzz import fuzz

from audit._sources.layouts.names import words
from audit._sources.layouts.view import Column, View
from audit._sources.records import as_text

_BETTER = "good chosen correct right grammatical acceptable preferred moral true winner better matching"
_WORSE = (
    "bad rejected reject incorrect wrong ungrammatical unacceptable dispreferred immoral false loser worse hallucinated"
)
_RELATED = (
    "premise hypothesis, sentence1 sentence2, sent1 sent2, s1 s2, text1 text2, texta textb, sentencea sentenceb, "
    "question1 question2, obs1 obs2, text hypothesis, context hypothesis, evidence claim, passage claim, context claim"
)
_ALIKE = 75
"""The similarity, out of 100, above which two sentences are a minimal pair."""


class Pair(NamedTuple):
    first: Column
    second: Column


def better_and_worse(view: View, question: Column | None) -> Pair | None:
    """Two columns whose names differ only in a verdict, as `sentence_good` and `sentence_bad` do."""
    better: dict[tuple[str, ...], Column] = {}
    worse: dict[tuple[str, ...], Column] = {}
    for column in view.spare([question]):
        name = words(str(column))
        rest = tuple(word for word in name if word not in (*_BETTER.split(), *_WORSE.split(), "not"))
        if set(name) & {*_WORSE.split(), "not"}:
            worse[rest] = column
        elif set(name) & set(_BETTER.split()):
            better[rest] = column
    pairs = [Pair(better[rest], worse[rest]) for rest in better if rest in worse]
    texts = [pair for pair in pairs if _are_texts(view, pair)]
    return max(texts, key=lambda pair: view.contents[pair.first].length, default=None)


def related_texts(view: View) -> Pair | None:
    """Such as a premise and a hypothesis."""
    for first, second in map(str.split, _RELATED.split(",")):
        if first in view.columns and second in view.columns:
            pair = Pair(view.columns[first], view.columns[second])
            if all(view.is_scalar(column) and not view.contents[column].is_numeric for column in pair):
                return pair
    return None


def minimal_pair(view: View) -> Pair | None:
    """Two columns of sentences that differ a little in each row."""
    prose = [column for column in view.spare([]) if view.is_scalar(column) and view.contents[column].is_prose]
    rows = [record.values for record in view.records[:100]]
    for first, second in combinations(prose[:6], 2):
        scores = [fuzz.ratio(as_text(first.get(row))[:500], as_text(second.get(row))[:500]) for row in rows]
        if sum(_ALIKE <= score < 100 for score in scores) >= 0.7 * len(rows):
            return Pair(first, second)
    return None


def _are_texts(view: View, pair: Pair) -> bool:
    first, second = (view.contents[column] for column in pair)
    is_flag = first.share(lambda text: text.lower() in ("0", "1", "true", "false")) > 0.9
    return first.is_scalar and second.is_scalar and not is_flag and first.texts != second.texts
