"""What reviewers decide."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["accept", "edit", "drop", "unsure"]


@dataclass(frozen=True)
class Edit:
    """An item as a reviewer wants it."""

    context: str
    question: str
    choices: tuple[str, ...] = ()
    keys: tuple[int, ...] = ()
    answers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Copy:
    """Which of several items with the same content is meant."""

    number: int
    """From 1, among those that also share its id, subset and split."""
    of: int


@dataclass(frozen=True)
class Decision:
    item: str
    """The content key."""
    id: str
    reviewer: str
    round: str
    """The pass."""
    time: str
    decision: Verdict
    reason: str = ""
    by: Literal["person", "model"] = "person"
    subset: str | None = None
    split: str | None = None
    copy: Copy | None = None
    edit: Edit | None = None
    findings: tuple[str, ...] = ()
    """The fingerprints of those that the reviewer was shown."""
    answered: str | None = None
    """What the reviewer answered before seeing the key."""
    packet: str = ""
    """A hash of the file that it came in."""


@dataclass(frozen=True)
class ReviewLog:
    decisions: tuple[Decision, ...] = ()
    fault: str | None = None
    """Why the log cannot be read. Only what needs the log fails on it."""
