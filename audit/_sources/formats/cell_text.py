"""An Excel cell as the sheet shows it."""

import datetime as dt
import re
from fractions import Fraction
from typing import Any

_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]


_SHIFTED = {
    "superscript": ("^", "0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ"),
    "subscript": ("_", "0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
_ORDINALS = ("st", "nd", "rd", "th")
_DATE_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)


def shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str | list):
        text = value if isinstance(value, str) else "".join(map(_run_text, value))
        return text.replace("_x000D_", "\r")
    if isinstance(value, bool):
        return str(value).upper()
    style = (cell.number_format or "General").split(";")[0]
    if isinstance(value, dt.date | dt.time):
        return _date(value, style)
    return _number(value, style) if isinstance(value, int | float) else str(value)


def _run_text(run: Any) -> str:
    """A stretch of rich text. Raised and lowered text keeps its meaning: 10² must not become 102."""
    text, position = str(run), getattr(getattr(run, "font", None), "vertAlign", None)
    if position not in _SHIFTED or not text.strip() or text in _ORDINALS:
        return text
    mark, plain, shifted = _SHIFTED[position]
    if set(text) <= {*plain, " "}:
        return text.translate(str.maketrans(plain, shifted))
    return f"{mark}{{{text}}}"


def _fraction(value: float, style: str) -> str:
    denominator = re.search(r"/(\d+)", style)
    exact = Fraction(abs(value)).limit_denominator(999)
    below = int(denominator[1]) if denominator and int(denominator[1]) % exact.denominator == 0 else exact.denominator
    above, sign = int(exact * below), ("-" if value < 0 else "")
    whole, rest = divmod(above, below)
    if not rest:
        return f"{sign}{whole}"
    is_mixed = whole and re.search(r"[#0]\\? +[#?0]+/", style)
    return f"{sign}{whole} {rest}/{below}" if is_mixed else f"{sign}{above}/{below}"


def _number(value: float, style: str) -> str:
    if re.search(r"[?#]/[?#\d]", style):
        return _fraction(value, style)
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", style)
    match = re.fullmatch(r"([^#0]*)([#,0]+)(?:\.(0+))?([^#0]*)", re.sub(r'\[[^\]]*\]|[_*].|["\\]', "", style))
    if match is None:
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    before, whole, decimals, after = match.groups(default="")
    value = float(f"{value * 100:.15g}") if "%" in after else value
    # A format that hides digits is not followed, or two different options could read the same.
    places = max(len(decimals), len(f"{value:.10f}".rstrip("0").partition(".")[2]))
    digits = f"{value:0{whole.count('0')}{',' if ',' in whole else ''}.{places}f}"
    return f"{before}{digits}{after}".strip()


def _date(value: dt.date | dt.time, style: str) -> str:
    moment = (
        dt.datetime.combine(dt.date.min, value) if isinstance(value, dt.time) else dt.datetime(*value.timetuple()[:6])
    )
    # The second is the built-in format that each locale shows in its own way.
    if moment.time() == dt.time.min and style.lower().startswith(("yyyy-mm-dd", "mm-dd-yy")):
        return moment.date().isoformat()
    parts = _DATE_PART.findall(style)
    codes = [part.lower()[0] for part in parts if part.lower()[0] in "ymdhs"]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in style.lower() else moment.hour
    text, seen = [], 0
    for part in parts:
        code, size = part.lower()[0], len(part)
        if code not in "ymdhs":
            text.append(
                ("AM", "PM")[moment.hour >= 12]
                if size == 5 and code == "a"
                else ""
                if code == "["
                else part.strip('"\\')
            )
            continue
        minutes = code == "m" and (codes[seen - 1 : seen] == ["h"] or codes[seen + 1 : seen + 2] == ["s"])
        seen += 1
        if code == "m" and size > 2:
            text.append(_MONTHS[moment.month - 1][: 3 if size == 3 else None])
        elif code == "d" and size > 2:
            text.append(moment.strftime("%a" if size == 3 else "%A"))
        else:
            year = moment.year % 100 if size < 3 else moment.year
            number = {
                "y": year,
                "m": moment.minute if minutes else moment.month,
                "d": moment.day,
                "h": hour,
                "s": moment.second,
            }[code]
            text.append(f"{number:0{min(size, 2)}d}")
    return "".join(text)
