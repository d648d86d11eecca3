"""The files that go with an export: its licence, and whatever its card or its items name."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from audit._sources import SourcedBenchmark
from audit._sources.attachments import media_names
from audit._sources.discovery.source import Source

_LEGAL = ("LICENSE", "LICENCE", "NOTICE", "CITATION")
_LINK = re.compile(
    r"\]\(\s*<([^>\n]+)>|\]\(\s*((?:[^\s()]|\([^\s()]*\))+)|^ {0,3}\[[^\]^]+\]:\s*<?([^\s>]+)"
    r"|\b(?:src|href)\s*=\s*[\"']([^\"']+)|^(?:license_link|thumbnail):\s*[\"']?([^\s\"']+)",
    re.MULTILINE,
)


@dataclass
class CompanionFiles:
    files: dict[str, Path] = field(default_factory=dict)
    """By the name that each has in the export."""
    not_copied: list[str] = field(default_factory=list)


def companion_files(benchmark: SourcedBenchmark) -> CompanionFiles:
    found, source = CompanionFiles(), benchmark.sources[0]
    home = source.card.path.parent if source.card else source.root
    for folder in (home, source.root) if source.is_folder else ():
        legal = (path for path in sorted(folder.iterdir()) if any(word in path.name.upper() for word in _LEGAL))
        found.files |= {path.name: path for path in legal if _is_public(source, folder, path)}
    for link in _links(source.card.text if source.card else ""):
        _take(found, source, link, [home])
    for part in benchmark.parts:
        for name in dict.fromkeys(name for record in part.table.records for name in media_names(record.values)):
            _take(found, source, name, [part.entry.path.parent, source.root, home], must_exist=False)
    return found


def _links(card: str) -> Iterator[str]:
    for match in _LINK.finditer(card):
        link = match[match.lastindex or 0]
        if not re.match(r"[a-z][\w+.-]*:|//", link, re.IGNORECASE) and (path := unquote(urlsplit(link).path)):
            yield path


def _take(found: CompanionFiles, source: Source, name: str, folders: list[Path], must_exist: bool = True) -> None:
    """The copy stands under the same name, so that the link or the cell is right as it is."""
    relative = os.path.normpath(name)
    folder = next((folder for folder in folders if os.path.exists(folder / relative)), None)  # noqa: PTH110 (a long name is no error)
    if relative == "." or (folder is None and not must_exist):
        return
    target = (folder or folders[0]) / relative
    is_inside = not Path(relative).is_absolute() and ".." not in Path(relative).parts
    paths = (sorted(target.rglob("*")) if target.is_dir() else [target]) if folder and is_inside else []
    public = [path for path in paths if folder and _is_public(source, folder, path)]
    found.files |= {path.relative_to(folder or "").as_posix(): path for path in public}
    if not public and name not in found.not_copied:
        found.not_copied.append(name)


def _is_public(source: Source, folder: Path, path: Path) -> bool:
    """An export is uploaded, so no hidden file goes into it, and nothing that a link fetches from elsewhere."""
    if not path.is_file() or any(step.startswith(".") for step in path.relative_to(folder).parts):
        return False
    return not source.is_local or path.resolve().is_relative_to(folder.resolve())
