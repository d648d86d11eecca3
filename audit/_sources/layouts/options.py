"""The shapes in which a record holds its options."""

import ast
import json
import re
import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from audit._sources.layouts.view import Column
from audit._sources.records import Repeating, Written, as_text, is_blank
from checks._core import column_key, letter, quote
from checks._text.labels import ALPHABETS

TEXT_NAMES = ("text", "texts", "content", "option", "choice", "choices", "options", "value", "answer", "atext")
LABEL_NAMES = ("label", "labels", "key", "letter", "id")
_MARK_NAMES = ("iscorrect", "correct", "isanswer", "score", "label", "labels")
_NUMBERS = re.compile(r"\[\s*-?\d[\d.]*(?:\s+-?\d[\d.]*)+\s*\]")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)


class BadRecordError(Exception):
    """Why one record cannot become an item."""

    def __init__(self, rule: str, message: str, hint: str, check: str = "invalid-record") -> None:
        super().__init__(message)
        self.rule, self.message, self.hint, self.check = rule, message, hint, check


class Options(NamedTuple):
    texts: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """What the record itself calls them."""
    marked: tuple[int, ...] | None = None
    """The keys, where the options carry them."""
    question: str | None = None
    """The question without the options, where they stood inside it."""


class Shape(Protocol):
    @property
    def columns(self) -> tuple[Column, ...]: ...

    def read(self, values: dict[str, Any]) -> Options: ...

    def describe(self) -> str | list[str]: ...


def parse_list(text: str) -> Any:
    """A list or mapping inside a string, as JSON, Python or numpy prints it; None if it is not one."""
    text = text.strip()
    if text[:1] + text[-1:] not in ("[]", "{}", "()"):
        return None
    try:
        return json.loads(text, parse_float=Written, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            # numpy prints no commas, and Python would join its neighbouring strings into one.
            if text[0] == "[" and not _STRING.sub("", text[1:-1]).strip():
                return [ast.literal_eval(piece) for piece in _STRING.findall(text)]
            if _NUMBERS.fullmatch(text):
                return text[1:-1].split()
            value = ast.literal_eval(re.sub(r"array\((\[.*?\]),\s*dtype=[^)]+\)", r"\1", text, flags=re.DOTALL))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return list(value) if isinstance(value, list | tuple) else value if isinstance(value, dict) else None


def member(record: dict[Any, Any], names: tuple[str, ...]) -> Any:
    """The key of a nested record that has the first of these names."""
    keys = {column_key(str(key)): key for key in record}
    return next((keys[name] for name in names if name in keys), None)


def _texts(values: list[Any]) -> tuple[str, ...]:
    for place, value in enumerate(values):
        if type(value) is not str or not value.strip():
            if is_blank(value):
                state = "blank" if isinstance(value, str) else "null"
                hint = "Write the option. If a reader turned None or NA into null, read the source as text."
                raise BadRecordError("blank-option", f"option {letter(place)} is {state}.", hint)
            if isinstance(value, list | dict | bytes):
                raise BadRecordError(
                    "options", f"option {letter(place)} is {quote(value)}, not text.", "Give each option as text."
                )
    if len(values) < 2:
        raise BadRecordError(
            "options", f"the item has {'only one option' if values else 'no options'}.", "Give it two or more."
        )
    return tuple(map(as_text, values))


def _marks(values: list[Any]) -> tuple[int, ...] | None:
    """The places marked true, if these are truth values."""
    if all(isinstance(value, int | float) and value in (0, 1) for value in values):
        return tuple(place for place, value in enumerate(values) if value)
    return None


@dataclass(frozen=True)
class ListColumn:
    """One column with a list of texts or of records, parallel lists, or a mapping; perhaps inside a string."""

    column: Column
    separator: str | None = None

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.column,)

    def describe(self) -> str:
        return str(self.column)

    def container(self, values: dict[str, Any]) -> Any:
        value = self.column.get(values)
        if isinstance(value, str) and value.strip():
            return value.split(self.separator) if self.separator else parse_list(value)
        return [] if is_blank(value) else value

    def read(self, values: dict[str, Any]) -> Options:
        held = self.container(values)
        if isinstance(held, list):
            return (
                _from_records(held)
                if held and all(isinstance(entry, dict) for entry in held)
                else Options(_texts(held))
            )
        if isinstance(held, dict):
            return _from_mapping(held)
        message = f"{self.column} is {quote(self.column.get(values))}, not a list of options."
        raise BadRecordError("options", message, 'Write it as ["one", "two"].')


