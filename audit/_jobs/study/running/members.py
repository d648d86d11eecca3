"""The models of a study, each with its own server and conditions."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from audit._models import open_model
from audit._models.backend import KEY_VARIABLE
from audit._profile.validation import refuse_unknown, validated
from audit._sources.formats import read_bytes
from audit._sources.formats.encoding import decode
from checks._core import AuditError, Model, Progress, listed

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Conditions:
    runs: int
    languages: tuple[str, ...]
    """Empty for all."""
    temperatures: tuple[float, ...]
    reasoning: bool

    def __post_init__(self) -> None:
        if self.runs < 1 or not self.temperatures or not all(0 <= one <= 10 for one in self.temperatures):
            raise AuditError("runs must be 1 or more, and each temperature between 0 and 10.")


@dataclass(frozen=True)
class Member:
    model: Model
    name: str
    conditions: Conditions
    origin: str | None = None
    is_optional: bool = False
    """If so, the others are still run when its server refuses it."""


@dataclass(frozen=True)
class Entry:
    """A `[[models]]` table. A condition that it leaves out is the command line's."""

    model: str
    name: str | None = None
    base_url: str | None = None
    key_variable: str | None = None
    origin: str | None = None
    runs: int | None = None
    languages: tuple[str, ...] | None = None
    temperatures: tuple[float, ...] | None = None
    reasoning: bool | None = None


def read_panel(path: Path, usual: Conditions, progress: Progress) -> list[Member]:
    try:
        content = tomllib.loads(decode(read_bytes(path)).text)
        refuse_unknown(content, ("version", "models"), "")
        if content.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise AuditError(f"its version must be {FORMAT_VERSION}. Upgrade benchlint to read a later one.")
        if not isinstance(tables := content.get("models"), list) or not tables:
            raise AuditError("it needs a [[models]] table for each model.")
        entries: list[Entry] = [validated(table, Entry, "models") for table in tables]
        _require_keys(entries)
        return [_member(entry, usual, progress) for entry in entries]
    except (AuditError, tomllib.TOMLDecodeError) as error:
        raise AuditError(f"{path}: {error}") from None


def _require_keys(entries: Sequence[Entry]) -> None:
    names = list(dict.fromkeys(entry.key_variable for entry in entries if entry.key_variable))
    if not all(re.fullmatch("[A-Z_][A-Z0-9_]*", name) or name in os.environ for name in names):
        raise AuditError("key_variable must be the name of an environment variable, and never the key itself.")
    if unset := [name for name in names if not os.environ.get(name, "").strip()]:
        raise AuditError(f"these variables are not set: {listed(unset, 20)}.")


def _member(entry: Entry, usual: Conditions, progress: Progress) -> Member:
    # A server that the file names gets only the key that the file names.
    variable = entry.key_variable or ("" if entry.base_url else KEY_VARIABLE)
    own = {field.name: value for field in fields(Conditions) if (value := getattr(entry, field.name)) is not None}
    model = open_model(entry.model, entry.base_url, progress, variable)
    return Member(model, entry.name or entry.model, replace(usual, **own), entry.origin, is_optional=True)


def require_distinct(members: Sequence[Member]) -> None:
    names = Counter(member.name for member in members)
    if twice := [member.name for member in members if member.is_optional and names[member.name] > 1]:
        raise AuditError(f"the panel has {twice[0]} twice. Give each a name of its own.")
