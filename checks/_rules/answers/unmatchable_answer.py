import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, grouped, per_benchmark, quote
from checks._measures.item_check import Fault, ItemCheck

_ARTICLES = re.compile(r"\b(?:a|an|the)\b")
_SHORT, _SENTENCE_WORDS, _MOSTLY = 4, 7, 0.8
_ENDS_A_SENTENCE = re.compile(r"(?:[.!]|[가-힣](?:다|함|음|임))$")


@dataclass(frozen=True)
class UnmatchableAnswer(ItemCheck):
    """A short answer that exact match cannot score.

    ## What it finds
    An answer of which the usual normaliser, which drops articles and punctuation, leaves nothing. A whole sentence
    among answers of a few words (warnings). One accepted answer that can be matched is enough.

    ## Why it matters
    An empty answer matches an empty reply, and no reply repeats a sentence word for word.

    ## Limits
    Answers that are copied from the item's passage may be long, since such sets are scored by overlap. Symbols in a set
    of formulas or code are not reported.

    ## Example
    "Which sign means multiplication?", with the answer `*`.

    ## Use instead
    The answers `*` and `asterisk`.
    """

    id = "unmatchable-answer"
    family = "answers"
    applies_to = "short answers"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.answers]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        shortest = min(item.answers, key=len).strip()
        if all(map(_is_empty, item.answers)) and _scope(item) not in _symbolic(benchmark):
            message = f"nothing is left of the answer {quote(shortest)} without articles and punctuation."
            yield Fault("empty", "warning", message, "Accept an answer in words too.", shortest)
        elif _is_a_sentence(shortest) and _scope(item) in _terse(benchmark) and shortest not in item.context:
            message = f"among answers of a few words, this one is a sentence: {quote(shortest)}."
            yield Fault(
                "sentence", "warning", message, "Ask for a name or a number, or make it a choice item.", shortest
            )


def _is_empty(answer: str) -> bool:
    kept = (mark for mark in answer.lower() if mark not in string.punctuation and unicodedata.category(mark)[0] != "P")
    return len(answer) < 12 and not _ARTICLES.sub("", "".join(kept)).strip()


def _is_a_sentence(answer: str) -> bool:
    words = len(re.findall(r"(?<!\S)[^\W\d]\S*", answer))
    return words >= 2 * _SENTENCE_WORDS or (words >= _SENTENCE_WORDS and bool(_ENDS_A_SENTENCE.search(answer)))


def _scope(item: Item) -> tuple[str, str | None]:
    return item.location.file, item.subset


def _answers(benchmark: Benchmark) -> dict[tuple[str, str | None], list[str]]:
    by_scope = grouped((item for item in benchmark.items if item.answers), _scope)
    return {scope: [min(item.answers, key=len) for item in items] for scope, items in by_scope.items()}


@per_benchmark
def _terse(benchmark: Benchmark) -> set[tuple[str, str | None]]:
    return {
        scope
        for scope, own in _answers(benchmark).items()
        if sum(len(one.split()) <= _SHORT for one in own) >= _MOSTLY * len(own)
    }


@per_benchmark
def _symbolic(benchmark: Benchmark) -> set[tuple[str, str | None]]:
    """Where brackets or letters are the usual answers, nobody scores with that normaliser."""
    return {
        scope
        for scope, own in _answers(benchmark).items()
        if len(own) > 2 and 2 * sum(_is_empty(one) or bool(re.fullmatch(r"\W*[A-Z]\W*", one)) for one in own) > len(own)
    }
