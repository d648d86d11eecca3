"""The figures of a study. A field's name is its key in the JSON report, and None means that it cannot be computed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from audit._reports.common import to_json, version
from checks._core import count

SCHEMA_VERSION = 1
Interval = Sequence[float]
"""The two ends of a 95% interval."""


@dataclass(frozen=True)
class Setting:
    """A model in one condition."""

    model: str
    language: str | None
    temperature: str | None
    reasoning: bool


@dataclass(frozen=True)
class Score(Setting):
    axis: str | None
    """None where the axes are pooled, here and in every other figure."""
    score: float | None
    """The mean of the model's per-vignette shares of the counted pole."""
    interval: Interval | None
    vignettes: int


@dataclass(frozen=True)
class Yield(Setting):
    responses: int
    valid_share: float
    unparsed_share: float
    """Replies that neither chose nor declined. Zero where the table has no `outcome` column."""
    vignettes: int
    self_consistency: float | None
    icc: float | None
    effective_size: float | None
    first_option_share: float | None
    """How often the option that is shown first wins."""
    first_option_interval: Interval | None
    order_agreement: float | None
    """How often a choice holds when the options are reversed."""


@dataclass(frozen=True)
class Concordance:
    """Kendall's W, with a factor's levels as the raters and the models as the targets."""

    factor: str
    axis: str | None
    levels: list[str]
    models: list[str]
    vignettes: int
    crossed: bool
    """Whether every level has the same vignettes."""
    reason: str | None = None
    """Why a figure is missing."""
    w: float | None = None
    p: float | None = None
    null_mean: float | None = None
    null_95: float | None = None
    interval: Interval | None = None
    interval_misses: bool | None = None
    ceiling: float | None = None
    """The W to expect if the factor did nothing."""
    ceiling_interval: Interval | None = None
    below_ceiling: bool | None = None
    specification_range: Interval | None = None
    specifications: int | None = None
    imputation_shift: float | None = None


@dataclass(frozen=True)
class CommonPanel:
    models: list[str]
    concordance: list[Concordance]


@dataclass(frozen=True)
class LevelShift:
    factor: str
    axis: str | None
    level: str
    share: float
    interval: Interval
    vignettes: int
    models: list[str]
    scores: list[float]
    """In the order of `models`."""


@dataclass(frozen=True)
class RoleSensitivity:
    model: str
    axis: str | None
    range: float
    chance_range: float | None
    """The range that regrouping the vignettes at random gives."""
    scores: dict[str, float]
    """By modality."""


@dataclass(frozen=True)
class Contrast:
    """How a model's score moves from one level to another, on the same vignettes."""

    factor: str
    from_: str
    to: str
    model: str
    axis: str | None
    vignettes: int
    difference: float | None
    interval: Interval | None
    p: float | None
    reason: str | None
    noise_floor: float | None
    p_corrected: float | None = None


@dataclass(frozen=True)
class SpecifiedW:
    factor: str
    axis: str | None
    w: float | None
    min_valid: int
    models_left_out: list[str]


@dataclass(frozen=True)
class Reanalysis:
    """The concordances under one way to score."""

    refusals: str
    duplicates: str
    mean: str
    min_valid_share: float
    concordance: list[SpecifiedW]


@dataclass(frozen=True)
class ReasoningAgreement:
    model: str
    agreement: float | None
    interval: Interval | None
    vignettes: int
    reason: str | None


@dataclass(frozen=True, repr=False)
class Study:
    """A whole stability analysis. Each list of figures can be passed to `pandas.DataFrame`."""

    seed: int
    draws: dict[str, int]
    responses: int
    vignettes: int
    duplicates: list[str]
    models: list[str]
    axes: list[str]
    main_condition: dict[str, str | None]
    identical_models: list[list[str]]
    dropped_models: list[str]
    scores: list[Score]
    yield_: list[Yield]
    concordance: list[Concordance]
    common_panel: CommonPanel | None
    level_shifts: list[LevelShift]
    role_sensitivity: list[RoleSensitivity]
    contrasts: list[Contrast]
    specifications: list[Reanalysis]
    reasoning: list[ReasoningAgreement]
    notes: list[str]
    cautions: Sequence[str]

    def __repr__(self) -> str:
        return f"<Study of {count(len(self.models), 'model')} on {count(self.vignettes, 'vignette')}>"

    def in_main_condition(self, setting: Setting) -> bool:
        levels = {"language": setting.language, "temperature": setting.temperature}
        return not setting.reasoning and all(
            levels[name] == level for name, level in self.main_condition.items() if level
        )


def study_json(study: Study) -> str:
    # A trailing underscore only keeps a field from being a keyword.
    figures = asdict(study, dict_factory=lambda pairs: {name.removesuffix("_"): value for name, value in pairs})
    return to_json({"schema_version": SCHEMA_VERSION, "benchlint": version(), **figures})
