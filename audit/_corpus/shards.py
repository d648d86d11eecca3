"""Which files make up a corpus."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from audit._sources.discovery import hub
from checks._core import AuditError

_NOT_DATA = (
    "README.md",
    "LICENSE",
    "dataset_info.json",
    "dataset_infos.json",
    "dataset_dict.json",
    "state.json",
    "_SUCCESS",
)


class Shard(NamedTuple):
    name: str
    path: str
    """Absolute, or inside the repository."""
    version: str
    """Changes whenever the content may have: the commit, or the file's size and times."""
    size: int | None = None
    repo_id: str | None = None

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """A shard of a Hub dataset is fetched when its turn comes, and deleted after it."""
        if self.repo_id is None:
            yield Path(self.path)
            return
        with TemporaryDirectory(prefix="benchlint-") as folder:
            yield hub.download_file(self.repo_id, self.version, self.path, folder)


def _is_shard(relative: str) -> bool:
    """Files of unknown kinds count, so that one that cannot be read is reported and not passed over."""
    path = PurePath(relative)
    return path.name not in _NOT_DATA and not any(part.startswith(".") for part in path.parts)


def _local(path: Path) -> Shard:
    try:
        found = path.stat()
    except OSError:  # Such as a dead link. Reading it will say why.
        return Shard(str(path), str(path.absolute()), "unreadable", 0)
    return Shard(
        str(path), str(path.resolve()), f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}", found.st_size
    )


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    seen, unlisted = set(), []
    for parent, folders, names in os.walk(
        path, onerror=lambda error: unlisted.append(Path(error.filename)), followlinks=True
    ):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_is_shard, folders))
        yield from (Path(parent, name) for name in names if _is_shard(name))
    yield from unlisted


def list_shards(source: str) -> list[Shard]:
    if source.startswith(hub.PREFIX):
        repo_id, revision, inside = hub.split_address(source)
        commit, names = hub.list_files(repo_id, revision)
        patterns = (inside, f"{inside.rstrip('/')}/*") if inside else ("*",)
        shards = [
            Shard(f"hf://datasets/{repo_id}@{commit[:12]}/{name}", name, commit, None, repo_id)
            for name in names
            if _is_shard(name) and any(fnmatch(name, pattern) for pattern in patterns)
        ]
    else:
        path = Path(source).expanduser()
        matches = glob.glob(str(path), recursive=True)  # noqa: PTH207
        roots = [] if not source else [path] if path.exists() else list(map(Path, matches))
        shards = list({(shard := _local(file)).path: shard for root in roots for file in _files(root)}.values())
    if not shards:
        raise AuditError(
            f"--corpus {source}: no file is there. Give a shard, a folder, a glob or hf://datasets/OWNER/NAME."
        )
    return sorted(shards, key=lambda shard: shard.name)
