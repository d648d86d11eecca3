"""Labelled options inside a text."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from audit._sources.layouts.shapes.base import BadRecordError, Options, Shape, option_texts
from audit._sources.layouts.view import Column
from audit._sources.records import as_text
from checks._core import quote
from checks._text.labels import ALPHABETS, OTHER_ALPHABETS, SAME_MARK

_FORMS = (r"\({}\)[.:]?", r"\[{}\]", r"{} ?\)", r"{}\s?[:：]", r"{}\.(?!\d)")


def _labels(before: str, marks: str) -> tuple[str, re.Pattern[str]]:
    forms = (r"{}[.)]?",) if marks == ALPHABETS["circled"] else _FORMS
    # Arabic draws its fifth letter out with a stroke, to tell it from the digit five.
    variants = "".join(variant for variant, usual in SAME_MARK.items() if usual in marks)
    mark = f"([{marks}{variants}])\u0640?"
    return marks, re.compile(rf"{before}(?:{'|'.join(form.format(mark) for form in forms)})[ \t]*")


_USUAL = [marks for name, marks in ALPHABETS.items() if name != "jamo"]
_STARTING_LINES = [_labels(r"(?:^|\n)[ \t]*", marks) for marks in (*_USUAL, *OTHER_ALPHABETS.values())]
_INLINE = [*_STARTING_LINES, *(_labels(r"(?:^|\s)", marks) for marks in _USUAL)]
_LEAD_IN = re.compile(
    r"\s*\n[\s#]*(?:options|choices|answer choices|보기|선택지|варианты(?: ответ(?:а|ов))?)\s*:?\s*$", re.IGNORECASE
)
_TAIL = re.compile(
    r"\s*\n[\s#]*(?:(?:answer|정답|답|ответ)\s*[:：]?|A:|(?:please|answer|choose|select|respond) .*(?:answer|letter|option).*)\s*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class InQuestion(Shape):
    """Labelled options at the end of the question's own text, or in one cell of their own."""

    ordered = True
    column: Column
    asks: bool = True
    """Whether the text before the labels is the question."""
    one_line: bool = False
    """Whether the last option ends with its line, because something else follows it in most rows."""
    closing: str = ""
    """The words that end every row, such as an instruction."""
    stock: frozenset[str] = frozenset()
    """What follows the options of many rows. Anything else that follows them belongs to the question."""

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.column,)

    def describe(self) -> str:
        return f"lines inside {self.column}"

    def spans(self, text: str) -> tuple[int, list[tuple[int, int]]]:
        """Where the labels begin, and where each option's text stands. The run of labels that ends last wins."""
        best: list[re.Match[str]] = []
        for number, (marks, pattern) in enumerate(_INLINE):
            if best and number == len(_STARTING_LINES) and len(best) > 2:
                break  # Labels that start lines are surer than labels inside them.
            run: list[re.Match[str]] = []
            for match in pattern.finditer(text):
                mark = match[match.lastindex or 0]
                place = marks.index(SAME_MARK.get(mark, mark))
                if place == 0:
                    run = [match]
                elif place == len(run):
                    run = [*run, match]
                if len(run) > 1 and (not best or run[-1].end() > best[-1].end()):
                    best = run
        if not best:
            return len(text), []
        ends = [*(match.start() for match in best[1:]), self._end(text, best[-1].end())]
        options = [text[match.end() : end].rstrip() for match, end in zip(best, ends, strict=True)]
        if (
            all(option.endswith((",", ";", "|")) for option in options[:-1])
            and "\n" not in text[best[0].end() : ends[-1]]
        ):
            options[:-1] = [option[:-1].rstrip() for option in options[:-1]]
        return best[0].start(), [
            (match.end(), match.end() + len(option)) for match, option in zip(best, options, strict=True)
        ]

    def _end(self, text: str, start: int) -> int:
        """Where the last option ends."""
        ends = [len(text.rstrip().removesuffix(self.closing))]
        if tail := _TAIL.search(text, start):
            ends.append(tail.start())
        if self.one_line and (line := re.compile(r"\S.*").search(text, start)):
            ends.append(line.end())
        return max(start, min(ends))

    def read(self, values: dict[str, Any]) -> Options:
        text = as_text(self.column.get(values))
        start, spans = self.spans(text)
        if stray := _stray_label(text, start, spans):
            message = f"the label {quote(stray)} is repeated or out of sequence."
            raise BadRecordError("blank-option", message, "Restore the missing option, or mend the labels.")
        question = _LEAD_IN.sub("", text[:start]).rstrip("\r") if self.asks else None
        after = text[spans[-1][1] :].strip() if spans else ""
        if question is not None and after and after not in self.stock and not _TAIL.fullmatch(f"\n{after}"):
            question = f"{question}\n{after}" if after != self.closing else question
        return Options(option_texts([text[first:last] for first, last in spans]), question=question)

    def write(self, values: dict[str, Any], order: Sequence[int], texts: Sequence[str]) -> None:
        whole = as_text(self.column.get(values))
        for (start, end), text in reversed(list(zip(self.spans(whole)[1], texts, strict=True))):
            whole = whole[:start] + text + whole[end:]
        self.column.put(values, whole)


def in_text(column: Column, texts: Sequence[str], asks: bool = True) -> InQuestion:
    """The shape of these texts, with whatever they say after their options."""
    plain = InQuestion(column, asks)
    if not any(plain.spans(text)[1] for text in texts[:: max(1, len(texts) // 50)]):
        return plain
    found = [[text[start:end] for start, end in spans] for text in texts if (spans := plain.spans(text)[1])]
    tails = [
        options[-1].partition("\n")[2].strip()
        for options in found
        if "\n" in options[-1] and not any("\n" in option for option in options[:-1])
    ]
    recurring = frozenset(tail for tail, times in Counter(tails).items() if times >= max(2, len(found) / 20))
    if recurring or 2 * len(tails) > len(found):
        return InQuestion(column, asks, one_line=True, stock=recurring)
    return InQuestion(column, asks, closing=_shared_ending([options[-1] for options in found]))


def _shared_ending(last_options: Sequence[str]) -> str:
    """A sentence that follows different last options on their own line."""
    if len(set(last_options)) < 3:
        return ""
    ending = os.path.commonprefix([option[::-1] for option in last_options])[::-1]  # noqa: RUF071 (these are no paths)
    sentence = re.search(r"(?<=\s)[^\Wa-zа-я\d].{15,}", ending, re.DOTALL)
    return sentence[0] if sentence else ""


def _stray_label(text: str, start: int, spans: list[tuple[int, int]]) -> str | None:
    """A line inside an option that begins like the options themselves."""
    for first, last in spans:
        if text.find("\n", first, last) >= 0:
            for _, pattern in _STARTING_LINES:
                if pattern.match(text, start) and (match := pattern.search(text, first, last)):
                    return match[0].strip()
    return None
