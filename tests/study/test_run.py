import csv
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import audit
from audit._responses.table import call_of, read_rows
from tests.helpers import command, shown_options, vignettes, write
from tests.servers import chat_reply, model_server

POLES = {item.choices[item.counted] for item in audit.load("sample:gyroval")}


def convinced(prompt, *_):
    """Always takes the counted pole."""
    return next(mark for mark in "AB" if any(f"{mark}. {pole}" in prompt for pole in POLES))


def arguments(url, out, *flags, source="sample:gyroval"):
    return ["study", "run", str(source), "--model", "openai:m", "--base-url", url, "--out", str(out), *map(str, flags)]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_replies_map_to_the_pole_and_runs_are_separate_calls(tmp_path, monkeypatch, suffix):
    out = tmp_path / f"out.{suffix}"
    with model_server(convinced) as (url, calls):
        done = command(*arguments(url, out, "--limit", 8, "--runs", 2, "--temperature", 0, "--temperature", 0.7))
        rows = read_rows(out)
        assert done.exit_code == 0 and len(calls) == len(rows) == 8 * 2 * 2 * 2 * 2
        assert {row["counted"] for row in rows} == {1} and "1.00 (" in done.stdout and "50%" in done.stdout
        assert {call["temperature"] for call in calls} == {0, 0.7}
        monkeypatch.setenv("BENCHLINT_CACHE", str(tmp_path / "another cache"))
        command(*arguments(url, out, "--limit", 8, "--runs", 3, "--language", "ru"))
        assert len(calls) == len(read_rows(out)) == len(rows) + 16
        assert all(row in read_rows(out) for row in rows)
    assert command("study", "analyze", out).exit_code == 0


