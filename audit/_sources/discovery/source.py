"""A SOURCE, once its files are known."""

from dataclasses import dataclass, field
from pathlib import Path

from audit._sources.discovery.card import CardFile
from checks._core import UnreadFile

MANIFEST = "benchlint-manifest.json"
"""The file in which an export says what it holds."""


@dataclass(frozen=True)
class DataFile:
    path: Path
    shown: str
    subset: str | None = None
    """The card's config, where it has several."""
    split: str | None = None
    field: str | None = None
    delimiter: str | None = None


@dataclass
class Source:
    name: str
    root: Path
    """The folder that paths are read relative to."""
    entries: list[DataFile]
    is_folder: bool = False
    top: Path | None = None
    """Where the search for a profile or a card ends. None: at the repository's root."""
    left: list[UnreadFile] = field(default_factory=list)
    """The files that are not data."""
    card: CardFile | None = None
    card_shown: str = ""
    configs: dict[str, list[str]] = field(default_factory=dict)
    splits: dict[tuple[str, str], list[Path]] = field(default_factory=dict)
    """The files that `datasets` loads, by config and split."""
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    """Configs' patterns that match no file."""
    unlisted: list[str] = field(default_factory=list)
    """Data files that no config names."""
    is_part: bool = False
    """Whether the card also names files outside this folder."""

    @property
    def is_local(self) -> bool:
        """Whether the files are the user's own, and not a sample or a download."""
        return self.top is None
