"""Signs that text was spoilt on its way through editors, spreadsheets and encodings."""

import re
import unicodedata
from collections.abc import Sequence

_FORMULA_ERROR = re.compile(
    r"#(?:NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!|ИМЯ\?|ЗНАЧ!|ССЫЛКА!|ДЕЛ/0!|ЧИСЛО!|Н/Д)|Err:5\d\d"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)\.?"
_DATE = re.compile(
    rf"\d\d?[-.]{_MONTH}(?:[-.]\d{{2,4}})?|{_MONTH}[-.]\d\d|\d\d?월 ?\d\d?일|\d{{4}}-\d\d-\d\d(?:[ T]00:00:00)?|\d\d?([/.])\d\d?\1(?:19|20)\d\d(?: 0?0:00(?::00)?)?"
    r"|\d{4}(?:\. ?\d\d?\. ?\d\d?\.?|/\d\d?/\d\d?)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?!(?:1\d|20)\d\d$)[-−]?\d*[.,]?\d+(?:\s?[/:–-]\s?\d+)?%?")
_INVISIBLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u115f\u1160\u180e\u200b\u2060\u3164\ufeff\uffa0\ufffe\uffff\ud800-\udfff\U000e0000-\U000e001f]"
    # Joiners and direction marks belong in emoji and in Arabic and Indic scripts, so they count only beside ours.
    "|(?<![^\0-\u052f가-힣])[\u200c-\u200f\u202a-\u202e\u2066-\u2069](?![^\0-\u052f가-힣])"
)
_CYRILLIC = re.compile("[А-яЁё]")
_BLANK_LETTER = re.compile("[\u115f\u1160\u3164\uffa0]")
_MIXED_WORD = re.compile(r"[а-яё]{2}[a-z]|[a-z][а-яё]{2}|[а-яё][a-z]+[а-яё]", re.IGNORECASE)
_FOREIGN_RUN = re.compile("[\x80-\u04ff\u2010-\u2122]{2,}")
_SURE_MOJIBAKE = re.compile("\ufffd|占쏙옙|‚Ä[ôòúùìî¶]|â€|вЂ|_x000[9AD]_")
_LOST_LETTERS = re.compile(r"(?<![\w?])\?{2,} \?{2,}")
_REPAIRED = re.compile("[\xa0-\u017f]|[\xa0-\u017fΑ-ωЀ-ӿ]{2,}|[\xa0-\u017fЀ-ӿ\u2000-\u27ff\u3000-\u9fff가-힣]+")
_HTML = re.compile(
    r"&(?:quot|amp|lt|gt|nbsp|apos|deg|[lr][sd]quo|[lr]aquo|[mn]dash|hellip|times|middot|plusmn|[a-z](?:acute|grave|uml)|#\d{2,5}|#x[\dA-Fa-f]{2,4});"
    r"|<br ?/?>|</(?:p|div|span|font|li|strong|em|a)>|<(?:p|div|span|font|a) [a-z-]+=[^>]*>"
)
_ESCAPES = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b", "\v": "v", "\a": "a"}
_EATEN = re.compile(
    "(?:\t(?:imes|heta|ext(?:bf|it)?|an|au|riangle|ilde|frac)|\n(?:eq|abla|otin)|\r(?:ight(?:arrow)?|ho|angle)|\f(?:rac|orall)"
    "|\b(?:eta|egin|ar|inom|oxed)|\v(?:ec|arphi)|\a(?:lpha|pprox|ngle))(?![a-z])"
)
_LOOK_ALIKES = frozenset("aceopxyABCEHKMOPTX")
_SUBSCRIPTED = re.compile("[A-Za-z]{1,2}([А-яЁё]{1,6})")
_SUBSCRIPTS = frozenset("тяж арх тр упр кин пот атм общ ср макс мин нач кон вх вых полн ном эл внеш внутр".split())
_LATIN_1 = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}


def formula_error(text: str) -> bool:
    return text[:1] in "#E" and _FORMULA_ERROR.fullmatch(text) is not None


def date_among_numbers(options: Sequence[str]) -> str | None:
    """A spreadsheet turns 1/2 into 2-Jan and leaves 5/13 alone, which is how it shows."""
    dates = [option for option in options if 4 < len(option) < 20 and _DATE.fullmatch(option)]
    return dates[0] if dates and any(_NUMBER.fullmatch(option) for option in options) else None


