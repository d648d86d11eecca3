"""`benchlint study analyze`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from audit._files import protect, report_format, write_file
from audit._jobs.study import terminal
from audit._jobs.study.analysis import analyze
from audit._jobs.study.figures import Study, study_json
from audit._responses.frame import as_frame, factor_names, response_tables
from checks._core import AuditError


def analyze_responses(
    sources: Sequence[Any], factors: Sequence[str], drop_identical: bool, seed: int, reports: Sequence[Path]
) -> Study:
    formats = {path: report_format(path) for path in reports}
    tables, factors = response_tables(sources), factor_names(factors)
    protect(reports, [table.path for table in tables if table.path])
    study = analyze(as_frame(tables, factors), factors, seed, drop_identical)
    for path, format in formats.items():
        write_file(path, render_study(study, format))
    return study


def render_study(study: Study, format: str) -> str:
    if format == "html":
        from audit._jobs.study import html

        return html.render(study)
    if format not in ("text", "json"):
        raise AuditError(f"a study has no format {format!r}. Choose from: html, json, text.")
    return study_json(study) if format == "json" else terminal.render(study)
