"""The public functions: one for each command. They only wire the layers below, and import a job when it is called."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit import _models, _reports
from audit._engine.baseline import read_baseline
from audit._engine.inputs import as_model, open_inputs, open_panel
from audit._engine.run import run_checks
from audit._engine.waivers import Accepted
from audit._files import PathLike, paths_among, protect, write_file
from audit._jobs.check.outputs import Outputs
from audit._profile import load_profile
from audit._profile.model import Profile
from audit._reports.report import Report
from audit._sources.assemble import SourcedBenchmark
from audit._sources.loading import load_sources
from checks._catalog import BUILT_IN
from checks._core import AuditError, Benchmark, Encoder, Inputs, Model, Progress, Severity, silent, split_names

if TYPE_CHECKING:
    from audit._jobs.card.write import CardResult
    from audit._jobs.diff.changes import Diff
    from audit._jobs.export.write import ExportResult
    from audit._jobs.fix.repair import FixResult
    from audit._jobs.init.write import StarterProfile
    from audit._jobs.score.figures import Scores
    from audit._jobs.study.figures import Study
    from audit._jobs.study.run import StudyRun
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
    return load_sources(_flattened(sources), profile)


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
    benchmark, settings = _with_profile(source, profile)
    outputs = Outputs(paths_among(*_flattened([reports])), Path(write_baseline) if write_baseline else None)
    own_files = benchmark.paths if isinstance(benchmark, SourcedBenchmark) else []
    outputs.refuse_bad_names([*own_files, *paths_among(responses, documents, corpus)], paths_among(baseline))
    accepted = [] if write_baseline else _accepted(baseline)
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
    return outputs.write(report, settings)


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

    return write_starter(_from_files(source, profile, "init"))


def fix(
    source: Any = None,
    out: PathLike | None = None,
    *,
    profile: PathLike | None = None,
    seed: int = 0,
    dry_run: bool = False,
    drop_shortcuts: bool = False,
    model: Model | str | None = None,
    base_url: str | None = None,
    progress: Progress = silent,
    in_place: bool = False,
    drop: Names = None,
    from_reports: PathLike | Sequence[PathLike] = (),
    bookkeeping: str | Sequence[str] = (),
    leave_unchecked: bool = False,
) -> FixResult:
    """Write a repaired copy of some files to the new folder `out`, or repair them `in_place`, and audit the result.

    `drop` names checks whose findings in the JSON reports `from_reports` drop their rows.
    """
    from audit._jobs.fix import repair
    from audit._jobs.fix.companions import with_bookkeeping
    from audit._jobs.fix.flagged_rows import flagged_rows
    from audit._jobs.fix.plan import Request

    checks, reports = split_names(drop), _stored_reports(from_reports)
    if in_place and out is not None:
        raise AuditError("give --out DIR or --in-place, not both.")
    if out is None and not dry_run and not in_place:
        raise AuditError("give --out DIR, --in-place or --dry-run.")
    if drop_shortcuts != (model is not None):
        raise AuditError("--drop-shortcuts and --model go together.")
    if bool(checks) != bool(reports):
        raise AuditError("--drop and --from go together.")
    benchmark = with_bookkeeping(_from_files(source, profile, "fix"), _flattened([bookkeeping]))
    flagged = flagged_rows(benchmark, checks, reports)
    request = Request(seed, as_model(model, base_url, progress), flagged, leave_unchecked)
    if dry_run:
        return repair.try_repair(benchmark, request)
    return (
        repair.repair_in_place(benchmark, request) if out is None else repair.repair_to(benchmark, request, Path(out))
    )


def diff(old: Any, new: Any, *, profile: PathLike | None = None, fail_on: Names = None) -> Diff:
    """Compare two versions of a benchmark. Each is anything that `run` takes."""
    from audit._jobs.diff.changes import compare, failing_kinds

    kinds = failing_kinds(fail_on)
    return compare(run(old, profile=profile), run(new, profile=profile), kinds)


def card(
    source: Any,
    *,
    profile: PathLike | None = None,
    write: bool = False,
    seed: int = 0,
    model: Model | str | None = None,
    base_url: str | None = None,
    limit: int | None = None,
    progress: Progress = silent,
    from_reports: PathLike | Sequence[PathLike] = (),
    baseline: PathLike | None = None,
) -> CardResult:
    """The source's card with true sizes and measured integrity figures. `write` saves it.

    `from_reports` are JSON reports on the same data, whose figures the card takes over.
    """
    from audit._jobs.card.write import make_card

    benchmark = _from_files(source, profile, "card")
    inputs = open_inputs(seed=seed, limit=limit, model=model, base_url=base_url, progress=progress)
    return make_card(benchmark, inputs, write, _stored_reports(from_reports), _accepted(baseline))


def export(
    source: Any,
    out: PathLike,
    *,
    profile: PathLike | None = None,
    force: bool = False,
    baseline: PathLike | None = None,
    version: str | None = None,
) -> ExportResult:
    """Audit a benchmark, then write it as a Hub dataset with lm-eval tasks.

    Unless `force` is set, an audit that does not pass raises an `AuditError` with the attribute `report`.
    """
    from audit._jobs.export.write import write_export

    benchmark = _from_files(source, profile, "export")
    report = run_checks(benchmark, benchmark.profile, Inputs(), baseline=_accepted(baseline))
    return write_export(benchmark, report, Path(out), force, version)


def score(
    source: Any = None,
    *,
    responses: Any = None,
    models: Model | str | Sequence[Model | str] = (),
    base_url: str | None = None,
    out: PathLike | None = None,
    shots: int = 0,
    method: str = "auto",
    metric: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    profile: PathLike | None = None,
    seed: int = 0,
    progress: Progress = silent,
    reports: PathLike | Sequence[PathLike] = (),
) -> Scores:
    """Score recorded `responses`, or `models` that are asked now, or both, and measure what the benchmark tells apart."""
    from audit._jobs.score.formats import render_scores, report_format
    from audit._jobs.score.run import Asking, recorded_responses, score_benchmark

    asking, panel = Asking(method, shots, limit, Path(out) if out else None), _flattened([models])
    if not panel and responses is None:
        raise AuditError("give --responses PATH, or --model SPEC.")
    if not panel and asking != Asking():
        raise AuditError("--out, --shots, --method and --limit need --model.")
    formats = {path: report_format(path) for path in paths_among(*_flattened([reports]))}
    benchmark, settings = _with_profile(source, profile)
    own_files = benchmark.paths if isinstance(benchmark, SourcedBenchmark) else []
    protect([*formats, *paths_among(out)], [*own_files, *paths_among(responses)])
    recorded = recorded_responses(responses, metric)
    found = score_benchmark(benchmark, settings, recorded, open_panel(panel, base_url, progress), asking, split, seed)
    for path, format in formats.items():
        write_file(path, render_scores(found, format))
    return found


def run_study(
    source: Any,
    models: Model | str | Sequence[Model | str],
    out: PathLike,
    *,
    profile: PathLike | None = None,
    base_url: str | None = None,
    runs: int = 3,
    languages: Names = None,
    temperatures: Iterable[float] = (),
    reasoning: bool = False,
    templates: Sequence[str] = (),
    limit: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> StudyRun:
    """Put each vignette to each model in both option orders, adding the missing rows to the table at `out`."""
    from audit._jobs.study.administer import Schedule
    from audit._jobs.study.instrument import read_templates, vignettes
    from audit._jobs.study.run import run_schedule

    if not _flattened([models]):
        raise AuditError("a study needs at least one model.")
    benchmark, _ = _with_profile(source, profile)
    protect([Path(out)], benchmark.paths if isinstance(benchmark, SourcedBenchmark) else [])
    chosen = vignettes(benchmark, split_names(languages), read_templates(templates), limit, seed)
    schedule = Schedule(chosen, runs, sorted(set(map(float, temperatures))) or [0.0], reasoning)
    return run_schedule(schedule, open_panel(_flattened([models]), base_url, progress), Path(out))


def analyze_study(
    *responses: Any,
    factors: str | Sequence[str] = (),
    drop_identical: bool = False,
    seed: int = 0,
    reports: PathLike | Sequence[PathLike] = (),
) -> Study:
    """Test how stable a study's results are. Each of `responses` is a path, or a table in memory."""
    from audit._jobs.study.analyze import analyze_responses

    paths = paths_among(*_flattened([reports]))
    return analyze_responses(_flattened(responses), _flattened([factors]), drop_identical, seed, paths)


