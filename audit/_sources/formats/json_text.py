"""JSON and JSON Lines, told apart by content."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from sys import intern
from typing import Any

from audit._sources.formats import limits
from audit._sources.records import HeaderTest, NotDataError, Record, Repeating, Table, Written
from checks._core import AuditError

_SPACE = re.compile(r"\s*")
_OWN_OUTPUTS = ({"benchlint"}, {"findings"}, {"changes", "counts"})
"""A report that was saved beside the data has fields such as `question` too, and would be read as items."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Each line would otherwise have its own copy of every name.
    if len(plain := {intern(name): value for name, value in pairs}) == len(pairs):
        return plain
    repeating = Repeating(plain)
    repeating.pairs = pairs
    return repeating


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=Written)


class _Cursor:
    """Walks a JSON text value by value, which gives each record its line and span."""

    def __init__(self, text: str, at: int = 0) -> None:
        self.text, self.at = text, at
        self._line, self._counted = 1, 0

    def peek(self) -> str:
        self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.text[self.at : self.at + 1]

    def expect(self, marks: str) -> str:
        if not (mark := self.peek()) or mark not in marks:
            raise json.JSONDecodeError(f"Expecting {' or '.join(map(repr, marks))}", self.text, self.at)
        self.at += 1
        return mark

    def value(self) -> Any:
        self.peek()
        start = self.at
        value, self.at = _DECODER.raw_decode(self.text, start)
        _check(value, self.text, start, self.at)
        return value

    def record(self, row: int) -> Record:
        self.peek()
        start = self.at
        self._line += self.text.count("\n", self._counted, start)
        self._counted = start
        return _record(self.value(), row, self._line, (start, self.at))

    def entries(self, brackets: str) -> Iterator[int]:
        self.expect(brackets[0])
        row, done = 0, self.peek() == brackets[1] and bool(self.expect(brackets[1]))
        while not done:
            yield (row := row + 1)
            done = self.expect(f",{brackets[1]}") != ","

    def array(self) -> list[Record]:
        return [self.record(row) for row in self.entries("[]")]

    def members(self) -> dict[str, list[Record] | Record]:
        found: dict[str, list[Record] | Record] = {}
        for row in self.entries("{}"):
            name = str(self.value())
            self.expect(":")
            if name in found:
                raise AuditError(f"the name {name!r} is given twice at the top level. Keep one.")
            found[name] = self.array() if self.peek() == "[" else self.record(row)
        return found


def _check(value: Any, text: str, start: int, end: int) -> None:
    if (
        end - start > limits.FIELD_CHARACTERS
        or text.count("[", start, end) + text.count("{", start, end) > limits.NESTING
    ):
        limits.check_value(value)


def _record(value: Any, row: int, line: int | None, span: tuple[int, int] | None) -> Record:
    if not isinstance(value, dict):
        return Record(
            {}, row, line, span, f"the record is {json.dumps(value, ensure_ascii=False)[:40]}, not a JSON object."
        )
    if isinstance(value, Repeating):
        names = [name for name, _ in value.pairs]
        return Record(
            value,
            row,
            line,
            span,
            f"the field {next(name for name in names if names.count(name) > 1)!r} is given twice.",
        )
    return Record(value, row, line, span)


def read_json(text: str, lines_expected: bool, is_header: HeaderTest) -> list[Table]:
    try:
        if lines_expected:
            records = _lines(text)
            if 2 * sum(record.error is None for record in records) > len(records) > 1:
                return [Table("jsonl", records)]
        try:
            return _document(text, is_header)
        except NotDataError:
            if lines_expected:
                return [Table("jsonl", _lines(text))]
            raise
        except ValueError as error:
            records = _lines(text)
            broken_array = text.lstrip().startswith("[") and text.rstrip()[-1] in "],"
            if not broken_array and 2 * sum(record.error is None for record in records) >= (
                1 if lines_expected else len(records)
            ):
                return [Table("jsonl", records)]
            raise AuditError(f"invalid JSON: {error}. Mend the file there.") from None
    except RecursionError:
        raise AuditError(limits.TOO_DEEP) from None


