"""Source documents: whether one mentions an answer, and which of its passages bear on a question."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

from checks._core import Item
from checks._measures.text import tidy

_PASSAGE = 450
_PASSAGES = 2
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n+")
_ASIDE = re.compile(r"\([^()]*\)")
# Which form of a particle is used depends on whether the syllable before it ends in a consonant.
_PARTICLES = {
    True: ("이었다", "이라고", "이다", "으로", "은", "이", "을", "과"),
    False: ("였다", "라고", "이다", "다", "로", "는", "가", "를", "와"),
}
_ANY_PARTICLES = ("입니다", "에서", "에게", "부터", "까지", "에", "의")
_RUSSIAN_ENDING = re.compile(r"(?<=[а-я]{3})(?:ами|ями|ого|его|ому|ему|[аеиоуыэюяйь]{1,2}[мх]?)$")


def document_id(item: Item) -> str | None:
    return tidy(item.document) if item.document else None


def plain(text: str) -> str:
    """For `mentions`: one case and width, and numbers without thousands separators."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", normalize("NFKC", text).casefold().replace("ё", "е"))


def _without_particle(answer: str) -> Iterator[str]:
    for particle in (*_ANY_PARTICLES, *_PARTICLES[True], *_PARTICLES[False]):
        stem = answer.removesuffix(particle)
        if stem != answer and len(stem.strip()) > 1:
            final = (ord(stem[-1]) - 0xAC00) % 28 if "가" <= stem[-1] <= "힣" else None
            if final is None or particle in (*_ANY_PARTICLES, *_PARTICLES[final > 0]) or (particle, final) == ("로", 8):
                yield stem


def _pattern(answer: str) -> str:
    """Any spacing or punctuation may stand inside it, but it must not be part of a longer word or number."""
    words = re.findall(r"\d+(?:[.,]\d+)*|[a-zà-ɏа-я]+|[^\W_]", answer)
    if not words:
        return re.escape(answer)
    parts = []
    for at, word in enumerate(words):
        stem = _RUSSIAN_ENDING.sub("", word)
        if word[0].isdecimal():
            parts.append("(?<!\\d)" * (at > 0) + re.sub("[.,]", "[.,]", word))
        else:
            parts.append(r"[\s-]?".join(stem) + ("[а-я]{0,3}" if "а" <= word[0] <= "я" and len(word) > 3 else ""))
    letters = "[a-zà-ɏа-я]"
    before = (
        r"(?<!\d)(?<!\d[.,])"
        if words[0][0].isdecimal()
        else f"(?<!{letters})"
        if re.match(letters, words[0])
        else "(?<![가-힣])" * (len(words) == 1)
    )
    after = (
        r"(?![.,]?\d)" if words[-1][0].isdecimal() else f"(?:e?s)?(?!{letters})" * bool(re.match(letters, words[-1]))
    )
    return before + r"[\W_]{0,6}".join(parts) + after


def mentions(document: str, answer: str) -> bool:
    """Whether a `plain` document holds the answer, give or take spacing, particles, endings and asides in brackets."""
    whole = plain(answer).strip(" .")
    bare = re.sub(r"^(?:the|an?) (?=\w)", "", _ASIDE.sub("", whole).strip())
    glosses = re.findall(r"\(([一-鿿 ]{2,})\)", whole)
    patterns = [_pattern(form) for form in dict.fromkeys((whole, bare, *_without_particle(bare), *glosses)) if form]
    return any(re.search(pattern, document) or re.search(pattern, _ASIDE.sub("", document)) for pattern in patterns)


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
