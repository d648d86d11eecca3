"""The columns that have no role, and what they have to do with the order of the options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from audit._profile import Columns
from audit._sources import SourcedBenchmark
from audit._sources.layouts.contents import flat_text
from audit._sources.layouts.find_keys import choose_encoding
from audit._sources.layouts.find_shape import KEY_LIKE
from audit._sources.layouts.keys import INDEXES, Keys, as_list
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.names import has_word
from audit._sources.layouts.shapes.base import Options
from audit._sources.layouts.view import Column, columns_besides
from audit._sources.parts import Part
from audit._sources.records import as_text, is_blank
from checks._core import AuditError, Item, column_key, grouped, letter, suggestion
from checks._text.pointing import names_an_option

_SURE = 0.9
_ENOUGH = 10
"""So many cells do not agree with the key by chance."""
_PER_OPTION = re.compile(r"[A-Ja-j][\W_](.+)|(.+?)[\W_]?[A-Ja-j\d]")
_NUMBERS = re.compile(r"-?[\d.]+%?(?:[,;| ]+-?[\d.]+%?)+")
_PICKS = re.compile(r"answer|pick|pred|guess|cho[is]|vote|annot|respons|select|human|model|rater")
_EXPLAINS = re.compile(
    r"expl|^exp$|rational|solution|reason|analys|justif|feedback|comment|hint|why|note|\bcot\b|해설|풀이|설명|解析|解释|解説|объясн|поясн|решени"
)


@dataclass
class Companions:
    keys: list[Keys] = field(default_factory=list)
    """Columns that give the key once more. They move with it."""
    parallel: list[str] = field(default_factory=list)
    """Records with a member for each option column. They move too."""
    per_option: list[list[str]] = field(default_factory=list)
    """Lists, or runs of columns, that may hold something for each option. They pin their items."""
    picks: list[Column] = field(default_factory=list)
    """Columns that seem to name an option that need not be the key, as a reader's answer does. They pin too."""
    prose: list[Column] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    """Columns of small numbers that have nothing to do with the key, by their name or their values. They are only named."""

    def pin(self, item: Item) -> str | None:
        """Why these columns keep an item's options where they are."""
        values = dict(item.fields)
        for names in self.per_option:
            cells = [values.get(name) for name in names] if names[1:] else _entries(values.get(names[0]))
            if len(set(map(flat_text, cells))) > 1:
                return f"values in {names[0]} that may follow the options' order"
        if column := next((column for column in self.picks if flat_text(column.get(values)).strip()), None):
            return f"a value in {column} that may name an option"
        for column in self.prose:
            if _names_by_place(flat_text(column.get(values)), item, _explains(column)):
                return f"text in {column} that may name an option"
        return None


def with_bookkeeping(benchmark: SourcedBenchmark, given: Sequence[str]) -> SourcedBenchmark:
    """The benchmark, with these columns added to those that its profile calls bookkeeping."""
    if not given:
        return benchmark
    present = {name for item in benchmark.items for name in item.fields} | {
        one.column for one in benchmark.unused_columns
    }
    names = [name.strip() for entry in given for name in ([entry] if entry in present else entry.split(","))]
    for name in names:
        if column_key(name) not in map(column_key, present):
            raise AuditError(f"--bookkeeping names {name!r}, but there is no such column. {suggestion(name, present)}")
    declared = benchmark.profile.columns
    columns = replace(declared, bookkeeping=(*(declared.bookkeeping or ()), *names))
    return replace(benchmark, profile=replace(benchmark.profile, columns=columns))


def declared_bookkeeping(benchmark: SourcedBenchmark, part: Part) -> set[str]:
    return {column_key(name) for one in (benchmark.profile, part.spec) for name in one.columns.bookkeeping or ()}


def find_companions(benchmark: SourcedBenchmark) -> dict[Layout, Companions]:
    parts = {layout: part for part in benchmark.parts for layout in part.layouts}
    keyed = (item for item in (*benchmark.items, *benchmark.repeats) if item.keys)
    return {
        layout: _companions(layout, parts[layout], items, declared_bookkeeping(benchmark, parts[layout]))
        for layout, items in grouped(keyed, benchmark.layouts.__getitem__).items()
    }


