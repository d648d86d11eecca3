"""From what a user names, and a profile, to the tables that are read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from audit._profile import load_profile
from audit._profile.model import FILE_NAME, Profile, SourceSpec
from audit._sources.assemble import SourcedBenchmark, assemble
from audit._sources.discovery.locate import DataFile, Source, locate
from audit._sources.formats.arrow import memory_hash, read_memory
from audit._sources.parts import Part, Unread, read_entry, with_layouts
from checks._core import AuditError, listed


def load_sources(given: Sequence[Any], profile: Profile | str | os.PathLike[str] | None) -> SourcedBenchmark:
    """Each is a SOURCE string, a path, or a table in memory."""
    sources = [locate(os.fspath(source)) for source in given if isinstance(source, str | os.PathLike)]
    if not isinstance(profile, Profile):
        profile = _find_profile(profile, sources, nothing_given=not given)
    whole_folder = (
        len(sources) == 1
        and sources[0].is_folder
        and Path(profile.origin or "").absolute() == (sources[0].root / FILE_NAME).absolute()
    )
    declared = [(locate(spec.path), spec) for spec in profile.sources]
    if declared and (not given or whole_folder):
        entries = [(entry, spec) for found, spec in declared for entry in found.entries]
        sources = sources or [found for found, _ in declared]
    elif not given:
        raise AuditError("no SOURCE was given, and no profile lists [[sources]]. Try: benchlint check sample:heritage")
    else:
        specs = {entry.path.resolve(): spec for found, spec in declared for entry in found.entries}
        files = {entry.path.absolute(): entry for found in sources for entry in found.entries}
        entries = [(entry, specs.get(path.resolve(), SourceSpec(""))) for path, entry in files.items()]
    outcomes = [outcome for entry, spec in entries for outcome in read_entry(entry, spec, profile)]
    outcomes += [
        outcome
        for source in given
        if not isinstance(source, str | os.PathLike)
        for outcome in _in_memory(source, profile)
    ]
    return assemble(outcomes, sources, profile)


def _find_profile(name: str | os.PathLike[str] | None, sources: list[Source], nothing_given: bool) -> Profile:
    if name is not None:
        return load_profile(os.fspath(name))
    folders = [Path()] if nothing_given else [found.root for found in sources]
    beside = {
        (folder / FILE_NAME).resolve(): folder / FILE_NAME for folder in folders if (folder / FILE_NAME).is_file()
    }
    if len(beside) > 1:
        raise AuditError(
            f"the sources have profiles of their own: {listed(list(beside.values()))}. Choose one with --profile."
        )
    return load_profile(next(iter(beside.values()))) if beside else Profile()


def _in_memory(source: Any, profile: Profile) -> Iterable[Part | Unread]:
    for split, rows in source.items() if isinstance(source, Mapping) else [(getattr(source, "_split", None), source)]:
        table = read_memory(rows)
        name = f"<{type(rows).__name__}{f' {split}' if split else ''}>"
        entry = DataFile(Path("memory"), name, split=str(split) if isinstance(source, Mapping) else None)
        yield with_layouts(Part(entry, SourceSpec(""), table, memory_hash(table)), profile)
