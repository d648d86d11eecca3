"""The rows that `--drop CHECKS --from REPORT` asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from audit._jobs.flagged import rows_to_drop
from audit._reports.stored import Stored, StoredReport, StoredResult
from audit._sources import SourcedBenchmark
from checks._core import AuditError, Location, count, grouped


@dataclass(frozen=True)
class Flagged:
    rows: dict[Location, str] = field(default_factory=dict)
    """Each with the check that found it."""
    notes: list[str] = field(default_factory=list)


def flagged_rows(benchmark: SourcedBenchmark, names: Sequence[str], stored: Sequence[Stored]) -> Flagged:
    """Errors and warnings drop their rows. Notes, statistics and waived findings do not."""
    wanted, found = benchmark.profile.catalog.ids(names), Flagged()
    reports = [one for one in stored if isinstance(one, StoredReport)]
    ran = [(report, result) for report in reports for result in report.results if result.has_run]
    for name in names:
        if not any(result.check in benchmark.profile.catalog.ids([name]) for _, result in ran):
            raise AuditError(f"{name} did not run in {stored[0].path}, so it says nothing of what to drop.")
    for report, result in ran:
        if result.check in wanted:
            _take(benchmark, report, result, found, is_named=result.check in names)
    return found


def _take(
    benchmark: SourcedBenchmark, report: StoredReport, result: StoredResult, found: Flagged, is_named: bool
) -> None:
    files, items_at = report.same_files(benchmark), grouped(benchmark.items, lambda item: item.location)
    open_findings = [finding for finding in result.findings if finding.waiver is None]
    of_rows = [one for one in open_findings if one.size is None and any(place.row for place in one.locations)]
    if is_named and any(one.severity != "note" for one in open_findings) and not of_rows:
        raise AuditError(f"{result.check} is about a whole subset or file, so it names no row to drop.")
    if notes := sum(finding.severity == "note" for finding in of_rows):
        found.notes.append(f"Not acted on: {count(notes, 'note')} of {result.check}.")
    for finding in (finding for finding in of_rows if finding.severity != "note"):
        if finding.is_folded and not finding.cases:
            raise AuditError(f"{report.path} does not list the cases of {result.check} one by one. Write it again.")
        for case in finding.cases or [finding]:
            places = [Location(files[place.file], place.row, place.line) for place in case.locations if place.row]
            found.rows.update(dict.fromkeys(rows_to_drop(result.check, places, items_at), result.check))
