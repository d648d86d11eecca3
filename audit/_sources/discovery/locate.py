"""From a SOURCE to its files."""

import glob
import os
from dataclasses import dataclass, field
from pathlib import Path

from audit._samples import SAMPLES
from audit._sources.discovery import hub
from audit._sources.discovery.card import CardFile, read_card
from audit._sources.formats import data_suffix
from checks._core import AuditError, suggestion

_NOT_DATA = (
    "dataset_info.json",
    "dataset_infos.json",
    "dataset_dict.json",
    "state.json",
    "package.json",
    "croissant.json",
)
_NOT_DATA_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "venv")


@dataclass(frozen=True)
class DataFile:
    path: Path
    shown: str
    subset: str | None = None
    split: str | None = None


@dataclass
class Source:
    name: str
    root: Path
    """The folder that paths are read relative to, and where a profile is looked for."""
    entries: list[DataFile]
    is_folder: bool = False
    card: CardFile | None = None
    card_shown: str = ""
    configs: dict[str, list[str]] = field(default_factory=dict)
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    """Configs' patterns that match no file."""
    unlisted: list[str] = field(default_factory=list)
    """Data files that no config names."""

    @property
    def is_local(self) -> bool:
        """Whether the files are the user's own, and not a sample or a download."""
        return not self.name.startswith(("sample:", hub.PREFIX))


def locate(source: str) -> Source:
    if source.startswith("sample:"):
        names = [path.name for path in SAMPLES.iterdir() if path.is_dir() and not path.name.startswith("_")]
        if (name := source.removeprefix("sample:")) not in names:
            raise AuditError(f"there is no sample {name!r}. {suggestion(name, names)}")
        return locate_folder(SAMPLES / name, source)
    if source.startswith(hub.PREFIX):
        repo_id, revision, inside = hub.split_address(source)
        folder = hub.download(repo_id, revision, inside)
        if (folder / inside).is_dir():
            return locate_folder(folder / inside, source)
        if not (files := _matches(inside, folder)):
            raise AuditError(f"{source}: the repository has no such data file.")
        base = source.removesuffix(inside)
        return Source(source, folder, [DataFile(file, base + file.relative_to(folder).as_posix()) for file in files])
    if "://" in source:
        raise AuditError(f"{source}: only hf://datasets/OWNER/NAME addresses are read. Download the file first.")
    path = Path(source).expanduser()
    if source and path.is_dir():
        return locate_folder(path, str(path))
    if path.is_file():
        return Source(source, path.parent, [DataFile(path, str(path))])
    if files := _matches(str(path), None):
        return Source(
            source,
            Path(os.path.commonpath([file.parent for file in files])),
            [DataFile(file, str(file)) for file in files],
        )
    beside = [str(other) for other in path.parent.iterdir()] if path.parent.is_dir() else []
    near = suggestion(str(path), beside)
    raise AuditError(
        f"{source}: no such file or folder, and no data file matches it. {near if near.startswith('Did') else ''}".strip()
    )


def _matches(pattern: str, folder: Path | None) -> list[Path]:
    found = [(folder or Path()) / name for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True))]  # noqa: PTH207
    files = [file for path in found for file in (data_files(path) if path.is_dir() else [path])]
    return [file for file in dict.fromkeys(files) if _is_data(file)]


def _is_data(path: Path) -> bool:
    own_output = path.name.startswith((".", "~$", "cache-", "benchlint"))
    return data_suffix(path.name) is not None and path.name not in _NOT_DATA and not own_output


def data_files(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise AuditError(f"{error.filename}: {error.strerror}.")

    found, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_DATA_FOLDERS)
        found += [path for name in names if _is_data(path := Path(parent, name))]
    return sorted(found)


def locate_folder(folder: Path, name: str) -> Source:
    def shown(path: Path) -> str:
        return ("" if name == "." else f"{name.rstrip('/')}/") + path.relative_to(folder).as_posix()

    source, files = Source(name, folder, [], is_folder=True), data_files(folder)
    if (folder / "README.md").is_file():
        source.card_shown = shown(folder / "README.md")
        source.card = read_card(folder / "README.md", source.card_shown)
    if source.card and source.card.patterns:
        claimed: dict[Path, list[tuple[str, str | None]]] = {}
        for config, split, pattern in source.card.patterns:
            if Path(pattern).is_absolute() or ".." in Path(pattern).parts:
                raise AuditError(
                    f"{source.card_shown}: config {config!r} names {pattern!r}, which is outside the folder."
                )
            matched = _matches(pattern.replace("**.", "**/*."), folder)
            source.configs.setdefault(config, []).extend(map(shown, matched))
            if not matched:
                source.unmatched.append((config, pattern))
            for path in matched:
                claimed.setdefault(path, []).append((config, split))
        for path, claims in claimed.items():
            # A file that an umbrella config also names belongs to the narrower one, and is read once.
            config, split = min(claims, key=lambda claim: len(source.configs[claim[0]]))
            source.entries.append(DataFile(path, shown(path), config if len(source.configs) > 1 else None, split))
        source.unlisted = [shown(path) for path in files if path not in claimed]
    if not source.entries:
        source.entries, source.unlisted = [DataFile(path, shown(path)) for path in files], []
    if not source.entries:
        raise AuditError(f"{name}: no JSON, JSON Lines, CSV, TSV, Parquet, Arrow or Excel file in this folder.")
    return source
