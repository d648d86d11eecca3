"""Whether a document holds a short answer."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

_ASIDE = re.compile(r"\([^()]*\)")
# Which form of a particle is used depends on whether the syllable before it ends in a consonant.
_PARTICLES = {
    True: ("이었다", "이에요", "이라고", "이다", "으로", "은", "이", "을", "과"),
    False: ("였다", "예요", "라고", "이다", "다", "로", "는", "가", "를", "와"),
}
_ANY_PARTICLES = ("입니다", "에서는", "에서", "에게", "에는", "부터", "까지", "에", "의")
_JOINING = r"(?:[의와과및제]|에서|으?로)?"
"""What a Korean text may have between two words that an answer puts side by side."""
_LETTER = "[a-zà-ɏа-я]"
_GAP = r"[\W_]{0,6}"
_AFTER_SYLLABLE = "(?:(?![가-힣])|(?=[은는이가을를의에와과으로도만인입일였라나다들제]|까지|부터|보다|처럼))"
"""A word of one syllable ends or takes a particle. Anything else makes it the start of a longer word."""
_MINUS = r"(?:(?<![\da-zа-я])[-−–]\s?|(?:minus|negative|минус|영하|마이너스)\s*)"
_NO_MINUS = r"(?<!^[-−])(?<!\D[ (][-−])"
"""After a number or a letter, a dash makes a range or a name: 3-5, B-5."""
_RUSSIAN_ENDING = re.compile(r"(?<=[а-я]{3})(?:ами|ями|ого|его|ому|ему|[аеиоуыэюяйь]{1,2}[мх]?)$")


def plain(text: str) -> str:
    """For `mentions`: one case and width, no accents on Latin letters, and numbers without thousands separators."""
    text = re.sub("[à-ɏ]", lambda match: normalize("NFD", match[0])[0], normalize("NFKC", text).casefold())
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.replace("ё", "е"))


def _without_particle(answer: str) -> Iterator[str]:
    for particle in (*_ANY_PARTICLES, *_PARTICLES[True], *_PARTICLES[False]):
        stem = answer.removesuffix(particle)
        # One syllable and a short particle may as well be one word, as 종이 is.
        if stem != answer and len(stem.strip()) > (len(particle) == 1):
            final = (ord(stem[-1]) - 0xAC00) % 28 if "가" <= stem[-1] <= "힣" else None
            if final is None or particle in (*_ANY_PARTICLES, *_PARTICLES[final > 0]) or (particle, final) == ("로", 8):
                yield stem


def _pattern(answer: str) -> str:
    """Any spacing or punctuation may stand inside it, but it must not be part of a longer word or number."""
    words = re.findall(r"\d+(?:[.,]\d+)*|[a-zà-ɏа-я]+|[^\W_]", answer)
    if not words:
        return re.escape(answer)
    parts: list[str] = []
    end = 0
    for word in words:
        start = answer.index(word, end)
        if parts:
            parts.append(_GAP if start == end else _GAP + _JOINING + _GAP)
            if word[0].isdecimal():
                parts.append(r"(?<!\d)")
        parts.append(_word_pattern(word))
        end = start + len(word)
    return _before(answer, words) + "".join(parts) + _after(words)


def _word_pattern(word: str) -> str:
    if word[0].isdecimal():
        return re.sub("[.,]", "[.,·]", word)
    stem = r"[\s.-]?".join(_RUSSIAN_ENDING.sub("", word))
    declines = "а" <= word[0] <= "я" and len(word) > 3
    return f"{stem}[а-я]{{0,3}}" if declines else stem


def _before(answer: str, words: list[str]) -> str:
    """What may stand before the answer."""
    if words[0][0].isdecimal():
        return _MINUS if re.match(r"[-−–]\d", answer) else r"(?<!\d)(?<!\d[.,])" + _NO_MINUS
    if re.match(_LETTER, words[0]):
        return f"(?<!{_LETTER})"
    return "(?<![가-힣])" if len(words) == 1 else ""


def _after(words: list[str]) -> str:
    """What may follow the answer."""
    if len(words) == 1 and "가" <= words[0] <= "힣":
        return _AFTER_SYLLABLE
    if words[-1][0].isdecimal():
        return r"(?![.,]?\d)"
    return f"(?:e?s)?(?!{_LETTER})" if re.match(_LETTER, words[-1]) else ""


@lru_cache(maxsize=1)
def _without_asides(document: str) -> str:
    return _ASIDE.sub("", document)


def mentions(document: str, answer: str) -> bool:
    """Whether a `plain` document holds the answer, give or take spacing, particles, endings and asides in brackets."""
    whole = plain(answer).strip(" .")
    bare = re.sub(r"^(?:the|an?) (?=\w)", "", _ASIDE.sub("", whole).strip())
    glosses = re.findall(r"\(([一-鿿 ]{2,})\)", whole)
    patterns = [_pattern(form) for form in dict.fromkeys((whole, bare, *_without_particle(bare), *glosses)) if form]
    if any(re.search(pattern, document) or re.search(pattern, _without_asides(document)) for pattern in patterns):
        return True
    # The members of a list may stand apart, and in any order. The parts of a date may not.
    members = re.split(r",\s+(?:and\s+)?|\s및\s", bare)
    return len(members) > 1 and not re.search(r"\d", bare) and all(mentions(document, one) for one in members if one)
