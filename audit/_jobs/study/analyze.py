"""`benchlint study analyze`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from audit._files import paths_among, protect, report_format, write_file
from audit._jobs.study.analysis import Request, analyze
from audit._jobs.study.figures import Study, study_json
from audit._jobs.study.reference import COLUMNS, reference_shares
from audit._jobs.study.reparsing import reparsed
from audit._jobs.study.reports import terminal
from audit._responses.frame import as_frame, factor_names, response_tables
from audit._sources.plain_tables import file_table, memory_table
from checks._core import AuditError


def analyze_responses(
    sources: Sequence[Any], request: Request, reparse: bool, reference: Any, reports: Sequence[Path]
) -> Study:
    """`reference` is a path, a table in memory or None."""
    if not all(0 < aim < 1 for aim in request.reliabilities):
        raise AuditError("a reliability must lie between 0 and 1.")
    formats = {path: report_format(path) for path in reports}
    tables, request = response_tables(sources), replace(request, factors=factor_names(request.factors))
    protect(reports, [*(table.path for table in tables if table.path), *paths_among(reference)])
    frame, people, notes = as_frame(tables, request.factors), [], []
    if reference is not None:
        table = file_table(Path(reference), COLUMNS) if paths_among(reference) else memory_table(reference)
        people = list(reference_shares(table, dict(zip(frame["item_id"], frame["axis"], strict=True))))
    if reparse:
        frame, note = reparsed(frame)
        notes.append(note)
    study = analyze(frame, request)
    study = replace(study, reference=people, notes=[*notes, *study.notes])
    for path, format in formats.items():
        write_file(path, render_study(study, format))
    return study


def render_study(study: Study, format: str) -> str:
    if format == "html":
        from audit._jobs.study.reports import html

        return html.render(study)
    if format not in ("text", "json"):
        raise AuditError(f"a study has no format {format!r}. Choose from: html, json, text.")
    return study_json(study) if format == "json" else terminal.render(study)
