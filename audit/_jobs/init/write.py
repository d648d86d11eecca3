"""Writing a first profile beside a benchmark."""

from dataclasses import dataclass
from pathlib import Path

from audit._files import write_file
from audit._jobs.init.starter import starter_profile
from audit._profile.model import FILE_NAME
from audit._sources.assemble import SourcedBenchmark
from checks._core import AuditError


@dataclass(frozen=True)
class StarterProfile:
    text: str
    path: Path | None
    """Where it was written. None for a source that is read-only."""


def write_starter(benchmark: SourcedBenchmark) -> StarterProfile:
    text, source = starter_profile(benchmark), benchmark.sources[0]
    if not source.is_local or not source.root.stat().st_mode & 0o222:
        return StarterProfile(text, None)
    if (target := source.root / FILE_NAME).exists():
        raise AuditError(f"{target} exists already. Edit it, or remove it and run init again.")
    write_file(target, text)
    return StarterProfile(text, target)
