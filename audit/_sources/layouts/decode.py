"""Records to drafts of items. Every record gives a draft, which holds either content or the reason why it has none."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from audit._sources.layouts.contents import flat_text
from audit._sources.layouts.keys import as_list, is_hidden
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import FACTORS
from audit._sources.layouts.shapes.base import BadRecordError, Options
from audit._sources.records import Record, Table, as_text, is_blank
from checks._core import Kind, Location, digest, quote
from checks._text.comparable import Text, text_of


class Content(NamedTuple):
    kind: Kind
    context: str
    question: str
    choices: tuple[str, ...] = ()
    keys: tuple[int, ...] = ()
    answers: tuple[str, ...] = ()


@dataclass(slots=True, eq=False)
class Draft:
    """What a record says in one language. Its place and its pair are settled once all files are known."""

    layout: Layout
    record: Record
    location: Location
    id: str
    own_id: bool
    content: Content | BadRecordError
    text: Text | None
    """None for a rejected record."""
    subset: str | None
    split: str | None
    language: str | None
    document: str | None
    factors: dict[str, str]
    pair: str | None = None
    extras: tuple[tuple[str, str], ...] = ()


def decode_table(table: Table, layouts: list[Layout], file: str) -> list[Draft]:
    """With languages side by side, a record gives a draft for each language that it has."""
    decoders, drafts = [_Decoder(table, layout, file) for layout in layouts], []
    for index, record in enumerate(table.records):
        present = decoders[:1]
        if len(decoders) > 1 and not record.error:
            present = [decoder for decoder in decoders if decoder.has(record)] or present
        shared_id = None
        for decoder in present:
            draft = decoder.decode(record, decoder.layout.options[index], shared_id)
            if len(decoders) > 1:
                draft.pair, shared_id = f"{file}#{record.row}", draft.id
            drafts.append(draft)
    for layout in layouts:
        layout.options = []
    return drafts


def rejection_hash(record: Record, error: BadRecordError) -> str:
    return digest(json.dumps(record.values, sort_keys=True, default=str), error.message)


class _Decoder:
    def __init__(self, table: Table, layout: Layout, file: str) -> None:
        self.layout, self._file, self._roles = layout, file, layout.roles
        self._factors = [(role, layout.roles[role]) for role in FACTORS if role in layout.roles]
        sound = [record.values for record in table.records if record.error is None]
        self._hidden_splits = self._splits_without_keys(sound)
        self._open_subsets = self._subsets_without_options(sound)

    def _splits_without_keys(self, rows: list[dict[str, Any]]) -> set[str | None]:
        if not self.layout.keys or "split" not in self._roles:
            return set()
        column = self.layout.keys.column
        keyed = {self._role("split", values) for values in rows if not is_hidden(column.get(values))}
        return {self._role("split", values) for values in rows} - keyed

    def _subsets_without_options(self, rows: list[dict[str, Any]]) -> set[str | None]:
        """One file may hold a subset of short answers beside its choice items."""
        if not self.layout.shape or not self.layout.answer or "subset" not in self._roles:
            return set()
        columns = self.layout.shape.columns
        bare = [values for values in rows if all(column.get(values) in (None, "", [], "[]") for column in columns)]
        if len(bare) < 2:
            return set()
        sizes = Counter(self._role("subset", values) for values in rows)
        empty = Counter(self._role("subset", values) for values in bare)
        return {name for name, size in empty.items() if size == sizes[name] > 1}

    def has(self, record: Record) -> bool:
        return self.layout.question is None or not is_blank(self.layout.question.get(record.values))

    def _role(self, role: str, values: dict[str, Any]) -> str | None:
        value = self._roles[role].get(values) if role in self._roles else None
        if is_blank(value):
            return None
        return str(int(value)) if isinstance(value, float) and value.is_integer() else as_text(value)

    def decode(self, record: Record, options: Options | BadRecordError | None, shared_id: str | None) -> Draft:
        values = record.values
        own_id, subset, split = self._role("id", values), self._role("subset", values), self._role("split", values)
        if own_id is None and record.error:
            own_id = as_text(values.get("id")) or None
        content: Content | BadRecordError
        try:
            content = self._content(record, options, subset, split)
            text = text_of(content.context, content.question, content.choices, content.keys, content.answers)
            derived_id = text.content[:12]
        except BadRecordError as error:
            content, text, derived_id = error.with_traceback(None), None, rejection_hash(record, error)[:12]
        return Draft(
            layout=self.layout,
            record=record,
            location=Location(self._file, record.row, record.line),
            id=own_id or shared_id or derived_id,
            own_id=own_id is not None,
            content=content,
            text=text,
            subset=subset,
            split=split,
            language=self._role("language", values),
            document=self._role("document", values),
            factors={
                role: as_text(value) for role, column in self._factors if not is_blank(value := column.get(values))
            },
        )

    def _content(
        self, record: Record, options: Options | BadRecordError | None, subset: str | None, split: str | None
    ) -> Content:
        if record.error:
            raise BadRecordError("syntax", record.error, "Mend the row.")
        layout, values = self.layout, record.values
        context = flat_text(self._roles["context"].get(values)) if "context" in self._roles else ""
        question = self._question(values, options)
        raw = layout.answer.get(values) if layout.answer else None
        if options is None or subset in self._open_subsets:
            keyless = layout.hidden or _is_unanswerable(values)
            return Content("open", context, question, answers=() if keyless else _answers(raw, str(layout.answer)))
        if isinstance(options, BadRecordError):
            raise options
        keys: tuple[int, ...] = ()
        if layout.keys:
            keys = () if split in self._hidden_splits else layout.keys.read(raw, options)
        elif layout.kind == "choice" and not layout.hidden and not (keys := options.marked or ()):
            raise BadRecordError("blank-key", "no option is marked as right.", "Mark one.")
        return Content(layout.kind, context, question, options.texts, keys)

    def _question(self, values: dict[str, Any], options: Options | BadRecordError | None) -> str:
        if self.layout.question is None:
            return ""
        question = self.layout.question.get(values)
        if isinstance(options, Options) and options.question is not None:
            question = options.question
        if is_blank(question) or isinstance(question, list | dict | bytes):
            state = "missing or blank" if is_blank(question) else f"{quote(question)}, not text"
            raise BadRecordError("question", f"{self.layout.question} is {state}.", "Write the question.")
        return as_text(question)


def _is_unanswerable(values: dict[str, Any]) -> bool:
    """Whether the record says that its passage holds no answer."""
    return (
        values.get("is_impossible") is True or values.get("unanswerable") is True or values.get("answerable") is False
    )


def _answer_text(value: Any) -> Any:
    """An answer may be a record that also says where in the passage it stands."""
    if isinstance(value, list) and [type(entry) for entry in value] in ([int, str], [str, int]):
        return next(entry for entry in value if isinstance(entry, str))
    if not isinstance(value, dict):
        return value
    return next((value[name] for name in ("text", "value", "answer", "input_text") if name in value), value)


def _answers(raw: Any, column: str) -> tuple[str, ...]:
    raw = [_answer_text(entry) for entry in raw] if isinstance(raw, list) else _answer_text(raw)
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
