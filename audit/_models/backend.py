"""What a back end offers, and the cached model that is built on one."""

import json
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from typing import Protocol

from audit._cache import cache_key, open_cache
from checks._core import Model, Progress, Prompt, Reply, grouped

_FIRST_FIELDS = ("text", "continuations", "instruction", "temperature", "reasoning", "run")
Stream = Generator[tuple[int, Reply], None, None]


class Backend(Protocol):
    @property
    def identity(self) -> Mapping[str, str]: ...

    @property
    def methods(self) -> Sequence[str]: ...

    def stream(self, prompts: Sequence[Prompt]) -> Stream:
        """Each prompt's index and reply, as soon as it is known."""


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
        keys = {prompt: cache_key("reply", identity, _keyed_fields(prompt)) for prompt in places}

        def spread(asked: Prompt, reply: Reply) -> list[tuple[int, Reply]]:
            return [(at, _in_order(reply, asked, prompts[at])) for at in places[asked]]

        with open_cache() as cache:
            stored = cache.get(list(keys.values()))
            for prompt, key in keys.items():
                if key in stored:
                    yield from spread(prompt, Reply(**json.loads(stored[key])))
            if missing := [prompt for prompt, key in keys.items() if key not in stored]:
                with (
                    self._progress(identity["name"], len(missing)) as advance,
                    closing(self._backend.stream(missing)) as stream,
                ):
                    for index, reply in stream:
                        if reply.error is None:
                            cache.put([(keys[missing[index]], json.dumps(asdict(reply)).encode())])
                        advance(1)
                        yield from spread(missing[index], reply)


def streamed(model: Model, prompts: Sequence[Prompt]) -> Stream:
    """Each prompt's index and reply: as they arrive, or all at the end from a model of the caller's own."""
    if isinstance(model, CachedModel):
        yield from model.stream(prompts)
    else:
        yield from zip(range(len(prompts)), model.ask(prompts), strict=True)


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
