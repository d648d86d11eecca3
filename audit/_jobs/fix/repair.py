"""One run of `fix`: plan, write, and audit the result."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from audit._engine.run import audit_of
from audit._files import new_folder
from audit._jobs.card.filters import FIX_LOG
from audit._jobs.fix.log import FixLog
from audit._jobs.fix.plan import make_plan
from audit._jobs.fix.write import reread, write_fixed
from audit._reports.common import printable, severity_counts
from audit._reports.report import Report
from audit._sources.assemble import SourcedBenchmark
from checks._core import AuditError, Model, count

_DONE = {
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

    def __repr__(self) -> str:
        return (
            f"<FixResult in {self.out or 'a dry run'}: {count(len(self.log.changes), 'change')}, {self.report.verdict}>"
        )

    @property
    def exit_code(self) -> int:
        return self.report.exit_code


def repair(benchmark: SourcedBenchmark, out: Path | None, seed: int, model: Model | None) -> FixResult:
    """With no `out`, the copy is made, audited and thrown away."""
    if out is None:
        with TemporaryDirectory() as scratch:
            log = write_fixed(benchmark, make_plan(benchmark, seed, model), seed, Path(scratch))
            return FixResult(None, log, audit_of(reread(benchmark, Path(scratch)), seed), [])
    if out.resolve() == Path.cwd():
        raise AuditError("--out is replaced by the copy, so it cannot be the working folder. Name a new one.")
    with new_folder(out) as folder:
        log = write_fixed(benchmark, make_plan(benchmark, seed, model), seed, folder)
    notices = [
        f"{out} lies inside {source.name}. Move it, or an audit of {source.name} may read both versions."
        for source in benchmark.sources
        if source.is_folder and out.resolve().is_relative_to(source.root.resolve())
    ]
    return FixResult(out, log, audit_of(reread(benchmark, out), seed), notices)


def fix_text(result: FixResult) -> str:
    """What was done. The audit of a copy that was written is rendered apart."""
    log, report = result.log, result.report
    done = ", ".join(f"{times:,} {_DONE[action]}" for action, times in log.counts.items()) or "none needed a change"
    lines = [f"Wrote {result.out}, with a log in {FIX_LOG}. Rows: {done}." if result.out else f"Dry run. Rows: {done}."]
    lines += [*log.notes, *result.notices, *(f"Not balanced: {line}" for line in log.unbalanced[:_MOST_UNBALANCED])]
    if more := log.unbalanced[_MOST_UNBALANCED:]:
        lines.append(f"Not balanced either: {len(more):,} more groups, listed in the log.")
    lines.append("")
    if result.out is None:
        lines.append(f"The copy's audit would be {report.verdict}: {severity_counts(report.findings)}.")
    return "".join(f"{printable(line)}\n" for line in lines)
