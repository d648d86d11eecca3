"""A table's columns as one language sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from audit._sources.layouts.names import NAMES, language_affixes, plain_key
from audit._sources.records import Record
from checks._core import AuditError, column_key, suggestion

_SAMPLE = 200
_MOST_NESTED = 40


@dataclass(frozen=True, slots=True)
class Column:
    """A field of a record, perhaps a nested one."""

    path: tuple[str, ...]

    def __str__(self) -> str:
        return ".".join(self.path)

    def get(self, values: dict[str, Any]) -> Any:
        if len(self.path) == 1:
            return values.get(self.path[0])
        found: Any = values
        for step in self.path:
            found = found.get(step) if isinstance(found, dict) else None
        return found

    def within(self, other: "Column") -> bool:
        return self.path[: len(other.path)] == other.path

    def put(self, values: dict[str, Any], value: Any) -> None:
        for step in self.path[:-1]:
            values = values[step]
        values[self.path[-1]] = value


@dataclass(frozen=True)
class View:
    columns: dict[str, Column]
    """By `column_key` of the name without its language; a nested column also by its last name."""
    records: Sequence[Record]
    language: str | None = None
    own: frozenset[Column] = frozenset()
    """The columns that carry this language's affix or, in the view without one, that have such a twin."""

    def named(self, name: str, role: str) -> Column:
        """The column that a profile names."""
        stems = [stem for stem, _ in language_affixes(name)] if self.language or self.own else []
        exact = [column for column in self.columns.values() if str(column) == name]
        for key in map(column_key, (name, *stems)):
            if self.columns.get(key) in self.own:
                return self.columns[key]
        if found := exact[0] if exact else self.columns.get(column_key(name)):
            return found
        raise AuditError(
            f"the profile takes {role} from {name!r}, but there is no such column. {suggestion(name, self.names())}"
        )

    def likely(self, role: str, taken: Iterable[Column | None] = ()) -> list[Column]:
        found = dict.fromkeys(self.columns[name] for name in NAMES[role] if name in self.columns)
        return sorted((column for column in found if column not in taken), key=lambda column: len(column.path))

    def sample(self, column: Column) -> list[Any]:
        """Up to a few hundred values, from all over the table, that are not empty."""
        step = max(1, len(self.records) // _SAMPLE)
        for records in (self.records[::step], self.records):
            if values := [value for record in records if (value := column.get(record.values)) not in (None, "", [])]:
                return values[: 2 * _SAMPLE]
        return []

    def is_scalar(self, column: Column) -> bool:
        values = self.sample(column)
        return 2 * sum(isinstance(value, dict | list | bytes) for value in values) <= len(values)

    def names(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.columns.values())))


def views(records: Sequence[Record], question: str | None) -> list[View]:
    """One view, or one for each language where languages stand side by side."""
    columns = _columns(records)
    plain: dict[str, Column] = {}
    for column in columns:
        plain.setdefault(column_key(str(column)), column)
    for column in columns:
        plain.setdefault(column_key(column.path[-1]), column)
    for column in columns:
        plain.setdefault(plain_key(column.path[-1]), column)
    affixed: dict[str, dict[str, Column]] = {}
    for column in columns:
        for stem, language in language_affixes(str(column)):
            affixed.setdefault(language, {}).setdefault(column_key(stem), column)
    wanted = [question, *(stem for stem, _ in language_affixes(question))] if question else NAMES["question"]
    asks = {column_key(name) for name in wanted}
    found = [
        View({**plain, **own}, records, language, frozenset(own.values()))
        for language, own in affixed.items()
        if asks & own.keys()
    ]
    translated = {column for view in found for column in view.own}
    twins = {
        plain[key] for view in found for key, column in view.columns.items() if column in view.own and key in plain
    }
    base = View(plain, records, None, frozenset(twins - translated))
    stems = asks & {key for view in found for key, column in view.columns.items() if column in view.own}
    has_own = any(
        key in plain and plain[key] not in translated and not isinstance((base.sample(plain[key]) or [{}])[0], dict)
        for key in stems
    )
    return [base, *found] if has_own or not found else found


def _columns(records: Sequence[Record]) -> list[Column]:
    paths: dict[tuple[str, ...], None] = {
        (name,): None for shape in dict.fromkeys(tuple(record.values) for record in records) for name in shape
    }
    level = [((), record.values) for record in records[:: max(1, len(records) // _SAMPLE)]]
    nested: list[tuple[tuple[str, ...], dict[str, Any]]] = list(level)
    for _ in range(3):
        nested = [
            ((*path, name), value)
            for path, values in nested
            for name, value in values.items()
            if isinstance(value, dict)
        ]
        inner: dict[tuple[str, ...], dict[str, None]] = {}
        for path, values in nested:
            inner.setdefault(path, {}).update(dict.fromkeys(values))
        # An object whose names differ from row to row, or are its options, is a value and has no columns.
        fixed = {
            path
            for path, names in inner.items()
            if len(names) <= _MOST_NESTED and column_key(path[-1]) not in ("mc1targets", "mc2targets", "targetscores")
        }
        paths |= {(*path, name): None for path, names in inner.items() if path in fixed for name in names}
        nested = [entry for entry in nested if entry[0] in fixed]
    return [Column(path) for path in paths]
