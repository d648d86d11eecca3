"""The JSON report. Its keys are a promise to users: add, but never rename."""

from dataclasses import asdict
from typing import Any

from audit._reports.common import to_json, version
from audit._reports.report import Report
from checks._core import Finding
from checks._text.comparable import data_hash

SCHEMA_VERSION = 1


def _places(finding: Finding) -> list[dict[str, Any]]:
    return [{"file": place.file, "row": place.row, "line": place.line} for place in finding.locations]


def _case(case: Finding) -> dict[str, Any]:
    return {
        "message": case.message,
        "fingerprint": case.fingerprint,
        "locations": _places(case),
        "evidence": case.evidence,
    }


def finding_dict(finding: Finding) -> dict[str, Any]:
    return {
        "severity": finding.severity,
        "message": finding.message,
        "hint": finding.hint,
        "subset": finding.subset,
        "item_ids": finding.item_ids,
        "locations": _places(finding),
        "fingerprint": finding.fingerprint,
        "waiver": finding.waiver,
        "size": finding.size,
        "evidence": finding.evidence,
    } | ({"cases": [_case(case) for case in finding.parts if case.waiver is None]} if finding.parts else {})


def render(report: Report) -> str:
    benchmark = report.benchmark
    results = [
        {
            "check": result.check,
            "status": result.status,
            "reason": result.reason,
            "examined": result.examined,
            "summary": result.summary,
            "metrics": result.metrics,
            "findings": [finding_dict(finding) for finding in result.findings],
        }
        for result in report.results
    ]
    return to_json(
        {
            "schema_version": SCHEMA_VERSION,
            "benchlint": version(),
            "ok": report.ok,
            "exit_code": report.exit_code,
            "source": benchmark.name,
            "data_hash": data_hash(benchmark),
            "items": len(benchmark.items),
            "rejected": len(benchmark.rejected),
            "files": [asdict(file) for file in benchmark.files],
            "unread_files": [asdict(file) for file in benchmark.unread_files],
            "unused_columns": [asdict(column) for column in benchmark.unused_columns],
            "seed": report.settings["seed"],
            "model": report.settings["model"],
            "settings": report.settings,
            "results": results,
        }
    )
