"""Cutting documents into passages, and the order in which the teacher sees them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from audit._sources.documents import Document
from checks._core import digest, grouped
from checks._text.language import UNKNOWN, detect
from checks._text.normal import tidy

T = TypeVar("T")
_LONGEST = 1200
_FEWEST_LETTERS = 20
_LONGEST_TITLE = 120
_BREAKS = (
    re.compile(r"""(?<!\b[A-ZА-Я])(?<!\b(?:Dr|Mr|Ms|St|No))[.!?…]["'”’»)]*\s+(?![a-zа-яё\s])|[。！？]|\n\s*\n"""),
    re.compile(r"\n"),
    re.compile(r"\s"),
    re.compile(r".", re.DOTALL),
)
"""The end of a sentence or a paragraph. Only a stretch that is still too long is cut at the next kind of place."""
_PASSAGES_FOR_DEV = 3


class Passage(NamedTuple):
    document: Document
    text: str
    language: str
    title: str
    """The document's heading, for a later passage, which may not say what it is about."""


def passages_of(document: Document, language: str | None) -> list[Passage]:
    whole = tidy(document.text)
    if sum(map(str.isalpha, whole)) < _FEWEST_LETTERS:
        return []
    texts = [""]
    for piece in _pieces(whole, _BREAKS):
        if len(texts[-1]) + len(piece) > _LONGEST:
            texts.append("")
        texts[-1] += piece
    if len(texts) > 1 and len(texts[-1]) < _LONGEST / 5:
        texts[-2:] = [texts[-2] + texts[-1]]
    # A whole document decides, so that a list of references does not change the language.
    found = language or detect([text[:200] for text in texts[:: 1 + len(texts) // 50]] if texts[1:] else texts)
    heading = whole.partition("\n")[0].strip("# ")
    title = heading if len(heading) <= _LONGEST_TITLE and not re.search(r"[.!?。](?:\s|$)", heading) else ""
    return [
        Passage(document, text.strip(), found or UNKNOWN, title if at else "")
        for at, text in enumerate(texts)
        if sum(map(str.isalpha, text)) >= _FEWEST_LETTERS
    ]


def _pieces(text: str, breaks: Sequence[re.Pattern[str]]) -> Iterator[str]:
    start = 0
    for end in (*(match.end() for match in breaks[0].finditer(text)), len(text)):
        piece, start = text[start:end], end
        yield from [piece] if len(piece) <= _LONGEST else _pieces(piece, breaks[1:])


def spread(passages: Sequence[Passage], seed: int) -> list[Passage]:
    """Subsets take turns, and so do the documents of each. Any start of the list is then a fair sample."""
    distinct = {passage.text: passage for passage in reversed(passages)}.values()
    shuffled = sorted(distinct, key=lambda passage: digest(str(seed), passage.text))
    subsets = grouped(shuffled, lambda passage: passage.document.subset).values()
    return _in_turns([_subset_order(own) for own in subsets])


def _subset_order(passages: Sequence[Passage]) -> list[Passage]:
    documents = list(grouped(passages, lambda passage: passage.document.id).values())
    # `dev` takes a whole document and needs few items, so the rest of the shortest one waits until last.
    shortest = min(documents, key=len)
    waiting = shortest[_PASSAGES_FOR_DEV:]
    del shortest[_PASSAGES_FOR_DEV:]
    return [*_in_turns(documents), *waiting]


def _in_turns(lists: Sequence[Sequence[T]]) -> list[T]:
    return [one for one in chain.from_iterable(zip_longest(*lists)) if one is not None]
