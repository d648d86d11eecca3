"""SARIF 2.1.0, for code-scanning tools."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from audit._reports import manual
from audit._reports.common import printable, repository_path, to_json, version
from audit._reports.report import Report
from checks._core import Finding, Location

_MOST_RELATED = 100


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, square brackets make links and braces make placeholders."""
    return {"text": re.sub(r"([\[\]])", r"\\\1", printable(text)).replace("{", "{{").replace("}", "}}")}


def _location(place: Location) -> dict[str, Any]:
    path = repository_path(place.file)
    # GitHub rejects a whole upload for one URI that is no file, so an address becomes a relative path.
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(path.removeprefix("hf://"))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line or 1}}}


def _result(check: str, index: int, finding: Finding, fallback: tuple[Location, ...]) -> dict[str, Any]:
    places = finding.locations or fallback
    related = places[1 : _MOST_RELATED + 1] if finding.size is None else ()
    return {
        "ruleId": check,
        "ruleIndex": index,
        "level": finding.severity,
        "message": _text(f"{finding.subset + ': ' if finding.subset else ''}{finding.message} {finding.hint}"),
        "locations": [_location(place) for place in places[:1]],
        "relatedLocations": [{"id": number, **_location(place)} for number, place in enumerate(related, 1)],
        "partialFingerprints": {"benchlint/v1": finding.fingerprint.partition("@")[0]},
    }


def render(report: Report) -> str:
    rules = [
        {
            "id": result.check,
            "shortDescription": {"text": manual.summary(report.catalog.by_id[result.check])},
            "help": dict.fromkeys(("text", "markdown"), manual.page(report.catalog.by_id[result.check])),
        }
        for result in report.results
    ]
    fallback, obstacles = tuple(Location(file.path) for file in report.benchmark.files[:1]), report.obstacles
    run = {
        "tool": {"driver": {"name": "benchlint", "version": version(), "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": not obstacles,
                "toolExecutionNotifications": [
                    {"level": "error", "message": _text(text)} for text in dict.fromkeys(obstacles)
                ],
            }
        ],
        "results": [
            _result(result.check, index, finding, fallback)
            for index, result in enumerate(report.results)
            for finding in result.findings
            if finding.waiver is None  # GitHub opens an alert even for a result that is marked as suppressed.
        ],
    }
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
