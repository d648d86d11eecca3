import json
from pathlib import Path

import pytest

import audit
from benchmarks.false_alarms import alarm_rates
from tests.helpers import DATA, named, needs_data

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["why"])
def test_case(case):
    report = audit.run(CASES / case["source"], profile=CASES / case["profile"] if "profile" in case else None)
    assert (report.exit_code, len(report.benchmark)) == (case["exit"], case["items"])
    for check, ids in case.get("findings", {}).items():
        assert report[check].findings
        assert named(report[check]) >= set(ids)
    if case["source"].startswith("clean_"):
        assert {finding.severity for finding in report.findings} <= {"note"}


@needs_data
@pytest.mark.parametrize("name", ["click", "arc", "bbq"])
def test_random_keys_seldom_raise_an_alarm(name):
    errors, alarms = alarm_rates(audit.load(DATA / name).items, seeds=50, most=300)
    assert errors <= 0.02
    assert alarms <= 0.06
