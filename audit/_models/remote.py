"""`openai:` models, behind any compatible server."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from audit._cache import cache_key, open_cache
from audit._models.backend import Stream
from audit._models.server import LOG, CallError, Server, setting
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
    def __init__(self, name: str, base_url: str | None) -> None:
        self._server = Server(name, base_url)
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
            except CallError as error:
                raise AuditError(
                    f"the model server gave no usable answer ({error}). Check --base-url, and that it is running."
                ) from None
            methods = ["letter", "reply", "text"] if reply.scores and not self._reasons else ["reply", "text"]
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

    def _answer(self, prompt: Prompt) -> Reply:
        try:
            if not prompt.continuations:
                return self._write(prompt)
            if not prompt.instruction:
                return Reply(scores=tuple(self._likelihood(prompt.text, text) for text in prompt.continuations))
            reply = self._letter(prompt)
            return reply if reply.scores or reply.text else Reply(error="the reply was empty")
        except CallError as error:
            return Reply(error=str(error))

    def _message(self, choice: dict[str, Any]) -> Reply:
        message = choice.get("message")
        content = (message.get("content") or message.get("refusal") or "") if isinstance(message, dict) else None
        if isinstance(content, list):
            content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
        if not isinstance(message, dict) or not isinstance(content, str):
            raise CallError("the server's reply was malformed")
        text, inline = split_trace(self._server.scrub(content))
        trace = message.get("reasoning") or message.get("reasoning_content") or inline
        self._reasons |= bool(trace) or (not text and choice.get("finish_reason") == "length")
        return Reply(text, trace=self._server.scrub(str(trace)) if trace else None)

    def _write(self, prompt: Prompt) -> Reply:
        options: dict[str, Any] = {"temperature": prompt.temperature}
        if prompt.reasoning:
            options["reasoning_effort"] = "medium"
            options |= {} if self._server.official else {"chat_template_kwargs": {"enable_thinking": True}}
        if prompt.reply_schema:
            schema = {"name": "reply", "schema": json.loads(prompt.reply_schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        plain, roomy = prompt.max_tokens or _REPLY_TOKENS, _REASONING_TOKENS + (prompt.max_tokens or 0)
        # Reasoning counts against the limit, so a model that turns out to reason is asked again with room for it.
        for most in (roomy,) if prompt.reasoning or self._reasons else (plain, roomy):
            choice = self._server.chat(prompt, most, **options)
            reply = self._message(choice)
            if choice.get("finish_reason") != "length" or (reply.text and (most == roomy or not reply.trace)):
                return reply
        raise CallError(f"the model gave no answer within {roomy:,} tokens")

    def _letter(self, prompt: Prompt) -> Reply:
        """Scores where the reply begins with a letter and has log-probabilities for it; else just its text."""
        choice = self._server.chat(
            Prompt(f"{prompt.instruction}\n\n{prompt.text}"),
            _LETTER_TOKENS,
            temperature=0,
            logprobs=True,
            top_logprobs=20,
        )
        reply, letters = self._message(choice), [text.strip() for text in prompt.continuations]
        try:
            first = next(entry for entry in choice["logprobs"]["content"] if _bare(entry["token"]))
            chances = [
                sum(math.exp(top["logprob"]) for top in first["top_logprobs"] if _bare(top["token"]) == name)
                for name in letters
            ]
        except (LookupError, TypeError, AttributeError, StopIteration, OverflowError):
            return reply
        if _bare(first["token"]) not in letters or not any(chances):
            return reply
        return Reply(reply.text, tuple(math.log(chance) if chance else -math.inf for chance in chances), reply.trace)

    def _likelihood(self, text: str, continuation: str) -> float:
        found: Any = self._server.echo(text + continuation).get("logprobs")
        try:
            starts = found["text_offset"]
            spans = zip(starts, [*starts[1:], math.inf], found["token_logprobs"], strict=True)
            scores = [
                float(score) for start, end, score in spans if end > len(text) and start < len(text + continuation)
            ]
            if scores and starts[0] == 0 and len(starts) > 1:
                return sum(scores)
        except (LookupError, TypeError, ValueError):
            pass
        raise AuditError(
            f'{self._server.endpoint} gives no log-probabilities for a prompt, so it cannot score by text. Use method = "auto".'
        )


def _bare(token: str) -> str:
    return token.strip(" \n\t*([.):▁Ġ")
