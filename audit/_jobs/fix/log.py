"""The record of what `fix` changed."""

from dataclasses import asdict, dataclass
from typing import Any

from audit._jobs.card.filters import ModelFilter
from audit._reports.common import to_json
from checks._core import Location

FORMAT_VERSION = 1


@dataclass(frozen=True)
class RowChange:
    action: str
    id: str
    location: Location


@dataclass(frozen=True)
class DroppedRow(RowChange):
    kept: str | None
    """Where its copy stands, if it was dropped as one."""
    record: dict[str, Any]


@dataclass(frozen=True)
class ReorderedRow(RowChange):
    order: list[int]
    """The old place of each option."""
    key: list[str]
    """The key's letter, before and after."""


@dataclass(frozen=True)
class FixLog:
    benchlint: str
    source: str
    seed: int
    counts: dict[str, int]
    """Rows by action."""
    unbalanced: list[str]
    """The groups whose keys could not be evened out, and why."""
    filters: list[ModelFilter]
    notes: list[str]
    changes: list[RowChange]

    def as_json(self) -> str:
        return to_json({"schema_version": FORMAT_VERSION, **asdict(self)})


def as_json_value(value: Any) -> Any:
    """A dropped record as JSON can hold it."""
    if isinstance(value, dict):
        return {name: as_json_value(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return list(map(as_json_value, value))
    return None if isinstance(value, float) and not abs(value) < float("inf") else value
