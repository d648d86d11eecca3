"""What `benchlint score` returns. The fields are the keys of its JSON report."""

from dataclasses import asdict, dataclass

from audit._reports.common import to_json, version
from checks._core import Kind, count

SCHEMA_VERSION = 1
Interval = tuple[float, float]


@dataclass(frozen=True)
class Score:
    model: str
    subset: str | None
    """None for the whole, in which each subset weighs by its size."""
    kind: Kind
    accuracy: float
    interval: Interval
    items: int
    chance: float | None


@dataclass(frozen=True)
class Comparison:
    models: tuple[str, str]
    """The better one first."""
    kind: Kind
    difference: float
    interval: Interval
    p: float
    """After Holm's correction over all pairs."""
    uncorrected_p: float
    items: int
    """Those that both answered."""


@dataclass(frozen=True)
class Reliability:
    kind: Kind
    """Choice items, unless there are only short answers."""
    items: int
    """Those that every model answered."""
    kr20: float | None
    smallest_difference: float | None
    """Between two models, found four times in five at the 5% level."""
    all_right: list[str]
    all_wrong: list[str]


@dataclass(frozen=True)
class ItemFigures:
    item_id: str
    subset: str | None
    language: str | None
    question: str
    difficulty: float
    """The share of models that are right."""
    discrimination: float | None
    """The correlation with the score on the other items. None where either does not vary."""
    flagged: bool


@dataclass(frozen=True)
class WithoutFlagged:
    flagged: int
    """Scored items that have an error or a warning."""
    accuracies: dict[str, float]
    ranking: list[str]
    ranking_with_flagged: list[str]
    ranking_changes: bool


@dataclass(frozen=True)
class Calls:
    model: str
    answer: int
    refusal: int
    unparsed: int
    """These and the refusals count as wrong."""
    failure: int
    """Left out."""
    settings: list[str]
    """How it was asked, or the logs that were read."""
    versions: list[str]


@dataclass(frozen=True, repr=False)
class Scores:
    source: str
    data_hash: str
    seed: int
    scores: list[Score]
    comparisons: list[Comparison]
    reliability: Reliability
    items: list[ItemFigures]
    without_flagged: WithoutFlagged
    calls: list[Calls]
    cautions: list[str]
    obstacles: list[str]
    """Why these figures are not to be quoted."""

    def __repr__(self) -> str:
        return f"<Scores on {self.source}: {count(len(self.calls), 'model')}, {count(len(self.items), 'item')}>"

    @property
    def exit_code(self) -> int:
        return 2 if self.obstacles else 0

    def as_json(self) -> str:
        return to_json(
            {"schema_version": SCHEMA_VERSION, "benchlint": version(), "exit_code": self.exit_code, **asdict(self)}
        )
