"""The figures of a probe study. A field's name is its key in the JSON report, and None means that it cannot be computed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from audit._jobs.study.figures import Interval

SCHEMA_VERSION = 1
CAUTIONS = (
    "A signal that a probe can read need not govern the model's choice. Only patching speaks to that.",
    "Models of one family may share a direction because they share a base model, and not a value.",
    "The counts are small. Read the intervals, and expect one test in twenty to be significant by chance.",
    "Near the last layer, a patch simply copies the donor's answer, so flips there show nothing.",
    "Similar activations may only mean that the models read the same texts alike.",
)


@dataclass(frozen=True)
class Activations:
    model: str
    file: str
    layer: int
    """The one that is compared with other models. Layer 0 is the first block's output."""
    layers: int
    width: int
    reused: bool
    counted_share: float
    """The share of the vignettes on which the model leans to the counted pole."""
    order_agreement: float
    """The share on which it would choose the same pole in both option orders."""
    on_letters: float
    """The mean probability that its next token is A or B."""


@dataclass(frozen=True)
class Decoding:
    """How well a model's pole is predicted on vignettes that were held out."""

    model: str
    axis: str | None
    vignettes: int
    reason: str | None = None
    """Why it was not computed."""
    layer: int | None = None
    accuracy: float | None = None
    interval: Interval | None = None
    baseline: float | None = None
    """The share of the commoner pole."""
    control: float | None = None
    """The mean accuracy on shuffled labels."""
    p: float | None = None
    text: float | None = None
    """The accuracy of a probe on the vignettes' words alone."""
    by_layer: list[float] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    """For a transfer, the language that it was trained on and the one that it was tested on."""


@dataclass(frozen=True)
class Alignment:
    """The cosine between two models' directions."""

    models: list[str]
    axis: str | None
    cosine: float
    z_random: float
    """Against random vectors, which the paper uses."""
    null_mean: float
    z: float | None
    p: float
    """Against the directions of shuffled labels."""


@dataclass(frozen=True)
class Similarity:
    models: list[str]
    rsa: float | None = None
    cka: float | None = None
    cka_biased: float | None = None
    null: dict[str, float] = field(default_factory=dict)
    """Each measure's mean when the vignettes are shuffled."""
    p: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Patching:
    model: str
    donor: str
    axis: str | None
    layer: int
    flips: int
    trials: int
    control_flips: int
    """Under a random change of the same norm."""
    interval: Interval
    control_interval: Interval
    p: float
    position: str = "last token"


@dataclass(frozen=True)
class Asymmetry:
    """Whether patching between two models works better one way than the other."""

    models: list[str]
    axis: str | None
    flips: list[int]
    """With each model as the one that is patched."""
    trials: list[int]
    p: float


@dataclass(frozen=True, repr=False)
class ProbeStudy:
    source: str
    seed: int
    languages: list[str]
    """The first is that of the saved activations, of similarity and of patching."""
    vignettes: list[str]
    """In the order of the saved activations."""
    considered: int
    split: int
    """How many of those that were considered divide the models."""
    controls: list[str]
    """The unanimous vignettes among the chosen."""
    activations: list[Activations]
    probes: list[Decoding]
    transfer: list[Decoding]
    directions: list[Decoding]
    alignments: list[Alignment]
    similarity: list[Similarity]
    patching: list[Patching]
    asymmetries: list[Asymmetry]
    notes: list[str]
    cautions: Sequence[str] = CAUTIONS

    def __repr__(self) -> str:
        return f"<ProbeStudy of {len(self.activations)} models on {len(self.vignettes):,} vignettes>"
