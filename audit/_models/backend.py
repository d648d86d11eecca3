"""What a back end offers, and the cached model that is built on one."""

import json
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from typing import Protocol

from audit._cache import Cache, cache_key, open_cache
from checks._asking.calls import ask
from checks._core import Model, Progress, Prompt, Reply, grouped

KEY_VARIABLE = "OPENAI_API_KEY"
_FIRST_FIELDS = ("text", "continuations", "instruction", "temperature", "reasoning", "run")
_ANY_REPLY, _WHOLE_REPLY = "reply", "whole reply"
"""The two kinds of entry. The first release wrote the first, and only the second is written now."""
Stream = Generator[tuple[int, Reply], None, None]


class Backend(Protocol):
    @property
    def identity(self) -> Mapping[str, str]: ...

    @property
    def methods(self) -> Sequence[str]: ...

    def stream(self, prompts: Sequence[Prompt]) -> Stream:
        """Each prompt's index and reply, as soon as it is known."""

    def trusts(self, prompt: Prompt, reply: Reply) -> bool:
        """Whether a reply of the first kind may be used. Those do not say whether they were cut, or were an error."""


def is_surely_whole(reply: Reply, most_tokens: int) -> bool:
    """A token has at least one byte, so a reply with fewer bytes than the limit did not reach it."""
    return bool(reply.text) and len(f"{reply.text}{reply.trace or ''}".encode(errors="replace")) < most_tokens


class CachedModel:
    """Asks the back end only what it has never answered. Failures are not kept."""

    def __init__(self, backend: Backend, progress: Progress) -> None:
        self._backend, self._progress = backend, progress

    @property
    def identity(self) -> Mapping[str, str]:
        return self._backend.identity

    @property
    def methods(self) -> Sequence[str]:
        return self._backend.methods

    def ask(self, prompts: Sequence[Prompt]) -> Sequence[Reply]:
        replies = dict(self.stream(prompts))
        return [replies[at] for at in range(len(prompts))]

    def stream(self, prompts: Sequence[Prompt]) -> Stream:
        """Each prompt's index and reply: the cached ones first, the others once they are saved."""
        places = grouped(range(len(prompts)), lambda at: _canonical(prompts[at]))
        identity = dict(self.identity)
        keys = {prompt: cache_key(_WHOLE_REPLY, identity, _keyed_fields(prompt)) for prompt in places}

        def spread(asked: Prompt, reply: Reply) -> list[tuple[int, Reply]]:
            return [(at, _in_order(reply, asked, prompts[at])) for at in places[asked]]

        with open_cache() as cache:
            known = self._cached(cache, keys)
            for prompt, reply in known.items():
                yield from spread(prompt, reply)
            if missing := [prompt for prompt in keys if prompt not in known]:
                with (
                    self._progress(identity["name"], len(missing)) as advance,
                    closing(self._backend.stream(missing)) as stream,
                ):
                    for index, reply in stream:
                        if reply.error is None:
                            cache.put([(keys[missing[index]], json.dumps(asdict(reply)).encode())])
                        advance(1)
                        yield from spread(missing[index], reply)

    def _cached(self, cache: Cache, keys: Mapping[Prompt, bytes]) -> dict[Prompt, Reply]:
        def replies(wanted: Mapping[Prompt, bytes]) -> dict[Prompt, Reply]:
            stored = cache.get(list(wanted.values()))
            return {prompt: Reply(**json.loads(stored[key])) for prompt, key in wanted.items() if key in stored}

        known, identity = replies(keys), dict(self.identity)
        first_kind = replies(
            {one: cache_key(_ANY_REPLY, identity, _keyed_fields(one)) for one in keys if one not in known}
        )
        return known | {prompt: reply for prompt, reply in first_kind.items() if self._backend.trusts(prompt, reply)}


def streamed(model: Model, prompts: Sequence[Prompt]) -> Stream:
    """Each prompt's index and reply: as they arrive, or all at the end from a model of the caller's own."""
    if isinstance(model, CachedModel):
        yield from model.stream(prompts)
    else:
        yield from enumerate(ask(model, prompts))


def _keyed_fields(prompt: Prompt) -> dict[str, object]:
    """A field that version 1 of the cache lacked counts only when it is set, so that older entries keep their keys."""
    unset = Prompt("")
    return {
        name: value for name, value in asdict(prompt).items() if name in _FIRST_FIELDS or value != getattr(unset, name)
    }


def _canonical(prompt: Prompt) -> Prompt:
    """A continuation's score does not depend on the others, so rotations of them are one request."""
    return replace(prompt, continuations=tuple(sorted(prompt.continuations)), temperature=float(prompt.temperature))


def _in_order(reply: Reply, asked: Prompt, wanted: Prompt) -> Reply:
    if reply.scores is None:
        return reply
    return replace(reply, scores=tuple(reply.scores[asked.continuations.index(text)] for text in wanted.continuations))
