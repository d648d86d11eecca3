"""The numbers in a text, however a language writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from checks._text.words import built_in, compiled

_DIGITS = re.compile(r"\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*")
_TOKEN = re.compile(rf"{_DIGITS.pattern}|[^\W\d_]+|[^\s-]")
_SINO = {mark: Decimal(value) for value, mark in enumerate("일이삼사오육칠팔구", 1)}
_KOREAN_TOKEN = re.compile(
    rf"{_DIGITS.pattern}|다섯|여섯|일곱|여덟|아홉|하나|스[물무]|서른|마흔|예순|[일아사나]흔|여든|이틀|[사나]흘|[닷엿]새|보름|제곱|[평입]방|\S"
)
_ROMAN = re.compile(r"(?<![A-Za-z])(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})(?![A-Za-z])")
_DECADE = re.compile(r"(\d{3}0)(?:'?s\b|-[ех]|년대)")
_MOST_DIGITS = 24
_ALSO_NOUNS = ("조", "century", "centuries")
"""Scale words that may instead be what is counted: 제3조 is Article 3."""


class Figure(NamedTuple):
    """A number written in digits, with every way to read it: `1,500` may be 1500 or 1.5."""

    written: str
    readings: frozenset[Decimal]
    pieces: frozenset[Decimal]
    """Its groups of digits, since `1,2` may also be a list."""


class Numbers(NamedTuple):
    figures: tuple[Figure, ...]
    values: frozenset[Decimal]
    """All that the text may state, in digits or in words."""
    scaled: bool
    """Whether it has a word such as `million`."""


def _readings(written: str) -> list[Decimal]:
    """The likeliest reading first."""
    text = re.sub("[ '’]", "", written)[:_MOST_DIGITS].rstrip(".,")
    found = []
    for group, point in (",.", ".,"):
        whole, _, fraction = text.partition(point)
        if (
            re.fullmatch(rf"\d+|[1-9]\d{{0,2}}(?:\{group}\d{{2,3}})*\{group}\d{{3}}", whole)
            and (fraction or "0").isdigit()
        ):
            found.append(Decimal(f"{whole.replace(group, '')}.{fraction or 0}"))
    return found


@cache
def _vocabulary(language: str) -> list[tuple[re.Pattern[str], Decimal, bool]]:
    lists = built_in(language)
    # Larger values first, so that "двухсот" is 200 before it is a form of 2.
    entries = [
        (Decimal(value), name, words) for name in ("scales", "numbers") for value, words in lists.get(name, {}).items()
    ]
    patterns = [
        (compiled(language, tuple(words)), value, name == "scales")
        for value, name, words in sorted(entries, reverse=True)
    ]
    return [(pattern, value, scale) for pattern, value, scale in patterns if pattern]


@lru_cache(maxsize=100_000)
def _word(language: str, word: str) -> tuple[Decimal, bool] | None:
    if language == "ko" and word in _SINO:
        return _SINO[word], False
    return next(((value, scale) for pattern, value, scale in _vocabulary(language) if pattern.fullmatch(word)), None)


def _runs(text: str, language: str) -> Iterator[list[tuple[str, Decimal | None, bool]]]:
    """Stretches of digits and number words, as (token, a word's value, whether it is a scale)."""
    run: list[tuple[str, Decimal | None, bool]] = []
    for token in (_KOREAN_TOKEN if language == "ko" else _TOKEN).findall(text):
        if token[0].isdecimal():
            run.append((token, None, False))
        elif known := _word(language, token):
            run.append((token, *known))
        elif run and token != "and":
            yield run
            run = []
    if run:
        yield run


def _total(values: list[tuple[Decimal, bool]]) -> Decimal | None:
    """`two hundred five` or `3만 5천` as one number; None if the words do not form one."""
    parts: list[Decimal] = []
    for value, scale in values:
        if scale:
            smaller = Decimal(0)
            while parts and parts[-1] < value * (1000 if not smaller and value >= 1000 and len(parts) == 1 else 1):
                smaller += parts.pop()
            parts.append((smaller or 1) * value)
        elif parts and (value >= parts[-1] or parts[-1] % 10):
            return None
        else:
            parts.append(value)
    return sum(parts, Decimal(0))


def _roman(numeral: str) -> Decimal:
    values = [{"I": 1, "V": 5, "X": 10}[mark] for mark in numeral]
    return Decimal(
        sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    )


def numbers(text: str, language: str) -> Numbers:
    roman = {_roman(numeral) for numeral in _ROMAN.findall(normalize("NFKC", text))}
    text = re.sub(r"(?<![\w.)])\.(?=\d)", "0.", text)
    # Spaces around superscripts keep 10³ from becoming 103.
    text = normalize("NFKC", re.sub("([²³¹⁰-⁹₀-₉]+|[¼-¾⅐-⅞])", r" \1 ", text)).casefold()
    text = re.sub(
        r"([$£€]\d[\d.,]*)([mk])\b", lambda match: f"{match[1]} {'million' if match[2] == 'm' else 'thousand'}", text
    )
    afternoon = {
        Decimal(hour)
        for hour in re.findall(r"(\d\d?)(?:[.:]\d\d)?\s?p\.?m\b", text) + re.findall(r"오후\s?(\d\d?)시", text)
    }
    text = re.sub(r"(\d):00\b", r"\1", re.sub(r"(\d)\.(\d\d\s?[ap]\.?m\b)", r"\1:\2", text))
    runs = list(_runs(text, language))
    scales = {value for run in runs for _, value, scale in run if scale and value}
    # Only a leading minus is surely a sign, and not a dash or a hyphen.
    signed = re.match(r"(?:[a-z] ?= ?)?(?:[-−–]|минус |minus |negative |영하 |마이너스 )(?=\d)", text) is not None
    figures: list[Figure] = []
    values = roman
    decades = set(_DECADE.findall(text))
    for run in runs:
        for at, readings in enumerate(_run_readings(run)):
            token, value, _ = run[at]
            if value is None:
                scaled = at + 1 < len(run) and run[at + 1][2] and run[at + 1][0] not in _ALSO_NOUNS
                pieces = frozenset(Decimal(piece[:_MOST_DIGITS]) for piece in re.findall(r"\d+", token))
                if scaled:
                    readings -= set(_readings(token))
                else:  # In "5 to 10 million", the scale belongs to both.
                    readings |= {reading * scale for reading in _readings(token) for scale in scales}
                if token in decades:
                    readings.add(Decimal(token[-2:]))
                readings |= {hour + 12 for hour in readings & afternoon}
                if negative := signed and not figures:
                    readings = {-reading for reading in readings}
                if scaled or negative or re.fullmatch(r"\d{1,3}(?:[,.]\d{3})+", token):
                    pieces = frozenset()
                figures.append(Figure(token if not negative else f"-{token}", frozenset(readings), pieces))
                if not re.fullmatch(r"\d+[.]\d+", token):
                    values |= pieces
            values |= readings
    return Numbers(tuple(figures), frozenset(values), bool(scales) or re.search("[百千万萬亿億]", text) is not None)


def _run_readings(run: list[tuple[str, Decimal | None, bool]]) -> list[set[Decimal]]:
    """For each token, its own values and those of every number that it may be part of."""
    options = [_readings(token) if value is None else [value] for token, value, _ in run]
    totals = [set(readings) for readings in options]
    for start in range(len(run)):
        for end in range(start + 2, min(len(run), start + 12) + 1):
            span = range(start, end)
            if all(options[at] for at in span) and any(run[at][1] is not None for at in span):
                for pick in (0, -1):
                    if (total := _total([(options[at][pick], run[at][2]) for at in span])) is not None:
                        for at in span:
                            totals[at].add(total)
    return totals


def unmatched(own: Numbers, other: Numbers) -> list[str]:
    """The figures of `own` that `other` states in no form."""
    return [
        figure.written
        for figure in own.figures
        if figure.readings.isdisjoint(other.values) and not (figure.pieces and figure.pieces <= other.values)
    ]


def has_digit(text: str) -> bool:
    return _DIGITS.search(text) is not None


_QUANTITY = re.compile(r"([^\d\-−]{0,3}?)([-−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|[-−]?\.\d+)(?:/(\d+))?(\D{0,20})")


def quantities(options: tuple[str, ...]) -> list[float] | None:
    """The options as numbers, if each is one number in the same unit."""
    values, units = [], set()
    for option in options:
        match = _QUANTITY.fullmatch(option) if len(option) < 40 else None
        if match is None or not float(match[3] or 1):
            return None
        values.append(float(match[2].replace(",", "").replace("−", "-")) / float(match[3] or 1))
        units.add((match[1].strip(), match[4].strip(" .").removesuffix("s")))
    return values if len(units) == 1 else None
