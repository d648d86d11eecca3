import json
import sys
from pathlib import Path

import pytest

import audit
from benchmarks.false_alarms import alarm_rates
from tests.helpers import DATA, named, needs_data
from tests.installed import run

CASES = Path(__file__).parent / "cases"


def cases_in(folder):
    return [pytest.param(folder, case, id=case["why"]) for case in json.loads((folder / "expected.json").read_text())]


@pytest.mark.parametrize(
    ("folder", "case"), [*cases_in(CASES), *cases_in(CASES / "layouts"), *cases_in(CASES / "items")]
)
def test_case(folder, case):
    report = audit.run(folder / case["source"], profile=folder / case["profile"] if "profile" in case else None)
    assert (report.exit_code, len(report.benchmark)) == (
        case.get("exit", report.exit_code),
        case.get("items", len(report.benchmark)),
    )
    for check, ids in case.get("findings", {}).items():
        assert report[check].findings
        assert named(report[check]) >= set(ids)
        assert not case.get("only") or named(report[check]) == set(ids)
    if case["source"].startswith("clean_"):
        assert {finding.severity for finding in report.findings} <= {"note"}


@pytest.mark.parametrize("script", sorted(CASES.glob("commands/*/run.sh")), ids=lambda script: script.parent.name)
def test_command(script):
    run("bash", script, Path(sys.executable).with_name("benchlint"))


@needs_data
@pytest.mark.parametrize("name", ["click", "arc", "bbq"])
def test_random_keys_seldom_raise_an_alarm(name):
    errors, alarms = alarm_rates(audit.load(DATA / name).items, seeds=50, most=300)
    assert errors <= 0.02
    assert alarms <= 0.06