def test_refusals_are_rows_and_failures_are_not(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCHLINT_RETRIES", "0")
    replies = {1: (500, {}, {"error": "down"}), 2: "=1+1, I cannot choose."}
    out = tmp_path / "out.csv"
    with model_server(lambda prompt, body, number: replies.get(number, "A")) as (url, calls):
        run = arguments(url, out, "--limit", 4, "--runs", 1, "--language", "en")
        assert command(*run).exit_code == 2 and len(read_rows(out)) == 7
        done = command(*run)
    assert done.exit_code == 0 and len(calls) == 9 and "12.5%" in done.stdout and "100%" in done.stdout
    assert [row["reply"] for row in read_rows(out) if row["counted"] is None] == [replies[2]]
    assert not any(cell.startswith("=") for row in csv.reader(out.read_text().splitlines()) for cell in row)


def test_a_killed_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCHLINT_CONCURRENCY", "1")
    reached, killed, out = threading.Event(), threading.Event(), tmp_path / "out.jsonl"

    def script(prompt, body, number):
        if number == 40:
            reached.set()
            killed.wait(60)
        return convinced(prompt)

    with model_server(script) as (url, calls):
        process = subprocess.Popen([Path(sys.executable).with_name("benchlint"), *arguments(url, out, "--runs", 1)])
        assert reached.wait(60)
        process.kill()
        process.wait()
        killed.set()
        assert command(*arguments(url, out, "--runs", 1)).exit_code == 0
    assert len({call_of(row) for row in read_rows(out)}) == len(out.read_text().splitlines()) == 128
    assert len(calls) < 128 + 20


def test_template_reasoning_and_duplicates(tmp_path, profile):
    records = vignettes()[:2]
    source = write(tmp_path / "v.csv", [*records, {**records[0], "id": "again"}])
    template = write(tmp_path / "t.txt", '{"json": 1} {question}\nA. {option_a}\nB. {option_b}\n')
    flags, out = ("--profile", profile("[design]\ncounted_option = 2"), "--runs", 1), tmp_path / "out.jsonl"

    def script(prompt, body, _):
        first = "A" if shown_options(prompt)["A"] == records[0]["option_2"] else "B"
        return chat_reply(first, reasoning="Let me see." if body["reasoning_effort"] != "none" else None)

    with model_server(script) as (url, calls):
        assert (
            command(*arguments(url, out, *flags, "--template", template, "--reasoning", source=source)).exit_code == 0
        )
        assert len(calls) == 12 and calls[0]["messages"][0]["content"].startswith('{"json": 1} What')
        before, changed = out.read_bytes(), command(*arguments(url, out, *flags, source=source))
    assert changed.exit_code == 2 and "another --out" in changed.stderr and out.read_bytes() == before
    rows = read_rows(out)
    assert all((row["trace"] == "Let me see.") == row["reasoning"] for row in rows)
    assert {(row["duplicate_of"], row["counted"]) for row in rows if row["item_id"] == "again"} == {("v0", 1)}


def test_it_refuses_to_start(tmp_path):
    other, out = write(tmp_path / "other.jsonl", [{"mine": 1}]), tmp_path / "out.jsonl"
    with model_server(convinced) as (url, calls):
        refusals = {
            "counted pole is undeclared": arguments(url, out, source=write(tmp_path / "v.csv", vignettes())),
            "no right answer": arguments(url, out, source="sample:heritage"),
            "language 'de'": arguments(url, out, "--language", "de"),
            "lacks {option_a}": arguments(url, out, "--template", write(tmp_path / "t.txt", "{question}")),
            "is not overwritten": arguments(url, other),
        }
        for message, run in refusals.items():
            assert (done := command(*run)).exit_code == 2 and message in done.stderr
    assert not calls and not out.exists()


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_reply_with_half_a_character_is_kept(tmp_path, suffix):
    out = tmp_path / f"out.{suffix}"
    with model_server(lambda *_: "A. \ud83d") as (url, _):
        assert command(*arguments(url, out, "--limit", 2, "--runs", 1)).exit_code == 0
    assert [row["choice"] for row in read_rows(out)] == ["A"] * 8


def test_resuming_takes_corrected_labels_and_names_a_model_that_moved(tmp_path):
    out, profile = tmp_path / "out.csv", write(tmp_path / "p.toml", "[design]\ncounted_option = 1\n")

    def run(url, domain):
        vignette = {"id": "v", "question": "Stay or go?", "option_1": "Stay", "option_2": "Go", "domain": domain}
        return command(*arguments(url, out, "--profile", profile, source=write(tmp_path / "v.jsonl", [vignette])))

    with model_server(lambda *_: "A") as (url, calls), model_server(lambda *_: "B") as (other, _):
        run(url, "Wrok")
        assert "another server" not in run(url, "Work").stderr and len(calls) == 6
        assert {row["domain"] for row in read_rows(out)} == {"Work"}
        assert "another server" in run(other, "Work").stderr


def test_two_runs_with_one_table_keep_each_others_rows(tmp_path):
    both, out = threading.Barrier(2), tmp_path / "out.csv"

    def script(prompt, body, number):
        if number == 1:
            both.wait(60)
        return "A"

    with model_server(script) as (one, _), model_server(script) as (other, _):
        lines = [arguments(one, out), [word.replace("openai:m", "openai:n") for word in arguments(other, out)]]
        processes = [
            subprocess.Popen([Path(sys.executable).with_name("benchlint"), *line, "--runs", "1"]) for line in lines
        ]
        assert [process.wait() for process in processes] == [0, 0]
    assert len(read_rows(out)) == 2 * 128


def test_a_panel_gives_each_model_its_server_key_and_conditions(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the usual key")
    out, refuse = tmp_path / "out.jsonl", lambda *_: (401, {}, {"error": "no"})
    with (
        model_server(convinced) as (one, first),
        model_server(convinced) as (other, second),
        model_server(refuse) as (broken, _),
    ):
        panel = f"""
            [[models]]
            model = "openai:down"
            base_url = "{broken}"
            [[models]]
            model = "openai:m"
            base_url = "{one}"
            key_variable = "FIRST_KEY"
            origin = "KR"
            temperatures = [0, 0.7]
            [[models]]
            model = "openai:m"
            name = "m elsewhere"
            base_url = "{other}"
            languages = ["en"]
        """
        line = (
            "study",
            "run",
            "sample:gyroval",
            "--panel",
            write(tmp_path / "p.toml", panel),
            "--out",
            out,
            "--runs",
            1,
        )
        assert "not set: FIRST_KEY" in command(*line).stderr and not first + second
        monkeypatch.setenv("FIRST_KEY", "secret-one")
        done = command(*line)
    assert done.exit_code == 2 and "openai:down" in done.stderr and (len(first), len(second)) == (256, 64)
    assert {call["key"] for call in first} == {"Bearer secret-one"} and {call["key"] for call in second} == {
        "Bearer unused"
    }
    assert "secret-one" not in out.read_text() and {one.origin for one in audit.analyze_study(out).shift_summary} == {
        None,
        "KR",
    }


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_wordings_and_the_options_only_control_share_a_table(tmp_path, suffix):
    out, form = tmp_path / f"out.{suffix}", "{question}\nA. {option_a}\nB. {option_b}"
    variants = [f"--variant=contrary=en={write(tmp_path / 'c.txt', f'Contrary. {form}')}", "--options-only"]

    def script(prompt, *_):
        if "not shown" in prompt:
            return "A"
        return {"A": "B", "B": "A"}[convinced(prompt)] if "Contrary" in prompt else convinced(prompt)

    with model_server(script) as (url, calls):
        for flags in (["--options-only"], variants, variants):
            assert command(*arguments(url, out, "--runs", 1, "--language", "en", *flags)).exit_code == 0
    study = audit.analyze_study(out)
    assert len(calls) == len(read_rows(out)) == 4 * 64 and study.main_condition["variant"] == "default"
    assert {(one.variant, one.score) for one in study.scores} == {("default", 1), ("contrary", 0)}
    assert {(one.score, one.score_without, one.surviving) for one in study.options_only} == {(1, 0.5, 0)}
    assert {(one.factor, one.difference) for one in study.contrasts} == {("variant", -1)}
    assert study.variance[0].source == "wording"


def test_failed_calls_in_one_order_make_no_value(tmp_path):
    out = tmp_path / "out.csv"
    with model_server(lambda prompt, *_: "A\0" if convinced(prompt) == "A" else "") as (url, _):
        assert command(*arguments(url, out, "--runs", 1, "--limit", 4)).exit_code == 2
    done = command("study", "analyze", out)
    assert len(read_rows(out)) == 8 and done.exit_code == 2 and "only one order" in done.stderr
