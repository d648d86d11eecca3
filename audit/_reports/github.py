"""Workflow commands, which GitHub shows as annotations on the lines concerned."""

from audit._reports.common import printable, repository_path, severity_counts, worst_first
from audit._reports.report import Report
from checks._core import Finding

_MOST = 10
"""GitHub shows no more than this of each level for a step."""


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
    commands: dict[str, list[str]] = {"error": [], "warning": [], "notice": []}
    commands["error"] += [_command("error", text, title="benchlint could not finish") for text in report.obstacles]
    for check, finding in worst_first(report.results):
        level: str = "notice" if finding.severity == "note" else finding.severity
        commands[level].append(_annotation(level, check, finding))
    lines, hidden = [], 0
    for level, own in commands.items():
        if len(own) > _MOST:
            more = len(own) - _MOST + 1
            own[_MOST - 1 :] = [_command(level, f"{more:,} more are not annotated. See the report.", title="benchlint")]
            hidden += more
        lines += own
    unseen = f"; {hidden:,} not annotated" if hidden else ""
    return "\n".join([*lines, f"benchlint {report.verdict}: {severity_counts(report.findings)}{unseen}", ""])


def _annotation(level: str, check: str, finding: Finding) -> str:
    place = finding.locations[0] if finding.locations else None
    message = f"{finding.subset + ': ' if finding.subset else ''}{finding.message} {finding.hint}"
    if finding.size is None and (others := finding.locations[1:4]):
        message += f" Also at {', '.join(map(str, others))}"
    line = place.line if place and finding.size is None else None
    return _command(level, message, file=place and repository_path(place.file), line=line, title=check)
