"""One question of a benchmark, and where it came from."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

Kind = Literal["choice", "open", "preference"]


def digest(*parts: str) -> str:
    """A short hash of some texts that is the same on every machine."""
    return hashlib.blake2b("\x1f".join(parts).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without its case and spacing, so that `Option 1` is `option_1`."""
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a file. `row` counts records from 1; `line` is None in formats that have no lines."""

    file: str
    row: int | None = None
    line: int | None = None

    def __str__(self) -> str:
        if self.line is not None:
            return f"{self.file}:{self.line}"
        return self.file if self.row is None else f"{self.file}:row {self.row}"


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A question in one language. Its text is kept as written."""

    id: str
    kind: Kind
    question: str
    choices: tuple[str, ...] = ()
    keys: tuple[int, ...] = ()
    """Positions of the right options, from 0. Empty where the key is hidden or there is none."""
    answers: tuple[str, ...] = ()
    """The accepted answers of an open item."""
    context: str = ""
    subset: str | None = None
    split: str | None = None
    language: str | None = None
    document: str | None = None
    location: Location = Location("<memory>")
    fields: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The record as read."""
    factors: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The detected domain, modality, facet and axis."""
    counted: int | None = None
    """Position of a preference item's counted pole, from 0, where the profile declares it."""
    pair: str | None = field(default=None, repr=False)
    """What this item shares with its translations."""
    own_id: bool = field(default=True, repr=False)
    """False where the id was derived from the content."""
    ordered: bool = field(default=True, repr=False)
    """False where the file gives the key apart from the distractors, so that no option has a position."""
    extras: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The columns that have no role and yet tell look-alike items apart, each with this item's value."""
    inferred_context: bool = field(default=False, repr=False)
    """True where the passage's column was known by what it holds. A fingerprint without the passage also matches."""

    @property
    def answer(self) -> int | None:
        """The position of the right option, if there is exactly one."""
        return self.keys[0] if len(self.keys) == 1 else None

    def value(self, name: str) -> str | None:
        """A field as text: the file's own column of that name first, then a detected one."""
        roles = {"subset": self.subset, "split": self.split, "language": self.language, "document": self.document}
        return field_text(self.fields, name, self.factors.get(name, roles.get(name)))


def field_text(fields: Mapping[str, Any], name: str, otherwise: str | None = None) -> str | None:
    """A record's field in any spelling of its name, where `a.b` reaches into a nested record. None if it is blank."""
    found: Any = fields.get(name)
    if name not in fields:
        key = column_key(name)
        found = next((value for column, value in fields.items() if column_key(column) == key), None)
    if found is None and "." in name:
        found = fields
        for step in name.split("."):
            found = found.get(step) if isinstance(found, Mapping) else None
    if found is None:
        found = otherwise
    return None if found is None or not str(found).strip() else str(found)
