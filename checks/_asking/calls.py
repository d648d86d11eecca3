"""Asking a model, and accounting for every call."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, get_args

from checks._asking.replies import is_refusal
from checks._core import AuditError, Model, Outcome, Prompt, Reply


def ask(model: Model, prompts: Sequence[Prompt]) -> list[Reply]:
    replies = model.ask(prompts)
    if len(replies) != len(prompts):
        raise AuditError(f"the model gave {len(replies)} replies to {len(prompts)} prompts.")
    return list(map(_as_reply, replies))


def _as_reply(given: Any) -> Reply:
    """A model of the caller's own may give any object, with only some of the fields."""
    if isinstance(given, Reply):
        return given
    return Reply(**{field.name: getattr(given, field.name) for field in fields(Reply) if hasattr(given, field.name)})


def outcome_of(reply: Reply, is_read: bool) -> Outcome:
    """`is_read`: whether an answer was found in it."""
    if reply.error is not None:
        return "failure"
    if is_read and not reply.refused:
        return "answer"
    return "refusal" if reply.refused or is_refusal(reply.text) else "unparsed"


def tally(outcomes: Iterable[Outcome]) -> dict[str, int]:
    found = Counter(outcomes)
    return {outcome: found[outcome] for outcome in get_args(Outcome)}


def what_applied(replies: Sequence[Reply]) -> dict[str, Any]:
    """The versions that answered, and the temperature: None where the server used its own."""
    return {
        "versions": sorted({reply.version for reply in replies if reply.version}),
        "temperature": None if any(reply.own_temperature for reply in replies) else 0.0,
    }
