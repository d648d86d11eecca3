"""The files that an audit writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from audit._engine.baseline import baseline_text, read_baseline
from audit._engine.run import profile_waivers, waive
from audit._files import protect, write_file
from audit._profile.model import Profile
from audit._reports import format_of, render
from audit._reports.report import Report
from checks._core import count


@dataclass(frozen=True)
class Outputs:
    reports: Sequence[Path]
    baseline: Path | None

    def refuse_bad_names(self, inputs: Sequence[Path], old_baseline: Sequence[Path]) -> None:
        """Called first, so that a long audit does not end in a refusal."""
        for path in self.reports:
            format_of(path)
        own_baseline = [self.baseline] if self.baseline else []
        protect(own_baseline, inputs)
        protect(self.reports, [*inputs, *old_baseline, *own_baseline])

    def write(self, report: Report, profile: Profile) -> Report:
        """Returns the report with the findings of a new baseline accepted."""
        if self.baseline:
            report = _with_new_baseline(report, profile, self.baseline)
        for path in self.reports:
            write_file(path, render(report, format_of(path)))
        return report


def _with_new_baseline(report: Report, profile: Profile, path: Path) -> Report:
    if report.unfinished:
        return replace(report, notices=(*report.notices, "No baseline was written, because the audit is incomplete."))
    write_file(path, baseline_text(report, path))
    accepted = read_baseline(path)
    report = waive(report, [*profile_waivers(profile), *accepted], profile)
    return replace(report, notices=(*report.notices, f"Wrote {count(len(accepted), 'finding')} to {path}."))
