"""Options that have a column each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from audit._sources.layouts.shapes.base import BadRecordError, Options, Shape, option_texts, typed_like
from audit._sources.layouts.shapes.listed import ListColumn
from audit._sources.layouts.view import Column
from audit._sources.records import is_blank
from checks._core import letter


@dataclass(frozen=True)
class ColumnSeries(Shape):
    """A column for each option."""

    ordered = True
    series: tuple[Column, ...]
    ragged: bool
    """Whether empty cells at the end mean fewer options."""

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.series

    def describe(self) -> list[str]:
        return list(map(str, self.columns))

    def read(self, values: dict[str, Any]) -> Options:
        cells = [column.get(values) for column in self.series]
        while cells and is_blank(cells[-1]):
            last = self.series[len(cells) - 1]
            if not self.ragged and last.path[0] in values:
                hint = "Write the option. If items may have fewer options, set [columns] ragged = true."
                raise BadRecordError("blank-option", f"option {letter(len(cells) - 1)} ({last}) is blank.", hint)
            cells.pop()
        return Options(option_texts(cells))

    def write(self, values: dict[str, Any], order: Sequence[int], texts: Sequence[str]) -> None:
        cells = [column.get(values) for column in self.series]
        for column, source, text in zip(self.series, order, texts, strict=False):
            column.put(values, typed_like(cells[source], text))


@dataclass(frozen=True)
class KeyAndDistractors(ColumnSeries):
    """The right answer in the first column, and a wrong one in each of the others."""

    ordered = False

    def read(self, values: dict[str, Any]) -> Options:
        return super().read(values)._replace(marked=(0,))


@dataclass(frozen=True)
class KeyAndList(Shape):
    """The right answer in one column, and a list of wrong ones in another."""

    ordered = False
    key: Column
    distractors: ListColumn

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.key, self.distractors.column)

    def describe(self) -> list[str]:
        return list(map(str, self.columns))

    def read(self, values: dict[str, Any]) -> Options:
        wrong = self.distractors.container(values)
        if not isinstance(wrong, list):
            raise BadRecordError("options", f"{self.distractors.column} is not a list.", 'Write it as ["one", "two"].')
        return Options(option_texts([self.key.get(values), *wrong]), marked=(0,))

    def write(self, values: dict[str, Any], order: Sequence[int], texts: Sequence[str]) -> None:
        self.key.put(values, typed_like(self.key.get(values), texts[0]))
        self.distractors.write(values, range(len(texts) - 1), texts[1:])
