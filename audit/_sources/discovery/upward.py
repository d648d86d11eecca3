"""The folders above a source, in which its profile and its card may stand."""

import os
from pathlib import Path


def folders_upward(folder: Path, top: Path | None = None) -> list[Path]:
    """`folder` and those above it, up to `top` or else the repository's root.

    Outside a repository the search ends at the working folder, so that a stray file in a home folder is never used.
    """
    start = Path(os.path.abspath(folder))  # noqa: PTH100 (a linked folder belongs to the repository that links it)
    above = [start, *start.parents]
    if top is None:
        top = next((path for path in above if (path / ".git").exists()), Path.cwd())
    if top.absolute() not in above:
        return [folder]
    found = above[1 : above.index(top.absolute()) + 1]
    return [folder, *(path if folder.is_absolute() else Path(os.path.relpath(path)) for path in found)]
