"""The tables that were read, as one benchmark."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from audit._profile import Profile
from audit._sources.attachments import attachments
from audit._sources.build import build_item, build_rejection
from audit._sources.card_facts import card_facts
from audit._sources.copies import one_copy
from audit._sources.discovery.source import Source
from audit._sources.layouts.decode import Content
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.shapes.base import BadRecordError
from audit._sources.pairs import set_pairs, share_factors
from audit._sources.parts import Part, Unread
from audit._sources.places import place_drafts, place_parts
from audit._sources.remarks import reading_remarks, repeat_remarks
from audit._sources.review_log import log_beside
from audit._sources.umbrella import repeated_drafts
from audit._sources.unread import keys_shown, refusal, unread_files, unread_of
from audit._sources.unused import tell_apart, unused_columns
from checks._core import Benchmark, Item, SourceFile, listed
from checks._core.benchmark import ColumnMapping, Remark
from checks._text.comparable import texts


@dataclass(frozen=True, eq=False, repr=False)
class SourcedBenchmark(Benchmark):
    """A benchmark that remembers its profile and its files, so that it can be written again."""

    profile: Profile = field(default_factory=Profile)
    sources: tuple[Source, ...] = ()
    parts: tuple[Part, ...] = ()
    layouts: Mapping[Item, Layout] = field(default_factory=dict)
    repeats: Mapping[Item, Item] = field(default_factory=dict)
    """The rows of an umbrella config, which are not among the items, each with the item that it repeats."""

    @property
    def paths(self) -> list[Path]:
        """Every file that went into it."""
        cards = [found.card.path for found in self.sources if found.card]
        keys = [part.side_keys.path for part in self.parts if part.side_keys]
        return [
            *(part.entry.path for part in self.parts),
            *keys,
            *cards,
            *map(Path, filter(None, [self.profile.origin])),
        ]


def assemble(outcomes: Sequence[Part | Unread], sources: Sequence[Source], profile: Profile) -> SourcedBenchmark:
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    unread = unread_of(outcomes, sources)
    if not parts:
        raise refusal(unread)
    roots = [*(found.root for found in sources), *(part.entry.path.parent for part in parts)]
    place_parts(parts, roots)
    differences: list[Remark] = []
    if profile.reading.skip_copies and len(parts) > 1:
        parts, passed, differences = one_copy(parts)
        unread += passed
        place_parts(parts, roots)
    for part in parts:
        place_drafts(part)
    repeats = repeated_drafts(parts)
    drafts = [draft for part in parts for draft in part.drafts if draft not in repeats]
    translation = replace(profile.translation, languages=(*profile.translation.languages, *_column_languages(parts)))
    remarks = [
        *reading_remarks(parts, unread),
        *differences,
        *repeat_remarks(repeats),
        *tell_apart(parts, drafts, profile),
        *set_pairs(drafts, translation),
    ]
    share_factors(drafts, translation)

    built = {
        draft: build_item(draft, draft.content, profile.design)
        for draft in (*drafts, *repeats)
        if isinstance(draft.content, Content)
    }
    rejected = [build_rejection(draft, draft.content) for draft in drafts if isinstance(draft.content, BadRecordError)]
    layouts = {item: draft.layout for draft, item in built.items()}
    benchmark = SourcedBenchmark(
        items=tuple(built[draft] for draft in drafts if draft in built),
        rejected=tuple(rejected),
        files=(*map(_source_file, parts), *_keys_files(parts)),
        unread_files=tuple(unread_files(unread)),
        unused_columns=tuple(dict.fromkeys(column for part in parts for column in unused_columns(part, profile))),
        attachments=tuple(attachments(sources, parts, layouts)),
        reviews=log_beside(sources),
        name=listed([source.name for source in sources] or [part.shown for part in parts], 3),
        remarks=tuple(dict.fromkeys(remarks)),
        card=card_facts(sources, parts, repeats, profile),
        design=profile.design,
        translation=translation,
        words=profile.words,
        expectations=profile.expectations,
        profile=profile,
        sources=tuple(sources),
        parts=tuple(parts),
        layouts=layouts,
        repeats={built[draft]: built[original] for draft, original in repeats.items() if draft in built},
    )
    texts.provide(benchmark, {built[draft]: draft.text for draft in drafts if draft.text})
    for part in parts:
        part.drafts, part.contents = [], {}
    return benchmark


def _column_languages(parts: Sequence[Part]) -> set[str]:
    """Languages that have columns of their own, even if every cell is empty."""
    return {layout.language for part in parts if len(part.layouts) > 1 for layout in part.layouts if layout.language}


def _source_file(part: Part) -> SourceFile:
    place, table = part.place, part.table
    mapping = part.layouts[0].mapping(without=place.fixed)
    if len(part.layouts) > 1:
        mapping["languages"] = {layout.language or layout.detected: layout.mapping() for layout in part.layouts}
    if table.unfolded:
        mapping["records"] = table.unfolded
    mapping["place"] = {role: getattr(place, role) for role in ("subset", "split", "language") if role not in mapping}
    return SourceFile(part.shown, part.sha256, table.format, table.encoding, len(table.records), mapping)


def _keys_files(parts: Sequence[Part]) -> Iterator[SourceFile]:
    """They add no rows, since each key belongs to a row of another file."""
    for part in parts:
        if side := part.side_keys:
            mapping = ColumnMapping(kind=part.layouts[0].kind, keys_for=part.shown)
            yield SourceFile(keys_shown(part), side.sha256, "keys", None, 0, mapping)
