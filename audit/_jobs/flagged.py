"""Which rows a report's findings tell a maintainer to take out."""

from collections.abc import Mapping, Sequence
from typing import Any

from audit._reports.report import Report
from audit._sources.formats.arrow import memory_hash, read_memory
from checks._core import SEVERITIES, AuditError, Item, Location, Severity, grouped, listed

_KEEP_ONE = ("duplicate-item", "near-duplicate", "semantic-duplicate", "split-leak")
"""Checks whose findings name copies of one item, of which one may stay."""


def rows_to_drop(check: str, places: Sequence[Location], items_at: Mapping[Location, list[Item]]) -> list[Location]:
    """Of copies, the first stays in each language, and a test copy comes before the others."""
    if check not in _KEEP_ONE:
        return list(places)
    copies = [item for place in places for item in items_at.get(place, ())]
    kept = [
        min(same, key=lambda item: item.split != "test").location
        for same in grouped(copies, lambda item: item.language).values()
    ]
    return [place for place in places if place not in kept]


def without_flagged(table: Any, report: Report, checks: Sequence[str], severity: Severity) -> Any:
    """A `Dataset`, `DatasetDict`, DataFrame or list like `table`."""
    if severity not in SEVERITIES:
        raise AuditError(f"severity is {severity!r}, but must be one of {listed(SEVERITIES)}.")
    wanted = report.catalog.ids(checks) or report.catalog.by_id
    items_at = grouped(report.benchmark.items, lambda item: item.location)
    flagged = {
        (place.file, place.row)
        for result in report.results
        if result.check in wanted
        for finding in result.findings
        for case in finding.cases
        # A statistic is about a whole subset, and no row is at fault.
        if case.waiver is None and case.size is None and SEVERITIES.index(case.severity) <= SEVERITIES.index(severity)
        for place in rows_to_drop(result.check, case.locations, items_at)
    }

    def filtered(rows: Any) -> Any:
        read = read_memory(rows)
        files = [file.path for file in report.benchmark.files if file.sha256 == memory_hash(read)]
        if not files:
            raise AuditError("the report is of other rows than these. Pass the very table that was audited.")
        kept = [record.row - 1 for record in read.records if (files[0], record.row) not in flagged]
        if hasattr(rows, "iloc"):
            return rows.iloc[kept]
        return rows.select(kept) if hasattr(rows, "features") else [rows[at] for at in kept]

    if isinstance(table, dict):
        return type(table)({split: filtered(rows) for split, rows in table.items()})
    return filtered(table)
