"""What both loaders do before they serve a row."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from audit._sources.discovery.locate import locate
from audit._sources.discovery.source import Source
from checks._core import AuditError, Location, Remark, count

Problem = tuple[Location, str]
LOG = logging.getLogger("benchlint")
_MOST_LISTED = 25


def find(data_dir: str | None, repo_id: str | None, revision: str | None) -> Source:
    if data_dir is None:
        return locate(f"hf://datasets/{repo_id}{f'@{revision}' if revision else ''}")
    if not data_dir.startswith(("sample:", "hf://")) and not Path(data_dir).expanduser().exists():
        raise AuditError(f"data_dir {data_dir!r} does not exist.")
    return locate(data_dir)


def reading_problems(remarks: Iterable[Remark]) -> list[Problem]:
    """Errors are returned, and warnings logged."""
    problems = []
    for remark in remarks:
        if remark.severity == "error":
            problems.append((remark.location, f"{remark.message} {remark.hint}"))
        elif remark.severity == "warning":
            LOG.warning("%s: %s", remark.location, remark.message)
    return problems


def refuse(title: str, problems: Sequence[Problem]) -> None:
    """Raise one error that lists the problems, if there are any."""
    if not problems:
        return
    ordered = sorted(dict.fromkeys(problems), key=lambda problem: (problem[0].file, problem[0].row or 0))
    lines = [f"  {place}: {message}" for place, message in ordered[:_MOST_LISTED]]
    if len(ordered) > _MOST_LISTED:
        lines.append(f"  and {len(ordered) - _MOST_LISTED:,} more. `benchlint check` reports them all.")
    raise AuditError("\n".join([f"{title} was not loaded: {count(len(ordered), 'problem')}.", *lines]))