def invisible(text: str) -> str | None:
    if text.replace("\n", "").isprintable() and not _BLANK_LETTER.search(text):
        return None
    match = _INVISIBLE.search(text)
    return f"U+{ord(match[0]):04X} {unicodedata.name(match[0], 'control character').lower()}" if match else None


def mixed_word(text: str) -> str | None:
    """A mostly Cyrillic word with a Latin letter in it."""
    if _CYRILLIC.search(text) and _MIXED_WORD.search(text):
        for word in re.findall(r"(?<!\\)\b[^\W\d_]+", text):
            if (
                _MIXED_WORD.search(word)
                and 2 * sum(map(str.isascii, word)) <= len(word)
                and not _is_notation(word, text)
            ):
                return str(word)
    return None


def _is_notation(word: str, text: str) -> bool:
    """A symbol with a subscript, such as Fтяж. A slip of the keyboard gives a letter that looks Cyrillic."""
    match = _SUBSCRIPTED.fullmatch(word)
    is_in_formula = re.search(rf"{word} ?[=<>/*·+]|[=<>/*·+] ?{word}", text)
    return bool(match and (word[0] not in _LOOK_ALIKES or match[1] in _SUBSCRIPTS or is_in_formula))


def splits_a_word(text: str) -> bool:
    """Whether an invisible character changes how a word is read, and does not merely stand beside one."""
    return bool(
        re.search("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\U000e0000-\U000e001f]", text)
    ) or any(
        re.fullmatch(
            r"[\dA-Za-zА-яЁё가-힣]{2}", text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
        )
        for match in _INVISIBLE.finditer(text)
        if match[0] != "\xad"
    )


def mojibake(text: str) -> str | None:
    """A stretch that turns back into likely text when a wrong decoding is undone."""
    if match := _SURE_MOJIBAKE.search(text):
        return text[max(0, match.start() - 10) : match.end() + 10]
    for run in _FOREIGN_RUN.findall(text):
        western = _recode(run.translate(_LATIN_1), "latin-1", "utf-8")
        if western and _REPAIRED.fullmatch(western) and (len(run) > 2 or run[0] in "ÂÃÅÐÑ"):
            return str(run)
        if re.fullmatch("[А-яЁё«»]{2,}", _recode(run, "cp1251", "utf-8")) and run[0] in "РС":
            return str(run)
        legacy = re.fullmatch("[À-ÿ¸]+", run) or re.fullmatch("[가-힣]{3,}", _recode(run, "latin-1", "euc-kr"))
        if legacy and len(run) > 4 and len(set(run)) > 3:  # CP1251 or CP949, read as Western.
            return str(run)
    return None


def lost_letters(text: str) -> str | None:
    """Words that became question marks in an encoding that lacks their letters."""
    match = _LOST_LETTERS.search(text) if "??" in text else None
    return text[match.start() : match.start() + 30] if match else None


def _recode(text: str, wrong: str, right: str) -> str:
    try:
        return text.encode(wrong).decode(right)
    except UnicodeError:
        return ""


def unnormalised(text: str) -> str | None:
    """What NFC would change, where that matters. It also splits ordinary letters of Bengali and Hindi, for one."""
    if unicodedata.is_normalized("NFC", text):
        return None
    if re.search("[\u1100-\u1112][\u1161-\u1175]", text):
        return "decomposed Hangul"
    if match := re.search("[\uf900-\ufaff]", text):
        return f"the compatibility Hanja U+{ord(match[0]):04X}"
    split = re.findall(".[\u0300-\u036f\u3099\u309a]", text)
    return (
        "characters that NFC changes" if any(len(unicodedata.normalize("NFC", pair)) == 1 for pair in split) else None
    )


def html_residue(text: str) -> str | None:
    match = _HTML.search(text) if "&" in text or "<" in text else None
    return match[0] if match else None


def eaten_escape(text: str) -> str | None:
    """A LaTeX command whose backslash and first letter were read as one control character."""
    match = _EATEN.search(text)
    if match and match[0][0] in "\t\n\r":  # These also indent and end lines, so they count only inside a formula.
        before = text[: match.start()]
        is_in_formula = (
            before.count("$") % 2 or before.count("\\(") > before.count("\\)") or text[match.end() :].startswith("{")
        )
        if not is_in_formula and not (match[0][0] == "\t" and re.search(r"[\d)] ?$", before)):
            return None
    return f"\\{_ESCAPES[match[0][0]]}{match[0][1:]}" if match else None
