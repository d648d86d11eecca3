"""From an audited benchmark to a release."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit._api.arguments import Names, accepted_findings, flattened, from_files, stored_reports
from audit._api.auditing import run
from audit._engine.inputs import as_model, open_inputs
from audit._engine.run import run_checks
from audit._files import PathLike
from checks._core import AuditError, Inputs, Model, Progress, silent, split_names

if TYPE_CHECKING:
    from audit._jobs.card.write import CardResult
    from audit._jobs.diff.changes import Diff
    from audit._jobs.export.write import ExportResult
    from audit._jobs.fix.repair import FixResult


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
    decisions: PathLike | None = None,
) -> FixResult:
    """Write a repaired copy of some files to the new folder `out`, or repair them `in_place`, and audit the result.

    `drop` names checks whose findings in the JSON reports `from_reports` drop their rows. `decisions` is a review's log.
    """
    from audit._jobs.fix import repair
    from audit._jobs.fix.companions import with_bookkeeping
    from audit._jobs.fix.decisions import Decided, with_decisions
    from audit._jobs.fix.flagged_rows import flagged_rows
    from audit._jobs.fix.plan import Request

    checks, reports = split_names(drop), stored_reports(from_reports)
    if in_place and out is not None:
        raise AuditError("give --out DIR or --in-place, not both.")
    if out is None and not dry_run and not in_place:
        raise AuditError("give --out DIR, --in-place or --dry-run.")
    if drop_shortcuts != (model is not None):
        raise AuditError("--drop-shortcuts and --model go together.")
    if bool(checks) != bool(reports):
        raise AuditError("--drop and --from go together.")
    benchmark = with_bookkeeping(from_files(source, profile, "fix"), flattened([bookkeeping]))
    flagged = flagged_rows(benchmark, checks, reports)
    benchmark, decided = with_decisions(benchmark, Path(decisions)) if decisions else (benchmark, Decided())
    request = Request(seed, as_model(model, base_url, progress), flagged, leave_unchecked, decided)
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

    benchmark = from_files(source, profile, "card")
    inputs = open_inputs(seed=seed, limit=limit, model=model, base_url=base_url, progress=progress)
    return make_card(benchmark, inputs, write, stored_reports(from_reports), accepted_findings(baseline))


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

    benchmark = from_files(source, profile, "export")
    report = run_checks(benchmark, benchmark.profile, Inputs(), baseline=accepted_findings(baseline))
    return write_export(benchmark, report, Path(out), force, version)
