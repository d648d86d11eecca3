"""Sources and a profile to one benchmark."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from audit._profile import FILE_NAME, Profile, SourceSpec, load_profile
from audit._sources.copies import one_copy
from audit._sources.discovery.locate import DataFile, Source, locate
from audit._sources.formats import read_memory
from audit._sources.layouts import Decoded, Layout, decode_table
from audit._sources.layouts.keys import INDEXES
from audit._sources.pairs import set_pairs, share_factors
from audit._sources.parts import Part, Unread, place_parts, read_entry, with_layouts
from audit._sources.records import Note
from checks._core import AuditError, Benchmark, Card, Item, Location, Remark, SourceFile, count, digest, listed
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


def load_sources(sources: Sequence[Any], profile: Profile | str | os.PathLike[str] | None) -> SourcedBenchmark:
    """A source is a SOURCE string, a path, or a table in memory."""
    located = [locate(os.fspath(source)) for source in sources if isinstance(source, str | os.PathLike)]
    if not isinstance(profile, Profile):
        profile = _find_profile(profile, located, nothing_given=not sources)
    whole_folder = (
        len(located) == 1
        and located[0].is_folder
        and Path(profile.origin or "").absolute() == (located[0].root / FILE_NAME).absolute()
    )
    declared = [(locate(spec.path), spec) for spec in profile.sources]
    if declared and (not sources or whole_folder):
        entries = [(entry, spec) for found, spec in declared for entry in found.entries]
        located = located or [found for found, _ in declared]
    elif not sources:
        raise AuditError("no SOURCE was given, and no profile lists [[sources]]. Try: benchlint check sample:heritage")
    else:
        specs = {entry.path.resolve(): spec for found, spec in declared for entry in found.entries}
        files = {entry.path.absolute(): entry for found in located for entry in found.entries}
        entries = [(entry, specs.get(path.resolve(), SourceSpec(""))) for path, entry in files.items()]
    outcomes = [outcome for entry, spec in entries for outcome in read_entry(entry, spec, profile)]
    outcomes += [
        outcome
        for source in sources
        if not isinstance(source, str | os.PathLike)
        for outcome in _in_memory(source, profile)
    ]
    return assemble(outcomes, located, profile)


def _find_profile(name: str | os.PathLike[str] | None, located: list[Source], nothing_given: bool) -> Profile:
    if name is not None:
        return load_profile(os.fspath(name))
    folders = [Path()] if nothing_given else [found.root for found in located]
    beside = {
        (folder / FILE_NAME).resolve(): folder / FILE_NAME for folder in folders if (folder / FILE_NAME).is_file()
    }
    if len(beside) > 1:
        raise AuditError(
            f"the sources have profiles of their own: {listed(list(beside.values()))}. Choose one with --profile."
        )
    return load_profile(*beside.values()) if beside else Profile()


def _in_memory(source: Any, profile: Profile) -> Iterable[Part | Unread]:
    if not isinstance(source, Iterable) and not hasattr(source, "to_pylist"):
        raise AuditError(
            f"cannot read a {type(source).__name__}. Pass a path, a Dataset, a DataFrame or a list of dicts."
        )
    for split, rows in source.items() if isinstance(source, Mapping) else [(getattr(source, "_split", None), source)]:
        table = read_memory(rows)
        name = f"<{type(rows).__name__}{f' {split}' if split else ''}>"
        entry = DataFile(Path("memory"), name, split=str(split) if isinstance(source, Mapping) else None)
        yield with_layouts(
            Part(entry, SourceSpec(""), table, digest(*(repr(record.values) for record in table.records))), profile
        )


def assemble(outcomes: Sequence[Part | Unread], located: Sequence[Source], profile: Profile) -> SourcedBenchmark:
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    unread = [outcome for outcome in outcomes if isinstance(outcome, Unread)]
    if not parts:
        worst = min(unread, key=lambda one: one.severity, default=Unread("the source", "it holds no rows.", "error"))
        raise AuditError(
            f"{worst.shown}: {worst.reason}"
            + (f" Nor could the {count(len(unread) - 1, 'other file')} be read." if unread[1:] else "")
        )
    roots = [*(found.root for found in located), *(part.entry.path.parent for part in parts)]
    place_parts(parts, roots)
    if profile.reading.skip_copies and len(parts) > 1:
        parts, passed = one_copy(parts)
        unread += passed
        place_parts(parts, roots)
    remarks = [
        Remark(
            "invalid-record",
            "copy" if one.rule == "copy" else "unread",
            one.severity,
            f"not read: {one.reason}",
            "Audit it apart." if one.rule == "copy" else "Mend it, or name only the data files as SOURCE.",
            Location(one.shown),
            content=Path(one.shown).name,
        )
        for one in unread
    ]
    decoded: list[Decoded] = []
    rejected: list[Remark] = []
    files = []
    for part in parts:
        entries = list(decode_table(part.table, part.layouts, part.place, profile.design))
        decoded += [entry for entry in entries if isinstance(entry, Decoded)]
        rejected += [entry for entry in entries if isinstance(entry, Remark)]
        files.append(
            SourceFile(
                part.shown, part.sha256, part.table.format, part.table.encoding, len(part.table.records), _mapping(part)
            )
        )
        for layout in part.layouts:
            remarks += [
                _remark("invalid-record", note, part)
                for note in (*layout.notes, *(part.table.notes if layout is part.layouts[0] else ()))
            ]
            layout.options = []
    remarks += _base_remarks(parts)
    items = tuple(entry.item for entry in decoded)
    remarks += set_pairs(items, rejected, parts, profile)
    benchmark = SourcedBenchmark(
        items,
        tuple(rejected),
        tuple(files),
        listed([found.name for found in located] or [part.shown for part in parts], 3),
        tuple(dict.fromkeys(remarks)),
        _card(located),
        profile.design,
        replace(profile.translation, languages=(*profile.translation.languages, *_column_languages(parts))),
        profile.words,
        profile.expectations,
        profile,
        tuple(located),
        tuple(parts),
        {entry.item: entry.layout for entry in decoded},
    )
    benchmark._derived[texts.__wrapped__] = {entry.item: entry.text for entry in decoded}  # type: ignore[attr-defined]
    share_factors(benchmark)
    return benchmark


def _column_languages(parts: Sequence[Part]) -> set[str]:
    """Languages that have columns of their own, even if every cell is empty."""
    return {layout.language for part in parts if len(part.layouts) > 1 for layout in part.layouts if layout.language}


def _mapping(part: Part) -> dict[str, Any]:
    mapping, place = part.layouts[0].mapping(), part.place
    for role in place.fixed:
        mapping.pop(role, None)
    if len(part.layouts) > 1:
        mapping["languages"] = {layout.language or layout.detected: layout.mapping() for layout in part.layouts}
    mapping["place"] = {role: getattr(place, role) for role in ("subset", "split", "language") if role not in mapping}
    return mapping


def _remark(check: str, note: Note, part: Part) -> Remark:
    place = part.place
    content = f"{place.subset}/{place.split}/{place.language}"
    return Remark(
        check,
        note.rule,
        note.severity,
        note.message,
        note.hint,
        Location(part.shown, None, note.line),
        subset=place.subset,
        content=content,
    )


def _base_remarks(parts: Sequence[Part]) -> list[Remark]:
    """What was guessed about the keys, and files that count differently from the rest."""
    notes = [(note, part) for part in parts for layout in part.layouts for note in layout.key_notes]
    guessed = [part for note, part in notes if note.rule == "from-one"]
    from_zero = [
        part
        for part in parts
        if (keys := part.layouts[0].keys) and keys.encoding == INDEXES[0] and part.spec.columns.answer_base is None
    ]
    if guessed and from_zero:
        hint = "Set [columns] answer_base; if the files really differ, set it for each of [[sources]]."
        for part in from_zero if len(from_zero) <= len(guessed) else guessed:
            base, other = (0, guessed[0]) if part in from_zero else (1, from_zero[0])
            message = f"keys were read as counting from {base} here, but from {1 - base} in {other.shown}."
            notes.append((Note("mixed-bases", "warning", message, hint), part))
    return [_remark("answer-base", note, part) for note, part in notes]


def _card(located: Sequence[Source]) -> Card | None:
    """A card speaks of its own folder, so it is checked only when that folder is all that was read."""
    if len(located) != 1 or (card := located[0].card) is None:
        return None
    found = located[0]
    configs = {name: tuple(files) for name, files in found.configs.items()}
    return Card(
        found.card_shown,
        configs,
        tuple(stated.claim for stated in card.stated),
        tuple(found.unmatched),
        tuple(found.unlisted),
    )
