"""How the records of a table hold items."""

from collections.abc import Container, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, cast

from audit._sources.layouts.keys import Keys
from audit._sources.layouts.shapes.base import BadRecordError, Options, Shape
from audit._sources.layouts.view import Column
from audit._sources.records import Note
from checks._core import ColumnMapping, Kind


@dataclass(eq=False)
class Layout:
    """The columns of one language's items."""

    kind: Kind
    question: Column | None
    """None where the options are the whole item."""
    shape: Shape | None
    options: list[Options | BadRecordError | None]
    """Each record's options, read once, and kept until the records are decoded."""
    roles: dict[str, Column]
    language: str | None
    """The language that the columns' names give."""
    detected: str
    answer: Column | None = None
    keys: Keys | None = None
    hidden: bool = False
    inferred_context: bool = False
    """Whether the passage's column was known by what it holds."""
    notes: list[Note] = field(default_factory=list)
    key_notes: tuple[Note, ...] = ()

    @property
    def ordered(self) -> bool:
        return self.shape is None or self.shape.ordered

    @property
    def columns(self) -> list[Column]:
        """Every column that has a role."""
        found = (self.question, self.answer, *(self.shape.columns if self.shape else ()), *self.roles.values())
        return [column for column in found if column]

    def mapping(self, without: Container[str] = ()) -> ColumnMapping:
        """`without` names the roles that something other than a column decides."""
        found = ColumnMapping(kind=self.kind, question=str(self.question or ""))
        if self.shape:
            found["choices"] = self.shape.describe()
        if self.answer:
            found["answer"] = str(self.answer)
        if self.keys:
            found["answer_encoding"] = self.keys.encoding + (f" ({self.keys.plural})" if self.keys.plural else "")
        elif self.hidden and self.kind == "choice":
            found["key"] = "hidden"
        elif self.kind == "choice":
            found["key"] = "marked in the options" if self.ordered else "first column"
        roles = {role: str(column) for role, column in self.roles.items() if role not in without}
        return found | cast(ColumnMapping, roles)

    def write_options(
        self,
        values: dict[str, Any],
        original: dict[str, Any],
        order: Sequence[int],
        texts: Sequence[str],
        keys: Sequence[Keys],
    ) -> None:
        """Put the options of `original` into `values` in a new order, and move these key columns with them.

        All is read from `original`, so that a column that two languages share is not moved twice.
        """
        assert self.shape
        old, scratch = self.shape.read(original), deepcopy(original)
        self.shape.write(scratch, order, texts)
        for one in keys:
            one.write(scratch, old, order, texts)
        for column in (*self.shape.columns, *(one.column for one in keys)):
            if column.get(scratch) is not None:
                column.put(values, column.get(scratch))
