"""The passages of a document that bear on a question."""

import math
import re
from collections import Counter

from checks._text.mentions import plain
from checks._text.normal import tidy

_PASSAGE = 450
_PASSAGES = 2
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n+")


def _terms(text: str) -> set[str]:
    """The starts of words, and pairs of syllables, so that endings and particles do not hide a match."""
    text = plain(text)
    runs = re.findall("[가-힣一-鿿ぁ-ヿ]+", text)
    pairs = {run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))}
    return pairs | {word[:5] for word in re.findall(r"\d+|[^\W\d_가-힣一-鿿ぁ-ヿ]+", text)}


class Passages:
    """A document cut at sentence ends, and searched by the rarity of shared terms."""

    def __init__(self, document: str) -> None:
        self._texts = [""]
        for sentence in _SENTENCE_END.split(tidy(document)):
            for start in range(0, len(sentence), _PASSAGE):
                part = sentence[start : start + _PASSAGE]
                if self._texts[-1] and len(self._texts[-1]) + len(part) > _PASSAGE:
                    self._texts.append("")
                self._texts[-1] = f"{self._texts[-1]} {part}".strip()
        self._terms = list(map(_terms, self._texts))
        holders = Counter(term for terms in self._terms for term in terms)
        self._weights = {term: math.log(1 + len(self._texts) / times) for term, times in holders.items()}

    def about(self, question: str, answer: str) -> str:
        """The best passage for both together, then the best of the rest for the question, in the document's order."""
        asked, left, chosen = _terms(question), list(range(len(self._texts))), []
        for wanted in (asked | _terms(answer), asked)[: min(_PASSAGES, len(left))]:
            scores = {at: math.fsum(self._weights[term] for term in wanted & self._terms[at]) for at in left}
            chosen.append(best := max(scores, key=scores.__getitem__))
            left.remove(best)
        first, last = min(chosen), max(chosen)
        return (" " if last == first + 1 else " … ").join(self._texts[at] for at in sorted(chosen))
