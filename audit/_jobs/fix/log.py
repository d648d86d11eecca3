"""The record of what `fix` changed."""

import json
from base64 import b64encode
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from audit._jobs.card.filters import FIX_LOG, ModelFilter
from audit._reports.common import to_json
from checks._core import AuditError, Location

FORMAT_VERSION = 1


Decider = TypedDict("Decider", {"reviewer": str, "pass": str, "reason": str})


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
    decided_by: list[Decider] = field(default_factory=list)


@dataclass(frozen=True)
class EditedRow(RowChange):
    columns: list[str]
    """Every other column of the row is as it was."""


@dataclass(frozen=True)
class RewordedRow(EditedRow):
    before: dict[str, Any]
    decided_by: list[Decider]


@dataclass(frozen=True)
class ReorderedRow(EditedRow):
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
    moved_unchecked: int = 0
    """Items that were reordered although their language has no word list."""
    earlier: list[dict[str, Any]] = field(default_factory=list)
    """The logs of earlier runs on these files, oldest first, each as it was written."""

    def as_json(self) -> str:
        return to_json({"schema_version": FORMAT_VERSION, **asdict(self)})


def earlier_logs(folder: Path) -> list[dict[str, Any]]:
    if not (path := folder / FIX_LOG).exists():
        return []
    try:
        latest = json.loads(path.read_text(encoding="utf-8"))
        return [*latest.pop("earlier", []), latest]
    except (ValueError, TypeError, AttributeError):
        raise AuditError(f"{path} is not a log of `benchlint fix`. Restore or remove it.") from None


def as_json_value(value: Any) -> Any:
    """A dropped record as JSON can hold it."""
    if isinstance(value, dict):
        return {name: as_json_value(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json_value, value))
    if isinstance(value, bytes):
        return {"base64": b64encode(value).decode()}
    return None if isinstance(value, float) and not abs(value) < float("inf") else value
