"""One self-contained HTML file. Findings travel as JSON and are drawn a page at a time, as text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from audit._reports import figures, manual
from audit._reports.common import extent, mappings, severity_counts, where, worst_first
from audit._reports.page import render_page
from audit._reports.report import Report
from audit._reports.side_by_side import card, excerpts
from audit._reports.text import state
from checks._core import Finding, Item, Location, grouped

_MOST_PARTS = 2000
_MOST_PLACES = 12
_MOST_CARDS = 4
_REPAIRED_BY_DROPPING = ("duplicate-item", "split-leak")


def _findings(report: Report) -> Iterator[dict[str, Any]]:
    items = grouped(report.benchmark.items, lambda item: item.location)
    waived = [(result.check, finding) for result in report.results for finding in result.findings if finding.waiver]
    has_copies = any(result.findings for result in report.results if result.check in _REPAIRED_BY_DROPPING)
    dropped = report.dropped_by_fix() if has_copies else None
    for check, whole in (*worst_first(report.results), *waived):
        family = report.catalog.by_id[check].family
        for finding in _listed(whole):
            places = finding.locations if finding.size is None else ()
            found = [item for place in finding.locations[:_MOST_CARDS] for item in items.get(place, ())]
            if family == "duplicates":
                found = [item for item in found if item.language == found[0].language]
            compare = (
                family in ("duplicates", "translation") or check == "duplicate-id" or len(places) == 1
            ) and finding.size is None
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
                "places": _other_places(finding),
                "cards": _cards(
                    finding, found[:_MOST_CARDS], compare, dropped if check in _REPAIRED_BY_DROPPING else None
                ),
            }


def _listed(finding: Finding) -> Sequence[Finding]:
    return finding.cases if len(finding.parts) <= _MOST_PARTS else [finding]


def _counts(findings: Iterable[Finding]) -> str:
    """Of the entries in the page's list, where a folded finding is several."""
    return severity_counts(tuple(case for finding in findings for case in _listed(finding)))


def _other_places(finding: Finding) -> list[str]:
    places = finding.locations
    more = [f"and {len(places) - _MOST_PLACES:,} more"] if places[_MOST_PLACES:] else []
    return [*map(str, places[_MOST_CARDS:_MOST_PLACES]), *more]


def _cards(
    finding: Finding, items: list[Item], compare: bool, dropped: Collection[Location] | None
) -> list[dict[str, Any]]:
    def remark(item: Item) -> str:
        return "" if dropped is None else "fix drops this copy" if item.location in dropped else "fix keeps this copy"

    if compare and len(items) > 1:
        return [card(item, items[0] if at else items[1], remark=remark(item)) for at, item in enumerate(items)]
    faults = excerpts(finding.message, finding.evidence) if finding.size is None else []
    return [card(item, faults=faults) for item in items]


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
        counts=_counts(report.findings),
        extent=extent(benchmark),
        obstacles=report.obstacles,
        checks=[
            (
                result,
                state(result),
                _counts(result.findings) if result.findings else "",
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
