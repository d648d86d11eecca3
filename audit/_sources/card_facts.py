"""What a source's card states, in the form that checks take."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from audit._profile.model import Profile
from audit._sources.discovery.card_prose import read_headlines, read_stamp
from audit._sources.discovery.files import matches_any
from audit._sources.discovery.source import MANIFEST, Source
from audit._sources.layouts.decode import Draft
from audit._sources.parts import Part
from audit._sources.unread import keys_shown
from checks._core import Card, grouped


def card_facts(
    sources: Sequence[Source], parts: Sequence[Part], repeats: Iterable[Draft], profile: Profile
) -> Card | None:
    """A card speaks of its own files, so it is checked only when they are all that was read."""
    if len(sources) != 1 or (card := sources[0].card) is None:
        return None
    found = sources[0]
    claims = [stated.claim for stated in card.stated if stated.claim.subset or not found.is_part]
    keys = {keys_shown(part) for part in parts if part.side_keys}
    return Card(
        path=found.card_shown,
        configs={name: tuple(files) for name, files in found.configs.items()},
        claims=tuple(claims),
        unmatched=tuple(found.unmatched),
        unlisted=tuple(
            name for name in found.unlisted if name not in keys and not matches_any(Path(name), profile.reading.exclude)
        ),
        loaded=_loaded_rows(found, parts),
        repeated=tuple((draft.location, draft.split) for draft in repeats),
        is_part=found.is_part,
        headlines=tuple(read_headlines(card.text, card.body_start, found.card_shown)),
        stamp=read_stamp(card.text, found.card_shown),
        exported_from=_exported_from(card.path.with_name(MANIFEST), parts),
    )


def _exported_from(manifest: Path, parts: Sequence[Part]) -> str | None:
    try:
        content = json.loads(manifest.read_bytes())
        is_untouched = {part.sha256 for part in parts} <= set(content["files"].values())
        rows = sum(size for splits in content["configs"].values() for size in splits.values())
        is_whole = sum(part.file_rows for part in parts) == rows or "paired" in content["configs"]
        return str(content["data_hash"]) if is_untouched and is_whole else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _loaded_rows(source: Source, parts: Sequence[Part]) -> dict[tuple[str, str], int]:
    """The size of each split for `datasets`, where all its files were read."""
    assert source.card
    by_file = grouped({part.shown: part for part in parts}.values(), lambda part: part.entry.path.resolve())
    fields = {pattern.config: pattern.field for pattern in source.card.patterns}
    sizes = {}
    for (config, split), paths in source.splits.items():
        files = [by_file.get(path.resolve(), []) for path in paths]
        if files and all(files):
            wanted = fields.get(config)
            sizes[config, split] = sum(part.file_rows for own in files for part in own if part.entry.field == wanted)
    return sizes
