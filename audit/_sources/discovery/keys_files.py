"""Files of keys that stand beside their items, as `dev-labels.lst` does beside `dev.jsonl`."""

import re
from collections.abc import Sequence
from pathlib import Path

from audit._sources.discovery.files import PLAIN_TEXT
from audit._sources.formats import data_suffix
from checks._core.grouping import grouped

_KEY_WORDS = {"label", "labels", "answer", "answers", "ans", "key", "keys", "gold", "solution", "solutions", "targets"}
_ITEM_WORDS = {"data", "question", "questions", "input", "inputs", "items", "problems"}


def _words(name: str) -> list[str]:
    """Without the extension, unless that is what names it, as in `dev.labels`."""
    found = re.findall(r"[^\W_]+", name.lower())
    return [
        word
        for word in found
        if word in _KEY_WORDS or not (data_suffix(f"x.{word}") or f".{word}" in (*PLAIN_TEXT, ".gz"))
    ]


def is_keys_name(name: str) -> bool:
    is_readable = data_suffix(name) or name.lower().endswith(PLAIN_TEXT)
    return bool(is_readable and _KEY_WORDS.intersection(_words(name)))


def _rest(name: str) -> list[str]:
    return [word for word in _words(name) if word not in _KEY_WORDS | _ITEM_WORDS]


def keys_files(paths: Sequence[Path]) -> dict[Path, list[Path]]:
    """For each data file, those whose names say that they hold its keys."""
    found: dict[Path, list[Path]] = {}
    for folder, own in grouped(paths, lambda path: path.parent).items():
        beside = sorted(path for path in folder.iterdir() if path.is_file())
        named = [path for path in beside if is_keys_name(path.name)]
        # Or under the same name, in a folder of their own.
        apart = [
            path
            for holder in (folder, folder.absolute().parent)
            for word in ("labels", "answers", "gold", "keys")
            if (holder / word).is_dir() and (holder / word).resolve() != folder.resolve()
            for path in sorted((holder / word).iterdir())
            if path.is_file()
        ]
        items = [path for path in beside if data_suffix(path.name) and path not in named]
        for path in own:
            if path not in named:
                found[path] = [other for other in (*named, *apart) if _rest(other.name) == _rest(path.name)]
                found[path] += [other for other in named if _may_be_for(other, items) == [path]]
    return found


def _may_be_for(keys: Path, items: Sequence[Path]) -> list[Path]:
    """The files whose names have every other word of its name."""
    return [path for path in items if set(_rest(keys.name)) <= set(_rest(path.name))]
