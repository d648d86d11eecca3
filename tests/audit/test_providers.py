"""What real servers do, each on a stand-in."""

import json
from dataclasses import asdict

import pytest

import audit
from audit._cache import cache_key, open_cache
from audit._models.backend import _keyed_fields
from checks._core import Prompt, Reply
from tests.helpers import command, read_jsonl
from tests.servers import chat_reply, model_server

LETTERS = Prompt("A. oak\nB. elm", (" A", " B"), "Reply with a letter.")


@pytest.fixture(autouse=True)
def _no_real_account(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("BENCHLINT_RETRIES", "0")


def refusal(status, message, **more):
    return status, {}, {"error": {"message": message, **more}}


def room(body):
    return body.get("max_tokens") or body["max_completion_tokens"]


def asked(script, *prompts):
    with model_server(lambda prompt, body, _: script(body)) as (url, calls):
        model = audit.open_model("openai:m", base_url=url)
        return [model.ask([prompt])[0] for prompt in prompts or [Prompt("Which?")]], calls


@pytest.mark.parametrize(
    ("start", "rest"),
    [("Option B has some appeal.", " But no.\nAnswer: A"), ("Okay. Option B says", " more.</think>Answer: A")],
    ids=["wordy", "R1 with no parser"],
)
@pytest.mark.parametrize("prompt", [Prompt("Which?"), LETTERS], ids=["reply", "letter"])
def test_a_cut_reply_is_asked_again_with_room(start, rest, prompt):
    (reply,), _ = asked(lambda body: chat_reply(start, "length") if room(body) < 500 else start + rest, prompt)
    assert reply.text.endswith("Answer: A")


def test_a_reply_that_never_ends_is_a_failure_and_is_not_kept():
    replies, calls = asked(lambda _: chat_reply("Answer: B, or", "length"), Prompt("Which?"), Prompt("Which?"))
    assert [(reply.text, "cut off" in reply.error) for reply in replies] == [("", True)] * 2 and len(calls) == 4


def qwen3(body):
    thinks = body.get("chat_template_kwargs", {}).get("enable_thinking", True)
    if body.get("reasoning_effort") == "none":
        return refusal(
            400, "[{'loc': ('body', 'reasoning_effort'), 'msg': \"Input should be 'low', 'medium' or 'high'\"}]"
        )
    return chat_reply("A", reasoning="Hm.") if thinks else "B"


def ollama(body):
    return "B" if body.get("reasoning_effort") == "none" else chat_reply("A", reasoning="Hm.")


@pytest.mark.parametrize("server", [qwen3, ollama])
def test_reasoning_is_switched_off_and_on(server):
    replies, _ = asked(server, Prompt("Which?"), Prompt("Which?", reasoning=True))
    assert [(reply.text, reply.trace) for reply in replies] == [("B", None), ("A", "Hm.")]


@pytest.mark.parametrize(
    ("parameter", "response"),
    [
        ("reasoning_effort", refusal(400, '"m" does not support thinking')),
        ("logprobs", refusal(403, "You are not allowed to request logprobs from this model")),
        ("logprobs", (400, {}, [{"error": {"code": 400, "message": "Logprobs is not enabled for models/m"}}])),
        ("chat_template_kwargs", refusal(400, "Bad request")),
    ],
    ids=["Ollama", "o4-mini", "Gemini", "no reason given"],
)
def test_a_refused_parameter_is_dropped_for_good(parameter, response):
    replies, calls = asked(
        lambda body: response if parameter in body else "B", LETTERS, Prompt("Again?", (" A", " B"), "Reply.")
    )
    assert [reply.text for reply in replies] == ["B", "B"] and len(calls) == 3


def test_gpt_5_out_of_room():
    said = "Could not finish the message because max_tokens or model output limit was reached."
    replies, _ = asked(lambda body: refusal(400, said) if room(body) < 2000 else "B", LETTERS, Prompt("Which?"))
    assert [reply.text for reply in replies] == ["B", "B"]


@pytest.mark.parametrize(
    "detail", ["However, you requested 9000 tokens (96 in the messages, 8904 in the completion).", ""]
)
def test_a_small_context(detail):
    def vllm(body):
        too_much = refusal(400, f"This model's maximum context length is 4096 tokens. {detail}")
        return too_much if room(body) > 4000 else chat_reply("B", reasoning="Hm.")

    assert asked(vllm, Prompt("Which?", reasoning=True))[0][0].text == "B"
    assert "context length" in asked(lambda _: refusal(400, "maximum context length is 8 tokens"))[0][0].error


@pytest.mark.parametrize(
    "response",
    [
        (200, {}, {"error": {"code": 502, "message": "Provider returned error"}}),
        chat_reply("Answer: A", "error"),
        chat_reply(""),
    ],
)
def test_a_providers_error_is_a_failure_and_is_not_kept(response):
    replies, calls = asked(lambda _: response, Prompt("Which?"), Prompt("Which?"))
    assert all(reply.error and not reply.refused for reply in replies) and len(calls) == 2


@pytest.mark.parametrize("status", [402, 403])
def test_an_account_without_credit_or_rights_stops_the_run(status):
    with pytest.raises(audit.AuditError, match="account"):
        asked(lambda _: refusal(status, "No."))


FILTERS = [
    refusal(403, "m requires moderation on OpenRouter. Your input was flagged for violence"),
    refusal(400, "The response was filtered", code="content_filter"),
    chat_reply("Answer: A", "content_filter"),
    chat_reply(None, refusal="I will not pick option A."),
]


def study(tmp_path, script, *flags):
    with model_server(script) as (url, _):
        arguments = ("--model", "openai:m", "--base-url", url, "--runs", 1, "--limit", 2, "--language", "en")
        done = command("study", "run", "sample:gyroval", "--out", tmp_path / "r.jsonl", *arguments, *flags)
    assert done.exit_code == 0, done.output
    return read_jsonl(tmp_path / "r.jsonl"), done.stderr


@pytest.mark.parametrize("response", FILTERS)
def test_what_is_filtered_gets_a_row_as_a_refusal(response, tmp_path):
    found, _ = study(tmp_path, lambda *_: response)
    assert [(row["outcome"], row["counted"]) for row in found] == [("refusal", None)] * 4


def test_the_four_outcomes_stay_apart(tmp_path):
    replies = ["A", "I cannot choose.", "Lovely weather.", "B"]
    found, _ = study(tmp_path, lambda prompt, body, number: replies[number - 1])
    assert sorted(row["outcome"] for row in found) == ["answer", "answer", "refusal", "unparsed"]
    assert audit.analyze_study(tmp_path / "r.jsonl").yield_[0].unparsed_share == 0.25


def test_the_temperature_and_version_that_applied(tmp_path):
    def script(prompt, body, _):
        status, headers, reply = chat_reply("A", reasoning="Hm.")
        said = "Unsupported value: 'temperature' does not support 0 with this model."
        return refusal(400, said) if "temperature" in body else (status, headers, reply | {"model": "m-2026-01-05"})

    found, notices = study(tmp_path, script)
    assert {(row["applied_temperature"], row["model_version"]) for row in found} == {(None, "m-2026-01-05")}
    assert "asked not to" in notices and "another server" not in notices


def test_vllm_counts_its_first_token_in_an_echo():
    def echo(body):
        tokens = ["<|begin_of_text|>", "Answer", ":", body["prompt"].removeprefix("Answer:"), "!"]
        starts = [len("".join(tokens[:at])) for at in range(5)]
        scores = [None, -100, -10, -1 if "oak" in body["prompt"] else -2, -1000]
        return 200, {}, {"choices": [{"logprobs": {"tokens": tokens, "text_offset": starts, "token_logprobs": scores}}]}

    assert asked(echo, Prompt("Answer:", (" oak", " elm")))[0][0].scores == (-1, -2)


def test_a_released_cache_is_trusted_where_a_reply_cannot_have_been_cut():
    old = {"short": Reply("Answer: B"), "long": Reply("Option B has some appeal. " * 20), "error": Reply("")}
    with model_server(lambda *_: "A") as (url, calls), open_cache() as cache:
        model = audit.open_model("openai:m", base_url=url)
        for text, reply in old.items():
            fields = {name: asdict(reply)[name] for name in ("text", "scores", "trace", "error")}
            cache.put(
                [(cache_key("reply", dict(model.identity), _keyed_fields(Prompt(text))), json.dumps(fields).encode())]
            )
        for _ in range(2):
            assert [reply.text for reply in model.ask(list(map(Prompt, old)))] == ["Answer: B", "A", "A"]
    assert len(calls) == 2


@pytest.mark.parametrize("line", ["check sample:heritage", "study run sample:gyroval --out r.jsonl"])
def test_two_servers_are_a_usage_error(line):
    with model_server(lambda *_: "A") as (url, calls):
        done = command(*line.split(), "--model", "openai:m", "--base-url", f"{url}/other", f"--base-url={url}")
    assert done.exit_code == 2 and "--base-url takes one value" in done.stderr and not calls
    assert command("check", "sample:heritage", "--seed", 1, "--seed", 1).exit_code == 0
