"""Baselines: the findings of one day, accepted in bulk."""

import json
from pathlib import Path
from typing import Any

from audit._engine.waivers import Accepted
from audit._reports.report import Report
from checks._core import SEVERITIES, AuditError, grouped, only

FORMAT_VERSION = 1


def read_baseline(path: Path) -> list[Accepted]:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if content["schema_version"] > FORMAT_VERSION:
            raise AuditError(f"{path} was written by a newer benchlint. Upgrade, or write it again.")
        return [
            Accepted(
                str(entry["fingerprint"]),
                f"in the baseline {path.name}",
                str(path),
                True,
                int(entry.get("count", 1)),
                entry.get("severity"),
            )
            for entry in content["findings"]
        ]
    except OSError as error:
        raise AuditError(f"{path}: {error.strerror}. Create a baseline with --write-baseline.") from None
    except (ValueError, KeyError, TypeError):
        raise AuditError(f"{path} is not a benchlint baseline. Create one with --write-baseline.") from None


def _still_open(report: Report, path: Path) -> list[dict[str, Any]]:
    """The old entries of checks that did not run this time, as with --select or without --model."""
    if not path.is_file() or not path.stat().st_size:
        return []
    read_baseline(path)  # Any other file is refused, not overwritten.
    ran = {result.check for result in report.results if result.status != "skipped"}
    entries = json.loads(path.read_text(encoding="utf-8-sig"))["findings"]
    return [
        entry for entry in entries if str(entry["fingerprint"]).partition(":")[0] in report.catalog.by_id.keys() - ran
    ]


def baseline_text(report: Report, path: Path) -> str:
    """A line for each error and warning, sorted, so that a pull request shows what it accepts."""
    parts = (
        part
        for result in report.results
        if result.check != "unused-waiver"
        for finding in result.findings
        if finding.severity != "note" and finding.waiver is None
        for part in finding.parts or [finding]
    )
    entries = [
        {
            "fingerprint": fingerprint,
            "severity": min((part.severity for part in same), key=SEVERITIES.index),
            "subset": only(part.subset for part in same),
        }
        | ({"count": len(same)} if same[1:] else {})
        for fingerprint, same in sorted(grouped(parts, lambda part: part.fingerprint).items())
    ]
    entries = sorted([*entries, *_still_open(report, path)], key=lambda entry: str(entry["fingerprint"]))
    lines = ",\n".join(f"    {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    return f'{{\n  "schema_version": {FORMAT_VERSION},\n  "findings": [\n{lines}\n  ]\n}}\n'
