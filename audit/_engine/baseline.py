"""Baselines: the findings of one day, accepted in bulk."""

import json
from pathlib import Path

from audit._engine.waivers import Accepted
from checks._core import AuditError, Report
from checks._measures.findings import grouped, only

FORMAT_VERSION = 1


def read_baseline(path: Path) -> list[Accepted]:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if content["schema_version"] > FORMAT_VERSION:
            raise AuditError(f"{path} was written by a newer benchlint. Upgrade, or write it again.")
        return [
            Accepted(
                str(entry["fingerprint"]), f"in the baseline {path.name}", str(path), True, int(entry.get("count", 1))
            )
            for entry in content["findings"]
        ]
    except OSError as error:
        raise AuditError(f"{path}: {error.strerror}. Create a baseline with --write-baseline.") from None
    except (ValueError, KeyError, TypeError):
        raise AuditError(f"{path} is not a benchlint baseline. Create one with --write-baseline.") from None


def baseline_text(report: Report) -> str:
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
        {"fingerprint": fingerprint, "severity": same[0].severity, "subset": only(part.subset for part in same)}
        | ({"count": len(same)} if same[1:] else {})
        for fingerprint, same in sorted(grouped(parts, lambda part: part.fingerprint).items())
    ]
    lines = ",\n".join(f"    {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    return f'{{\n  "schema_version": {FORMAT_VERSION},\n  "findings": [\n{lines}\n  ]\n}}\n'