def _lines(text: str) -> list[Record]:
    records: list[Record] = []
    # Not splitlines(): JSON strings may hold U+2028 and its kin as they are. Nor split(), which would copy the file.
    for number, match in enumerate(re.finditer(".*\n?" if "\n" in text else "[^\r]*\r?", text), 1):
        line, start = match[0], match.start()
        if body := line.strip().lstrip("\ufeff"):
            first = start + line.index(body[0])
            span = (first, first + len(body))
            try:
                value = _DECODER.decode(body)
            except ValueError as error:
                cause = (
                    f"{error.msg.removesuffix(' at')} at column {error.colno}"
                    if isinstance(error, json.JSONDecodeError)
                    else error
                )
                named = re.search(r'"id"\s*:\s*"?([^",}]+)', body)
                values = {"id": named[1]} if named else {}
                records.append(Record(values, len(records) + 1, number, span, f"invalid JSON: {cause}."))
            else:
                _check(value, body, 0, len(body))
                records.append(_record(value, len(records) + 1, number, span))
    return records


def _document(text: str, is_header: HeaderTest) -> list[Table]:
    cursor = _Cursor(text)
    if not cursor.peek():
        return [Table("jsonl", [])]
    if cursor.peek() == "[":
        records = cursor.array()
        if cursor.peek():
            raise json.JSONDecodeError("Extra data", text, cursor.at)
        return [_of_arrays(records, text) or Table("json", records)]
    members = cursor.members()
    if cursor.peek():  # Objects one after another, perhaps each over several lines.
        cursor, records = _Cursor(text), []
        while cursor.peek():
            records.append(cursor.record(len(records) + 1))
        return [Table("jsonl", records)]
    return _unwrap(members, text, is_header)


def _of_arrays(records: list[Record], text: str) -> Table | None:
    """Records that are all arrays are the rows of a table with no header."""
    spans = [record.span for record in records if record.span]
    if not spans or any(text[start] != "[" for start, _ in spans):
        return None
    for record, (start, _) in zip(records, spans, strict=True):
        cells = _DECODER.raw_decode(text, start)[0]
        record.values, record.error = {str(place): cell for place, cell in enumerate(cells, 1)}, None
    return Table("json", records, headerless=True)


def _unwrap(members: dict[str, list[Record] | Record], text: str, is_header: HeaderTest) -> list[Table]:
    """Find the records in a top-level object."""
    if "schema_version" in members and any(members.keys() >= names for names in _OWN_OUTPUTS):
        raise NotDataError("it is a report or baseline of benchlint's own.")
    lists = _lists(members)
    if not lists and isinstance(inner := members.get("data"), Record) and inner.values and inner.span:
        lists = _lists(_Cursor(text, inner.span[0]).members())
    scalars = any(isinstance(one, Record) and not one.values for one in members.values())
    if scalars and is_header(list(members)) and not any("question" in found[0].values for found in lists.values()):
        return [Table("jsonl", [_Cursor(text).record(1)])]  # The object is itself the only record.
    if lists:
        return [Table("json", records, name if len(lists) > 1 else None) for name, records in lists.items()]
    whole = _DECODER.decode(text)
    values = list(whole.values())
    if _is_frame(whole):
        return [
            Table("json", _numbered(dict(zip(map(str, whole["columns"]), row, strict=True)) for row in whole["data"]))
        ]
    if len(values) > 1 and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [Table("json", _numbered(dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)))]
    if values and all(isinstance(value, dict) for value in values):
        if values[0] and all(name.isdigit() for name in values[0]):  # Columns of rows, as pandas writes them.
            rows = dict.fromkeys(row for value in values for row in value)
            return [Table("json", _numbered({name: column.get(row) for name, column in whole.items()} for row in rows))]
        named = [(name, record) for name, record in members.items() if isinstance(record, Record)]
        if len(named) > 1 and all(record.values.keys() & named[0][1].values.keys() for _, record in named):
            return [
                Table(
                    "json",
                    [Record({"id": name, **one.values}, one.row, one.line, None, one.error) for name, one in named],
                )
            ]
    names = Counter(re.findall(r'"([^"\\]{1,40})"\s*:', text))
    if is_header([name for name, times in names.items() if times > 1]):
        raise AuditError("it seems to hold items, but in no list of records. Write them as JSON Lines.")
    raise NotDataError("the JSON holds no list of records.")


def _is_frame(whole: dict[str, Any]) -> bool:
    """Column names beside rows of cells, as pandas writes with `orient="split"`."""
    names, rows = whole.get("columns"), whole.get("data")
    return (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(row, list) and len(row) == len(names) for row in rows)
    )


def _lists(members: dict[str, list[Record] | Record]) -> dict[str, list[Record]]:
    return {
        name: found
        for name, found in members.items()
        if isinstance(found, list) and any(record.values for record in found)
    }


def _numbered(rows: Iterator[dict[str, Any]]) -> list[Record]:
    return [Record(values, row) for row, values in enumerate(rows, 1)]