def _from_records(records: list[dict[str, Any]]) -> Options:
    text, label, mark = (member(records[0], names) for names in (TEXT_NAMES, LABEL_NAMES, _MARK_NAMES))
    if text is None:
        raise BadRecordError("options", f"no text field in the option {quote(records[0])}.", "Call it `text`.")
    marks = [record.get(mark) for record in records]
    marked = (
        _marks(marks)
        if mark and (mark != label or len(set(map(str, marks))) < len(marks) or isinstance(marks[0], bool))
        else None
    )
    labels = tuple(as_text(record.get(label)) for record in records) if label and marked is None else ()
    return Options(_texts([record.get(text) for record in records]), labels, marked)


def _from_mapping(mapping: dict[Any, Any]) -> Options:
    text = member(mapping, TEXT_NAMES)
    if isinstance(mapping.get(text), list):
        other = mapping.get(member(mapping, (*LABEL_NAMES, *_MARK_NAMES)))
        other = other if isinstance(other, list) else []
        if other and len(other) != len(mapping[text]):
            raise BadRecordError(
                "options", f"{len(mapping[text])} options have {len(other)} labels.", "Give each one label."
            )
        marked = _marks(other) if other else None
        return Options(_texts(mapping[text]), tuple(map(as_text, other)) if marked is None else (), marked)
    pairs = mapping.pairs if isinstance(mapping, Repeating) else list(mapping.items())
    # Parquet pads each row's mapping with the other rows' names.
    while len(pairs) > 2 and pairs[-1][1] is None:
        pairs = pairs[:-1]
    if not all(len(str(name)) == 1 for name, _ in pairs):
        given = [pair for pair in pairs if pair[1] is not None]
        if (marked := _marks([value for _, value in given])) is not None:
            return Options(_texts([name for name, _ in given]), (), marked)
    elif len(pairs) > 2 and (marked := _marks([value for _, value in pairs])) is not None:
        return Options(_texts([name for name, _ in pairs]), (), marked)
    return Options(_texts([value for _, value in pairs]), tuple(str(name) for name, _ in pairs))


@dataclass(frozen=True)
class ColumnSeries:
    """A column for each option."""

    columns: tuple[Column, ...]
    ragged: bool
    """Whether empty cells at the end mean fewer options."""

    def describe(self) -> list[str]:
        return list(map(str, self.columns))

    def read(self, values: dict[str, Any]) -> Options:
        cells = [column.get(values) for column in self.columns]
        while cells and is_blank(cells[-1]):
            last = self.columns[len(cells) - 1]
            if not self.ragged and last.path[0] in values:
                hint = "Write the option. If items may have fewer options, set [columns] ragged = true."
                raise BadRecordError("blank-option", f"option {letter(len(cells) - 1)} ({last}) is blank.", hint)
            cells.pop()
        return Options(_texts(cells))


@dataclass(frozen=True)
class KeyAndDistractors:
    """The right answer in one column and the wrong ones in others, so that no option has a position."""

    key: Column
    distractors: tuple[Column, ...]
    listed: bool
    ragged: bool = False

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.key, *self.distractors)

    def describe(self) -> list[str]:
        return list(map(str, self.columns))

    def read(self, values: dict[str, Any]) -> Options:
        if not self.listed:
            return Options(ColumnSeries(self.columns, self.ragged).read(values).texts, (), (0,))
        wrong = ListColumn(self.distractors[0]).container(values)
        if not isinstance(wrong, list):
            raise BadRecordError("options", f"{self.distractors[0]} is not a list.", 'Write it as ["one", "two"].')
        return Options(_texts([self.key.get(values), *wrong]), (), (0,))


