import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import audit
from checks._catalog import BUILT_IN
from checks._rules.cues.length_cue import LengthCue
from tests.helpers import command, item, rows, vignettes, write


@pytest.mark.parametrize(("name", "code"), [("heritage", 0), ("gyroval", 0), ("heritage-draft", 1)])
def test_samples(name, code):
    done = command("check", f"sample:{name}", "--fail-on", "warning")
    assert done.exit_code == code
    assert done.stdout.startswith(("PASSED", "FAILED")[code])


def test_json_report(tmp_path):
    path = write(tmp_path / "a.json", [*rows(4), item(choices="abb", id="x")])
    done = command("check", path, "--format", "json", "--report", tmp_path / "out" / "r.json")
    report = json.loads(done.stdout)
    assert report == json.loads((tmp_path / "out" / "r.json").read_text())
    assert (report["schema_version"], report["ok"], report["items"], len(report["files"][0]["sha256"])) == (
        1,
        True,
        5,
        64,
    )
    (finding,) = next(result for result in report["results"] if result["check"] == "duplicate-option")["findings"]
    assert finding["locations"] == [{"file": str(path), "row": 5, "line": 46}]
    assert command("check", path, "--fail-on", "warning").exit_code == 1
    assert command("check", path, "--fail-on", "warning", "--ignore", "duplicate-option").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere.jsonl"], "no such file"),
        (["sample:heritag"], "Did you mean 'heritage'?"),
        ([], "no SOURCE"),
        (["sample:heritage", "--select", "lenght-cue"], "Did you mean 'length-cue'?"),
        (["sample:heritage", "--select", "length-cue", "--ignore", "cues"], "nothing to run"),
        (["sample:heritage", "--select", "choices-only-shortcut"], "needs --model"),
        (["sample:heritage", "--select", "translation"], "no check examined anything"),
        (["sample:heritage", "--report", "r.pdf"], "must end in"),
        (["sample:heritage", "--model", "gpt2"], "must be hf:"),
        (["sample:heritage", "--profile", "nothing"], "neither a file nor built in"),
    ],
)
def test_a_job_that_cannot_be_done_is_exit_2(arguments, said):
    done = command("check", *arguments)
    assert done.exit_code == 2
    assert said in done.output


@pytest.mark.parametrize("text", ["", "[]", "question,A,B,answer\n"])
def test_no_items_is_exit_2(text, tmp_path):
    assert command("check", write(tmp_path / ("a.csv" if "," in text else "a.json"), text)).exit_code == 2


def test_a_crashed_check_is_exit_2_and_errors_still_win(monkeypatch):
    monkeypatch.setattr(LengthCue, "run", lambda *_: 1 / 0)
    assert audit.run(rows(4)).exit_code == 2
    assert audit.run(rows(4) * 2).exit_code == 1


def test_a_report_never_overwrites_an_input(tmp_path):
    path = write(tmp_path / "a.json", rows(4))
    assert command("check", path, "--report", path).exit_code == 2
    assert json.loads(path.read_text()) == rows(4)


def test_report_is_short_however_bad_the_data(tmp_path):
    for seed in range(40):
        records = [
            {**row, "answer": 0, "choices": ["\x1b[2Jx" * 50, "b", "b", "All of the above"]}
            for row in rows(30, seed=seed)
        ]
        write(tmp_path / f"s{seed}" / "test.jsonl", [*records, *records[:9], item(answer=9)])
    done = command("check", tmp_path)
    assert done.exit_code == 1
    assert len(done.stdout.splitlines()) <= 80
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("check", BUILT_IN.checks)
def test_explain(check):
    page = command("explain", check.id).stdout
    assert all(f"## {heading}" in page for heading in ("What it finds", "Why it matters", "Limits", "Example"))
    assert check.id in command("explain").stdout


@pytest.mark.parametrize(
    "records",
    [
        rows(8),
        vignettes(),
        [{"question": "Q?\nA: x\nB: y", "answer": "B"}],
        [{"question": "Q?", "correct_answer": "x", "distractor1": "y", "distractor2": "z"}],
        [{"question": "Q?", "answer": "x"}],
        [
            {
                "question": "What is it?",
                "question_ru": "Что это?",
                "A": "x",
                "B": "y",
                "A_ru": "ы",
                "B_ru": "я",
                "answer": "A",
            }
        ],
    ],
)
def test_init_writes_a_profile_that_reads_the_same(records, tmp_path):
    path = write(tmp_path / "a.csv", records)

    def items():
        return [(one.id, one.kind, one.question, one.choices, one.keys, one.language) for one in audit.load(path)]

    before = items()
    assert command("init", path).exit_code == 0
    assert items() == before
    assert audit.run(path).settings["profile"] == str(tmp_path / "benchlint.toml")
    assert command("init", path).exit_code == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[colums]", "Did you mean 'columns'?"),
        ("[columns]\nanwser = 'a'", "Did you mean 'answer'?"),
        ("[columns]\nanswer = 'anser'", "Did you mean 'answer'?"),
        ("[columns]\nanswer_base = 2", "must be 0 or 1"),
        ("[checks.position-imbalance]\nmax_spred = 1", "Did you mean 'max_spread'?"),
        ("[checks.length-cue]\nseverity = 'fatal'", "must be 'error', 'warning' or 'note'"),
        ("[checks.option-count]\nexpected = -1", "expected is -1, but must be greater than or equal to 0"),
        ("[checks.option-count]\nexpected = '4'", "must be a valid integer"),
        ("[columns]\nchoices = 3", "columns.choices is 3, but must be a valid string, or a valid array"),
        ("[[sources]]\nsplit = 'test'", "[sources] needs 'path'"),
        ("[[sources]]\npath = 'a'\ncolumns = { anwser = 'a' }", "in [sources.columns]. Did you mean 'answer'?"),
        ("[reading]\ndelimiter = ';;'", "[reading]: delimiter must be one character"),
        ("[checks.length-cue]\nalpha = 5", "alpha must lie"),
        ("[design]\ncounted_option = 0", "must be 1 or 2"),
        ("extends = 'profile.toml'", "extends itself"),
        ("version = 2", "newer benchlint"),
        ("[columns", "Expected ']'"),
    ],
)
def test_a_bad_profile_is_explained(text, said, profile):
    done = command("check", "sample:heritage", "--profile", profile(text))
    assert done.exit_code == 2
    assert said in done.stderr


def test_extends_merges_and_severity_is_overridden(tmp_path):
    write(tmp_path / "base" / "base.toml", '[[sources]]\npath = "a.jsonl"\n[checks.option-count]\nexpected = 3')
    write(tmp_path / "base" / "a.jsonl", rows(4))
    own = write(tmp_path / "own.toml", 'extends = "base/base.toml"\n[checks.option-count]\nseverity = "warning"')
    done = command("check", "--profile", own)
    assert done.exit_code == 0
    assert "4 warnings" in done.stdout


def test_a_closed_pipe_changes_neither_the_report_nor_the_status(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    arguments = [
        Path(sys.executable).with_name("benchlint"),
        "check",
        "sample:heritage",
        "--report",
        tmp_path / "r.json",
    ]
    done = subprocess.run(arguments, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads((tmp_path / "r.json").read_text())["items"] == 119
