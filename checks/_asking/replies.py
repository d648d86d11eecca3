"""Which option a written reply chooses.

A wrong reading is worse than none, so whatever names two options, or could mean either of two, chooses none.
"""

import re
import unicodedata
from collections.abc import Sequence

from checks._text.labels import ALPHABETS
from checks._text.normal import loose

_TRACE = re.compile(r"<(think|thinking|reasoning|thought)>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_EDGE = r"A-Za-zА-Яа-яЁёÀ-ɏ\d"
_MARK = rf"(?:(?<![{_EDGE}])(?<!\w['’.-])(?:[A-Za-zАБВГДЕСабвгдес]|\d{{1,2}})(?![{_EDGE}]|['’-][{_EDGE}]|[.,][{_EDGE}])|[①-⑮])"
_NOUN = r"(?:option|choice|letter|вариант\w*|букв\w|보기|선택지)"
_FILLER = rf"(?:[\s:=\-–—>\"'“«(\[{{]|{_NOUN}|is\b|ist\b|est\b|es\b|would be|will be|should be|must be|это\b|будет\b|clearly|probably|the\b)*"
_MORE = rf"(?P<more>[)\]\"']?\s*(?:,\s*(?:or|and)?|/|&|or\b|and\b|или\b|и\b|oder\b|또는|혹은|[와과나]|이나)\s*{_NOUN}?\s*[(\[]?(?P<second>{_MARK}))?"
_ANSWER = r"answer|antwort|réponse|respuesta|risposta|resposta|ответ|정답[은는이]?|답변?[은는이]?|答案是?"
_CHOOSE = r"choose|chose|pick|select|go(?:ing)? with|prefer|opt for|choice|выбираю|выбрала? бы|выберу|выбор|선택[은는]?"
_STATED = [
    re.compile(rf"(?:{cue}){_FILLER}(?P<mark>{_MARK}){_MORE}", re.IGNORECASE) for cue in (rf"boxed|{_ANSWER}", _CHOOSE)
]
_PRAISED = re.compile(
    rf"(?P<mark>{_MARK})[)\]]?\s*(?:is (?:the )?(?:correct|right|best|answer)|번?[이가]\s*(?:정답|맞)|번?[을를]\s*(?:선택|고르)|[—-] (?:верн|правильн))"
)
_OPENING = re.compile(
    rf"[\s\"'(\[]*{_NOUN}?\s*[(\[]?(?P<mark>{_MARK}){_MORE}(?:\s*(?:[.):\]\"'\n,—]|-\s|번|입니다|$))", re.IGNORECASE
)
_NAMED = re.compile(rf"{_NOUN}\s*[(\[]?({_MARK})|\(({_MARK})\)|([①-⑮])|(\d)번", re.IGNORECASE)
_DENIAL = re.compile(r"(?:\bnot|n['’]t|\bnever|\bcannot|\bneither|\bне|\bни)\s+(?:\w+\s+)?\(?$", re.IGNORECASE)
_DENIED = re.compile(
    r"[)\]]?\s*(?:is\s+(?:not|wrong|incorrect|false)|isn|не\s?верн|не\s?правильн|번?[이가은는]\s*(?:아[니닙닌]|틀|오답))",
    re.IGNORECASE,
)
_LOOK_ALIKES = {"А": "A", "В": "B", "С": "C", "Е": "E"}


def split_trace(reply: str) -> tuple[str, str | None]:
    """The answer, and the reasoning that came before it in tags. An unclosed tag leaves no answer."""
    traces = [match[2].strip() for match in _TRACE.finditer(reply)]
    answer = _TRACE.sub("", reply)
    if "</think>" in answer:  # Some chat templates open the tag themselves.
        before, _, answer = answer.rpartition("</think>")
        traces.insert(0, before.strip())
    return answer.strip(), "\n".join(traces) or None


def parse_reply(reply: str, size: int, options: Sequence[str] = ()) -> int | None:
    """The position, from 0, that a reply chooses among `size` options lettered from A."""
    answer = unicodedata.normalize("NFC", split_trace(reply)[0])
    answer = "".join(chr(ord(mark) - 0xFEE0) if "！" <= mark <= "～" else mark for mark in answer)
    text = re.sub(r"\\(?:text\w*|math\w+)|[*_`$\\#]", "", answer).strip()
    by_text = [at for at, option in enumerate(options) if _plain(option) == _plain(answer)]
    if len(by_text) == 1 and not re.fullmatch(r"[A-Z]\W?", text):
        return by_text[0]
    numeric = any(re.match(r"\W*\d", option) for option in options)

    def chosen(match: re.Match[str], group: int | str = "mark") -> int | None:
        return None if numeric and match[group].isdecimal() else _position(match[group], size)

    for pattern in (*_STATED, _PRAISED):
        stated = [match for match in pattern.finditer(text) if _is_choice(text, match, "mark")]
        if stated:
            return None if _names_another(text, stated[-1]) else chosen(stated[-1])
    opening = _OPENING.match(text)
    listing = len(set(re.findall(r"^\W*([A-Z])(?:[.):]|$)", text, re.MULTILINE))) > 1
    if opening and not listing and _is_choice(text, opening, "mark"):
        return None if _names_another(text, opening) else chosen(opening)
    named = [match for match in _NAMED.finditer(text) if _is_choice(text, match, match.lastindex or 0)]
    if named and not re.search(rf"(?:or|или|또는)\s+\(?{_MARK}", text[named[0].end() : named[0].end() + 12]):
        found = {chosen(match, match.lastindex or 0) for match in named}
        return found.pop() if len(found) == 1 else None
    stated_text = re.split(rf"(?:{_ANSWER})(?:\s+is)?[\s:]*", answer, flags=re.IGNORECASE)[-1]
    by_text = [at for at, option in enumerate(options) if _plain(option) == _plain(stated_text)]
    return by_text[0] if len(by_text) == 1 else None


def _plain(text: str) -> str:
    return loose(text).strip(" .\"'*")


def _is_choice(text: str, match: re.Match[str], group: int | str) -> bool:
    """Tell a label from a word of one letter, and from an option that is being ruled out."""
    mark, after = match[group], text[match.end(group) :]
    if _DENIAL.search(text[max(0, match.start() - 30) : match.start()]) or _DENIED.match(after):
        return False
    goes_on = re.match(r"[ \t]+[^\W\d]", after) and not re.match(
        r"\s+(?:because|since|as|is|or|and|потому|так|или|и|입니다)\b", after
    )
    word = (
        mark in "aIiавс"
        or mark.isdecimal()
        or (
            mark in "AАВС"
            and not re.search(rf"(?:{_NOUN}|is|choose|pick)\s+$", text[: match.start(group)], re.IGNORECASE)
        )
    )
    return not (word and goes_on)


def _names_another(text: str, match: re.Match[str]) -> bool:
    return (
        bool(match.groupdict().get("more"))
        and match["second"] != match["mark"]
        and (match["second"] not in "IiAaавс" or not re.match(r"\s+\w", text[match.end() :]))
    )


def _position(mark: str, size: int) -> int | None:
    if mark.isdecimal():
        readings = {int(mark) - 1}
    elif mark in ALPHABETS["circled"]:
        readings = {ALPHABETS["circled"].index(mark)}
    else:
        # Cyrillic В is the third letter of its alphabet and looks like the second of ours.
        mark = mark.upper()
        spelt = (("upper", _LOOK_ALIKES.get(mark, mark)), ("cyrillic", mark))
        readings = {ALPHABETS[name].index(form) for name, form in spelt if form in ALPHABETS[name]}
    possible = [reading for reading in readings if 0 <= reading < size]
    return possible[0] if len(possible) == 1 else None
