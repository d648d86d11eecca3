"""What the public functions do with their arguments before a job begins."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit._engine.baseline import read_baseline
from audit._engine.waivers import Accepted
from audit._files import PathLike
from audit._profile import load_profile
from audit._profile.model import Profile
from audit._sources import SourcedBenchmark
from audit._sources.loading import load_sources
from checks._core import AuditError, Benchmark

if TYPE_CHECKING:
    from audit._reports.stored import Stored


Names = str | Iterable[str] | None
"""Names in a list, or separated by commas."""


def load(*sources: Any, profile: PathLike | None = None) -> Benchmark:
    """Read a benchmark from files, folders, globs, `git:REVISION`, `hf://datasets/…`, `sample:NAME`, or tables in memory.

    Rows that cannot be items are kept in `Benchmark.rejected`. Raises `AuditError` if nothing can be read.
    """
    if any(isinstance(source, list | tuple) and not source for source in sources):
        # With no source at all, the working folder's profile would supply other items.
        raise AuditError("the list is empty, so there is nothing to read.")
    return load_sources(flattened(sources), profile)


def flattened(arguments: Iterable[Any]) -> list[Any]:
    """Where one thing may be given, so may a list of them. A list of dicts is one table."""
    found: list[Any] = []
    for argument in arguments:
        is_list = isinstance(argument, list | tuple) and not any(isinstance(row, Mapping) for row in argument)
        found += argument if is_list else [argument]
    return found


def accepted_findings(baseline: PathLike | None) -> list[Accepted]:
    return [] if baseline is None else read_baseline(Path(baseline))


def stored_reports(paths: PathLike | Sequence[PathLike]) -> list[Stored]:
    from audit._reports.stored import read_report

    return [read_report(Path(path)) for path in flattened([paths])]


def with_profile(source: Any, profile: PathLike | None) -> tuple[Benchmark, Profile]:
    if source is None:
        source = load(profile=profile)
    elif not isinstance(source, Benchmark):
        source = load(source, profile=profile)
    if isinstance(source, SourcedBenchmark):
        if profile is not None and source.profile.origin != os.fspath(profile):
            raise AuditError("a profile also decides how files are read, so pass it to load(), not to run().")
        return source, source.profile
    if profile is None:
        return source, Profile()
    settings = load_profile(os.fspath(profile))
    declared = replace(
        source,
        design=settings.design,
        translation=settings.translation,
        words=settings.words,
        expectations=settings.expectations,
    )
    return declared, settings


def from_files(source: Any, profile: PathLike | None, command: str) -> SourcedBenchmark:
    benchmark, _ = with_profile(source, profile)
    if not isinstance(benchmark, SourcedBenchmark) or any(file.format == "memory" for file in benchmark.files):
        raise AuditError(f"{command} works on files. Save the table first, as with to_parquet, and pass its path.")
    return benchmark
