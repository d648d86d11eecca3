"""Rows that are proven copies of others."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from audit._jobs.fix.companions import declared_bookkeeping
from audit._jobs.fix.fixed_order import FixedOrder, Unit
from audit._jobs.fix.verbatim import rich_text, texts_of, why_verbatim
from audit._sources import SourcedBenchmark
from audit._sources.layouts.names import ID_WORDS, words
from audit._sources.layouts.view import Column, columns_besides
from audit._sources.plain_tables import cell
from checks._core import Item, column_key, count, grouped, listed
from checks._text.comparable import texts

_ORDER, _WHITESPACE, _LOOK, _TEXT = "the order of the options", "whitespace", "rich text", "a translation"
_ROW_WORDS = ID_WORDS | {"row", "unnamed", "question", "item", "0"}


@dataclass
class Copies:
    dropped: dict[Item, tuple[str, Item]] = field(default_factory=dict)
    """Each with its reason, and the copy that stays."""
    differences: Counter[str] = field(default_factory=Counter)
    """What keeps the look-alikes that stay."""
    kept: int = 0

    @property
    def notes(self) -> list[str]:
        names = listed([name for name, _ in self.differences.most_common()])
        note = (
            f"Kept {count(self.kept, 'row')} with the text of another, since they differ in {names}. "
            "If such a column is only bookkeeping, name it with --bookkeeping."
        )
        return [note] if self.kept else []


def find_copies(benchmark: SourcedBenchmark, units: Sequence[Unit], fixed: FixedOrder) -> Copies:
    known, found, cells = texts(benchmark), Copies(), _Cells(benchmark, fixed)
    for group in grouped(units, lambda unit: known[unit[0]].identity).values():
        # Test copies come first, and among them the one with the most translations.
        ranked = sorted(group, key=lambda unit: (unit[0].split != "test", -len(unit)))
        seen: dict[tuple[str | None, Hashable], Unit] = {}
        firsts: dict[str | None, Unit] = {}
        for unit in ranked if len(group) > 1 else ():
            split = unit[0].split
            homes = ["test", split] if split == "dev" else [split]
            source = frozenset(cells.of(unit[0]).items())
            twin = next((seen[home, source] for home in homes if (home, source) in seen), None)
            rival = twin or next((firsts[home] for home in homes if home in firsts), None)
            differences = cells.differences(unit, rival) if rival else set()
            # An invalid row stays, and without its source it would pair with another row, or with none.
            if twin and not differences and not fixed.is_frozen(unit) and not fixed.has_invalid_translation(unit):
                found.dropped |= dict.fromkeys(unit, ("duplicate" if twin[0].split == split else "dev-copy", twin[0]))
                continue
            seen.setdefault((split, source), unit)
            firsts.setdefault(split, unit)
            found.differences.update(sorted(differences))
            found.kept += bool(differences)
    return found


class _Cells:
    """All that a row holds but its id, its split and the declared bookkeeping."""

    def __init__(self, benchmark: SourcedBenchmark, fixed: FixedOrder) -> None:
        self._benchmark, self._fixed = benchmark, fixed
        self._parts = {layout: part for part in benchmark.parts for layout in part.layouts}

    def of(self, item: Item) -> dict[str, Hashable]:
        text, values = texts(self._benchmark)[item], dict(item.fields)
        found: dict[str, Hashable] = {_TEXT: text.identity, _LOOK: rich_text(self._benchmark).get(item.location)}
        if item.kind == "preference" or (item.choices and self._fixed.means_its_order(item)):
            found[_ORDER] = (text.options, item.keys, item.counted)
        if why_verbatim(self._benchmark, item):
            found[_WHITESPACE] = tuple(sorted(texts_of(item)))
        for column in self._other_columns(item):
            value = column.get(values)
            found[str(column)] = repr(value) if isinstance(value, list | dict | bytes) else cell(value)
        return {name: value for name, value in found.items() if value}

    def _other_columns(self, item: Item) -> list[Column]:
        part = self._parts[self._benchmark.layouts[item]]
        bookkeeping = declared_bookkeeping(self._benchmark, part)
        compared = []
        for layout in part.layouts:
            told = [layout.question, layout.answer, *map(layout.roles.get, ("context", "id", "split"))]
            compared += [*filter(None, told), *(layout.shape.columns if layout.shape else ())]
        return [
            column
            for column in columns_besides(item.fields, compared)
            if not bookkeeping & {column_key(str(column)), column_key(column.path[0])} and not _numbers_rows(column)
        ]

    def differences(self, unit: Unit, twin: Unit) -> set[str]:
        theirs = {item.language: self.of(item) for item in twin}
        found = set()
        for item in unit:
            own, other = self.of(item), theirs.get(item.language, {}) if unit[1:] else self.of(twin[0])
            found |= {name for name in own.keys() | other.keys() if own.get(name) != other.get(name)}
        return found


def _numbers_rows(column: Column) -> bool:
    """`uuid` and `Unnamed: 0` name the row itself. `image_id` names something else."""
    name = set(words(str(column)))
    return name <= _ROW_WORDS and bool(not name or name & {*ID_WORDS, "row", "unnamed"} - {"num", "number", "hash"})