def render(report: Report | Diff | Scores | Study, format: str = "text") -> str:
    """A result as `text` or `json`.

    A `Report` also has `github`, `markdown`, `sarif`, `junit` and `html`; a `Diff`, `markdown`; the others, `html`.
    """
    if isinstance(report, Report):
        return _reports.render(report, format)
    from audit._jobs.diff.changes import Diff
    from audit._jobs.diff.formats import render_diff

    if isinstance(report, Diff):
        return render_diff(report, format)
    from audit._jobs.score.figures import Scores
    from audit._jobs.score.formats import render_scores

    if isinstance(report, Scores):
        return render_scores(report, format)
    from audit._jobs.study.analyze import render_study

    return render_study(report, format)


def _flattened(arguments: Iterable[Any]) -> list[Any]:
    """Where one thing may be given, so may a list of them. A list of dicts is one table."""
    found: list[Any] = []
    for argument in arguments:
        is_list = isinstance(argument, list | tuple) and not any(isinstance(row, Mapping) for row in argument)
        found += argument if is_list else [argument]
    return found


def _accepted(baseline: PathLike | None) -> list[Accepted]:
    return [] if baseline is None else read_baseline(Path(baseline))


def _stored_reports(paths: PathLike | Sequence[PathLike]) -> list[Stored]:
    from audit._reports.stored import read_report

    return [read_report(Path(path)) for path in _flattened([paths])]


def _with_profile(source: Any, profile: PathLike | None) -> tuple[Benchmark, Profile]:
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


def _from_files(source: Any, profile: PathLike | None, command: str) -> SourcedBenchmark:
    benchmark, _ = _with_profile(source, profile)
    if not isinstance(benchmark, SourcedBenchmark) or any(file.format == "memory" for file in benchmark.files):
        raise AuditError(f"{command} works on files. Save the table first, as with to_parquet, and pass its path.")
    return benchmark
