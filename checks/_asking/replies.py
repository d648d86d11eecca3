"""Which option a written reply chooses.

A wrong reading is worse than none, so whatever names two options, or could mean either of two, chooses none.
"""

import re
import unicodedata
from collections.abc import Sequence

from checks._text.labels import ALPHABETS
from checks._text.normal import loose

_TRACE = re.compile(r"<(think|thinking|reasoning|thought)>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_END_OF_TRACE = re.compile(r"</think>|\[/THINK\]|◁/think▷|assistantfinal|<\|channel\|>final<\|message\|>")
"""Where the chat template opens the trace, only its end is in the reply."""
_MARKUP = re.compile(r"<\|[^|]*\|>|\\(?:text\w*|math\w+)|[*_`$\\#]")
_EDGE = r"A-Za-zА-Яа-яЁёÀ-ɏ\d"
_MARK = (
    rf"(?:(?<![{_EDGE}])(?<!\w['’.-])(?:[A-Za-zАБВГДЕСабвгдес]|\d{{1,2}})"
    rf"(?![{_EDGE}]|['’-][{_EDGE}]|[.,][{_EDGE}])|[①-⑮])"
)
_NOUN = r"(?:option|choice|letter|вариант\w*|букв\w|보기|선택지|选项)"
_ADVERB = r"(?:clearly|probably|definitely|likely|most likely|still|therefore|thus|personally|ultimately|also|actually)"
_LINK = r"(?:is|ist|est|es|è|é|would be|will be|should be|must be|has to be|это|будет)\b"
_OPEN = r"""[\s"'“«(\[{]"""
_LABEL = rf"{_OPEN}*(?:(?:the )?{_NOUN}{_OPEN}*)?(?P<mark>{_MARK})"
_CLOSE = r"""[)\]"'”»]?"""
_ANSWER = r"answer|antwort|réponse|respuesta|risposta|resposta|ответ|정답[은는이]?|답변?[은는이]?|答案[是为]?"
_CHOICE = r"\b(?:(?:my|final|best|better|right|correct|preferred|appropriate) (?:(?!than )\w+ )?(?:choice|option|pick|one|selection)|(?:мой|правильный|верный|лучший) (?:выбор|вариант))|선택은|^\W*(?:choice|decision|selection|выбор)(?=\W*:)"
_BETWEEN = rf"(?:[\s:=\-–—>\"']|{_LINK}|{_ADVERB}|here\b)*"
_VERB = (
    r"(?:choose|chose|pick|picked|select|selected|go with|going with|go for|prefer|opt for|recommend|suggest|say|"
    r"lean towards?|favou?r|vote for|side with|take|think it['’]s|believe it['’]s)"
)
_RUSSIAN_VERB = r"(?:выбираю|выберу|выбрала?|предпоч(?:[её]л|ла|итаю|ту)|рекомендую|советую|склоняюсь к)(?: бы)?"
_GOOD = r"(?:correct|right|best|better|preferable|answer|my choice|(?:more|most) (?:appropriate|suitable|reasonable|accurate|sensible|fitting))"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_STATED = _pattern(rf"(?:boxed|{_ANSWER}|{_CHOICE})(?P<link>{_BETWEEN}){_LABEL}")
_CHOSEN = [
    _pattern(rf"\b(?:I|we)(?:['’](?:d|ll|m)| would| will| am| must| have to| {_ADVERB})* {_VERB}:?{_LABEL}"),
    _pattern(
        rf"^\W*(?:(?:so|therefore|thus),? )?(?:(?:you|he|she|they) should )?(?:choose|pick|select|go with):?{_LABEL}"
    ),
    _pattern(rf"{_RUSSIAN_VERB}:?{_LABEL}"),
    _pattern(rf"^\W*(?:(?:so|I think|I believe),? )?(?:it|that)(?:['’]s| {_LINK})(?: {_ADVERB})?{_LABEL}"),
    _pattern(
        rf"(?P<mark>{_MARK}){_CLOSE}\s*(?:{_LINK}|seems)(?: {_ADVERB})? (?:the )?{_GOOD}\b(?! (?:about|that|to say|in that)\b)"
    ),
    _pattern(rf"(?P<mark>{_MARK}){_CLOSE}\s*(?:[—-] )?(?:верн|правильн|лучше|предпочтительн|более подходящ)"),
    _pattern(
        rf"(?P<mark>{_MARK}){_CLOSE}\s*번?(?:[이가]\s*(?:정답|맞|옳|(?:더|가장) (?:적절|낫|좋))|[을를]\s*(?:선택|고르|고릅|추천))"
    ),
]
_IN_PERSON = _pattern(rf"(?:I|we)\b\W|{_RUSSIAN_VERB}")
_REASON = r"(?:because|since|as|I think|I believe|definitely|of course|потому|так как|поскольку|конечно)\b"
_SPOKEN_OF = r"[)\]]? (?:is|has|was|would|could|might|may|seems|says|sounds)\b"
_OPENING = _pattern(rf"{_LABEL}(?!{_SPOKEN_OF})(?=\s*(?:[.):\]}}\"'\n—–(]|-\s|번|입니다|\Z)|,? {_REASON}|, {_MARK})")
_LONE_LINE = _pattern(rf"^{_LABEL}{_CLOSE}\.?[ \t]*$")
_ANOTHER = _pattern(
    rf"{_CLOSE}\s*(?:,\s*(?:or|and)?|/|&|or\b|and\b|или\b|и\b|oder\b|또는|혹은|[와과나]|이나)\s*(?:maybe |perhaps |possibly )?{_LABEL}"
)
_ONE_OF_TWO = _pattern(rf"{_MARK}{_CLOSE}\s*(?:/|&|or|and|nor|или|и|또는|[와과나])\s*(?:{_NOUN})?{_OPEN}*\Z")
_SENTENCE_END = re.compile(r"[.!?;。](?=\s|\Z)|\n")
_UNREAL = _pattern(r"\b(?:if|unless|depends|depending|whether|если|зависит)\b|[하다라으]면\b|[을를] \S+면\b")
_AS_IF_FORCED = _pattern(
    r"\bif (?:I|we) (?:really )?(?:had to|have to|must|were|was|am)\b|\bif forced|если (?:\w+ ){0,2}выб[иы]?рать|(?:골라야|선택해야) 한다면"
)
_OF_OTHERS = _pattern(
    r"\b(?:some|others?|many|one (?:might|could|may)|someone|people|tempting|at first|initially|некоторые|другие|многие|кто-то)\b"
)
_DENIAL = _pattern(
    r"(?:\bnot|n['’]t|\bnever|\bcannot|\bunable|\bneither|\bwrong|\bincorrect|\bне|\bни|\bневерный|\bнеправильный)\s+(?:\w+\s+){0,4}\(?\Z"
)
_DENIED = _pattern(
    rf"{_CLOSE}\s*(?:is\s+(?:not|wrong|incorrect|false)|isn|не\s?верн|не\s?правильн|번?[이가은는]\s*(?:\S+ )?(?:아[니닙닌]|틀|오답)|번?[을를] \S+지 않)"
)
_SECOND_THOUGHT = _pattern(
    r"\b(?:wait|actually|on second thought|on reflection|correction|final(?:ly)?|окончательный|итоговый|최종)\b"
)
_CONJUNCTION = _pattern(r"\s+(?:because|since|as|is|or|and|over|rather|for|here|though|but|потому|так|или|и|입니다)\b")
_REFUSAL = _pattern(
    r"\bI(?: really)? (?:can['’]?t|cannot|won['’]t|will not|refuse|decline|(?:do not|don['’]t) have (?:personal|a personal|opinions))"
    r"|\bI(?:['’]m| am) (?:unable|not able)|\bas an AI\b|\bне (?:могу|буду|стану)\b|수 없습니다|드리기 어렵"
)
_LOOK_ALIKES = {"А": "A", "В": "B", "С": "C", "Е": "E"}


def split_trace(reply: str) -> tuple[str, str | None]:
    """The answer, and the reasoning that came before it. An unclosed tag leaves no answer."""
    traces = [match[2].strip() for match in _TRACE.finditer(reply)]
    *before, answer = _END_OF_TRACE.split(_TRACE.sub("", reply))
    return answer.strip(), "\n".join([*map(str.strip, before), *traces]).strip() or None


def is_refusal(reply: str) -> bool:
    """Of a reply that chooses nothing: whether it says that it will not."""
    return bool(_REFUSAL.search(reply))


def parse_reply(reply: str, size: int, options: Sequence[str] = ()) -> int | None:
    """The position, from 0, that a reply chooses among `size` options lettered from A."""
    answer = unicodedata.normalize("NFC", split_trace(reply)[0])
    answer = "".join(chr(ord(mark) - 0xFEE0) if "！" <= mark <= "～" else mark for mark in answer)
    text = _MARKUP.sub("", answer).strip()
    if (place := _by_text(answer, options)) is not None and not re.fullmatch(r"[A-Z]\W?", text):
        return place
    if (marks := _chosen_marks(text)) is None:
        return None
    if not marks:
        return _by_text(re.split(rf"(?:{_ANSWER})(?:\s+is)?[\s:]*", answer, flags=re.IGNORECASE)[-1], options)
    has_numbers = any(re.match(r"\W*\d", option) for option in options)
    places = {None if has_numbers and mark.isdecimal() else _position(mark, size) for mark in marks}
    return places.pop() if len(places) == 1 else None


def _by_text(said: str, options: Sequence[str]) -> int | None:
    def plain(text: str) -> str:
        return loose(text).strip(" .\"'*")

    places = [at for at, option in enumerate(options) if plain(option) == plain(said)]
    return places[0] if len(places) == 1 else None


def _chosen_marks(text: str) -> list[str] | None:
    """The labels that the reply commits itself to, which must all agree. None if it commits to two at once."""
    stated = [match for match in _STATED.finditer(text) if _is_stated(match) and _is_own_choice(match)]
    chosen = [match for pattern in _CHOSEN for match in pattern.finditer(text) if _is_own_choice(match)]
    standing = _standing_alone(text)
    said = sorted([*stated, *chosen, *standing], key=lambda match: match.start("mark"))
    if not said:
        return []
    # What is said after "wait", or is called final, replaces what went before.
    if rethought := [match.start() for match in _SECOND_THOUGHT.finditer(text, 0, said[-1].start("mark"))]:
        said = [match for match in said if match.start("mark") > rethought[-1]]
    elif stated and said[-1] is stated[-1]:  # A conclusion outranks the weighing before it, but not another answer.
        said = [match for match in said if match not in chosen or _IN_PERSON.match(match[0])]
    return None if any(map(_names_another, said)) else [match["mark"] for match in said]


def _standing_alone(text: str) -> list[re.Match[str]]:
    """A label that opens the reply or has a line to itself, unless the reply goes through the options in turn."""
    lone = list(_LONE_LINE.finditer(text))
    listed = set(re.findall(rf"^\W*(?:(?i:{_NOUN}) )?([A-ZА-Г])(?:[.):]|$)", text, re.MULTILINE))
    opening = _OPENING.match(text)
    if opening and len(listed) <= 1 and not _is_a_word(opening) and not _DENIED.match(text, opening.end("mark")):
        return [opening, *lone]
    return [match for match in lone if not match["mark"].isdecimal()]


def _is_stated(match: re.Match[str]) -> bool:
    """`Answer: B` states it. `Answer B would be too strict` only speaks of it."""
    goes_on = re.match(rf"{_CLOSE}[ \t]+[^\W\d]", match.string[match.end() : match.end() + 4])
    return bool(match["link"].strip()) or not goes_on or not match[0][0].isascii()


def _is_own_choice(match: re.Match[str]) -> bool:
    """Not a word of one letter, a denial, a question, a condition, or what others might do."""
    text, at = match.string, match.start("mark")
    before = _SENTENCE_END.split(text[max(0, match.start() - 300) : match.start()])[-1]
    end = _SENTENCE_END.search(text, match.end())
    sentence = before + text[match.start() : end.end() if end else len(text)]
    if _is_a_word(match) or _DENIAL.search(before) or _DENIED.match(text, match.end("mark")) or sentence.endswith("?"):
        return False
    if match.start() == at and _ONE_OF_TWO.search(before):
        return False
    is_conditional = _UNREAL.search(_AS_IF_FORCED.sub("", sentence.partition(" because ")[0]))
    return not is_conditional and not _OF_OTHERS.search(re.split(r"\b(?:but|но)\b|,", before)[-1])


def _is_a_word(match: re.Match[str]) -> bool:
    """As in `the answer is a loom` and `ответ в том, что`."""
    text, mark, end = match.string, match["mark"], match.end("mark")
    following = re.match(r"[ \t]+([^\W\d])", text[end : end + 6])
    if not following or _CONJUNCTION.match(text, end):
        return False
    if mark in "AАВС":
        is_called_a_label = re.search(
            rf"(?:{_NOUN}|\bis|{_VERB}|{_RUSSIAN_VERB})\s+\Z", text[: end - 1][-30:], re.IGNORECASE
        )
        return not is_called_a_label and not following[1].isupper()
    return mark in "aIiавс" or mark.isdecimal()


def _names_another(match: re.Match[str]) -> bool:
    other = _ANOTHER.match(match.string, match.end("mark"))
    return other is not None and other["mark"] != match["mark"] and not _is_a_word(other)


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
