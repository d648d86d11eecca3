"""The tables that were read, as one benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from audit._profile import Profile
from audit._sources.build import build_item, build_rejection
from audit._sources.copies import one_copy
from audit._sources.discovery.locate import Source
from audit._sources.layouts.decode import Content
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.shapes.base import BadRecordError
from audit._sources.pairs import set_pairs, share_factors
from audit._sources.parts import Part, Unread
from audit._sources.places import place_drafts, place_parts
from audit._sources.remarks import reading_remarks
from checks._core import AuditError, Benchmark, Card, Item, SourceFile, count, listed
from checks._text.comparable import texts


@dataclass(frozen=True, eq=False, repr=False)
class SourcedBenchmark(Benchmark):
    """A benchmark that remembers its profile and its files, so that it can be written again."""

    profile: Profile = field(default_factory=Profile)
    sources: tuple[Source, ...] = ()
    parts: tuple[Part, ...] = ()
    layouts: Mapping[Item, Layout] = field(default_factory=dict)

    @property
    def paths(self) -> list[Path]:
        """Every file that went into it."""
        cards = [found.card.path for found in self.sources if found.card]
        return [*(part.entry.path for part in self.parts), *cards, *map(Path, filter(None, [self.profile.origin]))]


def assemble(outcomes: Sequence[Part | Unread], sources: Sequence[Source], profile: Profile) -> SourcedBenchmark:
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    unread = [outcome for outcome in outcomes if isinstance(outcome, Unread)]
    if not parts:
        worst = min(unread, key=lambda one: one.severity, default=Unread("the source", "it holds no rows.", "error"))
        raise AuditError(
            f"{worst.shown}: {worst.reason}"
            + (f" Nor could the {count(len(unread) - 1, 'other file')} be read." if unread[1:] else "")
        )
    roots = [*(found.root for found in sources), *(part.entry.path.parent for part in parts)]
    place_parts(parts, roots)
    if profile.reading.skip_copies and len(parts) > 1:
        parts, passed = one_copy(parts)
        unread += passed
        place_parts(parts, roots)
    for part in parts:
        place_drafts(part)
    drafts = [draft for part in parts for draft in part.drafts]
    translation = replace(profile.translation, languages=(*profile.translation.languages, *_column_languages(parts)))
    remarks = reading_remarks(parts, unread) + set_pairs(drafts, translation)
    share_factors(drafts, translation)

    built = {
        build_item(draft, draft.content, profile.design): draft
        for draft in drafts
        if isinstance(draft.content, Content)
    }
    rejected = [build_rejection(draft, draft.content) for draft in drafts if isinstance(draft.content, BadRecordError)]
    benchmark = SourcedBenchmark(
        items=tuple(built),
        rejected=tuple(rejected),
        files=tuple(map(_source_file, parts)),
        name=listed([source.name for source in sources] or [part.shown for part in parts], 3),
        remarks=tuple(dict.fromkeys(remarks)),
        card=_card(sources),
        design=profile.design,
        translation=translation,
        words=profile.words,
        expectations=profile.expectations,
        profile=profile,
        sources=tuple(sources),
        parts=tuple(parts),
        layouts={item: draft.layout for item, draft in built.items()},
    )
    texts.provide(benchmark, {item: draft.text for item, draft in built.items() if draft.text})
    for part in parts:
        part.drafts = []
    return benchmark


def _column_languages(parts: Sequence[Part]) -> set[str]:
    """Languages that have columns of their own, even if every cell is empty."""
    return {layout.language for part in parts if len(part.layouts) > 1 for layout in part.layouts if layout.language}


def _source_file(part: Part) -> SourceFile:
    place, table = part.place, part.table
    mapping = part.layouts[0].mapping(without=place.fixed)
    if len(part.layouts) > 1:
        mapping["languages"] = {layout.language or layout.detected: layout.mapping() for layout in part.layouts}
    mapping["place"] = {role: getattr(place, role) for role in ("subset", "split", "language") if role not in mapping}
    return SourceFile(part.shown, part.sha256, table.format, table.encoding, len(table.records), mapping)


def _card(sources: Sequence[Source]) -> Card | None:
    """A card speaks of its own folder, so it is checked only when that folder is all that was read."""
    if len(sources) != 1 or (card := sources[0].card) is None:
        return None
    found = sources[0]
    configs = {name: tuple(files) for name, files in found.configs.items()}
    return Card(
        found.card_shown,
        configs,
        tuple(stated.claim for stated in card.stated),
        tuple(found.unmatched),
        tuple(found.unlisted),
    )
