"""Workflow commands, which GitHub shows as annotations on the lines concerned."""

from audit._reports.common import printable, repository_path, severity_counts, worst_first
from audit._reports.report import Report

_MOST = 50
"""GitHub shows no more than this for a job."""


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _command(level: str, message: str, **properties: object) -> str:
    given = [
        f"{name}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value is not None
    ]
    return f"::{level} {','.join(given)}::{_data(message)}"


def render(report: Report) -> str:
    """Every line that holds item text is itself a command, so the text cannot begin one."""
    lines = [_command("error", obstacle, title="benchlint could not finish") for obstacle in report.obstacles]
    findings = worst_first(report.results)
    for check, finding in findings[:_MOST]:
        place = finding.locations[0] if finding.locations else None
        others = [str(other) for other in finding.locations[1:4]] if finding.size is None else []
        message = f"{finding.subset + ': ' if finding.subset else ''}{finding.message} {finding.hint}{' Also at ' + ', '.join(others) if others else ''}"
        level = "notice" if finding.severity == "note" else finding.severity
        line = place.line if place and finding.size is None else None
        lines.append(_command(level, message, file=place and repository_path(place.file), line=line, title=check))
    more = f"; {len(findings) - _MOST:,} not annotated" if findings[_MOST:] else ""
    return "\n".join([*lines, f"benchlint {report.verdict}: {severity_counts(report.findings)}{more}", ""])
