"""What a server's error means. Providers agree on little but a few words."""

import re
from typing import Any

_FILTERED = re.compile(
    r"content[_ ]filter|content management policy|moderation|flagged|invalid_prompt|prohibited_content", re.IGNORECASE
)
_OUT_OF_ROOM = re.compile(r"output limit was reached", re.IGNORECASE)
_TOO_MUCH_ROOM = re.compile(
    r"maximum context length|tokens'? is too large|context (?:window|size)|must be (?:<=|less than)", re.IGNORECASE
)
_OTHER_NAMES = {
    "reasoning_effort": ("thinking", "reasoning"),
    "chat_template_kwargs": ("enable_thinking", "chat_template"),
    "top_logprobs": ("logprobs",),
    "response_format": ("json_schema",),
}


class CallError(Exception):
    """One call failed; others may not."""


class FilteredError(Exception):
    """The provider would not pass the prompt or the reply on."""


class RequestError(CallError):
    """The server found fault with the request."""

    def __init__(self, message: str, is_fatal: bool = False) -> None:
        super().__init__(message)
        self.is_fatal = is_fatal
        """If no parameter is to blame."""

    @property
    def is_out_of_room(self) -> bool:
        """GPT-5 answers so when its reasoning has used up the limit."""
        return bool(_OUT_OF_ROOM.search(str(self)))

    def blames(self, parameter: str) -> bool:
        return any(name in str(self).lower() for name in (parameter, *_OTHER_NAMES.get(parameter, ())))

    def room_left(self, asked: int) -> int | None:
        """If the prompt and the limit together were too much, a smaller limit to try."""
        said = str(self)
        if not _TOO_MUCH_ROOM.search(said):
            return None
        context = re.search(r"context length is (?:only )?(\d+)", said)
        prompt = re.search(r"(\d+) (?:in the messages|input tokens|of text input)", said)
        if context and prompt:
            return min(int(context[1]) - int(prompt[1]), asked - 1)
        most = re.search(r"at most (\d+)", said)
        return min(int(most[1]), asked - 1) if most else asked // 2


def is_filtered(body: Any) -> bool:
    return bool(_FILTERED.search(str(body)))


def message_of(body: Any) -> str:
    """Gemini wraps its error in a list."""
    if isinstance(body, list) and body:
        return message_of(body[0])
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        blamed = f" ({body['param']})" if body.get("param") else ""
        return message_of(inner) + blamed
    return " ".join(str(body).split())
