"""Item text stays text in every format."""

import json
import re
import shutil
from xml.etree import ElementTree

import pytest

import audit
from tests.generated import gyroval_rows
from tests.helpers import item, rows, write

HOSTILE = "</script><img src=x onerror=alert(1)>|[a](b)\x1b[2J\n::error::x]]>\x00"


@pytest.fixture
def hostile(tmp_path):
    record = item(HOSTILE, (HOSTILE, HOSTILE, "oak"), 2, subset=HOSTILE, id=HOSTILE)
    return audit.run(write(tmp_path / "a,b.jsonl", [*rows(8, subset="plain"), record, record]))


def test_terminal_and_workflow_commands(hostile):
    for form in ("text", "github"):
        text = audit.render(hostile, form)
        assert "\x1b" not in text and "\x00" not in text and "\n::error::x" not in text
    *commands, last = text.splitlines()
    assert all(re.match(r"::(error|warning|notice) [^:]+::", line) for line in commands) and "FAILED" in last
    assert "a%2Cb.jsonl,line=9,title=duplicate-option" in text


def test_markdown(hostile):
    text = audit.render(hostile, "markdown")
    assert "&lt;/script&gt;" in text and "<" not in text and "[a](b)" not in text
    table = [line for line in text.partition("### Findings")[2].splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in table} == {6}


def test_junit_fails_as_the_audit_does(hostile):
    root = ElementTree.fromstring(audit.render(hostile, "junit"))
    failing = {case.get("name") for case in root.iter("testcase") if case.find("failure") is not None}
    assert (
        failing == {one.check for one in hostile.results if any(f.severity == "error" for f in one.findings)} != set()
    )
    assert not list(ElementTree.fromstring(audit.render(audit.run("sample:heritage"), "junit")).iter("failure"))


def test_sarif(hostile):
    log = json.loads(audit.render(hostile, "sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0" and len(run["results"]) == len(hostile.findings)
    assert {result["ruleId"] for result in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    found = next(result for result in run["results"] if result["ruleId"] == "duplicate-option")
    assert found["locations"][0]["physicalLocation"]["region"]["startLine"] == 9


def test_sarif_holds_only_what_github_should_alert_on(tmp_path):
    assert not json.loads(
        audit.render(
            audit.run("sample:heritage-draft", select="split-leak", write_baseline=tmp_path / "b.json"), "sarif"
        )
    )["runs"][0]["results"]
    (found,) = json.loads(audit.render(audit.run("sample:heritage-draft", select="split-leak"), "sarif"))["runs"][0][
        "results"
    ]
    assert ":" not in found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def test_annotations_stay_within_what_github_shows():
    report = audit.run([*rows(15), *({**row, "id": f"c{row['id']}"} for row in rows(15))], select="duplicate-item")
    errors = [line for line in audit.render(report, "github").splitlines() if line.startswith("::error")]
    assert len(errors) == 10 and "6 more" in errors[-1]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
class TestInABrowser:
    def test_hostile_text_is_shown_as_text(self, browse, hostile):
        page = browse(audit.render(hostile, "html"))
        assert page.inner_text("h1").startswith("FAILED") and page.locator("img").count() == 0
        assert "<img src=x" in page.inner_text("#list")

    def test_census_charts_and_marked_differences(self, browse, tmp_path):
        records = gyroval_rows()
        records[-1]["scenario"] += " Now?"
        page = browse(audit.render(audit.run(write(tmp_path / "v.csv", records), profile="gyroval"), "html"))
        assert page.locator(".grid td").count() == 224 and page.locator(".grid td.warning").count() == 1
        assert page.locator("figure svg").count() >= 2
        page.select_option("#check", "near-duplicate")
        assert page.locator("article").first.locator(".card").count() == 2
        assert "Now?" in page.locator("mark").all_inner_texts()[0]

    def test_ten_thousand_findings_are_paged_and_filtered(self, browse):
        from checks import Benchmark, CheckResult, Finding

        findings = tuple(
            Finding(("error", "warning")[at % 2], f"case {at}", "Mend it.", str(at), f"s{at % 100}")
            for at in range(10_000)
        )
        base = audit.run(rows(8))
        report = audit.Report(
            Benchmark(base.benchmark.items),
            (CheckResult("text-damage", "flagged", 8, findings=findings),),
            base.settings,
        )
        page = browse(audit.render(report, "html"))
        assert page.inner_text("#count").startswith("10000 of") and page.locator("article").count() == 50
        page.select_option("#severity", "warning")
        assert page.inner_text("#count").startswith("5000 of")
        page.select_option("#subset", "s7")
        page.click("#more")
        assert page.locator("article").count() == 100
