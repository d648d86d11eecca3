"""What a back end offers, and the cached model that is built on one."""

import json
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from typing import Protocol

from audit._models.store import key_of, open_store
from checks._core import Progress, Prompt, Reply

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
        # A continuation's score does not depend on the others, so rotations of them are one request.
        sorted_prompts = [
            replace(prompt, continuations=tuple(sorted(prompt.continuations)), temperature=float(prompt.temperature))
            for prompt in prompts
        ]
        identity = dict(self.identity)
        keys = {prompt: key_of("reply", identity, asdict(prompt)) for prompt in dict.fromkeys(sorted_prompts)}
        with open_store() as store:
            stored = store.get(list(keys.values()))
            replies = {prompt: Reply(**json.loads(stored[key])) for prompt, key in keys.items() if key in stored}
            if missing := [prompt for prompt in keys if prompt not in replies]:
                with (
                    self._progress(identity["name"], len(missing)) as advance,
                    closing(self._backend.stream(missing)) as stream,
                ):
                    for index, reply in stream:
                        replies[missing[index]] = reply
                        if reply.error is None:
                            store.put([(keys[missing[index]], json.dumps(asdict(reply)).encode())])
                        advance(1)
        return [_in_order(replies[asked], asked, prompt) for asked, prompt in zip(sorted_prompts, prompts, strict=True)]


def _in_order(reply: Reply, asked: Prompt, wanted: Prompt) -> Reply:
    if reply.scores is None:
        return reply
    return replace(reply, scores=tuple(reply.scores[asked.continuations.index(text)] for text in wanted.continuations))
