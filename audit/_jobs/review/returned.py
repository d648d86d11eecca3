"""What comes back from a reviewer, before it is checked."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Returned(NamedTuple):
    place: str
    entry: dict[str, Any]
    """The keys of a line of the log."""
    fault: str | None = None
    restored: Sequence[str] = ()
    """Cells of an edit that a spreadsheet seems to have converted, and whose originals were put back."""
