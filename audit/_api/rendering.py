"""Any result as text."""

from importlib import import_module
from typing import Any

from audit import _reports
from audit._reports.report import Report
from checks._core import AuditError

_RENDERERS = {
    "Diff": ("audit._jobs.diff.formats", "render_diff"),
    "DraftResult": ("audit._jobs.draft.formats", "render_draft"),
    "ProbeStudy": ("audit._jobs.study.probe.formats", "render_probe"),
    "Scores": ("audit._jobs.score.formats", "render_scores"),
    "ReviewStatus": ("audit._jobs.review.status", "render_status"),
    "Study": ("audit._jobs.study.analyze", "render_study"),
}
"""By name, so that rendering one kind does not import the others' libraries."""


def render(report: Any, format: str = "text") -> str:
    """What a command's function returned, in any format that the command writes, such as `text`, `json` or `html`."""
    if isinstance(report, Report):
        return _reports.render(report, format)
    if (kind := type(report).__name__) not in _RENDERERS:
        raise AuditError(f"a {kind} cannot be rendered.")
    module, function = _RENDERERS[kind]
    return str(getattr(import_module(module), function)(report, format))
