"""Whether an option could be pointing at other options.

`references` finds the options that surely do, for checks. This module errs the other way, for whoever moves options.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple
from unicodedata import normalize

from checks._text.labels import ALPHABETS, OTHER_ALPHABETS
from checks._text.language import base_language
from checks._text.words import expression

_SHORT_WORDS, _SHORT_UNSPACED = 3, 8
_NEAR = 14
"""How many characters may part a word such as `answer` from the letter that it speaks of."""
_CASED = "0-9A-Za-zÀ-ɏͰ-ӿ"
_CASED_ALPHABETS = (
    *(ALPHABETS[name] for name in ("upper", "lower", "cyrillic", "cyrillic-lower")),
    *(OTHER_ALPHABETS[name] for name in ("greek", "greek-upper")),
)
_OWN_SCRIPT = {
    ALPHABETS["hangul"]: "가-힣",
    ALPHABETS["jamo"]: "가-힣",
    OTHER_ALPHABETS["arabic"]: "ء-ؿف-ۿ",
    OTHER_ALPHABETS["hebrew"]: "א-ת",
    OTHER_ALPHABETS["devanagari"]: "ऀ-ॣ",
    OTHER_ALPHABETS["bengali"]: "ঀ-ৣ",
    OTHER_ALPHABETS["thai"]: "ก-๎",
    OTHER_ALPHABETS["katakana"]: "ァ-ー",
    OTHER_ALPHABETS["stems"]: "0-9",
}
"""Alphabets without case, each with the letters beside which one of its own is part of a word."""
_ROMAN = (("I", "II", "III", "IV"), ("i", "ii", "iii", "iv"))
_PLACES = {
    mark: place
    for marks in (*_CASED_ALPHABETS, *_OWN_SCRIPT, ALPHABETS["circled"], *_ROMAN)
    for place, mark in enumerate(marks)
}
_LETTER = re.compile(
    "|".join(
        [
            rf"(?<![{_CASED}'’°])(?<![A-Za-z]\.)(?:I{{2,3}}|IV|i{{2,3}}|iv|(?=[A-E]{{2}})A?B?C?D?E?|[{''.join(_CASED_ALPHABETS)}])"
            rf"(?![{_CASED}'’]|\.[A-Za-z]\.)",
            *(rf"(?<![{script}])[{marks}](?=[와과만]|[^{script}]|$)" for marks, script in _OWN_SCRIPT.items()),
            f"[{ALPHABETS['circled']}]",
        ]
    )
)
_ALSO_WORDS = frozenset("aAeEIiаАвВ")
_NEXT_WORD = re.compile(r" (?=[^\W\d_]{2}|\d\d|[\"“«])")
_DIGIT = re.compile(rf"(?<![{_CASED}\d/^])(?<!\d\.)(?<!\d\d,)(?<!0,)\d(?![{_CASED}\d/^%]|\.\d|,\d\d)")
_NUMBERED_OPTION = (
    r"\([1-5]\)|[1-5] ?번|(?i:\b(?:option|choice|alternative|distractor|answer)s? (?:one|two|three|four|five)\b)"
)
_WORD = re.compile(r"[^\W\d_]+")
_WIDE = {code: normalize("NFKC", chr(code)) for code in (*range(0xFF01, 0xFF5F), *range(0x2160, 0x217A))}


class Pointer(NamedTuple):
    """An option that says nothing of its own."""

    places: tuple[int, ...]
    """Those that its labels name."""
    by_ordinal: bool


@cache
def _lists() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("checks._text.words").joinpath("pointing.toml").read_text(encoding="utf-8"))


@cache
def _words(*names: str) -> re.Pattern[str]:
    def body(spaced: bool) -> str:
        own = (lists for lists in _lists().values() if lists.get("spaced", True) == spaced)
        entries = sorted((entry for lists in own for name in names for entry in lists[name]), key=len, reverse=True)
        return "|".join(map(expression, entries))

    return re.compile(rf"(?<![{_CASED}])(?:{body(True)})(?![{_CASED}])|(?=[^\0-ӿ])(?:{body(False)})")


def has_pointing_words(language: str | None) -> bool:
    return base_language(language) in _lists()


def _plain(text: str) -> str:
    text = text.translate(_WIDE).replace("İ", "i")
    text = re.sub(r"(?<!\w)['‘](\w)['’](?!\w)", r"(\1)", text)
    return re.sub(r"\b([Oo]ption|[Cc]hoice)([A-E1-5])\b", r"\1 \2", text)


def _letters(text: str, size: int) -> list[int]:
    """The places that letters which stand alone could name."""
    places = []
    for match in _LETTER.finditer(text):
        mark = match[0]
        named = [_PLACES[mark]] if mark in _PLACES else [_PLACES[one] for one in mark]
        if named and max(named) < size and not _is_a_word(match):
            places += named
    return places


def _is_a_word(match: re.Match[str]) -> bool:
    """As in `a tree` and `I know`, but not in `A is right` or `vitamin A helps`."""
    text, mark = match.string, match[0]
    if mark not in _ALSO_WORDS or not _NEXT_WORD.match(text, match.end()):
        return False
    if mark.islower() or mark == "I":
        return not re.match(r" (?:and|or|only|is)\b", text[match.end() : match.end() + 6])
    begins_a_sentence = not text[max(0, match.start() - 3) : match.start()].strip()[-1:].isalnum()
    following = text[match.end() + 1 : match.end() + 30].casefold()
    return begins_a_sentence and not re.match(r"(?:and|or|only|alone|is|was|would|and/or|и|или|верн\w*)\b", following)


def _digits(text: str, size: int) -> list[int]:
    return [int(digit) - 1 for digit in _DIGIT.findall(text) if 0 < int(digit) <= size]


def _own_words(text: str) -> list[str]:
    """What is left without labels and without the listed words."""
    rest = _LETTER.sub(" ", text).casefold()
    return _WORD.findall(_words("ordinals", "places", "sums", "naming", "joining").sub(" ", rest))


def _only_labels(text: str, labels: int) -> bool:
    """One unknown word between two labels may be another language's `and`."""
    return labels > 0 and len(_own_words(text)) <= (labels > 1)


