"""What all shapes share."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from audit._sources.layouts.view import Column
from audit._sources.records import as_text, is_blank
from checks._core import letter, quote


class BadRecordError(Exception):
    """Why one record cannot become an item."""

    def __init__(self, rule: str, message: str, hint: str, check: str = "invalid-record") -> None:
        super().__init__(message)
        self.rule, self.message, self.hint, self.check = rule, message, hint, check


class Options(NamedTuple):
    texts: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """What the record itself calls them."""
    marked: tuple[int, ...] | None = None
    """The keys, where the options carry them."""
    question: str | None = None
    """The question without the options, where they stood inside it."""


class Shape(Protocol):
    ordered: ClassVar[bool]
    """False where the key stands apart from the distractors, so that no option has a position."""

    @property
    def columns(self) -> tuple[Column, ...]: ...

    def read(self, values: dict[str, Any]) -> Options: ...

    def write(self, values: dict[str, Any], order: Sequence[int], texts: Sequence[str]) -> None:
        """Place `p` takes the option that stood at `order[p]`, with the text `texts[p]`. `values` is changed in place."""

    def names_fields(self, values: dict[str, Any]) -> bool:
        """Whether the options are the names of a record's fields, whose order a typed file fixes for all rows."""
        return False

    def describe(self) -> str | list[str]: ...


def option_texts(values: list[Any]) -> tuple[str, ...]:
    for place, value in enumerate(values):
        if type(value) is not str or not value.strip():
            if is_blank(value):
                state = "blank" if isinstance(value, str) else "null"
                hint = "Write the option. If a reader turned None or NA into null, read the source as text."
                raise BadRecordError("blank-option", f"option {letter(place)} is {state}.", hint)
            if isinstance(value, list | dict | bytes):
                raise BadRecordError(
                    "options", f"option {letter(place)} is {quote(value)}, not text.", "Give each option as text."
                )
    if len(values) < 2:
        raise BadRecordError(
            "options", f"the item has {'only one option' if values else 'no options'}.", "Give it two or more."
        )
    return tuple(map(as_text, values))


def typed_like(value: Any, text: str) -> Any:
    """A number stays a number, if its text is unchanged."""
    return value if as_text(value) == text else text
