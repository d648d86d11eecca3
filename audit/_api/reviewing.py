"""A team's review."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit._api.arguments import flattened, from_files, stored_reports
from audit._engine.inputs import open_inputs
from audit._files import PathLike, protect
from audit._sources import SourcedBenchmark
from audit._sources.review_log import default_log, read_log
from checks._core import AuditError, Model, Progress, silent
from checks._measures.reviews import Standing

if TYPE_CHECKING:
    from audit._jobs.review.merge import Merged
    from audit._jobs.review.start import ReviewPacket
    from audit._jobs.review.status import ReviewStatus


def start_review(
    source: Any,
    reviewer: str,
    out: PathLike,
    *,
    pass_name: str = "first",
    flagged: bool = False,
    conflicts: bool = False,
    from_reports: PathLike | Sequence[PathLike] = (),
    share: str | None = None,
    overlap: float = 0.0,
    again: bool = False,
    blind: bool = False,
    documents: Any = None,
    model: Model | str | None = None,
    base_url: str | None = None,
    log: PathLike | None = None,
    profile: PathLike | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> ReviewPacket:
    """Write a page or a sheet with the items that `reviewer` has yet to decide in this pass."""
    from audit._jobs.review.packet import Choice
    from audit._jobs.review.start import Order, start
    from audit._reports.stored import StoredReport

    benchmark, order = (
        from_files(source, profile, "review"),
        Order(reviewer.strip(), pass_name.strip(), Path(out), blind),
    )
    protect([order.out], benchmark.paths)
    stored = stored_reports(from_reports)
    if len(reports := [one for one in stored if isinstance(one, StoredReport)]) < len(stored):
        raise AuditError("--from takes a report of `benchlint check` here.")
    inputs = open_inputs(seed=seed, model=model, base_url=base_url, documents=documents, progress=progress)
    standing = Standing(benchmark, read_log(_log(benchmark, log)))
    return start(benchmark, standing, order, Choice(flagged, conflicts, share, overlap, again, seed), reports, inputs)


def merge_review(source: Any, *files: PathLike, log: PathLike | None = None, profile: PathLike | None = None) -> Merged:
    """Add the decisions in sheets, and in files that pages downloaded, to the log."""
    from audit._jobs.review.merge import merge

    benchmark, paths = from_files(source, profile, "review"), list(map(Path, flattened(files)))
    if log is None and not benchmark.sources[0].is_local:
        raise AuditError(f"{benchmark.name} is not a folder of yours, so it cannot hold the log. Name one with --log.")
    protect([_log(benchmark, log)], [*benchmark.paths, *paths])
    return merge(benchmark, paths, _log(benchmark, log))


def review_status(source: Any, *, log: PathLike | None = None, profile: PathLike | None = None) -> ReviewStatus:
    """Coverage, conflicts and agreement, for the items as they are now."""
    from audit._jobs.review.status import status_of

    benchmark = from_files(source, profile, "review")
    if log is not None and not Path(log).is_file():
        raise AuditError(f"{log}: no such log. `benchlint review merge` writes one.")
    return status_of(benchmark, Standing(benchmark, read_log(_log(benchmark, log))))


def _log(benchmark: SourcedBenchmark, given: PathLike | None) -> Path:
    return default_log(benchmark.sources) if given is None else Path(given)
