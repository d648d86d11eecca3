"""Records to items. Every record becomes an item or a rejection."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from audit._sources.layouts.detect import Layout
from audit._sources.layouts.keys import as_list, is_hidden
from audit._sources.layouts.names import FACTORS
from audit._sources.layouts.options import BadRecordError, KeyAndDistractors, Options
from audit._sources.records import Record, Table, as_text, is_blank
from checks._core import Design, Item, Kind, Location, Remark, digest, quote
from checks._text.comparable import Text, text_of
from checks._text.language import language_code

_SLOTS = {
    name: slot
    for slot, marks in enumerate(("1a", "2b"))
    for mark in marks
    for name in (mark, f"{mark}.0", f"option{mark}")
}


@dataclass(frozen=True)
class Place:
    """What is known of a table from outside its records."""

    file: str
    subset: str | None = None
    split: str | None = None
    language: str | None = None
    fixed: frozenset[str] = frozenset()
    """Those of the three that no column overrides."""
    id_pattern: str | None = None


@dataclass(frozen=True, slots=True)
class Decoded:
    item: Item
    text: Text
    layout: Layout


def decode_table(table: Table, layouts: list[Layout], place: Place, design: Design) -> Iterator[Decoded | Remark]:
    """With languages side by side, a record gives one entry for each language that it has."""
    decoders = [_Decoder(table, layout, place, design, len(layouts) > 1) for layout in layouts]
    for index, record in enumerate(table.records):
        present = (
            [decoder for decoder in decoders if decoder.has(record)] if len(decoders) > 1 and not record.error else []
        )
        name = None
        for decoder in present or decoders[:1]:
            entry = decoder.decode(record, decoder.layout.options[index], name)
            name = entry.item.id if isinstance(entry, Decoded) else entry.item_id
            yield entry


def declared_language(name: str) -> str:
    """`ko` for `Korean` or `KOR`. A tag with a region stays as it is, since `pt-BR` is not `pt-PT`."""
    name = name.strip()
    return name if re.search("[-_]", name) else language_code(name) or name


class _Decoder:
    def __init__(self, table: Table, layout: Layout, place: Place, design: Design, side_by_side: bool) -> None:
        self.layout, self._place, self._design, self._side_by_side = layout, place, design, side_by_side
        self._roles = {role: column for role, column in layout.roles.items() if role not in place.fixed}
        self._factors = [(role, layout.roles[role]) for role in FACTORS if role in layout.roles]
        self._language = layout.language or (place.language if not side_by_side else None) or layout.detected
        self._ordered = not isinstance(layout.shape, KeyAndDistractors)
        # One file may hold a split whose keys are withheld, or a subset of short answers.
        self._hidden_splits: set[str | None] = set()
        self._open_subsets: set[str | None] = set()
        sound = [record.values for record in table.records if record.error is None]
        if layout.keys and "split" in self._roles:
            keyed = {self._role("split", values) for values in sound if not is_hidden(layout.keys.column.get(values))}
            self._hidden_splits = {self._role("split", values) for values in sound} - keyed
        if layout.shape and layout.answer and "subset" in self._roles:
            bare = [
                values
                for values in sound
                if all(column.get(values) in (None, "", [], "[]") for column in layout.shape.columns)
            ]
            if len(bare) > 1:
                sizes = Counter(self._role("subset", values) for values in sound)
                empty = Counter(self._role("subset", values) for values in bare)
                self._open_subsets = {name for name, size in empty.items() if size == sizes[name] > 1}

    def has(self, record: Record) -> bool:
        return not is_blank(self.layout.question.get(record.values))

    def _role(self, role: str, values: dict[str, Any]) -> str | None:
        value = self._roles[role].get(values) if role in self._roles else None
        if is_blank(value):
            return None
        return str(int(value)) if isinstance(value, float) and value.is_integer() else as_text(value)

    def decode(
        self, record: Record, options: Options | BadRecordError | None, shared_id: str | None
    ) -> Decoded | Remark:
        values, place = record.values, self._place
        location = Location(place.file, record.row, record.line)
        own_id, named = self._role("id", values), self._role("language", values)
        if own_id is None and record.error:
            own_id = as_text(values.get("id")) or None
        subset, split = self._role("subset", values) or place.subset, self._role("split", values) or place.split
        language = declared_language(named) if named else self._language
        pair = f"{place.file}#{record.row}" if self._side_by_side else None
        if own_id and place.id_pattern and (match := re.search(place.id_pattern, own_id)):
            pair = match[1] if match.groups() else match[0]
        try:
            if record.error:
                raise BadRecordError("syntax", record.error, "Mend the row.")
            kind, question, choices, keys, answers = self._content(values, options, subset, split)
        except BadRecordError as error:
            content = digest(json.dumps(values, sort_keys=True, default=str), error.message)
            name = own_id or shared_id or content[:12]
            return Remark(
                error.check,
                error.rule,
                "error",
                error.message,
                error.hint,
                location,
                name,
                subset,
                split,
                language,
                pair,
                content,
            )
        item = Item(
            own_id or shared_id or "",
            kind,
            question,
            choices,
            keys,
            answers,
            _passage(self._roles["context"].get(values)) if "context" in self._roles else "",
            subset,
            split,
            language,
            self._role("document", values),
            location,
            values,
            {role: as_text(value) for role, column in self._factors if not is_blank(value := column.get(values))},
            pair=pair,
            own_id=own_id is not None,
            ordered=self._ordered,
        )
        text = text_of(item)
        # These two depend on the item itself, which nothing else has seen yet.
        if not item.id:
            object.__setattr__(item, "id", text.content[:12])
        if kind == "preference":
            object.__setattr__(item, "counted", _counted(item, self._design))
        return Decoded(item, text, self.layout)

    def _content(
        self, values: dict[str, Any], options: Options | BadRecordError | None, subset: str | None, split: str | None
    ) -> tuple[Kind, str, tuple[str, ...], tuple[int, ...], tuple[str, ...]]:
        layout = self.layout
        question = (
            options.question
            if isinstance(options, Options) and options.question is not None
            else layout.question.get(values)
        )
        if is_blank(question) or isinstance(question, list | dict | bytes):
            state = "missing or blank" if is_blank(question) else f"{quote(question)}, not text"
            raise BadRecordError("question", f"{layout.question} is {state}.", "Write the question.")
        raw = layout.answer.get(values) if layout.answer else None
        if options is None or subset in self._open_subsets:
            return "open", as_text(question), (), (), () if layout.hidden else _answers(raw, str(layout.answer))
        if isinstance(options, BadRecordError):
            raise options
        keys: tuple[int, ...] = ()
        if layout.keys:
            keys = () if split in self._hidden_splits else layout.keys.read(raw, options)
        elif layout.kind == "choice" and not layout.hidden and not (keys := options.marked or ()):
            raise BadRecordError("blank-key", "no option is marked as right.", "Mark one.")
        return layout.kind, as_text(question), options.texts, keys, ()


def _passage(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(_passage, value)) if isinstance(value, list) else as_text(value)


def _answers(raw: Any, column: str) -> tuple[str, ...]:
    if isinstance(raw, dict):
        raw = next((raw[name] for name in ("text", "value") if name in raw), raw)
    listed = as_list(raw)
    # Only a list of strings inside a string is a list; "[0, 1]" may well be the answer itself.
    answers = (
        listed
        if listed is not None and (isinstance(raw, list) or all(isinstance(entry, str) for entry in listed))
        else [raw]
    )
    if not answers or any(is_blank(answer) or isinstance(answer, list | dict | bytes) for answer in answers):
        raise BadRecordError("blank-key", f"{column} is {quote(raw)}, but a short answer must be text.", "Fill it in.")
    return tuple(map(as_text, answers))


def _counted(item: Item, design: Design) -> int | None:
    rule = design.counted_option
    if rule is None or len(item.choices) != 2:
        return None
    if isinstance(rule, str):
        return _SLOTS.get(re.sub(r"[\s_]", "", item.value(rule) or "").lower())
    if isinstance(rule, Mapping):
        levels = (item.value(name) for name in ("facet", *design.nested, "axis", *design.nested.values()))
        return next((rule[level] - 1 for level in levels if level and level in rule), None)
    return rule - 1
