"""Training data, as the checks see it: they say what to look for, and get back where it was found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Block(NamedTuple):
    """A record's text, or part of a long one."""

    record: int
    """From 1. In a plain text shard, the line on which the block begins."""
    text: str
    ids: tuple[tuple[str, str], ...] = ()
    """Fields that may name the record's source document, with their values."""
    by_line: bool = False


class Hit(NamedTuple):
    sure: bool
    """False for the weaker of the two ways in which something can be found."""
    record: int
    excerpt: str
    shard: str = ""


class Searcher(Protocol):
    """It is pickled and sent to workers."""

    @property
    def identity(self) -> str:
        """Equal for searchers that find the same."""

    def search(self, blocks: Iterable[Block]) -> dict[str, Hit]:
        """For each thing that a shard holds, its first sure hit, or else its first."""


@dataclass(frozen=True)
class Scan:
    hits: Mapping[str, Sequence[Hit]]
    """For each thing found, the best few shards."""
    shards: int
    records: int
    characters: int
    with_ids: int
    faults: Mapping[str, str]
    """The shards that could not be read whole, and why."""


class Corpus(Protocol):
    @property
    def name(self) -> str: ...

    def scan(self, searcher: Searcher) -> Scan: ...
