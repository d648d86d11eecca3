"""Giving each table, and each of its drafts, a subset, a split and a language."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from audit._sources.discovery.paths import language_words, path_names, read_path, subset_names
from audit._sources.layouts.decode import Draft
from audit._sources.parts import Part, Place
from checks._core import column_key, grouped
from checks._text.language import UNKNOWN, language_code, script_of


def declared_language(name: str) -> str:
    """`ko` for `Korean` or `KOR`. A tag with a region stays as it is, since `pt-BR` is not `pt-PT`."""
    name = name.strip()
    return name if re.search("[-_]", name) else language_code(name) or name


def place_parts(parts: Sequence[Part], roots: Sequence[Path]) -> None:
    """Give each table its subset, split and language. A profile outranks the card, and the card the path."""
    root = Path(os.path.commonpath([path.absolute() for path in roots]))
    paths = [
        path_names(part.entry.path.absolute().relative_to(root).parts, part.table.member, part.table.name)
        for part in parts
    ]
    heard = _heard(parts)
    codes = language_words(paths, heard)
    readings = [read_path(path, language, codes) for path, language in zip(paths, heard, strict=True)]
    detected = Counter(heard)
    usual = detected.most_common(1)[0][0]
    languages = [
        declared_language(part.spec.language) if part.spec.language else reading.language or language
        for part, reading, language in zip(parts, readings, heard, strict=True)
    ]
    # A file of formulas has too few words to tell; among many files of one language it is in that language.
    if 4 * detected[usual] >= 3 * len(parts):
        languages = [usual if language == UNKNOWN else language for language in languages]
    subsets: dict[int, str | None] = {}
    for members in grouped(range(len(parts)), languages.__getitem__).values():
        subsets |= zip(members, subset_names([readings[at].names for at in members]), strict=True)
    if any(subsets.values()) or UNKNOWN in languages:  # A subject that is alone in its language keeps its name.
        overall = subset_names([reading.names for reading in readings])
        subsets = {at: name or overall[at] for at, name in subsets.items()}
    for at, part in enumerate(parts):
        spec, entry, roles = part.spec, part.entry, part.layouts[0].roles
        config = entry.subset if entry.subset and declared_language(entry.subset) != languages[at] else None
        subset = spec.subset or config or subsets[at]
        fixed = {role for role in ("subset", "split", "language") if getattr(spec, role)}
        named_so = "subset" in roles and column_key(str(roles["subset"])) in ("subset", "subject")
        if subset and not part.declares_subset and (config or not named_so):
            fixed.add("subset")
        part.place = Place(
            subset,
            spec.split or entry.split or readings[at].split,
            languages[at],
            frozenset(fixed),
        )


def _heard(parts: Sequence[Part]) -> list[str]:
    """A row or two are too little to tell languages of one script apart, so such a file goes with the largest."""
    largest = max(parts, key=lambda part: len(part.table.records)).layouts[0].detected
    own = [part.layouts[0].detected for part in parts]
    return [
        largest
        if len(part.table.records) < 3 and largest != UNKNOWN and script_of(language) == script_of(largest)
        else language
        for part, language in zip(parts, own, strict=True)
    ]


def language_of(draft: Draft, part: Part) -> str:
    if draft.language and "language" not in part.place.fixed:
        return declared_language(draft.language)
    of_the_file = part.place.language if len(part.layouts) == 1 else None
    return draft.layout.language or of_the_file or draft.layout.detected


def place_drafts(part: Part) -> None:
    """What a row's own columns leave open, or may not decide, comes from its table."""
    place, pattern = part.place, part.spec.id_pattern
    for draft in part.drafts:
        if not draft.subset or "subset" in place.fixed:
            draft.subset = place.subset
        if not draft.split or "split" in place.fixed:
            draft.split = place.split
        draft.language = language_of(draft, part)
        if pattern and draft.own_id and (match := re.search(pattern, draft.id)):
            draft.pair = match[1] if match.groups() else match[0]
