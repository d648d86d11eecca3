"""The pictures and sounds that items name, and whether they are there."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from audit._sources.discovery.source import Source
from audit._sources.layouts.keys import as_list
from audit._sources.layouts.layout import Layout
from audit._sources.layouts.view import leaves
from audit._sources.parts import Part
from checks._core import Attachment, Item, grouped

_MEDIA = re.compile(
    r"[^\n\0]{1,240}\.(?:png|jpe?g|gif|webp|svg|bmp|tiff?|wav|mp3|flac|ogg|m4a|mp4|webm|pdf)", re.IGNORECASE
)
_EMBEDDED = re.compile(r"!\[[^\]]*\]\(([^\s)]+)|<img [^>]*src=[\"']([^\"']+)")
_SAMPLE = 200


def media_names(value: Any) -> Iterator[str]:
    """A picture that has its bytes with it needs no file."""
    if isinstance(value, dict):
        for entry in value.values() if not value.get("bytes") else ():
            yield from media_names(entry)
    elif (entries := as_list(value)) is not None:
        for entry in entries:
            yield from media_names(entry)
    elif isinstance(value, str) and "://" not in value and _MEDIA.fullmatch(value):
        yield value


def attachments(
    sources: Sequence[Source], parts: Sequence[Part], layouts: Mapping[Item, Layout]
) -> Iterator[Attachment]:
    if not sources:
        return
    by_layout, known = grouped(layouts, layouts.__getitem__), _Files(sources)
    for part in parts:
        spare = leaves(part.contents, [column for layout in part.layouts for column in layout.columns])
        # A PDF that a column names is the item's source, and no part of it.
        tops = {
            column.path[0]
            for column in spare
            if any(not name.lower().endswith(".pdf") for name in media_names(part.contents[column].values[:_SAMPLE]))
        }
        for item in by_layout.get(part.layouts[0], ()):
            cells = [item.fields.get(name) for name in sorted(tops)] if tops else []
            if "![" in item.question or "<img" in item.question:
                cells += [one or other for one, other in _EMBEDDED.findall(item.question)]
            for name in dict.fromkeys(media_names(cells)) if cells else ():
                yield Attachment(item, name, known.has(name, part.entry.path.parent))


class _Files:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._homes = [*(one.root for one in sources), *(one.card.path.parent for one in sources if one.card)]

    @cached_property
    def _endings(self) -> set[str]:
        """Of every file below the sources, its name alone and with each further folder. The Hub's are not fetched."""
        paths = [one.file for source in self._sources for one in source.left]
        for source in (source for source in self._sources if not source.name.startswith("hf://")):
            for parent, folders, names in os.walk(source.root):
                folders[:] = [name for name in folders if not name.startswith(".")]
                paths += [Path(parent, name).as_posix() for name in names]
        return {"/".join(path.split("/")[-depth:]) for path in paths for depth in range(1, 5)}

    def has(self, name: str, beside: Path) -> bool:
        relative = str(PurePosixPath(name.replace("\\", "/")))
        return any(os.path.isfile(home / relative) for home in (beside, *self._homes)) or relative in self._endings  # noqa: PTH113 (a long name is no error)
