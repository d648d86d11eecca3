"""The files that `datasets` loads for each config and split of a card."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from audit._sources.discovery.card import CardFile, Pattern
from checks._core import AuditError


class Listed(NamedTuple):
    """A card's pattern, with the files that it matches."""

    pattern: Pattern
    loads_as: str
    """The split for `datasets`, also where the card names none."""
    files: list[Path]


def resolve_card(card: CardFile, shown: str) -> list[Listed]:
    """A card with sizes and no configs speaks of the splits that `datasets` finds by the files' names."""
    has_sizes = any(stated.claim.table is None for stated in card.stated)
    patterns = card.patterns or ([Pattern("default", None, None)] if has_sizes else [])
    for pattern in patterns:
        named = Path(pattern.folder, pattern.glob or "")
        if named.is_absolute() or ".." in named.parts or ":" in str(named):
            raise AuditError(f"{shown}: config {pattern.config!r} names {str(named)!r}, which is outside the folder.")
    return [listed for pattern in patterns for listed in _resolve(pattern, card.path.parent / pattern.folder)]


def _resolve(pattern: Pattern, folder: Path) -> Iterator[Listed]:
    if pattern.glob is not None:
        yield Listed(pattern, pattern.split or "train", _matches(pattern.glob, folder))
        return
    from datasets.data_files import get_data_patterns

    try:
        by_split = get_data_patterns(glob.escape(folder.resolve().as_posix()))
    except (FileNotFoundError, ValueError):
        by_split = {"train": []}
    for split, globs in by_split.items():
        files = dict.fromkeys(path for one in globs for path in _matches(one, folder))
        yield Listed(pattern, str(split), list(files))


def _matches(pattern: str, folder: Path) -> list[Path]:
    # Importing `datasets` takes a second, which a plain path does not need.
    if not glob.has_magic(pattern):
        return [folder / pattern] if (folder / pattern).is_file() else []
    from datasets.data_files import resolve_pattern

    base = folder.resolve()
    try:
        found = resolve_pattern(pattern.removeprefix("./"), glob.escape(base.as_posix()))
    except (FileNotFoundError, ValueError):
        return []
    return [folder / Path(name).relative_to(base) for name in sorted(found)]
