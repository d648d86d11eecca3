"""`openai:` and the cache, against scripted servers and a real one."""

import json
import os
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

import pytest

import audit
from checks._core import Prompt
from tests.helpers import SMALL_MODEL, command, player, rows, shown_options, write
from tests.servers import chat_reply, free_port, model_server

CHECK = "choices-only-shortcut"
RECORDS = rows(12)
PLAY = player(RECORDS)
CALLS = 12 * 4 * 2
BIN = Path(sys.executable).parent
SOON = {"retry-after-ms": "1"}


@pytest.fixture(autouse=True)
def _no_real_account(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def shortcut(url, records=RECORDS, **arguments):
    return audit.run(records, select=CHECK, model="openai:m", base_url=url, **arguments)[CHECK]


def test_only_what_is_new_is_asked(caplog):
    with model_server(PLAY) as (url, calls):
        first = shortcut(url)
        assert (first.metrics["method"], first.metrics["full_accuracy"], len(calls)) == ("reply", 1, CALLS + 1)
        assert f"at {url}: {CALLS} calls" in caplog.text
        assert (shortcut(url), len(calls)) == (first, CALLS + 1)
        shortcut(url, [*RECORDS[1:], {**RECORDS[0], "question": "Reworded?"}])
        assert len(calls) == CALLS + 1 + 4
    with model_server(PLAY) as (other, calls):
        model = audit.open_model("openai:m", base_url=other)
        model.ask([Prompt("A. x", run=0), Prompt("A. x", run=1), Prompt("A. x", temperature=0.5), Prompt("A. x")])
        assert len(calls) == 3


def test_log_probabilities_are_used_where_the_reply_has_them():
    def script(prompt, *_):
        top = [{"token": f" {mark}", "logprob": -0.1 if mark == PLAY(prompt) else -4} for mark in "ABC"] + [
            {"token": "D", "logprob": -0.1 if PLAY(prompt) == "D" else -9}
        ]
        return chat_reply("A", logprobs={"content": [{"token": "A", "logprob": -1, "top_logprobs": top}]})

    with model_server(script) as (url, _):
        assert [shortcut(url).metrics[name] for name in ("method", "full_accuracy")] == ["letter", 1]


def test_scoring_by_text_needs_a_real_echo(profile):
    keys = tuple(row["choices"][row["answer"]] for row in RECORDS)

    def echo(prompt, *_):
        scores = {
            "text_offset": [0, prompt.rindex(" "), len(prompt)],
            "token_logprobs": [None, -1 if prompt.endswith(keys) else -50, -99],
        }
        return 200, {}, {"choices": [{"text": prompt, "logprobs": scores}]}

    by_text = profile(f'[checks.{CHECK}]\nmethod = "text"')
    with model_server(lambda prompt, body, _: echo(prompt) if "echo" in body else "A") as (url, _):
        assert shortcut(url, profile=by_text).metrics["accuracy"] == 1
    with model_server(lambda *_: "A") as (url, _):
        assert "cannot score by text" in shortcut(url, profile=by_text).reason


def test_a_reasoning_model():
    def script(prompt, body, _):
        for name, advice in (("max_tokens", "Use 'max_completion_tokens'."), ("temperature", ""), ("logprobs", "")):
            if name in body:
                return 400, {}, {"error": {"message": f"Unsupported parameter: '{name}'. {advice}"}}
        return (
            chat_reply(None, "length")
            if body["max_completion_tokens"] < 1000
            else chat_reply(PLAY(prompt), reasoning="Maybe A.")
        )

    with model_server(script) as (url, _):
        assert shortcut(url).metrics["full_accuracy"] == 1
        model = audit.open_model("openai:m", base_url=url)
        assert model.ask([Prompt("A. x")])[0].trace == "Maybe A."
        with pytest.raises(audit.AuditError, match=r"refuses temperature 0\.7"):
            model.ask([Prompt("A. x", temperature=0.7)])


@pytest.mark.parametrize("status", [429, 500])
def test_passing_trouble_is_retried(status):
    seen = set()

    def script(prompt, *_):
        if prompt in seen:
            return PLAY(prompt)
        seen.add(prompt)
        return status, SOON, {"error": {"message": "later"}}

    with model_server(script) as (url, _):
        assert shortcut(url).metrics["failed"] == 0


@pytest.mark.parametrize(
    "trouble",
    [
        lambda: (500, SOON, {}),
        lambda: time.sleep(1.5) or "A",
        lambda: (200, {}, b"<html>"),
        lambda: (200, {}, {"choices": []}),
        lambda: (200, {}, {"choices": [{"message": 3}]}),
    ],
    ids=["500", "time-out", "not JSON", "no choice", "no message"],
)
def test_failures_are_neither_wrong_nor_cached(trouble, monkeypatch):
    monkeypatch.setenv("BENCHLINT_TIMEOUT", "1")
    monkeypatch.setenv("BENCHLINT_RETRIES", "0")
    cursed = {row["choices"][0] for row in RECORDS[:2]}
    with model_server(
        lambda prompt, *_: trouble() if cursed & set(shown_options(prompt).values()) else PLAY(prompt)
    ) as (url, calls):
        found = shortcut(url)
        assert (found.status, found.metrics["full_accuracy"], found.metrics["failed"]) == (
            "inconclusive",
            1,
            16 / CALLS,
        )
        cursed.clear()
        calls.clear()
        assert (shortcut(url).metrics["failed"], len(calls)) == (0, 16)


def test_hopeless_cases_stop_early(monkeypatch):
    with model_server(lambda *_: (429, SOON, {"error": {"code": "insufficient_quota", "message": "pay"}})) as (
        url,
        calls,
    ):
        assert (shortcut(url).status, len(calls)) == ("error", 1)
    monkeypatch.setenv("BENCHLINT_RETRIES", "0")
    with model_server(lambda prompt, _, number: "A" if number == 1 else time.sleep(0.02) or (500, {}, {})) as (
        url,
        calls,
    ):
        assert shortcut(url, rows(100)).status == "inconclusive"
        assert len(calls) < 200
    assert "no usable answer" in shortcut(f"http://127.0.0.1:{free_port()}/v1").reason


def test_concurrency_is_bounded(monkeypatch):
    monkeypatch.setenv("BENCHLINT_CONCURRENCY", "3")
    active, peaks = [], []

    def script(prompt, *_):
        active.append(1)
        peaks.append(len(active))
        time.sleep(0.02)
        active.pop()
        return "A"

    with model_server(script) as (url, _):
        shortcut(url)
    assert 1 < max(peaks) <= 3


def test_the_key_is_sent_and_never_shown(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", key := "my-secret-key-123")
    path = write(tmp_path / "a.jsonl", RECORDS)
    with model_server(
        lambda prompt, _, number: f"A {key}" if number % 2 else (400, {}, {"error": {"message": f"bad {key}"}})
    ) as (url, calls):
        done = command("check", path, "--model", "openai:m", "--base-url", url, "--format", "json")
    assert calls[0]["key"] == f"Bearer {key}"
    assert "bad [hidden]" in done.stdout
    cache = b"".join(file.read_bytes() for file in Path(os.environ["BENCHLINT_CACHE"]).iterdir())
    assert key not in done.output + caplog.text + cache.decode("latin-1")


def start(path, url):
    arguments = [
        BIN / "benchlint",
        "check",
        path,
        "--select",
        CHECK,
        "--model",
        "openai:m",
        "--base-url",
        url,
        "--format",
        "json",
    ]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_killed_run_resumes(tmp_path):
    path, release = write(tmp_path / "a.jsonl", RECORDS), threading.Event()
    cache = Path(os.environ["BENCHLINT_CACHE"]) / "models.sqlite"
    with model_server(lambda prompt, _, number: (number <= 41 or release.wait(60)) and PLAY(prompt)) as (url, calls):
        process, deadline = start(path, url), time.monotonic() + 60
        while len(calls) < 49 or sqlite3.connect(cache).execute("SELECT count(*) FROM entries").fetchone()[0] < 41:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        process.kill()
        assert "Sending items" in process.communicate()[1]
        release.set()
        calls.clear()
        assert (shortcut(url).metrics["full_accuracy"], len(calls)) == (1, CALLS - 40)


def test_two_runs_share_the_cache(tmp_path):
    path = write(tmp_path / "a.jsonl", RECORDS)
    with model_server(PLAY) as (url, _):
        reports = [json.loads(process.communicate()[0]) for process in [start(path, url), start(path, url)]]
    assert reports[0] == reports[1]
    assert reports[0]["results"][0]["metrics"]["full_accuracy"] == 1


def test_a_real_server(tmp_path):
    port = free_port()
    arguments = [
        BIN / "transformers",
        "serve",
        SMALL_MODEL,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--device",
        "cpu",
        "--dtype",
        "float32",
    ]
    with (tmp_path / "log").open("w") as log, subprocess.Popen(arguments, stdout=log, stderr=log) as server:
        try:
            deadline = time.monotonic() + 240
            while True:
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5)
                    break
                except OSError:
                    assert server.poll() is None and time.monotonic() < deadline, (tmp_path / "log").read_text()
                    time.sleep(0.5)
            records = [{"question": "What colour is grass?", "choices": ["green", "red"], "answer": 0}]
            found = audit.run(records, model=f"openai:{SMALL_MODEL}", base_url=f"http://127.0.0.1:{port}/v1")[CHECK]
        finally:
            server.kill()
    # It answers 200 to `logprobs` and sends none.
    assert (found.status, found.metrics["method"], found.metrics["replies"], found.metrics["failed"]) == (
        "inconclusive",
        "reply",
        4,
        0,
    )


def test_a_request_carries_its_length_system_text_and_schema():
    schema = {"type": "object", "required": ["name"]}
    prompt = Prompt("Name a fruit.", system="Be brief.", max_tokens=700, reply_schema=json.dumps(schema))
    with model_server(lambda *_: '{"name": "fig"}') as (url, calls):
        model = audit.open_model("openai:m", base_url=url)
        model.ask([prompt])
        model.ask([prompt, Prompt("Name a fruit.")])
    assert len(calls) == 2 and calls[0]["max_tokens"] == 700
    assert [message["content"] for message in calls[0]["messages"]] == ["Be brief.", "Name a fruit."]
    assert calls[0]["response_format"]["json_schema"]["schema"] == schema and "response_format" not in calls[1]


def test_a_schema_that_the_server_refuses_is_asked_for_in_words():
    def script(prompt, body, number):
        return (400, {}, {"error": {"message": "unknown response_format"}}) if "response_format" in body else "{}"

    with model_server(script) as (url, calls):
        (reply,) = audit.open_model("openai:m", base_url=url).ask([Prompt("Hi.", reply_schema='{"type": "object"}')])
    assert reply.text == "{}" and '{"type": "object"}' in calls[-1]["messages"][-1]["content"]
