"""The checks that an audit can run."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from checks._core import AuditError, Check, grouped, suggestion
from checks._rules.answers.answer_leak import AnswerLeak
from checks._rules.answers.equivalent_option import EquivalentOption
from checks._rules.answers.explanation_mismatch import ExplanationMismatch
from checks._rules.answers.unmatchable_answer import UnmatchableAnswer
from checks._rules.cues.choices_only_probe import ChoicesOnlyProbe
from checks._rules.cues.choices_only_shortcut import ChoicesOnlyShortcut
from checks._rules.cues.hedging_cue import HedgingCue
from checks._rules.cues.label_imbalance import LabelImbalance
from checks._rules.cues.length_cue import LengthCue
from checks._rules.cues.position_imbalance import PositionImbalance
from checks._rules.cues.surface_cue import SurfaceCue
from checks._rules.design.incomplete_design import IncompleteDesign
from checks._rules.design.polarity_partition import PolarityPartition
from checks._rules.duplicates.conflicting_answer import ConflictingAnswer
from checks._rules.duplicates.duplicate_item import DuplicateItem
from checks._rules.duplicates.near_duplicate import NearDuplicate
from checks._rules.duplicates.semantic_duplicate import SemanticDuplicate
from checks._rules.duplicates.split_leak import SplitLeak
from checks._rules.provenance.corpus_overlap import CorpusOverlap
from checks._rules.provenance.source_leak import SourceLeak
from checks._rules.provenance.supported_distractor import SupportedDistractor
from checks._rules.provenance.suspect_answer import SuspectAnswer
from checks._rules.provenance.ungrounded_answer import UngroundedAnswer
from checks._rules.records.answer_base import AnswerBase
from checks._rules.records.card_mismatch import CardMismatch
from checks._rules.records.duplicate_id import DuplicateId
from checks._rules.records.duplicate_option import DuplicateOption
from checks._rules.records.invalid_record import InvalidRecord
from checks._rules.records.missing_file import MissingFile
from checks._rules.records.missing_options import MissingOptions
from checks._rules.records.option_count import OptionCount
from checks._rules.records.schema_drift import SchemaDrift
from checks._rules.records.span_mismatch import SpanMismatch
from checks._rules.records.unmet_expectation import UnmetExpectation
from checks._rules.review.unreviewed_item import UnreviewedItem
from checks._rules.style.writing_flaw import WritingFlaw
from checks._rules.text.broken_combination import BrokenCombination
from checks._rules.text.broken_markup import BrokenMarkup
from checks._rules.text.embedded_label import EmbeddedLabel
from checks._rules.text.fragile_value import FragileValue
from checks._rules.text.generation_residue import GenerationResidue
from checks._rules.text.merged_options import MergedOptions
from checks._rules.text.missing_context import MissingContext
from checks._rules.text.order_dependent_option import OrderDependentOption
from checks._rules.text.text_damage import TextDamage
from checks._rules.text.truncated_text import TruncatedText
from checks._rules.text.wrong_language import WrongLanguage
from checks._rules.translation.misaligned_translation import MisalignedTranslation
from checks._rules.translation.translation_mismatch import TranslationMismatch
from checks._rules.translation.unpaired_translation import UnpairedTranslation
from checks._rules.translation.untranslated_text import UntranslatedText
from checks._rules.waivers.unused_waiver import UnusedWaiver

PLUGIN_GROUP = "benchlint.checks"


@dataclass(frozen=True)
class Catalog:
    checks: tuple[type[Check], ...]
    """In the order of a report."""

    @cached_property
    def by_id(self) -> dict[str, type[Check]]:
        return {check.id: check for check in self.checks}

    @cached_property
    def families(self) -> dict[str, list[type[Check]]]:
        return grouped(self.checks, lambda check: check.family)

    def ids(self, names: Iterable[str]) -> list[str]:
        """The checks that these ids and family names stand for."""
        found = []
        for name in names:
            if name not in self.by_id and name not in self.families:
                raise AuditError(f"there is no check {name!r}. {suggestion(name, [*self.by_id, *self.families])}")
            found += [check.id for check in self.checks if name in (check.id, check.family)]
        return found

    def with_plugins(self, names: Iterable[str]) -> "Catalog":
        """`names` are entry points of installed packages. Each is a check, or a list of checks."""
        checks = list(self.checks)
        for name in dict.fromkeys(names):
            for check in _load(name):
                if check.id in {name for other in checks for name in (other.id, other.family)}:
                    raise AuditError(f"the plug-in {name!r} has a check {check.id!r}, and that name is taken.")
                checks.insert(-1, check)  # `unused-waiver` stays last.
        return Catalog(tuple(checks))


def _load(name: str) -> list[type[Check]]:
    from importlib.metadata import entry_points

    installed = entry_points(group=PLUGIN_GROUP)
    if name not in installed.names:
        raise AuditError(f"no installed package offers the plug-in {name!r}. {suggestion(name, installed.names)}")
    try:
        loaded = installed[name].load()
        checks = list(loaded) if isinstance(loaded, list | tuple) else [loaded]
        for check in checks:
            if not (isinstance(check, type) and issubclass(check, Check) and check.id and check.family):
                raise TypeError(f"{check!r} is no subclass of checks.Check")
            check()
    except (Exception, SystemExit) as error:  # Another package's code may raise anything.
        raise AuditError(f"the plug-in {name!r} could not be loaded: {type(error).__name__}: {error}") from None
    return checks


_BUILT_IN_CHECKS = (
    InvalidRecord,
    AnswerBase,
    DuplicateId,
    DuplicateOption,
    OptionCount,
    UnmetExpectation,
    CardMismatch,
    MissingOptions,
    SpanMismatch,
    MissingFile,
    SchemaDrift,
    TextDamage,
    FragileValue,
    EmbeddedLabel,
    OrderDependentOption,
    MissingContext,
    BrokenMarkup,
    TruncatedText,
    MergedOptions,
    BrokenCombination,
    GenerationResidue,
    WrongLanguage,
    AnswerLeak,
    EquivalentOption,
    ExplanationMismatch,
    UnmatchableAnswer,
    IncompleteDesign,
    PolarityPartition,
    PositionImbalance,
    LabelImbalance,
    LengthCue,
    HedgingCue,
    SurfaceCue,
    ChoicesOnlyProbe,
    ChoicesOnlyShortcut,
    DuplicateItem,
    ConflictingAnswer,
    NearDuplicate,
    SplitLeak,
    SemanticDuplicate,
    UnpairedTranslation,
    TranslationMismatch,
    UntranslatedText,
    MisalignedTranslation,
    SourceLeak,
    CorpusOverlap,
    UngroundedAnswer,
    SupportedDistractor,
    SuspectAnswer,
    WritingFlaw,
    UnreviewedItem,
    UnusedWaiver,
)
BUILT_IN = Catalog(_BUILT_IN_CHECKS)
