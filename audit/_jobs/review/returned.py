"""What comes back from a reviewer, before it is checked."""

from typing import Any, NamedTuple


class Returned(NamedTuple):
    place: str
    entry: dict[str, Any]
    """The keys of a line of the log."""
    fault: str | None = None