_FORMS = (r"\({}\)[.:]?", r"\[{}\]", r"{} ?\)", r"{}\s?[:：]", r"{}\.(?!\d)")
_INLINE = [
    (marks, re.compile(rf"{before}(?:{'|'.join(form.format(f'([{marks}])') for form in forms)})[ \t]*"))
    for before in (r"(?:^|\n)[ \t]*", r"(?:^|\s)")
    for name, marks in ALPHABETS.items()
    if name != "jamo"
    for forms in ([(r"{}[.)]?",)] if name == "circled" else [_FORMS])
]
_LEAD_IN = re.compile(
    r"\s*\n[\s#]*(?:options|choices|answer choices|보기|선택지|варианты(?: ответ(?:а|ов))?)\s*:?\s*$", re.IGNORECASE
)
_TAIL = re.compile(
    r"\s*\n[\s#]*(?:(?:answer|정답|답|ответ)\s*[:：]?|A:|(?:please|answer|choose|select|respond) .*(?:answer|letter|option).*)\s*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class InQuestion:
    """Labelled options at the end of the question's own text, or in one cell of their own."""

    column: Column
    asks: bool = True
    """Whether the text before the labels is the question."""

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.column,)

    def describe(self) -> str:
        return f"lines inside {self.column}"

    def spans(self, text: str) -> tuple[int, list[tuple[int, int]]]:
        """Where the labels begin, and where each option's text stands. The run of labels that ends last wins."""
        best: list[re.Match[str]] = []
        for number, (marks, pattern) in enumerate(_INLINE):
            if best and number == len(_INLINE) // 2 and len(best) > 2:
                break  # Labels that start lines are surer than labels inside them.
            run: list[re.Match[str]] = []
            for match in pattern.finditer(text):
                place = marks.index(match[match.lastindex or 0])
                if place == 0:
                    run = [match]
                elif place == len(run):
                    run = [*run, match]
                if len(run) > 1 and (not best or run[-1].end() > best[-1].end()):
                    best = run
        if not best:
            return len(text), []
        tail = _TAIL.search(text, best[-1].end())
        ends = [*(match.start() for match in best[1:]), tail.start() if tail else len(text)]
        options = [text[match.end() : end].rstrip() for match, end in zip(best, ends, strict=True)]
        if (
            all(option.endswith((",", ";", "|")) for option in options[:-1])
            and "\n" not in text[best[0].end() : ends[-1]]
        ):
            options[:-1] = [option[:-1].rstrip() for option in options[:-1]]
        return best[0].start(), [
            (match.end(), match.end() + len(option)) for match, option in zip(best, options, strict=True)
        ]

    def read(self, values: dict[str, Any]) -> Options:
        text = as_text(self.column.get(values))
        start, spans = self.spans(text)
        if stray := _stray_label(text, start, spans):
            message = f"the label {quote(stray)} is repeated or out of sequence."
            raise BadRecordError("blank-option", message, "Restore the missing option, or mend the labels.")
        question = _LEAD_IN.sub("", text[:start]).rstrip("\r") if self.asks else None
        return Options(_texts([text[first:last] for first, last in spans]), question=question)


def _stray_label(text: str, start: int, spans: list[tuple[int, int]]) -> str | None:
    """A line inside an option that begins like the options themselves."""
    for first, last in spans:
        if text.find("\n", first, last) >= 0:
            for _, pattern in _INLINE[: len(_INLINE) // 2]:
                if pattern.match(text, start) and (match := pattern.search(text, first, last)):
                    return match[0].strip()
    return None
