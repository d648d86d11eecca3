"""One OpenAI-compatible server: its client, its dialect and its failures."""

import logging
import os
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import openai

from audit._models.backend import KEY_VARIABLE
from audit._models.faults import CallError, FilteredError, RequestError, is_filtered, message_of
from checks._core import AuditError, Prompt

LOG = logging.getLogger("benchlint")
_OFFICIAL = "https://api.openai.com/v1"
_OPTIONAL = ("top_logprobs", "logprobs", "reasoning_effort", "chat_template_kwargs", "response_format")


class Completion(NamedTuple):
    choice: dict[str, Any]
    version: str | None = None
    own_temperature: bool = False

    @property
    def is_cut(self) -> bool:
        return str(self.choice.get("finish_reason")).lower() in ("length", "max_tokens")


def setting(name: str, default: float, least: float) -> float:
    try:
        if least <= (value := float(os.environ.get(name) or default)) < float("inf"):
            return value
    except ValueError:
        pass
    raise AuditError(f"{name} is {os.environ[name]!r}, but must be a number, {least:g} or more.")


def _mark_hopeless(response: Any) -> None:
    """The client retries every 429, but an empty account does not refill in seconds."""
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"


class Server:
    def __init__(self, model: str, base_url: str | None, key_variable: str = KEY_VARIABLE) -> None:
        """With an empty `key_variable`, no key is sent."""
        url = base_url or os.environ.get("OPENAI_BASE_URL") or _OFFICIAL
        key, parts = os.environ.get(key_variable, "").strip(), urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise AuditError("--base-url must be an address such as http://localhost:8000/v1.")
        if not key and url == _OFFICIAL:
            raise AuditError(
                f"openai:{model} needs {key_variable or KEY_VARIABLE}, or --base-url for a server of your own."
            )
        self.model, self.official = model, url.rstrip("/") == _OFFICIAL
        self.endpoint = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        self._key_advice = f"Check {key_variable} and its account." if key_variable else "Give it a key_variable."
        query = dict(parse_qsl(parts.query))
        self._secrets = [secret for secret in (key, unquote(parts.password or ""), *query.values()) if len(secret) > 5]
        self._refused: set[tuple[str, str]] = set()
        self._limit = "max_completion_tokens" if self.official else "max_tokens"
        self._client = openai.OpenAI(
            api_key=key or "unused",
            base_url=parts._replace(query="").geturl(),
            default_query=query,
            timeout=setting("BENCHLINT_TIMEOUT", 300, 0.01),
            max_retries=int(setting("BENCHLINT_RETRIES", 3, 0)),
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [_mark_hopeless]}),
        )

    def scrub(self, text: str) -> str:
        """Servers quote keys back in their errors."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text

    def chat(self, prompt: Prompt, most_tokens: int, **options: Any) -> Completion:
        """A parameter that the server refuses is renamed or dropped from then on."""
        suspects: set[str] = set()
        while True:
            sent = {
                name: value
                for name, value in options.items()
                if name not in suspects and (name, repr(value)) not in self._refused
            }
            limit, messages = self._limit, prompt.messages(schema_enforced="response_format" in sent)
            try:
                done = self._call(
                    self._client.chat.completions, messages=messages, extra_body={limit: most_tokens} | sent
                )
            except RequestError as error:
                if error.is_out_of_room:
                    return Completion({"message": {}, "finish_reason": "length"})
                if (room := error.room_left(most_tokens)) is not None:
                    if room < 1:
                        raise
                    most_tokens = room
                elif limit == "max_tokens" and error.blames("max_completion_tokens"):
                    self._limit = "max_completion_tokens"
                elif not self._drop_blamed(error, sent):
                    suspects = self._suspects(error, sent)
            else:
                self._refused |= {(name, repr(options[name])) for name in suspects}
                return done._replace(own_temperature="temperature" not in sent)

    def _drop_blamed(self, error: RequestError, sent: dict[str, Any]) -> bool:
        blamed = [name for name in sent if error.blames(name)]
        if "temperature" in blamed:
            if sent["temperature"]:
                raise AuditError(f"{self.model} refuses temperature {sent['temperature']}: {error}") from None
            if not any(name == "temperature" for name, _ in set(self._refused)):
                LOG.warning("%s refuses a temperature, so it runs at its own.", self.model)
        self._refused |= {(name, repr(sent[name])) for name in blamed}
        return bool(blamed)

    def _suspects(self, error: RequestError, sent: dict[str, Any]) -> set[str]:
        """Where an error names no parameter, the optional ones are left out once to see whether that helps."""
        if error.is_fatal:
            raise self._refusal(str(error), self._key_advice) from None
        if suspects := sent.keys() & set(_OPTIONAL):
            return suspects
        raise error

    def echo(self, text: str) -> Completion:
        """A completion that gives the prompt back with its log-probabilities, where the server can."""
        return self._call(self._client.completions, prompt=text, max_tokens=1, temperature=0, echo=True, logprobs=1)

    def _call(self, resource: Any, **arguments: Any) -> Completion:
        try:
            body = resource.with_raw_response.create(model=self.model, **arguments).http_response.json()
            if body.get("error"):  # OpenRouter has sent its 200 before the provider fails.
                raise self._fault(_status_in(body["error"]), body["error"])
            choice = {**body["choices"][0]}
        except openai.APIStatusError as error:
            raise self._fault(error.status_code, error.body) from None
        except openai.APIError as error:
            raise CallError(f"{self.endpoint}: {self.scrub(str(error))}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CallError("the server's reply was malformed") from None
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise self._fault(502, choice.get("error") or "the provider failed while it was replying")
        if "content_filter" in str(choice.get("finish_reason")):
            raise FilteredError("the provider filtered the reply")
        return Completion(choice, self.scrub(body["model"]) if isinstance(body.get("model"), str) else None)

    def _fault(self, status: int, body: Any) -> Exception:
        said = f"HTTP {status}: {re.sub(r'sk-[A-Za-z0-9*_-]+', '[hidden]', self.scrub(message_of(body)))[:500]}"
        if status in (400, 403) and is_filtered(body):
            return FilteredError(said)
        if status == 404:
            return self._refusal(said, "Check the model's name, and that --base-url ends in /v1.")
        if status in (401, 402) or "insufficient_quota" in str(body):
            return self._refusal(said, self._key_advice)
        # o4-mini refuses log-probabilities with a 403.
        return RequestError(said, is_fatal=status == 403) if status in (400, 403, 422) else CallError(said)

    def _refusal(self, said: str, advice: str) -> AuditError:
        return AuditError(f"{self.endpoint} refused {self.model} ({said}). {advice}")


def _status_in(error: Any) -> int:
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, int) else 502
