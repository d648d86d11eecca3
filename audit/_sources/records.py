"""What formats give and layouts take: the records of one file or sheet."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from checks._core import AuditError, Severity

HeaderTest = Callable[[Sequence[str]], bool]
"""Whether some cells look like the column names of a benchmark."""

Changes = Mapping[int, dict[str, Any] | None]
"""New values by row number; None drops the row."""


class NotDataError(AuditError):
    """A file in a data format that holds something else, such as settings."""


@dataclass(slots=True)
class Record:
    values: dict[str, Any]
    row: int
    line: int | None = None
    span: tuple[int, int] | None = None
    """Where it stands in a text file, so that it can be replaced alone."""
    error: str | None = None


class Note(NamedTuple):
    rule: str
    severity: Severity
    message: str
    hint: str
    line: int | None = None


@dataclass
class Table:
    format: str
    records: list[Record]
    name: str | None = None
    """The sheet, or the key in a JSON object."""
    member: str | None = None
    """The file in an archive."""
    encoding: str | None = None
    columns: dict[str, int] = field(default_factory=dict)
    """In a grid, each column's position."""
    headerless: bool = False
    delimiter: str = ""
    spaced: bool = False
    """Whether a space follows each delimiter."""
    notes: list[Note] = field(default_factory=list)
    unfolded: str | None = None
    """How the file's records were made into these, where they are not the same."""
    side_keys: str | None = None
    """The column that holds the keys from a file of their own."""


class Written(float):
    """A number from JSON that remembers its spelling, so that the option 1.50 does not become 1.5."""

    text: str

    def __new__(cls, text: str) -> "Written":
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text

    def __getnewargs__(self) -> tuple[str]:  # type: ignore[override]
        return (self.text,)


class Repeating(dict[str, Any]):
    """A JSON object in which a name repeats. A plain dict would keep only the last."""

    pairs: list[tuple[str, Any]]


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and value != value)


def as_text(value: Any) -> str:
    return value if type(value) is str else "" if value is None or value != value else str(value)


def is_same(first: Any, second: Any) -> bool:
    """Equality for cells: NaN equals itself, and the order of a record's members counts."""
    if isinstance(first, dict) and isinstance(second, dict):
        return is_same(list(first.items()), list(second.items()))
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(is_same, first, second))
    if isinstance(first, bool) != isinstance(second, bool):
        return False
    return bool(first == second or (first != first and second != second))


def dump_json(value: Any, model: str) -> str:
    """JSON spaced and escaped like `model`. Unlike `json.dumps`, it keeps `Written` numbers and repeated names."""
    bare = re.sub(r'"(?:[^"\\]|\\.)*"', '""', model)
    comma, colon = ", " if ", " in bare else ",", ": " if ": " in bare else ":"
    margins = re.findall(r"\r?\n[ \t]*", bare)
    step = margins[0].removeprefix(margins[-1]) if margins else ""
    escaped = model.isascii() and "\\u" in model

    def dump(value: Any, margin: str) -> str:
        if isinstance(value, Written):
            return value.text
        if not isinstance(value, dict | list) or not value:
            return json.dumps(value, ensure_ascii=escaped)
        inner = margin + step
        if isinstance(value, list):
            entries = [dump(entry, inner) for entry in value]
        else:
            entries = [
                f"{dump(name, '')}{colon}{dump(entry, inner)}"
                for name, entry in (value.pairs if isinstance(value, Repeating) else value.items())
            ]
        body = f"{inner}{(',' + inner if margin else comma).join(entries)}{margin}"
        return f"[{body}]" if isinstance(value, list) else f"{{{body}}}"

    return dump(value, margins[-1] if margins else "")
