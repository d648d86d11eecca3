"""A benchmark as read: its items, what reading found, and what its makers declare."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, TypeVar

from checks._core.item import Item, Location
from checks._core.results import Severity

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that reading found or guessed, for the check named to report."""

    check: str
    rule: str
    severity: Severity
    message: str
    hint: str
    location: Location
    item_id: str | None = None
    subset: str | None = None
    split: str | None = None
    language: str | None = None
    pair: str | None = None
    content: str = ""
    """A hash of what the remark is about, for its fingerprint."""


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    sha256: str
    format: str
    encoding: str | None
    rows: int
    mapping: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class SizeClaim:
    """A size that the card states. No subset means the whole set; no split, all splits."""

    subset: str | None
    split: str | None
    size: int
    location: Location
    table: int | None = None
    """Where in the card its Markdown table begins; None for a size in the YAML."""


@dataclass(frozen=True, slots=True)
class Card:
    path: str
    configs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The files that each config names."""
    claims: tuple[SizeClaim, ...] = ()
    unmatched: tuple[tuple[str, str], ...] = ()
    """Configs, each with a pattern that matches no file."""
    unlisted: tuple[str, ...] = ()
    """Data files that no config names, and that were therefore not read."""


@dataclass(frozen=True, slots=True)
class Design:
    factors: tuple[str, ...] = ()
    levels: Mapping[str, int | tuple[str, ...]] = field(default_factory=dict)
    nested: Mapping[str, str] = field(default_factory=dict)
    per_cell: int | None = None
    counted_option: int | str | Mapping[str, int] | None = None


@dataclass(frozen=True, slots=True)
class Translation:
    declared: bool = False
    source: str | None = None
    pair_by: Literal["id", "row"] = "id"
    shared: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """Items, and the rows that could not become items. Every row read is in one of the two."""

    items: tuple[Item, ...]
    rejected: tuple[Remark, ...] = ()
    files: tuple[SourceFile, ...] = ()
    name: str = "benchmark"
    remarks: tuple[Remark, ...] = ()
    card: Card | None = None
    design: Design = field(default_factory=Design)
    translation: Translation = field(default_factory=Translation)
    words: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    """A profile's additions to the word lists, by language and list."""
    expectations: tuple[Mapping[str, Any], ...] = ()
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __repr__(self) -> str:
        return f"<Benchmark {self.name}: {len(self.items)} items, {len(self.rejected)} rejected>"


def per_benchmark(compute: Callable[[Benchmark], T]) -> Callable[[Benchmark], T]:
    """Compute something once for a benchmark, however many checks ask for it."""

    @wraps(compute)
    def cached(benchmark: Benchmark) -> T:
        if compute not in benchmark._derived:
            benchmark._derived[compute] = compute(benchmark)
        result: T = benchmark._derived[compute]
        return result

    return cached


@per_benchmark
def keyed_items(benchmark: Benchmark) -> list[Item]:
    """The items whose keys can be relied on. Keys read on a wrong base would raise a second alarm for the same cause."""
    doubtful = {remark.location.file for remark in benchmark.rejected if remark.check == "answer-base"}
    return [item for item in benchmark.items if item.keys and item.location.file not in doubtful]
