"""Labels inside options, such as `(A)` and `①`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from checks._text.normal import tidy

ALPHABETS = {
    "upper": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "lower": "abcdefghijklmnopqrstuvwxyz",
    "digit": "123456789",
    "circled": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮",
    "cyrillic": "АБВГДЕ",
    "cyrillic-lower": "абвгде",
    "hangul": "가나다라마바",
    "jamo": "ㄱㄴㄷㄹㅁㅂ",
}
OTHER_ALPHABETS = {
    "arabic": "أبجده",
    "greek": "αβγδε",
    "greek-upper": "ΑΒΓΔΕ",
    "hebrew": "אבגדה",
    "devanagari": "कखगघङ",
    "bengali": "কখগঘঙ",
    "thai": "กขคงจ",
    "katakana": "アイウエオ",
    "stems": "甲乙丙丁戊",
}
"""These label options at the start of lines. Inside an option they are kept, as part of its text."""
SAME_MARK = {"ا": "أ", "إ": "أ"}
"""Arabic's first letter is often typed without its sign."""
_PLACES = {mark: (name, place) for name, marks in ALPHABETS.items() for place, mark in enumerate(marks)}
_MARK = "[A-Ja-j1-9А-Еа-е가나다라마바ㄱㄴㄷㄹㅁㅂ]"
_LABEL = re.compile(
    rf"(?:([①-⑮])[.)]?\s*|\(({_MARK})\)[.:]?\s*|\[({_MARK})\]\s+|(?!\d: \d)({_MARK})(?:\)\s*|[.:]\s+))(?=\S)"
)
_OTHER_LABEL = re.compile(rf"\(?([{''.join((*OTHER_ALPHABETS.values(), *SAME_MARK))}])\u0640?(?:[.):]\s*|$)")
_INITIAL = re.compile(r"[A-ZА-ЯЁ]\.\s?[^\W\d]")


class Label(NamedTuple):
    alphabet: str
    place: int
    rest: str


def label_of(option: str) -> Label | None:
    match = _LABEL.match(option)
    if match is None:
        return None
    return Label(*_PLACES[match[match.lastindex or 0]], option[match.end() :])


def key_label(key: str) -> Label | None:
    """The label that a key begins with, in any alphabet."""
    if match := _OTHER_LABEL.match(key):
        mark = SAME_MARK.get(match[1], match[1])
        name = next(name for name, marks in OTHER_ALPHABETS.items() if mark in marks)
        return Label(name, OTHER_ALPHABETS[name].index(mark), key[match.end() :])
    return label_of(key)


def option_labels(options: Sequence[str]) -> list[Label | None]:
    """The labels inside tidy options; all None where the look-alikes are content, as in `E. coli` or `(a) and (b)`."""
    labels = [label_of(option) for option in options]
    found = [label for label in labels if label]
    if len(found) < 2:
        return [None] * len(options)
    in_range = all(label.place < len(options) for label in found)
    distinct = len({label.place for label in found})
    in_place = all(label is None or label.place == place for place, label in enumerate(labels))
    complete = len(found) == len(options) and distinct >= max(2, len(options) - 1)
    # In `(가) 시기`, `(나) 시기` and `(다) 시기` the marks are all that the options say.
    alike = len(found) > 2 and len({label.rest for label in found}) == 1
    if (in_place or (in_range and complete)) and not (alike or any(map(refers, found)) or _initials(options, labels)):
        return labels
    return [None] * len(options)


def _initials(options: Sequence[str], labels: Sequence[Label | None]) -> bool:
    """Whether `A.` and `B.` begin names, as the other options or their own disorder show."""
    named = [(place, labels[place]) for place, option in enumerate(options) if _INITIAL.match(option)]
    found = [(place, label) for place, label in named if label]
    astray = [label for place, label in found if label.place != place]
    repeated = len({label.place for _, label in found}) < len(found)
    doubled = all(_INITIAL.match(label.rest) for label in astray)
    return len(found) < len(named) or (len(astray) > 1 and (repeated or doubled))


def refers(label: Label) -> bool:
    """Whether the text goes on to other marks, as `(가) - (나)` and `(a) only` do."""
    if re.match(r"(?:[-–→,~]\s|[-–→,~]?\(.\)|(?:and|or|и|или)\s+\(?.\)?(?!\w)|only$|[과와는은이가의에]\s)", label.rest):
        return True
    marks = ALPHABETS[label.alphabet]
    return re.search(rf"\([{marks}]\)" if label.alphabet != "circled" else f"[{marks}]", label.rest) is not None


def bare_options(choices: Sequence[str]) -> tuple[str, ...]:
    options = tuple(map(tidy, choices))
    if not any(map(_LABEL.match, options)):
        return tuple(choices) if options == choices else options  # The same tuple again costs no memory.
    return tuple(label.rest if label else text for text, label in zip(options, option_labels(options), strict=True))
