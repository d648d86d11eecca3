"""Which of a folder's files hold data. Each of the others is named, with the reason."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from audit._profile import FILE_NAME
from audit._sources.formats import data_suffix
from audit._sources.formats.packing import ARCHIVE, COMPRESSED
from checks._core import AuditError

PLAIN_TEXT = (".txt", ".lst", ".dat", ".data", ".tab", ".ans", ".labels", ".label", ".gold", ".key")
_MARKUP = (".xml", ".yaml", ".yml")
_DESCRIPTIONS = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "package.json", "croissant.json")
_TOOL_FOLDERS = ("__MACOSX", "node_modules", "venv")
_NO_PART_OF_IT = (".git", "__pycache__", "README.md", FILE_NAME)
"""The card and the profile are read, but not as data."""
_MAP_CACHE = re.compile(r"cache-[0-9a-f]{8,}[\w-]*\.arrow")
_SPLIT_ALONE = re.compile(r"(?:train|test|dev|valid|validation|val|eval)[\d_-]*(?:[._-][a-z]{2})?\.(?:txt|dat|xml)")
_QUESTIONS = re.compile(rb"""(?im)<(?:question|q)[ >]|^[ \t-]*["']?question["']?:""")
_PEEK = 2**16


class LeftFile(NamedTuple):
    path: Path
    reason: str


class Listing(NamedTuple):
    data: list[Path]
    left: list[LeftFile]


def why_never_data(path: PurePath) -> str | None:
    """What the name alone rules out."""
    if any(part.startswith(".") and part.strip(".") for part in path.parts):
        return "it is hidden."
    if set(path.parts) & set(_TOOL_FOLDERS) or path.name.startswith("~$") or _MAP_CACHE.fullmatch(path.name):
        return "it belongs to another program."
    if path.name in _DESCRIPTIONS:
        return "it describes the data."
    if re.match(r"benchlint(?![a-z])", path.name):
        return "it is one of benchlint's own files."
    if has_data_name(path.name) or _inner_suffix(path.name) in (*PLAIN_TEXT, *_MARKUP):
        return None
    return "it is not in a data format."


def has_data_name(name: str) -> bool:
    """A compressed file that does not say what is in it may hold anything, so it counts."""
    is_bare = COMPRESSED.search(name) and _inner_suffix(name) in ("", *PLAIN_TEXT)
    return bool(data_suffix(name) or ARCHIVE.search(name) or is_bare)


def why_not_data(path: Path) -> str | None:
    if reason := why_never_data(PurePath(path.name)):
        return reason
    if path.name == "state.json" and path.with_name("dataset_info.json").exists():
        return "it describes the data."
    if has_data_name(path.name):
        return None
    try:
        with path.open("rb") as stream:
            return None if holds_records(path.name, stream.read(_PEEK)) else "it is text, and not a table."
    except OSError:
        return None  # Reading it will say why.


def holds_records(name: str, start: bytes) -> bool:
    """Whether a text file, such as a `.txt`, is data: it has a split's name, JSON records, columns or questions."""
    if _SPLIT_ALONE.fullmatch(name.lower()):
        return True
    if _inner_suffix(name) in _MARKUP:
        return len(_QUESTIONS.findall(start)) > 2
    lines = [line.strip() for line in start.removeprefix(b"\xef\xbb\xbf").splitlines()[:10] if line.strip()]
    tabs = {line.count(b"\t") for line in lines}
    is_json = b"".join(b"".join(lines).split()).startswith((b'{"', b'[{"'))
    has_header = bool(lines) and re.search(rb'(?i)(?:^|[,;|\t])"?question"?[,;|\t]', lines[0]) is not None
    return is_json or has_header or (len(lines) > 2 and len(tabs) == 1 and min(tabs) > 1)


def _inner_suffix(name: str) -> str:
    return PurePath(COMPRESSED.sub("", name.lower())).suffix


def list_folder(folder: Path) -> Listing:
    listing = Listing([], [])
    for path, is_folder in sorted(_walk(folder)):
        if reason := why_never_data(PurePath(path.name)) if is_folder else why_not_data(path):
            listing.left.append(LeftFile(path, reason))
        else:
            listing.data.append(path)
    return listing


def data_files(folder: Path) -> list[Path]:
    return list_folder(folder).data


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Each file, and each folder that is not entered."""

    def refuse(error: OSError) -> None:
        raise AuditError(f"{error.filename}: {error.strerror}.")

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        closed = [name for name in folders if name.startswith(".") or name in (*_TOOL_FOLDERS, *_NO_PART_OF_IT)]
        folders[:] = sorted(set(folders) - set(closed))
        yield from ((Path(parent, name), name in closed) for name in (*closed, *names) if name not in _NO_PART_OF_IT)


def matches_any(path: Path, patterns: Sequence[str] | None) -> bool:
    """Whether one of a profile's patterns matches the end of the path, in any letter case."""
    return any(PurePath(str(path).lower()).match(pattern.lower()) for pattern in patterns or () if pattern.strip("./"))
