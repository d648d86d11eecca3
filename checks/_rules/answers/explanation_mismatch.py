import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from checks._core import Benchmark, Item, letter, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._text.comparable import Text, texts
from checks._text.labels import ALPHABETS
from checks._text.values import value_of
from checks._text.words import either, find_words

_EXPLAINS = re.compile(
    r"explan|rationale|solution|reasoning|justification|analysis|^(?:exp|cot)$|해설|풀이|설명|объяснени|пояснени|решение"
)
_NOUN = r"(?:option|choice|вариант|보기)"
_CUE = re.compile(
    rf"(?<![^\W_]){either('answer_cue')}[*\s]*(?:[:：=—–-]|is\b|это\b|(?<=[은는])|(?-i:(?<= )(?=[A-E]\W*\Z)))(?:\s*(?:therefore|thus|{_NOUN}))*[\s:*]*|\\boxed\{{|^#### ",
    re.IGNORECASE | re.MULTILINE,
)
_MARK = r"(?P<mark>[A-JА-Д](?![\w'’-]|\.\w| [^\W\d_]*[a-zа-я])|[A-J](?=[가-힣]| (?:because|since|as)\b)|[B-H](?= )|(?<=[(\[\'])[a-eа-д](?=[)\]\'])|[①-⑩]|[1-5](?=번))"
_LABEL = re.compile(rf"[(\[\'\"]?{_MARK}(?P<more>[)\]]?\s*(?:,|and|or|и|или|[와과])\s*\(?[A-JА-Д①-⑩](?![a-zа-я]))?")
_PRAISED = re.compile(rf"(?<!\w)(?P<mark>[A-JА-Д①-⑩]|[1-5](?=번))[)\]]?번?\s*(?i:{either('concluding')})")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")
_AROUND = " .\"'*«»$"


@dataclass(frozen=True)
class ExplanationMismatch(ItemCheck):
    """An explanation that concludes with another answer than the key.

    ## What it finds
    In a column such as `explanation`, `rationale` or `해설`, a last statement of the answer that names another option,
    by its label or its text, or another number than a short answer (warning).

    ## Why it matters
    Either the key is wrong, or the options were reordered and the explanation was not.

    ## Limits
    Only a stated conclusion is read, such as "the answer is C". What others are said to think is passed over.

    ## Example
    The key is B, and the explanation ends "Five twelves make 60. The answer is C."

    ## Use instead
    The key C, or an explanation that names its answer by text, which survives any reordering.
    """

    id = "explanation-mismatch"
    family = "answers"
    needs_words = True
    applies_to = "keyed items with an explanation"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if (item.answer is not None or item.answers) and _explanation(item)]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        explanation, text = _explanation(item), texts(benchmark)[item]
        conclusions = sorted(_conclusions(explanation, item, text), key=lambda found: found[0])
        if not conclusions or conclusions[-1][1] is None or explanation.count("\\boxed") > 1:
            return
        start, said = conclusions[-1]
        sentence = _SENTENCE_END.split(explanation[start:])[0].strip()
        key = f"{letter(item.keys[0])}, {quote(text.keyed[0], 30)}" if item.keys else quote(text.keyed[0], 30)
        message = f"the explanation concludes with {said} ({quote(sentence, 50)}), but the key is {key}."
        yield Fault("conclusion", "warning", message, "Decide which is right, and correct the other.", sentence)


@lru_cache(maxsize=4096)
def _explains(column: str) -> bool:
    return bool(_EXPLAINS.search(column.lower())) and not re.search(
        r"[\W_][a-e1-5]$|wrong|incorrect|distractor", column.lower()
    )


def _texts(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _texts(value)
        elif isinstance(value, str) and _explains(name):
            yield value


def _explanation(item: Item) -> str:
    return next(
        (text for text in _texts(item.fields) if text.strip() and text not in (*item.answers, item.question)), ""
    )


def _conclusions(explanation: str, item: Item, text: Text) -> Iterator[tuple[int, str | None]]:
    """Where each stands, with what it names if that is not the key."""
    for cue in _CUE.finditer(explanation):
        rest = explanation[cue.end() : cue.end() + 300]
        if not _is_supposed(explanation, cue.start(), cue.end()):
            yield from (
                (cue.start(), other)
                for other in (_option_named(rest, item, text) if item.choices else _number_named(rest, text))
            )
    for match in _PRAISED.finditer(explanation) if item.choices and item.ordered else ():
        if not _is_supposed(explanation, match.start(), match.end()):
            yield from ((match.start(), other) for other in _by_label(match["mark"], item))


def _is_supposed(explanation: str, start: int, end: int) -> bool:
    before = _SENTENCE_END.split(explanation[max(0, start - 40) : start])[-1].rpartition(",")[2]
    after = explanation[end : end + 14]
    return bool(find_words("supposing", before.lower()) or re.match(r"(?:not|не)\b|.{1,5}(?:아[니닙님]|라고)", after))


def _option_named(rest: str, item: Item, text: Text) -> Iterator[str | None]:
    said = rest.lower().lstrip(_AROUND)
    begun = [
        option
        for option in text.options
        if (own := option.lower().strip(_AROUND)) and re.match(rf"{re.escape(own)}(?![a-zа-я\d]|[.,/]\d)", said)
    ]
    label = _LABEL.match(rest) if item.ordered else None
    option = max(begun, key=len, default=None)
    if option in text.keyed:
        yield None
    elif label and not label["more"] and (option is None or len(option) < 3):
        yield from _by_label(label["mark"], item)
    elif option and re.match(
        r"\W*$|[\"'*»$}]*(?:[.,;]|\n|입니다|이다|다\.| because| since)", said[len(option.strip(_AROUND)) :]
    ):
        yield quote(option, 30)


def _by_label(mark: str, item: Item) -> Iterator[str | None]:
    # Cyrillic В is the third letter of its alphabet and looks like the second of ours.
    places = {marks.index(mark) for marks in ALPHABETS.values() if mark in marks} | ({1} if mark == "В" else set())
    if min(places) < len(item.choices):
        yield None if item.answer in places else mark


def _number_named(rest: str, text: Text) -> Iterator[str | None]:
    said = re.match(r"\$?(-?\d+(?:[.,/]\d+)*)\$?(?:\}|\.?\s*$|\.\s|입니다|이다)", rest)
    value, keys = said and value_of(said[1], False), [value_of(key, False) for key in text.keyed]
    if said and value and all(key and not key.unit for key in keys) and "%" not in "".join(text.keyed):
        yield None if value in keys else said[1]
