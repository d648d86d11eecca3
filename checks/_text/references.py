"""Options that speak of other options."""

import re
from typing import Literal, NamedTuple

from checks._core import Benchmark, Item, per_benchmark
from checks._text.comparable import texts
from checks._text.labels import ALPHABETS
from checks._text.words import word_patterns

_MARK = r"(?:\(?[a-jа-е][.)]?|[①-⑩]|[1-9](?:\s?번)?)"
_JOIN = (
    r"(?:\s*,\s*(?:and |or |и |или )?|\s+(?:and|or|nor|и|или|및|또는|그리고)\s+|\s*[&+]\s*|\s*[와과]\s*|\s*,?\s+ни\s+)"
)
_LETTERS = re.compile(
    rf"(?P<lead>(?:(?:both|either|neither|only|all of|options?|answers?|choices?|и|ни|оба|только|верн[ыо]|ответ[ыа]|вариант[ыа]?|보기)\s+)*)"
    rf"(?P<marks>{_MARK}(?:{_JOIN}{_MARK})+)"
    r"(?P<tail>(?:\s+(?:only|(?:of the )?above|both|are|is|correct|true|right|верны|правильны|выше)|\s*(?:모두|둘\s*다|정답|맞다|옳다))*)"
)
_NAMES_OPTIONS = re.compile("option|answer|choice|ответ|вариант")
_LONGEST = 70
_LETTERED_THINGS = re.compile("vitamin|blood|hepatitis|genotype|비타민|혈액|витамин|кров")
_OWN_LETTER = re.compile(r"(?:only )?\(?[a-zа-е①-⑩]\)?(?: only)?\.?")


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
    return _reference(_phrases(benchmark, language), option)


_Phrases = list[tuple[Reference, re.Pattern[str]]]


def _phrases(benchmark: Benchmark, language: str | None, ascii: bool = False) -> _Phrases:
    kinds = {"all_above": Reference("above"), "all_others": Reference("others")}
    return [
        (kind, pattern) for name, kind in kinds.items() for pattern in word_patterns(benchmark, language, name, ascii)
    ]


def _reference(phrases: _Phrases, option: str) -> Reference | None:
    text = option.casefold().rstrip(". ")
    for kind, pattern in phrases:
        if pattern.fullmatch(text):
            return kind
    if match := _LETTERS.fullmatch(text):
        marks = re.findall(r"(?<![a-zа-я])[a-jа-е](?![a-zа-я])|[①-⑩1-9]", match["marks"])
        found = Reference("letters", tuple(marks), bool(match["lead"] or match["tail"]))
        if re.search(r"\d(?!\s?번)", match["marks"]) and not _NAMES_OPTIONS.search(match["lead"]):
            return None  # "Both 1 and 2" speaks of numbers, or of numbered statements.
        if "+" in text and not found.explicit:
            return None
        # "H, C, I" lists elements. A bare reference keeps to the first letters, in their order.
        if len(set(marks)) == len(marks) and (
            found.explicit or (found.places == sorted(found.places) and found.places[-1] < 6)
        ):
            return found
    return None


@per_benchmark
def references(benchmark: Benchmark) -> dict[Item, dict[int, Reference]]:
    """The items that have such options, with each by its place."""
    known: dict[tuple[str | None, str], Reference | None] = {}
    phrases = {
        language: [_phrases(benchmark, language, ascii) for ascii in (False, True)]
        for language in {item.language for item in benchmark.items}
    }
    result = {}
    for item, text in texts(benchmark).items():
        found = {}
        for place, option in enumerate(text.options):
            if 2 < len(option) <= _LONGEST:
                if (key := (item.language, option)) not in known:
                    known[key] = _reference(phrases[item.language][option.isascii()], option)
                if one := known[key]:
                    found[place] = one
        if found:
            asked = f"{text.context} {text.question}".casefold()
            plain = [option for place, option in enumerate(text.options) if place not in found]
            # Where the question defines the letters, or the other options are letters, they name things, not options.
            things = len(plain) < 2 or any(_OWN_LETTER.fullmatch(option.casefold()) for option in plain)
            found = {
                place: one
                for place, one in found.items()
                if one.kind != "letters" or not (things or _defined(one, asked))
            }
        if found:
            result[item] = found
    return result


def _defined(found: Reference, asked: str) -> bool:
    named = [mark for mark in found.marks if mark not in "aав"]
    mentioned = bool(named) and all(re.search(rf"(?<![a-zа-я\d'’]){mark}(?![a-zа-я\d])", asked) for mark in named)
    return mentioned or (not found.explicit and (bool(_LETTERED_THINGS.search(asked))))
