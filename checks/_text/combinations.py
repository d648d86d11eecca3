"""Options that combine statements which the question lists, as "I and III" does."""

import re

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
SERIES = (
    _ROMAN,
    tuple(mark.lower() for mark in _ROMAN),
    *map(
        tuple,
        (
            "1234567",
            "ㄱㄴㄷㄹㅁㅂㅅ",
            "㉠㉡㉢㉣㉤㉥㉦",
            "가나다라마바사",
            "①②③④⑤⑥⑦",
            "ⓐⓑⓒⓓⓔⓕⓖ",
            "ABCDEFG",
            "abcdefg",
            "АБВГДЕЖ",
            "абвгдеж",
        ),
    ),
)
_JOINING = re.compile(
    r"\b(?:and|only|both|statements?|are|is|correct|true|и|только|верн[ыоа]|утверждени[ея])\b|(?<=\S)[와과만](?=\s|$)|및|모두|[,&+.()·;]",
    re.IGNORECASE,
)
_PLAIN_NUMERALS = str.maketrans({chr(0x2160 + at): mark for at, mark in enumerate(_ROMAN)})
_LONGEST = 50


def combination(option: str) -> list[str] | None:
    """The marks that an option consists of, if all are of one series."""
    if len(option) > _LONGEST or re.search(r"\(\w+, ?\w+\)", option):  # The latter names a pair.
        return None
    marks = _JOINING.sub(" ", option.translate(_PLAIN_NUMERALS)).split()
    return marks if marks and any(set(marks) <= set(series) for series in SERIES) else None


def listed_marks(asked: str, series: tuple[str, ...]) -> list[str]:
    """The marks of a series, from its first on, that label statements in the question."""
    asked, found, start = asked.translate(_PLAIN_NUMERALS), [], 0
    for mark in series:
        is_a_symbol = not mark.isalpha() and not mark.isdecimal()
        label = re.escape(mark) if is_a_symbol else rf"(?<![^\W가-힣_])(?<![가-힣](?=[가-힣])){mark}(?:[):]|\.(?!\d))"
        if not (match := re.compile(label).search(asked, start)):
            break
        found.append(mark)
        start = match.end()
    return found


def is_mentioned(mark: str, asked: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-zА-я\d]){mark}(?![A-Za-zА-я\d])", asked.translate(_PLAIN_NUMERALS)))
