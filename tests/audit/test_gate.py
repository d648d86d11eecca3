"""Waivers and baselines."""

import json
import random

import pytest

import audit
from tests.helpers import command, item, rows, write

SELECT = "duplicate-option,position-imbalance,waivers"


def faulty(n, start=0):
    return [
        item(f"Which is {at}?", (f"a{at}", f"b{at}", f"b{at}", f"c{at}"), 3 * (at % 2), id=f"f{at}")
        for at in range(start, start + n)
    ]


def skewed(n, first):
    records = rows(n)
    for at, record in enumerate(records):
        record["answer"] = 0 if at < first else 1 + at % 3
    return records


def waiver(finding, reason="known"):
    return f'[[waivers]]\nfingerprint = "{finding.fingerprint}"\nreason = "{reason}"\n'


def run(records, **arguments):
    return audit.run(records, select=SELECT, fail_on="warning", **arguments)


def test_a_waiver_survives_reordering_and_lapses_on_an_edit(profile):
    records = [*rows(20), *faulty(1)]
    (finding,) = run(records).findings
    waived = profile(waiver(finding))
    records.reverse()
    records[0]["choices"].reverse()
    records[0]["answer"] = 3 - records[0]["answer"]
    report = run(records, profile=waived)
    assert report.ok and [finding.waiver for finding in report.findings] == ["known"]
    records[0]["question"] = "Another question?"
    report = run(records, profile=waived)
    assert report.exit_code == 1
    assert report["duplicate-option"].findings[0].waiver is None
    assert finding.fingerprint in report["unused-waiver"].findings[0].message


@pytest.mark.parametrize("entry", ['fingerprint = "x"', 'fingerprint = "x"\nreason = " "'])
def test_a_waiver_needs_a_reason(profile, entry):
    with pytest.raises(audit.AuditError, match="reason"):
        run(rows(8), profile=profile(f"[[waivers]]\n{entry}\n"))


def test_a_waived_statistic_fails_again_only_when_worse(profile):
    waived = profile("".join(map(waiver, run(skewed(200, 100)).findings)))
    assert run(skewed(200, 100), profile=waived).ok
    assert run(skewed(200, 90), profile=waived).ok
    worse = run(skewed(200, 120), profile=waived)
    assert worse.exit_code == 1 and "worse" in worse.findings[0].message


def test_a_waiver_of_a_check_that_did_not_run_is_not_called_unused(profile):
    waived = profile(waiver(run([*rows(20), *faulty(1)]).findings[0]))
    assert not audit.run(rows(20), profile=waived, select="position-imbalance,waivers").findings


@pytest.mark.parametrize("known", [2, 40])
def test_a_baseline_fails_only_on_what_is_new(tmp_path, known):
    records, baseline = [*rows(400), *faulty(known)], tmp_path / "baseline.json"
    check = ("check", write(tmp_path / "test.jsonl", records), "--select", SELECT, "--fail-on", "warning")
    assert command(*check[:2], "--select", "duplicate-option", *check[4:]).exit_code == 1
    assert command(*check, "--write-baseline", baseline).exit_code == 0
    assert json.loads(baseline.read_text())["schema_version"] == 1
    random.Random(0).shuffle(records)
    write(check[1], [record for record in records if record["id"] != "f0"])
    assert command(*check, "--baseline", baseline).exit_code == 0
    write(check[1], [*records, *faulty(1, 100)])
    done = command(*check, "--baseline", baseline, "--format", "json")
    findings = [finding for result in json.loads(done.stdout)["results"] for finding in result["findings"]]
    assert done.exit_code == 1
    assert [finding["item_ids"] for finding in findings if not finding["waiver"]] == [["f100"]]


def test_a_clean_benchmark_has_an_empty_baseline(tmp_path):
    baseline = tmp_path / "baseline.json"
    assert command("check", "sample:heritage", "--write-baseline", baseline).exit_code == 0
    assert command("check", "sample:heritage", "--baseline", baseline).exit_code == 0
    assert command("check", "sample:heritage-draft", "--baseline", baseline).exit_code == 1


@pytest.mark.parametrize("content", [None, "[]", "not json", '{"schema_version": 9, "findings": []}'])
def test_a_bad_baseline_is_refused(tmp_path, content):
    path = tmp_path / "b.json" if content is None else write(tmp_path / "b.json", content)
    done = command("check", "sample:heritage", "--baseline", path)
    assert done.exit_code == 2 and "b.json" in done.stderr


def test_a_baseline_accepts_only_as_many_like_findings_as_it_saw(tmp_path):
    data, baseline = tmp_path / "data", tmp_path / "baseline.json"
    write(data / "a" / "test.jsonl", rows(8))
    for name in "bc":
        write(data / name / "test.jsonl", "{broken\n")
    assert command("check", data, "--write-baseline", baseline).exit_code == 0
    assert command("check", data, "--baseline", baseline).exit_code == 0
    write(data / "d" / "test.jsonl", "{broken\n")
    assert command("check", data, "--baseline", baseline).exit_code == 1


def test_a_large_spread_is_not_worse_than_itself(profile):
    records, limit = skewed(10_001, 10_001), "[checks.position-imbalance]\nmax_spread = 1\n"
    (finding,) = audit.run(records, select="position-imbalance", profile=profile(limit)).findings
    assert audit.run(records, select="position-imbalance", profile=profile(limit + waiver(finding))).ok


def test_a_partial_run_keeps_the_other_checks_entries(tmp_path):
    check = ("check", "sample:heritage-draft", "--write-baseline", baseline := tmp_path / "baseline.json")
    command(*check)
    whole = baseline.read_text()
    command(*check, "--select", "split-leak")
    assert baseline.read_text() == whole


def test_a_baselined_warning_fails_once_it_is_an_error(tmp_path):
    source, baseline = write(tmp_path / "test.jsonl", [*rows(20), *faulty(1)]), tmp_path / "baseline.json"
    assert command("check", source, "--write-baseline", baseline).exit_code == 0
    write(tmp_path / "benchlint.toml", '[checks.duplicate-option]\nseverity = "error"\n')
    done = command("check", source, "--baseline", baseline)
    assert done.exit_code == 1 and "worse than the warning" in done.stdout
    assert command("check", source, "--write-baseline", baseline).exit_code == 0
