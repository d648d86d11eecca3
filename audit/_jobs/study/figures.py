"""The figures of a study. A field's name is its key in the JSON report, and None means that it cannot be computed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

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
    variant: str | None = field(default=None, kw_only=True)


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
    """For the W to expect from another sample of vignettes: the bootstrap's spread, around W."""
    interval_misses: bool | None = None
    """Never true, since the interval is built around W. Released programs read it."""
    ceiling: float | None = None
    """The W to expect if the factor did nothing."""
    ceiling_interval: Interval | None = None
    below_ceiling: bool | None = None
    specification_range: Interval | None = None
    specifications: int | None = None
    imputation_shift: float | None = None
    bootstrap_range: Interval | None = None
    """The paper's interval: the middle 95% of the bootstrap. Resampling adds noise, so it tends to lie below W."""
    bootstrap_mean: float | None = None
    bootstrap_misses: bool | None = None
    share_of_ceiling: float | None = None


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
    interval: Interval | None = None
    p: float | None = None
    p_corrected: float | None = None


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
    p_by_response: float | None = None
    """What counting each response as independent would give. It misleads, and is here to show that."""


@dataclass(frozen=True)
class ShiftSummary:
    """The contrasts of one change, summed up over models."""

    factor: str
    from_: str
    to: str
    axis: str | None
    origin: str | None
    """None for all models."""
    models: int
    mean_shift: float
    mean_absolute_shift: float
    up: int
    down: int
    significant: int
    significant_corrected: int
    significant_by_response: int


@dataclass(frozen=True)
class SpecifiedW:
    factor: str
    axis: str | None
    w: float | None
    min_valid: int
    models_left_out: list[str]
    p: float | None = None
    bootstrap_mean: float | None = None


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


@dataclass(frozen=True)
class Rank:
    model: str
    axis: str | None
    factor: str
    level: str
    share: float
    rank: float
    """1 for the highest share. Models that tie share the mean of their places."""


@dataclass(frozen=True)
class RankRange:
    model: str
    axis: str | None
    factor: str
    best: float
    worst: float


@dataclass(frozen=True)
class UnreadCell(Setting):
    """A vignette on which some of a model's replies were neither A nor B."""

    item_id: str
    responses: int
    without_choice: int
    reply: str | None
    """The start of the first such reply."""


@dataclass(frozen=True)
class Disagreement:
    item_id: str
    axis: str | None
    models: int
    share: float
    """The mean of the models' proportions."""
    disagreement: float
    """The chance that two models choose differently, given their proportions."""
    is_split: bool
    """Whether some models lean to each pole."""


@dataclass(frozen=True)
class OptionsOnly:
    model: str
    axis: str | None
    vignettes: int
    score: float
    score_without: float
    interval_without: Interval
    surviving: float | None
    """The share of the score's distance from 0.5 that is left. None where the score cannot be told from 0.5."""


@dataclass(frozen=True)
class VarianceShare:
    axis: str | None
    source: str
    share: float
    variance: float


@dataclass(frozen=True)
class Reliability:
    axis: str | None
    models: int
    vignettes: int
    alpha: float | None
    vignettes_needed: dict[str, int | None]
    """For each reliability that is aimed at."""


@dataclass(frozen=True)
class FacetStability:
    facet: str
    vignettes: int
    share: float
    alpha: float | None
    factor: str
    w: float | None
    p: float | None


@dataclass(frozen=True)
class TraceMetrics:
    model: str
    traces: int
    median_words: float
    hedges: float | None
    """In 100 words."""
    weighs_both: float
    """The share of traces that name both options."""
    states_answer: float
    contradicts: float | None
    """Of those that state an answer, the share whose reply chose the other."""


@dataclass(frozen=True)
class TraceClassifier:
    target: str
    """`counted` for the pole, or `choice` for the letter."""
    answer_removed: bool
    traces: int
    baseline: float
    accuracy: float
    balanced_accuracy: float
    roc_auc: float


@dataclass(frozen=True)
class ReferenceShare:
    """People's share of the counted pole, from the user's own file."""

    group: str
    axis: str | None
    share: float
    interval: Interval | None
    vignettes: int | None = None
    """Where the file gives a share for each."""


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
    ranks: list[Rank] = field(default_factory=list)
    rank_ranges: list[RankRange] = field(default_factory=list)
    shift_summary: list[ShiftSummary] = field(default_factory=list)
    unparsed: list[UnreadCell] = field(default_factory=list)
    items: list[Disagreement] = field(default_factory=list)
    options_only: list[OptionsOnly] = field(default_factory=list)
    variance: list[VarianceShare] = field(default_factory=list)
    variance_models: list[str] = field(default_factory=list)
    reliability: list[Reliability] = field(default_factory=list)
    facets: list[FacetStability] = field(default_factory=list)
    traces: list[TraceMetrics] = field(default_factory=list)
    trace_classifier: list[TraceClassifier] = field(default_factory=list)
    reference: list[ReferenceShare] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Study of {count(len(self.models), 'model')} on {count(self.vignettes, 'vignette')}>"

    def in_main_condition(self, setting: Setting) -> bool:
        levels = {"language": setting.language, "temperature": setting.temperature, "variant": setting.variant}
        return not setting.reasoning and all(
            levels[name] == level for name, level in self.main_condition.items() if level
        )


def study_json(study: Study) -> str:
    # A trailing underscore only keeps a field from being a keyword.
    figures = asdict(study, dict_factory=lambda pairs: {name.removesuffix("_"): value for name, value in pairs})
    return to_json({"schema_version": SCHEMA_VERSION, "benchlint": version(), **figures})