def _is_short(text: str) -> bool:
    is_unspaced = bool(re.search("[ぁ-ヿ一-鿿]", text))
    return len(text) <= _SHORT_UNSPACED if is_unspaced else len(text.split()) <= _SHORT_WORDS


def _by_words(text: str) -> bool:
    folded = text.casefold()
    if _words("ordinals", "places").search(folded):
        return True
    if not _words("sums").search(folded):
        return False
    is_a_phrase = len(folded.split()) <= 3 * _SHORT_WORDS
    return _is_short(text) or (is_a_phrase and bool(_words("naming").search(folded))) or not _own_words(text)


def _by_labels(options: Sequence[str]) -> bool:
    size = len(options)
    letters, digits = [_letters(text, size) for text in options], [_digits(text, size) for text in options]
    counts = [len(own) + len(others) for own, others in zip(letters, digits, strict=True)]
    if not any(counts):
        return False
    only_labels = [_only_labels(text, labels) for text, labels in zip(options, counts, strict=True)]
    if all(only_labels) and min(counts) > 1:
        return False  # No option is left to point at, so the labels name things in the question.
    if all(re.search(r"\d", text) for text in options) and not any(letters):
        # Among numbers a small one is a number too, unless it is listed or called an option.
        return any(
            only and (labels > 1 or bool(_words("naming").search(text.casefold())))
            for text, labels, only in zip(options, counts, only_labels, strict=True)
        )
    # Where every option has a letter and words of its own, as vitamins do, the letters are part of those words.
    return any(only_labels) or not all(letters)


def may_point(options: Sequence[str]) -> bool:
    """Whether any of an item's options holds what could be a label, an ordinal or a reference."""
    options = [_plain(option) for option in options]
    return any(map(_by_words, options)) or _by_labels(options)


def pointer(option: str, size: int) -> Pointer | None:
    """What an option points at, if it consists of nothing but labels and words that point."""
    text = _plain(option)
    places = (*_letters(text, size), *_digits(text, size))
    by_ordinal, by_place = (bool(_words(name).search(text.casefold())) for name in ("ordinals", "places"))
    # A lone `second` or `2` is as likely to be a unit or a number.
    is_phrase = len(places) > 1 or by_place or (by_ordinal and (" " in text or not text.isascii()))
    return Pointer(places, by_ordinal) if is_phrase and not _own_words(text) else None


def names_an_option(text: str, size: int, explains: bool) -> bool:
    """Whether prose may name an option by its place. In an explanation, any letter that stands alone may."""
    text = _plain(text)
    if explains and (_letters(text, size) or re.search(_NUMBERED_OPTION, text)):
        return True
    for word in _words("naming").finditer(text.lower()):
        near = _whole_words(text, word.start() - _NEAR, word.end() + _NEAR)
        if _letters(near, size) or (explains and (_digits(near, size) or _words("ordinals").search(near.casefold()))):
            return True
    return False


def _whole_words(text: str, start: int, end: int) -> str:
    """A word that the bounds would cut is left out, so that its rest is not taken for a letter."""
    near = text[max(start, 0) : end]
    near = re.sub(f"^[{_CASED}]+", "", near) if start > 0 else near
    return re.sub(f"[{_CASED}]+$", "", near) if end < len(text) else near
