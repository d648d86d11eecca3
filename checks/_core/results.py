"""What an audit returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from checks._core.item import Location

Severity = Literal["error", "warning", "note"]
Status = Literal["passed", "flagged", "not_applicable", "skipped", "inconclusive", "error"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


@dataclass(frozen=True, slots=True)
class Finding:
    """One cause, with every item and place that it touches."""

    severity: Severity
    message: str
    hint: str
    fingerprint: str
    subset: str | None = None
    item_ids: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    waiver: str | None = None
    """The reason given for accepting it."""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    size: float | None = None
    """How bad a statistic is; larger is worse."""
    parts: tuple["Finding", ...] = field(default=(), repr=False)
    """The findings that were folded into this one."""
    aliases: tuple[str, ...] = field(default=(), repr=False)
    """The fingerprints that an earlier release may have given it, so that waivers keep matching."""

    @property
    def cases(self) -> tuple["Finding", ...]:
        """The findings that were folded into this one, under its waiver; or else itself."""
        return tuple(replace(part, waiver=self.waiver or part.waiver) for part in self.parts) or (self,)


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: str
    status: Status
    examined: int = 0
    reason: str | None = None
    summary: str = ""
    """The check's figure, in a few words."""
    metrics: Mapping[str, Any] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
