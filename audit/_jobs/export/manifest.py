"""What an export holds, and where it came from."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypedDict

from audit._sources.discovery.source import MANIFEST

FORMAT_VERSION = 1


class SourceHash(TypedDict):
    name: str
    sha256: str


@dataclass(frozen=True)
class Manifest:
    benchlint: str
    audit: str
    """The verdict of the audit."""
    items: int
    rejected: int
    data_hash: str
    group: str | None
    """The lm-eval group. None if no item has a key."""
    configs: dict[str, dict[str, int]]
    """The rows of each config and split."""
    sources: list[SourceHash]
    files: dict[str, str]
    """Each file's SHA-256."""
    version: str | None = None
    json_columns: dict[str, list[str]] = field(default_factory=dict)
    """By config, the columns whose values no one type could hold, and that are stored as JSON text."""

    def as_json(self) -> str:
        return json.dumps({"schema_version": FORMAT_VERSION, **asdict(self)}, ensure_ascii=False, indent=2) + "\n"


def file_hashes(folder: Path) -> dict[str, str]:
    paths = (
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != MANIFEST and "__pycache__" not in path.parts
    )
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def is_untouched_export(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / MANIFEST).read_text(encoding="utf-8"))["files"] == file_hashes(folder))
    except (OSError, ValueError, KeyError, TypeError):
        return False
