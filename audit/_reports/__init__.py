"""Reports in each format."""

from importlib import import_module
from pathlib import Path

from audit._reports.report import Report
from checks._core import AuditError, suggestion

_MODULES = {"text": "text", "json": "as_json"} | {
    name: name for name in ("github", "markdown", "sarif", "junit", "html")
}
_EXTENSIONS = {".json": "json", ".html": "html", ".md": "markdown", ".sarif": "sarif", ".xml": "junit"}


def render(report: Report, format: str) -> str:
    if format not in _MODULES:
        raise AuditError(f"there is no report format {format!r}. {suggestion(format, _MODULES)}")
    rendered: str = import_module(f"{__name__}.{_MODULES[format]}").render(report)
    return rendered


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _EXTENSIONS:
        raise AuditError(f"{path}: a report's name must end in one of {', '.join(_EXTENSIONS)}.")
    return _EXTENSIONS[path.suffix.lower()]
