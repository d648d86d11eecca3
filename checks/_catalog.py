"""The checks that an audit can run."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from checks._core import AuditError, Check, grouped, suggestion
from checks._rules.cues.choices_only_probe import ChoicesOnlyProbe
from checks._rules.cues.choices_only_shortcut import ChoicesOnlyShortcut
from checks._rules.cues.hedging_cue import HedgingCue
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
from checks._rules.records.option_count import OptionCount
from checks._rules.records.unmet_expectation import UnmetExpectation
from checks._rules.text.embedded_label import EmbeddedLabel
from checks._rules.text.fragile_value import FragileValue
from checks._rules.text.missing_context import MissingContext
from checks._rules.text.order_dependent_option import OrderDependentOption
from checks._rules.text.text_damage import TextDamage
from checks._rules.translation.misaligned_translation import MisalignedTranslation
from checks._rules.translation.translation_mismatch import TranslationMismatch
from checks._rules.translation.unpaired_translation import UnpairedTranslation
from checks._rules.translation.untranslated_text import UntranslatedText
from checks._rules.waivers.unused_waiver import UnusedWaiver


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


_BUILT_IN_CHECKS = (
    InvalidRecord,
    AnswerBase,
    DuplicateId,
    DuplicateOption,
    OptionCount,
    UnmetExpectation,
    CardMismatch,
    TextDamage,
    FragileValue,
    EmbeddedLabel,
    OrderDependentOption,
    MissingContext,
    IncompleteDesign,
    PolarityPartition,
    PositionImbalance,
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
    UnusedWaiver,
)
BUILT_IN = Catalog(_BUILT_IN_CHECKS)