def _companions(layout: Layout, part: Part, items: list[Item], bookkeeping: set[str]) -> Companions:
    assert layout.shape
    found, records = Companions(), [dict(item.fields) for item in items]
    used = [column for own in part.layouts for column in own.columns]
    others = list(dict.fromkeys(column for record in records for column in columns_besides(record, used)))
    options = [layout.shape.read(record) for record in records] if others else []
    content = [column for column in others if column_key(str(column)) not in bookkeeping]
    # Such as rationale_A to rationale_D, or A_ko to D_ko.
    lettered = filter(None, (_PER_OPTION.fullmatch(str(column)) for column in content if not column.path[1:]))
    for series in grouped(lettered, lambda match: match.groups()).values():
        if len(series) == max(len(item.choices) for item in items):
            found.per_option.append([match[0] for match in series])
    for column in others:
        cells = [column.get(record) for record in records]
        if all(isinstance(cell, dict) and list(cell) == list(map(str, layout.shape.columns)) for cell in cells):
            found.parallel.append(str(column))
        elif (
            not _take_as_key(found, column, layout, list(zip(cells, options, items, strict=True)), column in content)
            and column in content
        ):
            if not column.path[1:] and _has_one_for_each(cells, items):
                found.per_option.append([str(column)])
            elif _PICKS.search(str(column).lower()) and _are_lists_of_marks(cells):
                found.picks.append(column)
            found.prose.append(column)
    return found


def _entries(cell: Any) -> list[Any]:
    """Of a list, a record by label such as `{"A": 9}`, numbers in a row, or a mask such as `1000`."""
    if isinstance(cell, dict):
        return list(cell.values()) if all(KEY_LIKE.fullmatch(str(name)) for name in cell) else []
    if isinstance(cell, str) and _NUMBERS.fullmatch(cell):
        return re.split(r"[,;| ]+", cell)
    return list(cell) if isinstance(cell, str) and re.fullmatch("0*10*", cell) else as_list(cell) or []


def _are_lists_of_marks(cells: Sequence[Any]) -> bool:
    entries = [entry for cell in cells for entry in as_list(cell) or ()]
    return bool(entries) and all(KEY_LIKE.fullmatch(as_text(entry)) for entry in entries)


def _has_one_for_each(cells: Sequence[Any], items: Sequence[Item]) -> bool:
    sizes = [(len(_entries(cell)), len(item.choices)) for cell, item in zip(cells, items, strict=True) if cell]
    return bool(sizes) and all(size == wanted for size, wanted in sizes)


def _take_as_key(
    found: Companions, column: Column, layout: Layout, rows: list[tuple[Any, Options, Item]], is_content: bool
) -> bool:
    assert layout.shape
    filled = [row for row in rows if isinstance(row[0], str | int | float) and 0 < len(as_text(row[0]).strip()) < 12]
    if 2 * len(filled) <= sum(not is_blank(row[0]) for row in rows):
        return False
    best = choose_encoding(column, [row[:2] for row in filled], Columns(), layout.shape.columns)
    if not best or best.fit < _SURE or best.keys.encoding == "option text" or best.keys.plural:
        return False
    agreeing = sum(best.keys.attempt(cell, own) == item.keys for cell, own, item in filled)
    named = any(word in str(column).lower() for word in ("answer", "label", "gold", "correct", "key"))
    varies = len({as_text(cell) for cell, *_ in filled}) > 1
    # A column of zeros agrees with keys that are all first, and says nothing by that.
    telling = named or len({item.keys for *_, item in filled}) > 1
    if telling and agreeing >= max(_SURE * len(filled) if named else len(filled), min(_ENOUGH, len(rows))):
        found.keys.append(best.keys)
    elif is_content and (_PICKS.search(str(column).lower()) or (varies and best.keys.encoding not in INDEXES)):
        found.picks.append(column)
    elif is_content and (named or varies):
        found.doubtful.append(str(column))
    return True


def _explains(column: Column) -> bool:
    return has_word(str(column), "explanation") or bool(_EXPLAINS.search(str(column).lower()))


def _names_by_place(text: str, item: Item, explains: bool) -> bool:
    """Whether text names an option, as an explanation does, or lists them, as a ready-made prompt does."""
    lists_them = all(
        f"{letter(at)}. {option}" in text or f"{letter(at)}) {option}" in text
        for at, option in enumerate(item.choices[:2])
    )
    return lists_them or names_an_option(text, len(item.choices), explains)
