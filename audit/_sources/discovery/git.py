"""A revision of the working folder's git repository. It is read from the object store, so no filter or hook runs."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from checks._core import AuditError, UnreadFile

PREFIX = "git:"
_LINK, _SUBMODULE = "120000", "160000"
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\n")


class Snapshot(NamedTuple):
    folder: Path
    """The whole tree, since a card or a profile may name any file of it."""
    inside: str
    submodules: list[UnreadFile]


class _Entry(NamedTuple):
    mode: str
    blob: str
    name: str


def snapshot(source: str) -> Snapshot:
    """PATH counts from the repository's root, as it does for git. Without one, the working folder is meant."""
    revision, has_path, path = source.removeprefix(PREFIX).partition(":")
    if not revision:
        raise AuditError(f"{source}: write git:REVISION or git:REVISION:PATH, as in git:v1.2:data.")
    top = Path(_git(source, "rev-parse", "--show-toplevel"))
    here = _git(source, "rev-parse", "--show-prefix")
    is_from_here = not has_path or path.partition("/")[0] in (".", "..")
    inside = os.path.normpath(here + path if is_from_here else path).replace(os.sep, "/")
    if inside.startswith("/") or ".." in inside.split("/"):
        raise AuditError(f"{source}: {path} lies outside the repository.")
    missing = f"the repository has no revision {revision!r}. In a shallow clone, fetch it first."
    tree = _git(
        source, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}", otherwise=missing
    )
    lines = _git(source, "ls-tree", "-r", "-z", "--full-tree", tree).split("\0")
    entries = [_entry(line) for line in lines if line]
    scratch = tempfile.mkdtemp(prefix="benchlint-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    folder = Path(scratch, top.name or "repository")
    folder.mkdir()
    _extract(source, entries, folder)
    reason = "it is a submodule, which is not part of this revision."
    submodules = [UnreadFile(entry.name, reason) for entry in entries if entry.mode == _SUBMODULE]
    return Snapshot(folder, "" if inside == "." else inside, submodules)


def _entry(line: str) -> _Entry:
    about, _, name = line.partition("\t")
    mode, _, blob = about.split()
    return _Entry(mode, blob, name)


def _git(source: str, *arguments: str, otherwise: str = "") -> str:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, check=False)
    except OSError:
        raise AuditError(f"{source}: git is not installed, or is not on the PATH.") from None
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().removeprefix("fatal: ")
        raise AuditError(f"{source}: {otherwise or said}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def _extract(source: str, entries: list[_Entry], folder: Path) -> None:
    lfs = Path(_git(source, "rev-parse", "--git-common-dir"), "lfs", "objects")
    links = {}
    with subprocess.Popen(["git", "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
        assert git.stdin and git.stdout
        for entry in (entry for entry in entries if entry.mode != _SUBMODULE):
            if ".." in PurePosixPath(entry.name).parts or entry.name.startswith("/"):
                raise AuditError(
                    f"{source}: the revision has a file called {entry.name!r}, which git would not check out."
                )
            (target := folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
            content = _blob(source, git.stdin, git.stdout, entry)
            if entry.mode == _LINK:
                links[target] = os.fsdecode(content)
            elif (pointer := _LFS_POINTER.match(content)) and (
                large := _lfs_object(lfs, pointer[1].decode())
            ).is_file():
                shutil.copyfile(large, target)
            else:
                target.write_bytes(content)
    for target, destination in links.items():
        target.symlink_to(destination)
    # What lies outside the tree is not of this revision. Such a link is left dangling, so that it is named as unread.
    for target in [target for target in links if not Path(os.path.realpath(target)).is_relative_to(folder.resolve())]:
        target.unlink()
        target.symlink_to("outside the repository")


def _blob(source: str, requests: IO[bytes], replies: IO[bytes], entry: _Entry) -> bytes:
    requests.write(f"{entry.blob}\n".encode())
    requests.flush()
    header = replies.readline().split()
    if len(header) != 3:
        raise AuditError(f"{source}: the repository lacks the content of {entry.name}. Fetch the revision whole.")
    content = replies.read(int(header[2]))
    replies.readline()
    return content


def _lfs_object(store: Path, name: str) -> Path:
    return store / name[:2] / name[2:4] / name
