"""What commit c165142 stored still opens whole. See released/README.md."""

import json
import shutil
from pathlib import Path

import datasets
import pytest

import audit
from checks._measures.overlap.contamination import item_needles
from checks._measures.overlap.haystack import Haystack
from tests.helpers import command, read_jsonl

PROFILE = ("--profile", "profile.toml")
# Nothing listens there, so any call would fail.
SERVER = ("--base-url", "http://127.0.0.1:29417/v1")
MODELS = ("--model", "openai:first", "--model", "openai:last")


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "released", tmp_path / "released"))
    monkeypatch.setenv("BENCHLINT_CACHE", "cache")
    monkeypatch.setenv("BENCHLINT_RETRIES", "0")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / ".datasets")


def stored(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def as_json(*arguments):
    done = command(*arguments, "--format", "json")
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def assert_holds(new, old, where="report"):
    """Every key of the old report is there with its value. New keys may appear, and wording may change."""
    if isinstance(old, dict):
        for key in old.keys() - {"benchlint", "message", "hint", "summary", "reason"}:
            assert key in new, f"{where}.{key}"
            assert_holds(new[key], old[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for at, (ours, theirs) in enumerate(zip(new, old, strict=True)):
            assert_holds(ours, theirs, f"{where}[{at}]")
    else:
        assert new == (pytest.approx(old, rel=1e-6) if isinstance(old, float) else old), where


def test_the_check_report_with_its_fingerprints_derived_ids_and_waivers():
    old, new = stored("check.json"), as_json("check", "data", *PROFILE)
    known = {result["check"] for result in old["results"]}
    del old["settings"]["checks"]["suspect-answer"]["subset_weight"]  # A default, which is no part of the format.
    assert_holds(new | {"results": [result for result in new["results"] if result["check"] in known]}, old)
    findings = [finding for result in old["results"] for finding in result["findings"]]
    assert sum(finding["waiver"] is not None for finding in findings) == 3
    assert len({name for finding in findings for name in finding["item_ids"]}) > 30


def test_the_baseline_accepts_all_that_it_did():
    check = ("check", "data", *PROFILE, "--fail-on", "warning")
    assert command(*check).exit_code == 1
    report = as_json(*check, "--baseline", "baseline.json")
    assert report["ok"] and report["results"][-1]["metrics"] == {"unused": []}


def test_the_reports_of_diff_and_of_the_study():
    assert_holds(as_json("diff", "data", "fixed", *PROFILE), stored("diff.json"))
    study = stored("study.json")
    for entry in study["concordance"]:  # These were a wrong 95% interval, and keep their values under another name.
        entry["bootstrap_range"], entry["bootstrap_misses"] = entry.pop("interval"), entry.pop("interval_misses")
    assert_holds(as_json("study", "analyze", "responses.csv"), study)


def test_the_cache_answers_an_audit_with_no_call():
    check = ("check", "data", *PROFILE, "--select", "choices-only-shortcut", "--model", "openai:first", *SERVER)
    assert_holds(as_json(*check, "--limit", 4), stored("shortcut.json"))
    shutil.rmtree("cache")
    assert as_json(*check, "--limit", 4)["results"][0]["status"] == "error"


def test_the_cache_answers_a_study_with_no_call():
    assert command("study", "run", "instrument", *MODELS, *SERVER, "--runs", 1, "--out", "new.jsonl").exit_code == 0
    assert_holds(read_jsonl(Path("new.jsonl")), read_jsonl(Path("responses.jsonl")))


@pytest.mark.parametrize(("suffix", "runs"), [("jsonl", 1), ("csv", 2), ("parquet", 1)])
def test_a_response_table_resumes_whole(suffix, runs):
    shutil.rmtree("cache")
    done = command("study", "run", "instrument", *MODELS, *SERVER, "--runs", runs, "--out", f"responses.{suffix}")
    assert done.exit_code == 0 and f"0 new rows, and {32 * runs} from before" in done.stdout
    assert as_json("study", "analyze", f"responses.{suffix}")["responses"] == 32 * runs


def test_the_fix_log_is_carried_into_the_next_fix_and_the_card():
    (used,) = stored("fixed/benchlint-fix.json")["filters"]
    assert f"Filtered with openai:first: {used['dropped']} items of {used['asked']}" in command("card", "fixed").stdout
    command("fix", "fixed", "--out", "again")
    assert stored("again/benchlint-fix.json")["filters"] == [used]


def test_the_export_loads_audits_and_can_be_replaced():
    manifest = stored("export/benchlint-manifest.json")
    for config, sizes in manifest["configs"].items():
        assert datasets.load_dataset(str(Path("export").resolve()), config).num_rows == sizes
    assert sorted(item.question for item in audit.load("export")) == sorted(
        item.question for item in audit.load("fixed")
    )
    assert command("export", "fixed", *PROFILE, "--out", "export", "--force").exit_code == 0
    assert stored("export/benchlint-manifest.json")["data_hash"] == manifest["data_hash"]


def test_shards_that_the_release_searched_are_still_remembered():
    """They are cached under the searcher's identity."""
    searcher = Haystack(item_needles(audit.load("data"))[0], ["d1"])
    assert searcher.identity == "e19b1c9383b9b77cb2011f5ae809dbf148c7c9bac7e8ebe8f4f5adb29f01d7cc"
