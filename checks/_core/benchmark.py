"""A benchmark as read: its items, what reading found, and what its makers declare."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Annotated, Any, Generic, Literal, NotRequired, TypedDict, TypeVar

from annotated_types import Ge

from checks._core.item import Item, Kind, Location
from checks._core.results import Severity
from checks._core.review import ReviewLog

T = TypeVar("T")
_ITEM_COLUMNS = "id kind subset split language context question choices keys answers document".split()
_ITEMS_SHOWN = 5
NO_MATH = "tex2jax_ignore mathjax_ignore"
"""The classes that keep a notebook from typesetting the text between two dollar signs."""
Count = Annotated[int, Ge(0)]
"""A setting that must be a whole number, 0 or more."""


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
    earlier: tuple[str, ...] = ()
    """What `content` may have been for a waiver that an earlier release wrote."""


@dataclass(frozen=True, slots=True)
class UnreadFile:
    file: str
    reason: str
    holds_data: bool = False
    """If so, the audit cannot pass without it."""


@dataclass(frozen=True, slots=True)
class UnusedColumn:
    file: str
    column: str


@dataclass(frozen=True, slots=True)
class Attachment:
    """A picture or a sound that an item names."""

    item: Item
    name: str
    exists: bool


class ColumnMapping(TypedDict, total=False):
    """How a file was read: the column that has each role."""

    kind: Kind
    question: str
    choices: str | list[str]
    answer: str
    answer_encoding: str
    key: str
    """Where the key is, if it has no column."""
    context: str
    id: str
    subset: str
    split: str
    language: str
    document: str
    domain: str
    modality: str
    facet: str
    axis: str
    records: str
    """How the file's records became items, where one is not an item."""
    keys_for: str
    """In a file of keys, the file of their items."""
    languages: dict[str, "ColumnMapping"]
    """The mapping of each language, where several stand side by side."""
    place: dict[str, str | None]
    """The subset, split and language that no column gives."""


class Expectation(TypedDict):
    """A column contract, in Great Expectations' own form."""

    type: str
    kwargs: dict[str, Any]
    meta: dict[str, Any]
    description: NotRequired[str]
    severity: NotRequired[str]


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    sha256: str
    format: str
    encoding: str | None
    rows: int
    mapping: ColumnMapping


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
class Headline:
    """A count of items in a card's prose, such as "1,587 items (test 1,552 · dev 35)"."""

    text: str
    size: int
    splits: tuple[tuple[str, int], ...]
    location: Location


@dataclass(frozen=True, slots=True)
class Stamp:
    """The data hashes that a card's integrity section was measured on: the source's, and that of its export."""

    hashes: tuple[str, ...]
    location: Location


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
    loaded: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """The rows that `datasets` loads, by config and split."""
    repeated: tuple[tuple[Location, str | None], ...] = ()
    """The place and split of each row that an umbrella config repeats."""
    is_part: bool = False
    """Whether it also names files outside the source."""
    headlines: tuple[Headline, ...] = ()
    stamp: Stamp | None = None
    exported_from: str | None = None
    """The data hash in an export's manifest, if its data files are as they were exported."""


@dataclass(frozen=True, slots=True)
class Design:
    factors: tuple[str, ...] = ()
    levels: Mapping[str, Count | tuple[str, ...]] = field(default_factory=dict)
    nested: Mapping[str, str] = field(default_factory=dict)
    per_cell: Count | None = None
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
    expectations: tuple[Expectation, ...] = ()
    unread_files: tuple[UnreadFile, ...] = ()
    unused_columns: tuple[UnusedColumn, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    reviews: ReviewLog = field(default_factory=ReviewLog)
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __repr__(self) -> str:
        return f"<Benchmark {self.name}: {len(self.items)} items, {len(self.rejected)} rejected>"

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each item."""
        import pandas as pd

        rows = [
            (*(getattr(item, name) for name in _ITEM_COLUMNS), item.location.file, item.location.row)
            for item in self.items
        ]
        return pd.DataFrame(rows, columns=[*_ITEM_COLUMNS, "file", "row"])

    def _repr_html_(self) -> str:
        start = Benchmark(self.items[:_ITEMS_SHOWN]).to_pandas().to_html(index=False, classes=NO_MATH)
        return f"<p class='{NO_MATH}'>{escape(repr(self).strip('<>'))}</p>{start}"


class Derived(Generic[T]):
    """Something that is computed once for a benchmark, however many checks ask for it."""

    def __init__(self, compute: Callable[[Benchmark], T]) -> None:
        self._compute = compute

    def __call__(self, benchmark: Benchmark) -> T:
        if self not in benchmark._derived:
            self.provide(benchmark, self._compute(benchmark))
        result: T = benchmark._derived[self]
        return result

    def provide(self, benchmark: Benchmark, value: T) -> None:
        """For whoever has the value already."""
        benchmark._derived[self] = value


def per_benchmark(compute: Callable[[Benchmark], T]) -> Derived[T]:
    return Derived(compute)


@per_benchmark
def keyed_items(benchmark: Benchmark) -> list[Item]:
    """The items whose keys can be relied on. Keys read on a wrong base would raise a second alarm for the same cause."""
    doubtful = {remark.location.file for remark in benchmark.rejected if remark.check == "answer-base"}
    return [item for item in benchmark.items if item.keys and item.location.file not in doubtful]
