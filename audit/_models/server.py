"""One OpenAI-compatible server: its client, its dialect and its failures."""

import logging
import os
import re
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import openai

from checks._core import AuditError, Prompt

LOG = logging.getLogger("benchlint")
_OFFICIAL = "https://api.openai.com/v1"
_OPTIONAL = ("top_logprobs", "logprobs", "reasoning_effort", "chat_template_kwargs", "response_format")


class CallError(Exception):
    """One call failed; others may not."""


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
    def __init__(self, model: str, base_url: str | None) -> None:
        url = base_url or os.environ.get("OPENAI_BASE_URL") or _OFFICIAL
        key, parts = os.environ.get("OPENAI_API_KEY", "").strip(), urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise AuditError("--base-url must be an address such as http://localhost:8000/v1.")
        if not key and url == _OFFICIAL:
            raise AuditError(f"openai:{model} needs OPENAI_API_KEY, or --base-url for a server of your own.")
        self.model, self.official = model, url.rstrip("/") == _OFFICIAL
        self.endpoint = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        query = dict(parse_qsl(parts.query))
        self._secrets = [secret for secret in (key, unquote(parts.password or ""), *query.values()) if len(secret) > 5]
        self._refused: set[str] = set()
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

    def chat(self, prompt: Prompt, most_tokens: int, **options: Any) -> dict[str, Any]:
        """The first choice of a chat reply. A parameter that the server refuses is renamed or dropped from then on."""
        while True:
            refused = set(self._refused)
            limit = "max_completion_tokens" if self.official or "max_tokens" in refused else "max_tokens"
            sent = {limit: most_tokens} | {
                name: value
                for name, value in options.items()
                if name not in refused or (name == "temperature" and value)
            }
            messages = prompt.messages(schema_enforced="response_format" in sent)
            try:
                return self._call(self._client.chat.completions, messages=messages, extra_body=sent)
            except _RefusedError as error:
                blamed = {
                    name for name in sent if name in ("max_tokens", "temperature", *_OPTIONAL) and name in str(error)
                }
                if "max_completion_tokens" not in str(error):
                    blamed.discard("max_tokens")
                if "temperature" in blamed and sent["temperature"]:
                    raise AuditError(f"{self.model} refuses temperature {sent['temperature']}: {error}") from None
                if not blamed:
                    raise
                if "temperature" in blamed - self._refused:
                    LOG.warning("%s refuses a temperature, so it runs at its own.", self.model)
                self._refused |= blamed | ({"top_logprobs"} if "logprobs" in blamed else set())

    def echo(self, text: str) -> dict[str, Any]:
        """A completion that gives the prompt back with its log-probabilities, where the server can."""
        return self._call(self._client.completions, prompt=text, max_tokens=1, temperature=0, echo=True, logprobs=1)

    def _call(self, resource: Any, **arguments: Any) -> dict[str, Any]:
        try:
            body = resource.with_raw_response.create(model=self.model, **arguments).http_response.json()
            return {**body["choices"][0]}
        except openai.APIStatusError as error:
            detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            said = f"HTTP {error.status_code}: {re.sub(r'sk-[A-Za-z0-9*_-]+', '[hidden]', self.scrub(' '.join(str(detail).split())))[:300]}"
            if error.status_code in (401, 403, 404) or "insufficient_quota" in str(error.body):
                advice = (
                    "Check the model's name, and that --base-url ends in /v1."
                    if error.status_code == 404
                    else "Check OPENAI_API_KEY and its account."
                )
                raise AuditError(f"{self.endpoint} refused {self.model} ({said}). {advice}") from None
            raise (_RefusedError if error.status_code in (400, 422) else CallError)(said) from None
        except openai.APIError as error:
            raise CallError(f"{self.endpoint}: {self.scrub(str(error))}") from None
        except (ValueError, LookupError, TypeError):
            raise CallError("the server's reply was malformed") from None


class _RefusedError(CallError):
    """The server found fault with the request."""
