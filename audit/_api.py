"""The functions of the Python API. They only wire the layers below."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from audit import _corpus, _models, _reports
from audit._engine import run_checks
from audit._engine.baseline import read_baseline
from audit._profile import Profile, load_profile
from audit._reports.report import Report
from audit._responses.answers import read_responses
from audit._sources import SourcedBenchmark, load_sources
from audit._sources.documents import read_documents
from checks._core import AuditError, Benchmark, Encoder, Inputs, Model, Progress, silent

PathLike = str | os.PathLike[str]


def load(*sources: Any, profile: PathLike | None = None) -> Benchmark:
    """Read a benchmark from files, folders, globs, `hf://datasets/…`, `sample:NAME`, or tables in memory.

    Rows that cannot be items are kept in `Benchmark.rejected`. Raises `AuditError` if nothing can be read.
    """
    if any(isinstance(source, list | tuple) and not source for source in sources):
        # With no source at all, the working folder's profile would supply other items.
        raise AuditError("the list is empty, so there is nothing to read.")
    listed = [
        source if isinstance(source, list | tuple) and not any(isinstance(row, Mapping) for row in source) else [source]
        for source in sources
    ]
    return load_sources([source for group in listed for source in group], profile)


def open_model(spec: str, *, base_url: str | None = None) -> Model:
    """Open `hf:NAME_OR_FOLDER` or `openai:NAME`. Its replies are cached."""
    return _models.open_model(spec, base_url)


def run(
    source: Any,
    *,
    profile: PathLike | None = None,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    fail_on: str = "error",
    baseline: PathLike | None = None,
    seed: int = 0,
    model: Model | str | None = None,
    base_url: str | None = None,
    encoder: Encoder | str | None = None,
    limit: int | None = None,
    responses: PathLike | None = None,
    documents: PathLike | None = None,
    corpus: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Audit a `Benchmark`, or anything that `load` reads. The arguments are the flags of `benchlint check`."""
    benchmark, settings = _prepare(source, profile)
    if base_url and not isinstance(model, str):
        raise AuditError("--base-url needs --model openai:NAME.")
    if scheduler and corpus is None:
        raise AuditError("--scheduler needs --corpus.")
    known = [] if baseline is None else read_baseline(Path(baseline))
    inputs = Inputs(
        seed=seed,
        limit=limit,
        responses=None if responses is None else read_responses(os.fspath(responses)),
        documents=None if documents is None else read_documents(os.fspath(documents)),
        corpus=None if corpus is None else _corpus.open_corpus(os.fspath(corpus), scheduler, progress),
        model=_models.open_model(model, base_url, progress) if isinstance(model, str) else model,
        encoder=_models.open_encoder(encoder, progress) if isinstance(encoder, str) else encoder,
    )
    return run_checks(benchmark, settings, inputs, select, ignore, fail_on, known)


def render(report: Report, format: str = "text") -> str:
    """A report as `text`, `json`, `github`, `markdown`, `sarif`, `junit` or `html`."""
    return _reports.render(report, format)


def _prepare(source: Any, profile: PathLike | None) -> tuple[Benchmark, Profile]:
    benchmark = source if isinstance(source, Benchmark) else load(source, profile=profile)
    if isinstance(benchmark, SourcedBenchmark):
        if profile is not None and benchmark.profile.origin != os.fspath(profile):
            raise AuditError("a profile also decides how files are read, so pass it to load(), not to run().")
        return benchmark, benchmark.profile
    if profile is None:
        return benchmark, Profile()
    settings = load_profile(os.fspath(profile))
    return replace(
        benchmark,
        design=settings.design,
        translation=settings.translation,
        words=settings.words,
        expectations=settings.expectations,
    ), settings
