"""Options that speak of other options."""

import re
from typing import Literal, NamedTuple

from checks._core import Benchmark
from checks._measures.text import ALPHABETS
from checks._measures.words import word_pattern

_MARK = r"(?:\(?[a-jа-е]\)?|[①-⑩]|[1-9]\s?번)"
_JOIN = r"(?:\s*,\s*(?:and |or |и |или )?|\s+(?:and|or|nor|и|или|및|또는|그리고)\s+|\s*&\s*|\s*[와과]\s*|\s*,?\s+ни\s+)"
_LETTERS = re.compile(
    rf"(?P<lead>(?:(?:both|either|neither|only|all of|options?|answers?|choices?|и|ни|оба|только|верн[ыо]|ответы|варианты?|보기)\s+)*)"
    rf"(?P<marks>{_MARK}(?:{_JOIN}{_MARK})+)"
    r"(?P<tail>(?:\s+(?:only|above|both|are|is|correct|true|right|верны|правильны)|\s*(?:모두|둘\s*다|정답|맞다|옳다))*)"
)
_LONGEST = 70


class Reference(NamedTuple):
    kind: Literal["above", "others", "letters"]
    marks: tuple[str, ...] = ()
    explicit: bool = True
    """False for a bare `A and B`, which may name things in the question."""

    @property
    def places(self) -> list[int]:
        return [next(marks.index(mark) for marks in ALPHABETS.values() if mark in marks) for mark in self.marks]


def reference(benchmark: Benchmark, language: str | None, option: str) -> Reference | None:
    """What a tidy option refers to, if the whole of it is such a phrase."""
    if len(option) > _LONGEST:
        return None
    text = option.casefold().rstrip(". ")
    for name, kind in (("all_above", "above"), ("all_others", "others")):
        if (pattern := word_pattern(benchmark, language, name)) and pattern.fullmatch(text):
            return Reference("above" if kind == "above" else "others")
    if match := _LETTERS.fullmatch(text):
        marks = re.findall(r"(?<![a-zа-я])[a-jа-е](?![a-zа-я])|[①-⑩1-9]", match["marks"])
        if len(set(marks)) == len(marks):
            return Reference("letters", tuple(marks), bool(match["lead"] or match["tail"]))
    return None
