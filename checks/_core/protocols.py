"""What a check may be handed besides the items. Checks open nothing themselves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Called with a label and a total; gives a function that takes the number of steps just done."""


@contextmanager
def silent(label: str, total: int) -> Iterator[Callable[[int], None]]:
    yield lambda done: None


@dataclass(frozen=True, slots=True)
class Prompt:
    """One request to a model."""

    text: str
    continuations: tuple[str, ...] = ()
    """Texts to score after the prompt. With none, the model writes a reply."""
    temperature: float = 0.0
    reasoning: bool = False
    run: int = 0
    """Requests that differ only in this number are separate calls."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's answer to one prompt, or why there is none."""

    text: str = ""
    scores: tuple[float, ...] | None = None
    trace: str | None = None
    error: str | None = None


@runtime_checkable
class Model(Protocol):
    """A language model. `audit.open_model` gives one; any object with these members will do."""

    @property
    def identity(self) -> Mapping[str, str]:
        """What tells this model from others, with at least a `name`. It is recorded in reports."""

    @property
    def methods(self) -> Sequence[str]:
        """How it can choose, best first: `letter` and `text` score continuations, and `reply` writes."""

    def ask(self, prompts: Sequence[Prompt]) -> Sequence[Reply]:
        """One reply a prompt, in order: `scores` for the prompt's continuations if it has any, else `text`."""
