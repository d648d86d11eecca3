"""A folder as a source. Its card, which may stand above it, decides which files are read."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from audit._sources.discovery.card import CardFile, Pattern, read_card
from audit._sources.discovery.configs import Listed, resolve_card
from audit._sources.discovery.files import PLAIN_TEXT, data_files, list_folder, why_not_data
from audit._sources.discovery.source import DataFile, Source
from audit._sources.discovery.upward import folders_upward
from checks._core import AuditError, UnreadFile, grouped, listed


def locate_folder(folder: Path, name: str, top: Path | None = None) -> Source:
    source, listing = Source(name, folder, [], is_folder=True, top=top), list_folder(folder)
    resolved = _find_card(source)
    if source.card and source.card.patterns:
        _follow_configs(source, resolved, listing.data)
    if not source.entries:
        source.entries, source.unlisted = [DataFile(path, _shown(source, path)) for path in listing.data], []
    for (config, split), own in grouped(resolved, lambda one: (one.pattern.config, one.loads_as)).items():
        source.splits[config, split] = [_from_root(source, path) for one in own for path in one.files]
    read = {entry.path for entry in source.entries}
    source.left += [UnreadFile(_shown(source, path), reason) for path, reason in listing.left if path not in read]
    if not source.entries:
        others = f" It has {listed([path.name for path, _ in listing.left])}." if listing.left else ""
        raise AuditError(f"{name}: no JSON, JSON Lines, CSV, TSV, Parquet, Arrow or Excel file in this folder.{others}")
    return source


def _from_root(source: Source, path: Path) -> Path:
    return source.root / os.path.relpath(path, source.root)


def _is_inside(source: Source, path: Path) -> bool:
    return Path(os.path.relpath(path, source.root)).parts[:1] != ("..",)


def _shown(source: Source, path: Path) -> str:
    if source.is_local and not _is_inside(source, path):
        return os.path.normpath(path)
    relative = Path(os.path.relpath(path, source.root)).as_posix()
    return relative if source.name == "." else f"{source.name.rstrip('/')}/{relative}"


def _find_card(source: Source) -> list[Listed]:
    """The nearest README that says something of these files, or else the folder's own."""
    for folder in folders_upward(source.root, source.top):
        if not (path := folder / "README.md").is_file():
            continue
        shown = _shown(source, path)
        card = read_card(path, shown)
        if folder == source.root:
            source.card, source.card_shown = card, shown
        if card.metadata or card.stated:
            resolved = [_data_only(one) for one in resolve_card(card, shown)]
            if folder == source.root or _speaks_of(source, card, resolved):
                source.card, source.card_shown = card, shown
                return resolved
    return []


def _data_only(one: Listed) -> Listed:
    """A pattern may also match pictures or scripts, which `datasets` passes over."""
    if one.pattern.glob and (not glob.has_magic(one.pattern.glob) or one.pattern.glob.endswith(PLAIN_TEXT)):
        return one
    return one._replace(files=[path for path in one.files if why_not_data(path) is None])


def _speaks_of(source: Source, card: CardFile, resolved: Sequence[Listed]) -> bool:
    if card.patterns:
        named = [card.path.parent / str(pattern) for pattern in card.patterns]
        return any(_is_inside(source, path) for path in (*named, *(path for one in resolved for path in one.files)))
    is_data_folder = os.path.relpath(source.root, card.path.parent) == "data"
    return is_data_folder or all(_is_inside(source, path) for path in data_files(card.path.parent))


def _follow_configs(source: Source, resolved: Sequence[Listed], data: Sequence[Path]) -> None:
    assert source.card
    for pattern, own in grouped(resolved, lambda one: one.pattern).items():
        files = [path for one in own for path in one.files]
        source.configs.setdefault(pattern.config, []).extend(_shown(source, path) for path in files)
        if not files and _is_inside(source, source.card.path.parent / str(pattern)):
            source.unmatched.append((pattern.config, str(pattern)))
    claims = [(_from_root(source, path), one) for one in resolved for path in one.files]
    source.is_part = not all(_is_inside(source, path) for path, _ in claims)
    for (path, _), same in grouped(claims, lambda claim: (claim[0], claim[1].pattern.field)).items():
        if _is_inside(source, path):
            source.entries += _entries(source, path, [one.pattern for _, one in same])
    claimed = {path for path, _ in claims}
    source.unlisted = [_shown(source, path) for path in data if path not in claimed]


def _entries(source: Source, path: Path, patterns: Sequence[Pattern]) -> list[DataFile]:
    """A file that several configs name belongs to the narrowest. One that a config lists under two splits is in both."""
    narrowest = min(patterns, key=lambda pattern: len(source.configs[pattern.config]))
    splits = [narrowest.split]
    for own in grouped(patterns, lambda pattern: pattern.config).values():
        if len(named := list(dict.fromkeys(pattern.split for pattern in own))) > len(splits):
            splits = named
    subset = narrowest.config if len(source.configs) > 1 else None
    return [
        DataFile(path, _shown(source, path), subset, split, narrowest.field, narrowest.delimiter) for split in splits
    ]
