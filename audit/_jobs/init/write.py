"""Writing a first profile beside a benchmark."""

import os
from dataclasses import dataclass
from pathlib import Path

from audit._files import write_file
from audit._jobs.init.starter import starter_profile
from audit._profile.model import FILE_NAME
from audit._sources.assemble import SourcedBenchmark
from audit._sources.discovery.source import Source
from checks._core import AuditError


@dataclass(frozen=True)
class StarterProfile:
    text: str
    path: Path | None
    """Where it was written. None for a source that is read-only."""


def write_starter(benchmark: SourcedBenchmark) -> StarterProfile:
    source = benchmark.sources[0]
    text = starter_profile(benchmark, _extends(benchmark.profile.origin, source))
    if not source.is_local or not source.root.stat().st_mode & 0o222:
        return StarterProfile(text, None)
    if (target := source.root / FILE_NAME).exists():
        raise AuditError(f"{target} exists already. Edit it, or remove it and run init again.")
    write_file(target, text)
    return StarterProfile(text, target)


def _extends(origin: str | None, source: Source) -> str | None:
    """The profile in force, as one in the source's folder must name it."""
    if origin is None or not source.is_local or not Path(origin).is_file():
        return None if origin and Path(origin) == source.root / FILE_NAME else origin
    return Path(os.path.relpath(origin, source.root)).as_posix()
