"""What a check may be handed besides the items. Checks open nothing themselves."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

Outcome = Literal["answer", "refusal", "unparsed", "failure"]
"""How a call to a model ends."""
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Called with a label and a total; gives a function that takes the number of steps just done."""
Memory = Callable[[str, Callable[[], str]], str]
"""Called with a key and a way to work a text out; gives that text, perhaps from an earlier run."""


def forgetful(key: str, work_out: Callable[[], str]) -> str:
    return work_out()


@contextmanager
def silent(label: str, total: int) -> Iterator[Callable[[int], None]]:
    yield lambda done: None


@dataclass(frozen=True, slots=True)
class Prompt:
    """One request to a model."""

    text: str
    continuations: tuple[str, ...] = ()
    """Texts to score after the prompt. With none, the model writes a reply."""
    instruction: str = ""
    """Put before the text by a back end that can score only through a chat reply."""
    temperature: float = 0.0
    reasoning: bool = False
    run: int = 0
    """Requests that differ only in this number are separate calls."""
    system: str = ""
    """A system message for a written reply."""
    max_tokens: int | None = None
    """The longest reply that is wanted, not counting reasoning. By default, enough to name an option."""
    reply_schema: str = ""
    """A JSON schema, as JSON, that the reply must fit."""

    def messages(self, schema_enforced: bool = False) -> list[dict[str, str]]:
        """The request as a chat. A schema that the back end cannot enforce is asked for in words."""
        text = self.text
        if self.reply_schema and not schema_enforced and not self._shows_the_form():
            text += f"\n\nReply with only JSON that fits this schema: {self.reply_schema}"
        system = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": text}]

    def _shows_the_form(self) -> bool:
        """A small model that sees both an example and a schema tends to copy the schema."""
        names = json.loads(self.reply_schema).get("required")
        return bool(names) and all(f'{{"{name}":' in self.text for name in names)


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's answer to one prompt, or why there is none."""

    text: str = ""
    scores: tuple[float, ...] | None = None
    trace: str | None = None
    error: str | None = None
    refused: bool = False
    """Whether the provider declined or filtered it. `text` then holds the reason, and no answer."""
    version: str | None = None
    """The model that the server says has answered."""
    own_temperature: bool = False
    """Whether the server refused the temperature that was asked for, and used its own."""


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


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Any:
        """An array with one embedding a text."""


@dataclass(frozen=True, slots=True)
class Response:
    """One model's answer to one item, as another tool recorded it."""

    model: str
    item_id: str
    choice: str
    """A letter, or whatever the model wrote."""
    option: str | None = None
    """The chosen option's text, where the log gives it."""
    content: str | None = None
    """A hash of the item's content, where the log holds the item."""
    place: tuple[tuple[str, str], ...] = ()
    """Subset, split or language, to tell apart items that share an id."""
    outcome: Outcome | None = None
    """Where the table records it."""
    run: str = ""
    """Which of a model's evaluations it belongs to."""
    verdict: tuple[str, float] | None = None
    """The harness's own score of a written reply, with a hash of the item and key that it was scored against."""
    copy: int | None = None
    """Which of the items with this content it answers, from 0, where the table has a row for each."""
