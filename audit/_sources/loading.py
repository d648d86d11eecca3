"""From what a user names, and a profile, to the tables that are read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from audit._profile import load_profile
from audit._profile.model import FILE_NAME, Profile, SourceSpec
from audit._sources.assemble import SourcedBenchmark, assemble
from audit._sources.discovery.files import matches_any
from audit._sources.discovery.keys_files import keys_files
from audit._sources.discovery.locate import locate
from audit._sources.discovery.source import DataFile, Source
from audit._sources.discovery.upward import folders_upward
from audit._sources.formats.arrow import memory_hash, read_memory
from audit._sources.parts import Part, Unread, read_entry, with_layouts
from audit._sources.side_keys import SideKeys, read_side_keys
from checks._core import AuditError, listed
from checks._core.grouping import grouped

_Entry = tuple[DataFile, SourceSpec]


def load_sources(given: Sequence[Any], profile: Profile | str | os.PathLike[str] | None) -> SourcedBenchmark:
    """Each is a SOURCE string, a path, or a table in memory."""
    sources = [locate(os.fspath(source)) for source in given if isinstance(source, str | os.PathLike)]
    if not isinstance(profile, Profile):
        profile = _find_profile(profile, sources, nothing_given=not given)
    declared = [(locate(spec.path), spec) for spec in profile.sources]
    if declared and (not given or _holds_profile(sources, profile)):
        entries = _declared_entries(declared)
        outcomes = _not_declared(sources, entries)
        sources = sources or [found for found, _ in declared]
    elif given:
        entries, outcomes = _given_entries(sources, declared), []
    else:
        raise AuditError("no SOURCE was given, and no profile lists [[sources]]. Try: benchlint check sample:heritage")
    outcomes += read_entries(entries, profile)
    for source in given:
        if not isinstance(source, str | os.PathLike):
            outcomes += _in_memory(source, profile)
    return assemble(outcomes, sources, profile)


def _find_profile(name: str | os.PathLike[str] | None, sources: list[Source], nothing_given: bool) -> Profile:
    if name is not None:
        return load_profile(os.fspath(name))
    starts = [(Path(), None)] if nothing_given else [(found.root, found.top) for found in sources]
    nearest = (
        next((folder / FILE_NAME for folder in folders_upward(*start) if (folder / FILE_NAME).is_file()), None)
        for start in starts
    )
    found = {path.resolve(): path for path in nearest if path}
    if len(found) > 1:
        raise AuditError(
            f"the sources have profiles of their own: {listed(list(found.values()))}. Choose one with --profile."
        )
    return load_profile(next(iter(found.values()))) if found else Profile()


def _holds_profile(sources: Sequence[Source], profile: Profile) -> bool:
    """Whether the one source is the folder of the profile, whose [[sources]] then say what is read."""
    origin = Path(profile.origin or "").absolute()
    return len(sources) == 1 and sources[0].is_folder and origin == (sources[0].root / FILE_NAME).absolute()


def _declared_entries(declared: Sequence[tuple[Source, SourceSpec]]) -> list[_Entry]:
    """A file that has an entry of its own is not read again with its folder."""
    alone = {entry.path.resolve() for found, _ in declared if not found.is_folder for entry in found.entries}
    return [
        (entry, spec)
        for found, spec in declared
        for entry in found.entries
        if not found.is_folder or entry.path.resolve() not in alone
    ]


def _not_declared(sources: Sequence[Source], entries: Sequence[_Entry]) -> list[Part | Unread]:
    read = {entry.path.resolve() for entry, _ in entries}
    return [
        Unread(entry.shown, "the profile's [[sources]] do not name it.", None)
        for found in sources
        for entry in found.entries
        if entry.path.resolve() not in read
    ]


def _given_entries(sources: Sequence[Source], declared: Sequence[tuple[Source, SourceSpec]]) -> list[_Entry]:
    specs = {entry.path.resolve(): spec for entry, spec in _declared_entries(declared)}
    # A file that two sources name is read once, but a card may list it under two splits.
    by_file = {
        path: own
        for found in sources
        for path, own in grouped(found.entries, lambda entry: entry.path.absolute()).items()
    }
    return [(entry, specs.get(path.resolve(), SourceSpec(""))) for path, own in by_file.items() for entry in own]


def read_entries(entries: Sequence[_Entry], profile: Profile) -> list[Part | Unread]:
    """A file of keys is read with its items, and not as a table of its own."""
    excluded = [entry for entry, _ in entries if matches_any(entry.path, profile.reading.exclude)]
    entries = [(entry, spec) for entry, spec in entries if entry not in excluded]
    outcomes: list[Part | Unread] = [Unread(entry.shown, "the profile excludes it.", None) for entry in excluded]
    candidates = keys_files([entry.path for entry, _ in entries])
    side_keys = [_side_keys(spec, candidates.get(entry.path, [])) for entry, spec in entries]
    holding_keys = {side.path.resolve() for side in side_keys if side}
    for (entry, spec), side in zip(entries, side_keys, strict=True):
        if entry.path.resolve() not in holding_keys:
            outcomes += read_entry(entry, spec, profile, side_keys=side)
    joined = {one.side_keys.path.resolve() for one in outcomes if isinstance(one, Part) and one.side_keys}
    unjoined = [entry for entry, _ in entries if entry.path.resolve() in holding_keys - joined]
    return outcomes + [
        Unread(entry.shown, "it seems to hold keys, but they fit no table.", "warning") for entry in unjoined
    ]


def _side_keys(spec: SourceSpec, candidates: Sequence[Path]) -> SideKeys | None:
    paths = candidates if spec.keys is None else [Path(spec.keys)] if spec.keys else []
    for path in paths:
        try:
            if side := read_side_keys(path):
                return side
        except (AuditError, OSError) as error:
            raise AuditError(f"{path}, which seems to hold keys, cannot be read: {error}") from None
    if spec.keys:
        raise AuditError(f"{spec.keys} holds no keys. Write one on each line, or a table with an id and an answer.")
    return None


def _in_memory(source: Any, profile: Profile) -> Iterable[Part | Unread]:
    for split, rows in source.items() if isinstance(source, Mapping) else [(getattr(source, "_split", None), source)]:
        table = read_memory(rows)
        name = f"<{type(rows).__name__}{f' {split}' if split else ''}>"
        entry = DataFile(Path("memory"), name, split=str(split) if isinstance(source, Mapping) else None)
        yield with_layouts(Part(entry, SourceSpec(""), table, memory_hash(table)), profile)
