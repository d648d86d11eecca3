"""A table's columns as one language sees them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from audit._sources.layouts.contents import Contents
from audit._sources.layouts.names import KNOWN_NAMES, NAMES, language_affixes, names_role, plain_key, words
from audit._sources.records import Record
from checks._core import AuditError, column_key, suggestion

_MOST_NESTED = 40
_DEEPEST = 4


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
    contents: Mapping[Column, Contents]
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

    def called(self, names: Iterable[str] | None) -> list[Column]:
        """Those of some named columns that this table has."""
        return [self.columns[key] for key in map(column_key, names or ()) if key in self.columns]

    def likely(self, role: str, taken: Iterable[Column | None] = ()) -> list[Column]:
        found = dict.fromkeys(self.columns[name] for name in NAMES[role] if name in self.columns)
        return sorted((column for column in found if column not in taken), key=lambda column: len(column.path))

    def by_compound_name(self, role: str, taken: Iterable[Column | None] = ()) -> list[Column]:
        """Such as `Short Answer`. Plainer names come first."""
        found = [column for column in self.spare(taken) if names_role(column.path[-1], role)]
        return sorted(found, key=lambda column: (len(column.path), len(words(column.path[-1]))))

    def candidates(self, role: str, taken: Iterable[Column | None] = ()) -> list[Column]:
        return self.likely(role, taken) or self.by_compound_name(role, taken)

    def leaves(self, taken: Iterable[Column | None] = ()) -> list[Column]:
        own_language = set(self.columns.values())
        return [column for column in leaves(self.contents, taken) if column in own_language]

    def spare(self, taken: Iterable[Column | None]) -> list[Column]:
        """The leaves that are free, hold something, and are not marked as another language's."""
        return [
            column
            for column in self.leaves(taken)
            if self.contents[column].values and (column in self.own or not self.is_translation(column))
        ]

    def is_translation(self, column: Column) -> bool:
        stems = [stem for stem, _ in language_affixes(column.path[-1])]
        return any(column_key(stem) in self.columns or column_key(stem) in KNOWN_NAMES for stem in stems)

    def sample(self, column: Column) -> list[Any]:
        return self.contents[column].sample

    def is_scalar(self, column: Column) -> bool:
        return self.contents[column].is_scalar

    def names(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.columns.values())))


def leaves(columns: Collection[Column], taken: Iterable[Column | None]) -> list[Column]:
    """The columns that hold no other, less those in `taken` or inside them."""
    parents = {column.path[:-1] for column in columns}
    used = {column.path for column in taken if column}
    return [
        column
        for column in columns
        if column.path not in parents and not any(column.path[: end + 1] in used for end in range(len(column.path)))
    ]


def plain_view(records: Sequence[Record]) -> View:
    """The columns under their whole names."""
    contents = _contents(records)
    plain: dict[str, Column] = {}
    for column in contents:
        plain.setdefault(column_key(str(column)), column)
    for column in contents:
        plain.setdefault(column_key(column.path[-1]), column)
    for column in contents:
        plain.setdefault(plain_key(column.path[-1]), column)
    return View(plain, records, contents)


def _contents(records: Sequence[Record]) -> dict[Column, Contents]:
    found: dict[Column, Contents] = {}
    holders: dict[tuple[str, ...], list[dict[str, Any]]] = {(): [record.values for record in records]}
    for _ in range(_DEEPEST):
        inner = {}
        for path, objects in holders.items():
            cells = _cells(objects)
            if path and _is_one_value(path[-1], cells):
                continue
            for name, values in cells.items():
                found[Column((*path, name))] = Contents(values)
                if nested := [value for value in values if isinstance(value, dict)]:
                    inner[(*path, name)] = nested
        holders = inner
    return found


def _cells(objects: Sequence[dict[str, Any]]) -> dict[str, list[Any]]:
    cells: dict[str, list[Any]] = defaultdict(list)
    for values in objects:
        for name, value in values.items():
            filled = cells[name]
            if value or value == 0:
                filled.append(value)
    return cells


def _is_one_value(name: str, members: Mapping[str, list[Any]]) -> bool:
    """An object whose names differ from row to row, or are its options, has no columns."""
    return (
        len(members) > _MOST_NESTED
        or column_key(name) in ("mc1targets", "mc2targets", "targetscores")
        or not all(isinstance(member, str) for member in members)
    )


def columns_besides(
    values: Mapping[str, Any], used: Sequence[Column], within: tuple[str, ...] = ()
) -> Iterator[Column]:
    """A record that has a used member gives up its other members."""
    for name, value in values.items():
        column = Column((*within, name))
        if column in used:
            continue
        if isinstance(value, dict) and any(other.within(column) for other in used):
            yield from columns_besides(value, used, column.path)
        else:
            yield column
