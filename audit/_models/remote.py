"""`openai:` models, behind any compatible server."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from audit._cache import cache_key, open_cache
from audit._models.backend import Stream, is_surely_whole
from audit._models.faults import CallError, FilteredError
from audit._models.logprobs import echoed_score, letter_scores
from audit._models.server import LOG, Completion, Server, setting
from checks._asking.prompts import choice_prompt
from checks._asking.replies import split_trace
from checks._core import AuditError, Prompt, Reply, count
from checks._text.comparable import Text

_LETTER_TOKENS = 16
_REPLY_TOKENS = 128
_REASONING_TOKENS = 8192
_MOST_FAILURES_IN_A_ROW = 24
_PROBE = choice_prompt(
    Text("", "Which of these is a colour?", ("table", "green", "river", "seven"), (), "", ""), "en", "letter", 0, True
)


class RemoteBackend:
    def __init__(self, name: str, base_url: str | None, key_variable: str) -> None:
        self._server = Server(name, base_url, key_variable)
        self._concurrency = int(setting("BENCHLINT_CONCURRENCY", 8, 1))
        self._reasons = False
        self.identity: Mapping[str, str] = {"name": f"openai:{name}", "endpoint": self._server.endpoint}

    @cached_property
    def methods(self) -> Sequence[str]:
        """Servers ignore `logprobs` and still answer 200, so only a reply can show what they support."""
        key = cache_key("methods", dict(self.identity))
        with open_cache() as cache:
            if stored := cache.get([key]):
                return list(json.loads(stored[key]))
            LOG.warning(
                "Asking %s at %s what it supports: 1 test call, with no item.",
                self._server.model,
                self._server.endpoint,
            )
            try:
                reply = self._letter(_PROBE)
            except (CallError, FilteredError) as error:
                raise AuditError(
                    f"the model server gave no usable answer ({error}). Check --base-url, and that it is running."
                ) from None
            methods = ["letter", "reply", "text"] if reply and reply.scores and not self._reasons else ["reply", "text"]
            cache.put([(key, json.dumps(methods).encode())])
        return methods

    def stream(self, prompts: Sequence[Prompt]) -> Stream:
        calls = sum(1 if prompt.instruction else len(prompt.continuations) or 1 for prompt in prompts)
        LOG.warning(
            "Sending items to %s at %s: %s, %d at a time.",
            self._server.model,
            self._server.endpoint,
            count(calls, "call"),
            self._concurrency,
        )
        waiting: SimpleQueue[int] = SimpleQueue()
        done: SimpleQueue[tuple[int, Reply] | Exception | None] = SimpleQueue()
        stop = Event()
        for index in range(len(prompts)):
            waiting.put(index)

        def work() -> None:
            try:
                while not stop.is_set():
                    index = waiting.get_nowait()
                    done.put((index, self._answer(prompts[index])))
            except Empty:
                pass
            except Exception as error:
                stop.set()
                done.put(error)
            done.put(None)

        # Daemon threads, not a pool: after Ctrl-C, a pool would wait out every slow call before the process ends.
        running, fatal, failures = min(self._concurrency, len(prompts)), None, 0
        for _ in range(running):
            Thread(target=work, daemon=True).start()
        try:
            while running:
                if (outcome := done.get()) is None:
                    running -= 1
                elif isinstance(outcome, Exception):
                    fatal = fatal or outcome  # Raised last, so that the calls under way are still kept.
                else:
                    failures = failures + 1 if outcome[1].error and not outcome[1].error.startswith("HTTP 4") else 0
                    if failures >= _MOST_FAILURES_IN_A_ROW:
                        stop.set()
                    yield outcome
        finally:
            stop.set()
        if fatal:
            raise fatal
        while not waiting.empty():
            yield waiting.get(), Reply(error=f"not sent, after {_MOST_FAILURES_IN_A_ROW} failures in a row")

    def trusts(self, prompt: Prompt, reply: Reply) -> bool:
        if reply.scores is not None:
            return bool(prompt.instruction)  # An echo may have been scored at the wrong tokens.
        if reply.trace and not prompt.reasoning:
            return False  # Reasoning was not switched off.
        room = _REASONING_TOKENS if prompt.reasoning else prompt.max_tokens or _REPLY_TOKENS
        return is_surely_whole(reply, _LETTER_TOKENS if prompt.continuations else room)

    def _answer(self, prompt: Prompt) -> Reply:
        try:
            if not prompt.continuations:
                return self._write(prompt)
            if not prompt.instruction:
                return self._likelihoods(prompt)
            return self._letter(prompt) or self._write(_as_chat(prompt))
        except FilteredError as error:
            return Reply(str(error), refused=True)
        except CallError as error:
            return Reply(error=str(error))

    def _message(self, done: Completion) -> Reply:
        message = done.choice.get("message")
        content = (message.get("content") or "") if isinstance(message, dict) else None
        if isinstance(content, list):
            content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
        if not isinstance(message, dict) or not isinstance(content, str):
            raise CallError("the server's reply was malformed")
        text, inline = split_trace(self._server.scrub(content))
        trace = message.get("reasoning") or message.get("reasoning_content") or inline
        refusal = "" if text else self._server.scrub(str(message.get("refusal") or ""))
        if not (text or refusal or done.is_cut):
            raise CallError("the reply was empty")
        return Reply(
            text or refusal,
            trace=self._server.scrub(str(trace)) if trace else None,
            refused=bool(refusal),
            version=done.version,
            own_temperature=done.own_temperature,
        )

    def _mode(self, reasoning: bool) -> dict[str, Any]:
        """Several models reason unless they are told not to, and each server is told in its own way."""
        template = {} if self._server.official else {"chat_template_kwargs": {"enable_thinking": reasoning}}
        return {"reasoning_effort": "medium" if reasoning else "none", **template}

    def _write(self, prompt: Prompt) -> Reply:
        """A reply that was cut is no answer, whatever it has said so far."""
        options = {"temperature": prompt.temperature, **self._mode(prompt.reasoning)}
        if prompt.reply_schema:
            schema = {"name": "reply", "schema": json.loads(prompt.reply_schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        plain, roomy = prompt.max_tokens or _REPLY_TOKENS, _REASONING_TOKENS + (prompt.max_tokens or 0)
        for most in (roomy,) if prompt.reasoning or self._reasons else (plain, roomy):
            done = self._server.chat(prompt, most, **options)
            reply = self._message(done)
            self._reasons |= not prompt.reasoning and bool(reply.trace or not reply.text)
            if not done.is_cut:
                return reply
        raise CallError(f"the reply was cut off, even with a limit of {roomy:,} tokens or all that the server allows")

    def _letter(self, prompt: Prompt) -> Reply | None:
        """Scores where the reply begins with a letter; else its text. None if it needs more room to say anything."""
        options = {"temperature": 0, "logprobs": True, "top_logprobs": 20, **self._mode(False)}
        done = self._server.chat(_as_chat(prompt), _LETTER_TOKENS, **options)
        reply = self._message(done)
        self._reasons |= bool(reply.trace or not reply.text)
        # "A good question" begins with a letter too.
        is_label = not reply.trace and not re.match(r"\W*[AI] +[a-z]", reply.text)
        if is_label and (scores := letter_scores(done.choice, [text.strip() for text in prompt.continuations])):
            return replace(reply, scores=scores)
        return None if done.is_cut else reply

    def _likelihoods(self, prompt: Prompt) -> Reply:
        echoes = [self._server.echo(prompt.text + text) for text in prompt.continuations]
        try:
            scores = [
                echoed_score(echo.choice["logprobs"], prompt.text, text)
                for echo, text in zip(echoes, prompt.continuations, strict=True)
            ]
        except (LookupError, TypeError, ValueError):
            raise AuditError(
                f'{self._server.endpoint} gives no log-probabilities for a prompt, so it cannot score by text. Use method = "auto".'
            ) from None
        return Reply(scores=tuple(scores), version=echoes[0].version)


def _as_chat(prompt: Prompt) -> Prompt:
    return Prompt(f"{prompt.instruction}\n\n{prompt.text}")
