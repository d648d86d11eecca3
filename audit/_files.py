"""Writing outputs whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from checks._core import AuditError

PathLike = str | os.PathLike[str]


def protect(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse to write over an input."""
    read = {path.resolve() for path in inputs}
    for path in outputs:
        if path.resolve() in read:
            raise AuditError(f"{path} is one of the inputs, and is not overwritten. Write to another name.")


def paths_among(*given: object) -> list[Path]:
    """Those of some arguments that are paths, and not absent or tables in memory."""
    return [Path(one) for one in given if isinstance(one, str | os.PathLike)]


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.getpid()}.partial")


def write_file(path: Path, content: str | bytes) -> None:
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
            path.write_bytes(data)
            return
        partial = _beside(target := path.resolve())
        try:
            partial.write_bytes(data)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise AuditError(f"{path}: cannot write: {error.strerror}.") from None


@contextmanager
def new_folder(path: Path, replacing: bool = False) -> Iterator[Path]:
    """A folder to fill, which becomes `path` only if the block ends well."""
    target = path.resolve()
    if not replacing and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise AuditError(f"{path} exists and is not an empty folder. Choose another --out, or remove it.")
    partial = _beside(target)
    partial.mkdir()
    try:
        yield partial
        if target.exists():
            shutil.rmtree(target)
        partial.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
