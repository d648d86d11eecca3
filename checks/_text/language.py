"""Languages: their codes, their scripts, and which one a text is in."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pycld2
from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

UNKNOWN = "und"
_ALIASES = {"kr": "ko", "한국어": "ko", "русский": "ru", "greek": "el", "swahili": "sw", "malay": "ms", "iw": "he"}
"""Names in use that ISO 639 lacks, or gives to another language."""
_TAGGED = re.compile(r"([a-z]{2,3})[-_](?:[a-z]{2}|latn|cyrl|hang|kore|hans|hant|arab|deva|jpan)")
_FAIR_SHARE = 20
"""Percent. Formulas, names and options are often in Latin letters, so another script needs only this much."""
SCRIPTS = {
    "latin": re.compile("[A-Za-zÀ-ɏ]"),
    "hangul": re.compile("[가-힣ㄱ-ㅣ\u1100-\u11ff]"),
    "cyrillic": re.compile("[Ѐ-ӿ]"),
    "kana": re.compile("[ぁ-ヿ]"),
    "han": re.compile("[一-鿿]"),
    "arabic": re.compile("[\u0600-\u06ff]"),
    "devanagari": re.compile("[\u0900-\u097f]"),
    "thai": re.compile("[\u0e00-\u0e7f]"),
}
_SCRIPT_OF = {"ko": "hangul", "ru": "cyrillic", "uk": "cyrillic", "bg": "cyrillic", "kk": "cyrillic", "ja": "kana"}
_SCRIPT_OF |= {"zh": "han", "ar": "arabic", "fa": "arabic", "ur": "arabic", "hi": "devanagari", "th": "thai"}


@lru_cache(maxsize=4096)
def language_code(name: str) -> str | None:
    """`ru` for `RU`, `rus`, `Russian` and `ru-RU`.

    None unless the language has a two-letter code, since nearly any three letters are the code of some other.
    """
    name = name.strip().casefold()
    if tagged := _TAGGED.fullmatch(name):
        name = tagged[1]
    name = _ALIASES.get(name, name)
    try:
        return Lang(name if len(name) <= 3 else name.title()).pt1 or None
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return None


@lru_cache(maxsize=4096)
def iso_codes(word: str) -> tuple[str, ...]:
    """For any ISO 639 code, its shortest form and then that of its macrolanguage: `quy` is (`quy`, `qu`)."""
    try:
        language = Lang(word) if len(word) in (2, 3) and word.islower() else None
    except (InvalidLanguageValue, DeprecatedLanguageValue):
        return ()
    related = [language, language.macro()] if language else []
    return tuple(one.pt1 or one.pt3 or one.pt2t for one in related if one and (one.pt3 or one.pt2t))


def base_language(language: str | None) -> str:
    """The key of a declared language's word lists."""
    return (language_code(language) or language) if language else UNKNOWN


def script_of(language: str | None) -> str | None:
    """The script that a language is written in, where that is not Latin."""
    return _SCRIPT_OF.get(base_language(language))


def detect(samples: Iterable[str], expected: Sequence[str] = ()) -> str:
    """The language of some texts, or `UNKNOWN` if they are too few or too odd to tell.

    Such texts are in the one `expected` language that has their script, if there is one.
    """
    # The detector refuses control characters.
    text = "".join(mark if mark.isprintable() else " " for mark in " ".join(samples))
    reliable, _, found = pycld2.detect(text, isPlainText=True, bestEffort=not expected)
    languages = [base_language(code) for _, code, percent, _ in found if code != "un" and percent >= _FAIR_SHARE]
    if reliable and languages:
        return next(filter(script_of, languages), languages[0])
    script = max(SCRIPTS, key=lambda name: len(SCRIPTS[name].findall(text))) if expected else None
    fitting = [language for language in expected if (script_of(language) or "latin") == script]
    return fitting[0] if len(fitting) == 1 else UNKNOWN
