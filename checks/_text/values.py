"""The exact value of an option that is one quantity."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from checks._text.words import built_in

_LONGEST = 40
_DIGIT = re.compile("[0-9]")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\s*\{(-?\d+)\}\s*\{(\d+)\}")
_NUMBER = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d*[.,]?\d+"
_QUANTITY = re.compile(
    rf"(?P<before>[$€£₩₽]?) ?(?P<sign>[-+]?)(?:(?P<whole>\d+) (?=\d+/))?(?P<number>{_NUMBER})(?: ?/ ?(?P<below>\d+))?"
    r"(?:e(?P<e>-?\d\d?)| ?[x×*·] ?10\^\(?(?P<power>-?\d\d?)\)?)? ?(?P<unit>%|[^\W\d][^\d]{0,19})?"
)
_SCALES = {
    "thousand": 3,
    "million": 6,
    "billion": 9,
    "тыс": 3,
    "тысяч": 3,
    "тысячи": 3,
    "млн": 6,
    "млрд": 9,
    "천": 3,
    "만": 4,
    "억": 8,
}
_UNITS = {
    "length": {
        "mm мм 밀리미터": "1/1000",
        "cm см 센티미터": "1/100",
        "m м 미터 meter meters metre metres": "1",
        "km км 킬로미터": "1000",
    },
    "mass": {"mg мг": "1/1000", "g г 그램 gram grams": "1", "kg кг 킬로그램": "1000"},
    "volume": {"ml mL мл": "1/1000", "l L л 리터": "1"},
    "time": {
        "s sec second seconds 초 сек секунд": "1",
        "min minute minutes 분 мин минут": "60",
        "h hour hours 시간 ч час часа часов": "3600",
    },
    "": {"% percent 퍼센트": "1/100"},
}
_BY_NAME = {
    name: (kind, Fraction(size))
    for kind, units in _UNITS.items()
    for names, size in units.items()
    for name in names.split()
}


class Value(NamedTuple):
    amount: Fraction
    unit: str


@lru_cache(maxsize=100_000)
def value_of(option: str, decimal_comma: bool) -> Value | None:
    """`decimal_comma`: whether `1,200` is a little over one."""
    if len(option) > _LONGEST:
        return None
    if (spelt := _number_words().get(option.lower())) is not None:
        return Value(Fraction(spelt), "")
    if option.isascii() and not _DIGIT.search(option):
        return None
    if not (match := _QUANTITY.fullmatch(_plain(option))) or not int(match["below"] or 1):
        return None
    if re.match(r"0\d", match["number"]):  # A code, or a binary number.
        return None
    amount = _decimal(match["number"], decimal_comma) / int(match["below"] or 1) + int(match["whole"] or 0)
    amount *= Fraction(10) ** int(match["e"] or match["power"] or 0) * (-1 if match["sign"] == "-" else 1)
    unit = (match["unit"] or "").strip(" .")
    if scale := next((word for word in _SCALES if re.match(rf"{word}(?![a-zа-я])", unit)), None):
        amount, unit = amount * 10 ** _SCALES[scale], unit.removeprefix(scale).strip(" .")
    kind, size = _BY_NAME.get(unit, (unit, 1))
    return Value(amount * size, match["before"] + kind)


def _plain(option: str) -> str:
    text = option[1:-1] if option[:1] == option[-1:] == "$" else option
    text = (
        _LATEX_FRACTION.sub(r" \1/\2", text)
        .replace("\\%", "%")
        .replace("\\times", "×")
        .replace("{", "")
        .replace("}", "")
    )
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text))
    return re.sub(r"^- ", "-", " ".join(normalize("NFKC", text).replace("⁄", "/").replace("−", "-").split()))


def _decimal(written: str, decimal_comma: bool) -> Fraction:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?", written) and not (
        decimal_comma and re.fullmatch(r"\d+,\d+", written)
    )
    digits = re.sub("[, ]", "", written) if is_grouped or written.count(",") > 1 or "." in written else written
    return Fraction(digits.replace(" ", "").replace(",", "."))


@cache
def _number_words() -> dict[str, int]:
    """The first entry of each number's list is its plain name."""
    lists = (entry for code in ("en", "ru") for entry in built_in(code)["numbers"].items())
    return {words[0].rstrip("*"): int(value) for value, words in lists if value.isdecimal()}
