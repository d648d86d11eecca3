"""From a SOURCE to its files."""

import glob
import os
from dataclasses import replace
from pathlib import Path

from audit._samples import SAMPLES
from audit._sources.discovery import git, hub
from audit._sources.discovery.files import LeftFile, Listing, list_folder, why_not_data
from audit._sources.discovery.folder import locate_folder
from audit._sources.discovery.source import DataFile, Source
from checks._core import AuditError, UnreadFile, suggestion


def locate(source: str) -> Source:
    if source.startswith("sample:"):
        return _sample(source)
    if source.startswith(hub.PREFIX):
        return _on_the_hub(source)
    if source.startswith(git.PREFIX) and "://" not in source:
        return _in_git(source)
    if "://" in source:
        raise AuditError(f"{source}: only hf://datasets/OWNER/NAME addresses are read. Download the file first.")
    path = Path(source).expanduser()
    if source and path.is_dir():
        return locate_folder(path, str(path))
    if path.is_file():
        return Source(source, path.parent, [DataFile(path, str(path))])
    if (found := _matches(str(path), None)).data:
        root = Path(os.path.commonpath([file.parent for file in found.data]))
        left = [UnreadFile(str(file), reason) for file, reason in found.left]
        return Source(source, root, [DataFile(file, str(file)) for file in found.data], left=left)
    beside = [str(other) for other in path.parent.iterdir()] if path.parent.is_dir() else []
    near = suggestion(str(path), beside)
    raise AuditError(
        f"{source}: no such file or folder, and no data file matches it. {near if near.startswith('Did') else ''}".strip()
    )


def _sample(source: str) -> Source:
    names = [path.name for path in SAMPLES.iterdir() if path.is_dir() and not path.name.startswith("_")]
    if (name := source.removeprefix("sample:")) not in names:
        raise AuditError(f"there is no sample {name!r}. {suggestion(name, names)}")
    return locate_folder(SAMPLES / name, source, top=SAMPLES / name)


def _on_the_hub(address: str) -> Source:
    repo_id, revision, inside = hub.split_address(address)
    folder, passed = hub.download(repo_id, revision, inside)
    return _in_snapshot(address, f"{address.removesuffix(inside).rstrip('/')}/", folder, inside, passed)


def _in_git(name: str) -> Source:
    folder, inside, submodules = git.snapshot(name)
    base = f"{git.PREFIX}{name.split(':')[1]}:"
    return _in_snapshot(name, base, folder, inside, [one for one in submodules if one.file.startswith(inside)])


def _in_snapshot(name: str, base: str, folder: Path, inside: str, passed: list[UnreadFile]) -> Source:
    """`base` is what the names of the repository's files are shown after."""
    if (folder / inside).is_dir():
        source = locate_folder(folder / inside, name, top=folder)
    elif files := _matches(inside, folder).data:
        entries = [DataFile(file, base + file.relative_to(folder).as_posix()) for file in files]
        # On the Hub, a file's folders name its subset. A revision is read as the same files are in a work tree.
        root = Path(os.path.commonpath([file.parent for file in files])) if name.startswith(git.PREFIX) else folder
        source = Source(name, root, entries, top=folder)
    else:
        raise AuditError(f"{name}: the repository has no such data file{f' or folder as {inside}' if inside else ''}.")
    not_fetched = [replace(one, file=base + one.file) for one in passed]
    source.left = list({one.file: one for one in (*source.left, *not_fetched)}.values())
    return source


def _matches(pattern: str, folder: Path | None) -> Listing:
    data: dict[Path, None] = {}
    left: dict[LeftFile, None] = {}
    for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True)):  # noqa: PTH207
        path = (folder or Path()) / name
        if path.is_dir():
            inside = list_folder(path)
            data |= dict.fromkeys(inside.data)
            left |= dict.fromkeys(inside.left)
        elif reason := why_not_data(path):
            left[LeftFile(path, reason)] = None
        else:
            data[path] = None
    return Listing(list(data), list(left))
