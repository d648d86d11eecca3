"""What a run of `draft` returns, which is also its stored record."""

from dataclasses import dataclass, field
from pathlib import Path

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Estimate:
    """Tokens are reckoned from the bytes, since each model counts its own way."""

    fewest_calls: int
    """If every draft were kept."""
    most_calls: int
    prompt_tokens: int
    """Of the most calls, as are `reply_tokens` and `judge_calls`."""
    reply_tokens: int
    judge_calls: int


@dataclass(frozen=True)
class DraftResult:
    source: str
    documents: int
    passages: int
    set_aside: dict[str, str]
    """Files and documents that were not drafted from, each with its reason."""
    seed: int
    estimate: Estimate | None = None
    """Only after a dry run."""
    out: Path | None = None
    teacher: dict[str, str] | None = None
    judge: dict[str, str] | None = None
    drafted: int = 0
    kept: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    """A count for each gate, in the order of the gates."""
    examples: dict[str, str] = field(default_factory=dict)
    """The first reason that each gate gave."""
    calls: dict[str, int] = field(default_factory=dict)
    """The teacher's, by outcome."""
    stopped: str | None = None
    """At `items`, at the end of the `passages` or of the `budget`, or after `failures`."""
    unverified: str | None = None
    """Why the items count as unverified, if they do."""
    sizes: dict[str, dict[str, int]] = field(default_factory=dict)
    """The new items, by subset and split."""
    notices: list[str] = field(default_factory=list)
    obstacle: str | None = None
    """Why the run did not do its job."""

    @property
    def exit_code(self) -> int:
        return 2 if self.obstacle else 0
