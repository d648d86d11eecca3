"""One self-contained HTML file. Findings travel as JSON and are drawn a page at a time, as text."""

from collections.abc import Iterator
from typing import Any

from audit._reports import figures, manual
from audit._reports.common import extent, mappings, severity_counts, where, worst_first
from audit._reports.page import render_page
from audit._reports.report import Report
from audit._reports.side_by_side import cards
from audit._reports.text import state
from checks._core import grouped

_MOST_PARTS = 2000
_MOST_PLACES = 12


def _findings(report: Report) -> Iterator[dict[str, Any]]:
    items = grouped(report.benchmark.items, lambda item: item.location)
    waived = [(result.check, finding) for result in report.results for finding in result.findings if finding.waiver]
    for check, whole in (*worst_first(report.results), *waived):
        compare = report.catalog.by_id[check].family in ("duplicates", "translation") or check == "duplicate-id"
        for finding in whole.parts if 0 < len(whole.parts) <= _MOST_PARTS else [whole]:
            places = finding.locations if finding.size is None else ()
            found = [item for place in places[:2] for item in items.get(place, ())]
            if report.catalog.by_id[check].family == "duplicates":
                found = [item for item in found if item.language == found[0].language]
            yield {
                "check": check,
                "severity": "waived" if whole.waiver else whole.severity,
                "subsets": [finding.subset]
                if finding.subset
                else sorted({item.subset for place in places[:200] for item in items.get(place, ()) if item.subset}),
                "where": where(finding),
                "message": finding.message,
                "hint": f"Waived: {whole.waiver}" if whole.waiver else finding.hint,
                "fingerprint": finding.fingerprint,
                "places": [
                    *map(str, places[2:_MOST_PLACES]),
                    *([f"and {len(places) - _MOST_PLACES:,} more"] if places[_MOST_PLACES:] else []),
                ],
                "cards": cards(found, compare or len(places) == 1),
            }


def render(report: Report) -> str:
    benchmark = report.benchmark
    idle = [result for result in report.results if result.status in ("skipped", "not_applicable")]
    order = ("broken", "error", "unsure", "warning", "waived", "ok")
    ran = sorted(
        (result for result in report.results if result not in idle), key=lambda result: order.index(state(result))
    )
    return render_page(
        "audit.html.j2",
        title=benchmark.name,
        verdict=report.verdict,
        counts=severity_counts(report.findings),
        extent=extent(benchmark),
        obstacles=report.obstacles,
        checks=[
            (
                result,
                state(result),
                severity_counts(result.findings) if result.findings else "",
                manual.summary(report.catalog.by_id[result.check]),
            )
            for result in ran
        ],
        idle=grouped(idle, lambda result: result.reason),
        census=figures.census(report),
        charts=figures.charts(report),
        findings=list(_findings(report)),
        mappings=mappings(benchmark),
        unread_files=benchmark.unread_files,
        unused_columns=grouped(benchmark.unused_columns, lambda one: one.column),
        files=benchmark.files,
        settings=report.settings,
    )
