"""What a back end offers, and the model that is built on one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from checks._core import Progress, Prompt, Reply


class Backend(Protocol):
    @property
    def identity(self) -> Mapping[str, str]: ...

    @property
    def methods(self) -> Sequence[str]: ...

    def stream(self, prompts: Sequence[Prompt]) -> Iterator[tuple[int, Reply]]:
        """Each prompt's index and reply, as soon as it is known."""


class BackedModel:
    def __init__(self, backend: Backend, progress: Progress) -> None:
        self._backend, self._progress = backend, progress

    @property
    def identity(self) -> Mapping[str, str]:
        return self._backend.identity

    @property
    def methods(self) -> Sequence[str]:
        return self._backend.methods

    def ask(self, prompts: Sequence[Prompt]) -> Sequence[Reply]:
        distinct = list(dict.fromkeys(prompts))
        replies = {}
        with self._progress(self.identity["name"], len(distinct)) as advance:
            for index, reply in self._backend.stream(distinct):
                replies[distinct[index]] = reply
                advance(1)
        return [replies[prompt] for prompt in prompts]
