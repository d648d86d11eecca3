"""Writing outputs whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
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
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
        with _writing(path):
            path.write_bytes(data)
    else:
        replace_files({path: data})


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AuditError(f"{path}: cannot write: {error.strerror}.") from None


def replace_files(contents: Mapping[Path, bytes | None]) -> None:
    """None removes a file. All are written beside their places first, so that a full disk changes none."""
    partials: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            if data is not None:
                with _writing(path):
                    partials[path] = _beside(path.resolve())
                    partials[path].write_bytes(data)
                    if path.exists():
                        shutil.copymode(path, partials[path])
        for path in contents:
            with _writing(path):
                if path in partials:
                    partials[path].replace(path.resolve())
                else:
                    path.unlink()
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path, replacing: bool = False) -> Iterator[Path]:
    """A folder to fill, which becomes `path` only if the block ends well."""
    target = path.resolve()
    if not replacing and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise AuditError(f"{path} exists and is not an empty folder. Choose another --out, or remove it.")
    if target in Path.cwd().parents:
        raise AuditError(f"{path} would be replaced, and holds the working folder. Leave it first.")
    with _writing(path):
        partial = _beside(target)
        partial.mkdir()
    try:
        yield partial
        if Path.cwd() == target:
            _fill(target, partial)
        else:
            shutil.rmtree(target, ignore_errors=True)
            partial.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _fill(target: Path, partial: Path) -> None:
    """The working folder itself must stay, or the user's shell would stand in one that is gone."""
    for old in target.iterdir():
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    for new in partial.iterdir():
        shutil.move(new, target / new.name)


def report_format(path: Path) -> str:
    """For the commands that report figures."""
    if path.suffix.lower() not in (".html", ".json"):
        raise AuditError(f"{path}: this report's name must end in .html or .json.")
    return path.suffix.lower().removeprefix(".")
