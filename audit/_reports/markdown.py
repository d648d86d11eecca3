"""Markdown, for a job summary or a pull request."""

import re
from collections.abc import Iterable, Sequence

from audit._reports.common import extent, left_aside, printable, severity_counts, where, worst_first
from audit._reports.report import Report
from audit._reports.text import state

_MOST = 100


def escape(text: object) -> str:
    """Text that stays text: no markup, HTML, link, mention or table cell can begin inside it."""
    escaped = re.sub(r"([\\|`*\[\]~$]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(str(text)))
    for mark, entity in (
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("@", "&#64;"),
        ("://", "&#58;//"),
        ("www.", "www&#46;"),
    ):
        escaped = escaped.replace(mark, entity)
    # At the start of a line or a list item, these would begin a heading or a list.
    return re.sub(r"^(\d+(?=[.)] )|(?=(?:#+|[-+]) ))", r"\1\\", escaped)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    return [
        f"| {' | '.join(heads)} |",
        f"|{'---|' * len(heads)}",
        *(f"| {' | '.join(map(escape, row))} |" for row in rows),
        "",
    ]


def render(report: Report) -> str:
    benchmark, findings = report.benchmark, worst_first(report.results)
    ran = [result for result in report.results if result.status not in ("skipped", "not_applicable")]
    lines = [
        f"## benchlint: {report.verdict}",
        "",
        f"Source {escape(benchmark.name)}: {severity_counts(report.findings)}. {escape(extent(benchmark))}.",
        "",
    ]
    profile = f"profile: {report.settings['profile'] or 'none'}"
    lines += [*(f"- {escape(line)}" for line in (profile, *left_aside(benchmark))), ""]
    lines += [line for obstacle in report.obstacles for line in (f"**Not completed:** {escape(obstacle)}", "")]
    lines += table(
        ("Check", "Result", "Figure", "Findings"),
        (
            (
                result.check,
                state(result),
                result.summary or result.reason,
                severity_counts(result.findings) if result.findings else "",
            )
            for result in ran
        ),
    )
    if findings:
        rows = (
            (finding.severity, check, where(finding), f"{finding.message} {finding.hint}", finding.fingerprint)
            for check, finding in findings[:_MOST]
        )
        lines += ["### Findings", "", *table(("Severity", "Check", "Where", "What", "Fingerprint"), rows)]
    if findings[_MOST:]:
        lines += [f"{len(findings) - _MOST:,} more are in the JSON and HTML reports.", ""]
    if idle := [result for result in report.results if result not in ran]:
        lines += ["### Not run", "", *(f"- {result.check}: {escape(result.reason)}" for result in idle), ""]
    return "\n".join(lines)
