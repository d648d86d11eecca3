"""Auditing a benchmark."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit import _models
from audit._api.arguments import Names, accepted_findings, flattened, from_files, with_profile
from audit._engine.inputs import open_inputs
from audit._engine.run import run_checks
from audit._files import PathLike, paths_among
from audit._jobs.check.outputs import Outputs
from audit._profile import load_profile
from audit._reports.report import Report
from audit._sources import SourcedBenchmark
from checks._catalog import BUILT_IN
from checks._core import Benchmark, Encoder, Location, Model, Progress, Severity, silent, split_names

if TYPE_CHECKING:
    from audit._jobs.init.write import StarterProfile


def open_model(spec: str, *, base_url: str | None = None) -> Model:
    """Open `hf:NAME_OR_FOLDER` or `openai:NAME`. Its replies are cached."""
    return _models.open_model(spec, base_url)


def run(
    source: Any = None,
    *,
    profile: PathLike | None = None,
    select: Names = None,
    ignore: Names = None,
    fail_on: str = "error",
    baseline: PathLike | None = None,
    seed: int = 0,
    model: Model | str | None = None,
    base_url: str | None = None,
    encoder: Encoder | str | None = None,
    limit: int | None = None,
    responses: Any = None,
    documents: Any = None,
    corpus: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    reports: PathLike | Sequence[PathLike] = (),
    write_baseline: PathLike | None = None,
) -> Report:
    """Audit a `Benchmark`, or anything that `load` reads. The arguments are the flags of `benchlint check`.

    `responses` and `documents` may be tables in memory, and `documents` also a mapping from id to text.
    """
    benchmark, settings = with_profile(source, profile)
    outputs = Outputs(paths_among(*flattened([reports])), Path(write_baseline) if write_baseline else None)
    own_files = benchmark.paths if isinstance(benchmark, SourcedBenchmark) else []
    outputs.refuse_bad_names([*own_files, *paths_among(responses, documents, corpus)], paths_among(baseline))
    accepted = [] if write_baseline else accepted_findings(baseline)
    inputs = open_inputs(
        seed=seed,
        limit=limit,
        model=model,
        base_url=base_url,
        encoder=encoder,
        responses=responses,
        documents=documents,
        corpus=corpus,
        scheduler=scheduler,
        progress=progress,
    )
    report = run_checks(benchmark, settings, inputs, select=select, ignore=ignore, fail_on=fail_on, baseline=accepted)
    return outputs.write(replace(report, dropped_by_fix=partial(_dropped_by_fix, benchmark)), settings)


def _dropped_by_fix(benchmark: Benchmark) -> set[Location] | None:
    from audit._jobs.fix.plan import dropped_rows

    return dropped_rows(benchmark)


def drop_flagged(table: Any, report: Report, *, checks: Names = None, severity: Severity = "error") -> Any:
    """The audited `Dataset`, `DatasetDict`, DataFrame or list, less the rows with a finding at or above `severity`.

    Of duplicates one stays. Waived findings, and statistics such as `position-imbalance`, drop nothing.
    """
    from audit._jobs.flagged import without_flagged

    return without_flagged(table, report, split_names(checks), severity)


def explain(checks: Names = None, *, profile: PathLike | None = None) -> str:
    """The manual pages of some checks or families, or else the list of all checks, with the profile's plug-ins."""
    from audit._reports import manual

    catalog = BUILT_IN if profile is None else load_profile(os.fspath(profile)).catalog
    pages = [manual.page(catalog.by_id[check]) for check in catalog.ids(split_names(checks))]
    return "\n".join(pages) or manual.index(catalog)


def init(source: PathLike, *, profile: PathLike | None = None) -> StarterProfile:
    """Write `benchlint.toml` in the source's folder, from what was detected. An existing one is never overwritten."""
    from audit._jobs.init.write import write_starter

    return write_starter(from_files(source, profile, "init"))
