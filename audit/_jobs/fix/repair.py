"""One run of `fix`: plan, write, and audit the result."""

import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from audit._engine.run import audit_of
from audit._files import new_folder, write_file
from audit._jobs.card.filters import FIX_LOG
from audit._jobs.fix.card import update_card
from audit._jobs.fix.in_place import require_own_files, take_over
from audit._jobs.fix.log import FixLog
from audit._jobs.fix.plan import Request, make_plan
from audit._jobs.fix.waiving import needed_waivers, write_waivers
from audit._jobs.fix.write import common_folder, reread, write_fixed
from audit._profile.model import FILE_NAME, Waiver
from audit._reports.common import printable, severity_counts
from audit._reports.report import Report
from audit._sources.assemble import SourcedBenchmark
from audit._sources.loading import load_sources
from checks._core import AuditError, count

_DONE = {
    "edit": "edited by reviewers",
    "drop-review": "dropped by reviewers",
    "reorder": "reordered",
    "normalise": "normalised",
    "drop-duplicate": "dropped as duplicates",
    "drop-dev-copy": "dropped as dev copies of test items",
    "drop-shortcut": "dropped as shortcuts",
}
_MOST_UNBALANCED = 5


@dataclass(frozen=True, repr=False)
class FixResult:
    out: Path | None
    """None after a dry run."""
    log: FixLog
    report: Report
    """The audit of the repaired copy."""
    notices: list[str]
    in_place: bool = False

    def __repr__(self) -> str:
        return (
            f"<FixResult in {self.out or 'a dry run'}: {count(len(self.log.changes), 'change')}, {self.report.verdict}>"
        )

    @property
    def exit_code(self) -> int:
        return self.report.exit_code


def try_repair(benchmark: SourcedBenchmark, request: Request) -> FixResult:
    """The copy is made, audited and thrown away."""
    with TemporaryDirectory() as scratch:
        log, benchmark = _write_copy(benchmark, request, Path(scratch), Path(scratch))
        return FixResult(None, log, audit_of(reread(benchmark, Path(scratch)), request.seed), [])


def repair_to(benchmark: SourcedBenchmark, request: Request, out: Path) -> FixResult:
    if out.resolve() == Path.cwd():
        raise AuditError("--out cannot be the working folder. Name a new one, or pass --in-place.")
    with new_folder(out) as folder:
        log, benchmark = _write_copy(benchmark, request, folder, out)
    notices = [
        f"{out} lies inside {source.name}. Move it, or an audit of {source.name} may read both versions."
        for source in benchmark.sources
        if source.is_folder and out.resolve().is_relative_to(source.root.resolve())
    ]
    return FixResult(out, log, audit_of(reread(benchmark, out), request.seed), notices)


def _write_copy(
    benchmark: SourcedBenchmark, request: Request, folder: Path, final: Path
) -> tuple[FixLog, SourcedBenchmark]:
    """Also returns the source, under a profile that has any new waivers."""
    log, fixed = write_fixed(benchmark, make_plan(benchmark, request), request.seed, folder)
    if waivers := needed_waivers(fixed, request.decided.waivers, request.seed):
        benchmark = write_waivers(benchmark, waivers, folder, final)
        fixed = reread(benchmark, folder)
        log.notes.append(_waived(waivers))
    card = fixed.sources[0].card
    if card is None or card.path.parent == folder:  # A card above the copy is another's.
        log.notes.extend(update_card(benchmark, fixed, log, lambda: reread(benchmark, folder)))
    if Path(benchmark.profile.origin or "").name == FILE_NAME and not (folder / FILE_NAME).exists():
        log.notes.append(
            f"The profile {benchmark.profile.origin} was not copied, and the copy is read rightly only with it."
        )
    write_file(folder / FIX_LOG, log.as_json())
    return log, benchmark


def _waived(waivers: list[Waiver]) -> str:
    return f"Waived in {FILE_NAME}, as reviewers accepted them with a reason: {count(len(waivers), 'finding')}."


def repair_in_place(benchmark: SourcedBenchmark, request: Request) -> FixResult:
    require_own_files(benchmark)
    home = Path(os.path.relpath(common_folder(benchmark)))
    with TemporaryDirectory() as scratch:
        log, fixed = write_fixed(benchmark, make_plan(benchmark, request), request.seed, Path(scratch))
        waivers = needed_waivers(fixed, request.decided.waivers, request.seed)
        if not (log.changes or waivers or request.model):
            return FixResult(home, log, audit_of(benchmark, request.seed), [], in_place=True)
        take_over(benchmark, Path(scratch))
    if waivers:
        origin = Path(benchmark.profile.origin or "")
        folder = origin.parent if origin.name == FILE_NAME else home
        benchmark = write_waivers(benchmark, waivers, folder, folder)
        log.notes.append(_waived(waivers))

    def again() -> SourcedBenchmark:
        folders = [source.name for source in benchmark.sources if source.is_folder]
        is_one_folder = len(folders) == len(benchmark.sources) == 1
        return load_sources(folders, benchmark.profile) if is_one_folder else reread(benchmark, home)

    log.notes.extend(update_card(benchmark, again(), log, again))
    write_file(home / FIX_LOG, log.as_json())
    return FixResult(home, log, audit_of(again(), request.seed), [], in_place=True)


def fix_text(result: FixResult) -> str:
    """What was done. The audit of a copy that was written is rendered apart."""
    log, report = result.log, result.report
    actions = [
        (times, _DONE.get(action, f"dropped for {action.removeprefix('drop-')}"))
        for action, times in log.counts.items()
    ]
    done = ", ".join(f"{times:,} {action}" for times, action in actions) or "none needed a change"
    if result.out is None:
        lines = [f"Dry run. Rows: {done}."]
    elif not result.in_place:
        lines = [f"Wrote {result.out}, with a log in {FIX_LOG}. Rows: {done}."]
    else:
        logged = f", with a log in {result.out / FIX_LOG}" if log.changes else ""
        lines = [f"Repaired {log.source} in place{logged}. Rows: {done}."]
    lines += [*log.notes, *result.notices, *(f"Not balanced: {line}" for line in log.unbalanced[:_MOST_UNBALANCED])]
    if more := log.unbalanced[_MOST_UNBALANCED:]:
        lines.append(f"Not balanced either: {len(more):,} more groups, listed in the log.")
    lines.append("")
    if result.out is None:
        lines.append(f"The copy's audit would be {report.verdict}: {severity_counts(report.findings)}.")
    return "".join(f"{printable(line)}\n" for line in lines)
