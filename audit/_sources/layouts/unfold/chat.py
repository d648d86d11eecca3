"""Chat messages. The last one from the user is the question, and a reply after it is the answer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from audit._profile import Columns
from audit._sources.layouts.contents import flat_text
from audit._sources.layouts.find_texts import named_question
from audit._sources.layouts.view import View
from audit._sources.records import Record

_SPEAKERS, _TEXTS = ("role", "from"), ("content", "value")
_USERS, _MODELS = ("user", "human"), ("assistant", "gpt", "model")


class _Message(NamedTuple):
    role: str
    text: str

    def __str__(self) -> str:
        return f"{self.role}: {self.text}"


def chat_turns(records: Sequence[Record], view: View, declared: Columns) -> list[Record] | None:
    """A column of messages becomes one of records with `question`, `context`, `answer` and `shared`."""
    chats = [
        column.path[0]
        for column, contents in view.contents.items()
        if len(column.path) == 1 and 2 * sum(bool(_messages(value)) for value in contents.sample) > len(contents.sample)
    ]
    asked = view.called([declared.question]) if declared.question else [named_question(view)]
    if any(column and view.is_scalar(column) for column in asked):
        chats = [name for name in chats if name.lower() in ("chosen", "rejected")]
    if not chats:
        return None
    found = [Record(dict(record.values), 0, record.line, None, record.error) for record in records]
    for name in chats:
        conversations = [_messages(record.values.get(name)) for record in found]
        times = Counter(message for messages in conversations for message in set(messages))
        shared = {message for message, number in times.items() if number == sum(map(bool, conversations))}
        for record, messages in zip(found, conversations, strict=True):
            record.values[name] = _parts(messages, shared)
    return found


def _messages(value: Any) -> list[_Message]:
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        return []
    roles = [next((entry[name] for name in _SPEAKERS if name in entry), None) for entry in value]
    texts = [next((entry[name] for name in _TEXTS if name in entry), None) for entry in value]
    if not set(map(str, roles)) & {"system", *_USERS, *_MODELS} or not any(texts):
        return []
    return [_Message(str(role), _text(text)) for role, text in zip(roles, texts, strict=True)]


def _text(content: Any) -> str:
    if not isinstance(content, list):
        return flat_text(content)
    return "\n".join(flat_text(part.get("text") or part if isinstance(part, dict) else part) for part in content)


def _parts(messages: list[_Message], shared: set[_Message]) -> dict[str, str]:
    """Messages that every row has, such as a system prompt, are no part of one item."""
    parts = {}
    if len(messages) > 1 and messages[-1].role in _MODELS:
        *messages, reply = messages
        parts["answer"] = reply.text
    if not messages:
        return parts
    own = [message for message in messages if message not in shared] or messages
    question = next((message for message in reversed(own) if message.role in _USERS), own[-1])
    parts["question"] = question.text
    for name, wanted in (("context", False), ("shared", True)):
        if others := [message for message in messages if message is not question and (message in shared) == wanted]:
            parts[name] = "\n".join(map(str, others))
    return parts
