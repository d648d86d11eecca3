"""Subset, split and language from the names of files and folders."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from checks._text.language import UNKNOWN, language_code

_SPLITS = {
    "test": "test",
    "dev": "dev",
    "train": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
}
_SPLITS |= {f"{word}set": split for word, split in _SPLITS.items()}
# Beside another word these name a subject, as in software_testing.
_WHOLE_NAMES = {"training": "train", "testing": "test"}
_CAMEL_SPLIT = re.compile(r"(?<=[a-z])(?=(?:Test|Dev|Train|Val|Valid|Validation)$)")
# Other codes, and all names, are also words (IT, CS, UK, English as a school subject), so the text must bear them out.
_SURE_CODES = ("en", "ko", "ru", "de", "fr", "es", "zh", "ja", "nl", "tr", "vi")
_SHARD = re.compile(
    r"[-_.]\d{3,}-of-\d{3,}.*|[-_.]?(?:part|shard|chunk)[-_]?\d+$|^\d{4,}$|-[0-9a-f]{12,}$", re.IGNORECASE
)
_EXTENSION = re.compile(r"\.[A-Za-z]{2,7}(?:\.gz)?$", re.IGNORECASE)


class PathFacts(NamedTuple):
    names: tuple[str, ...]
    """What is left of each part of the path."""
    split: str | None
    language: str | None


def read_path(parts: Sequence[str], sheet: str | None, detected: str) -> PathFacts:
    """`parts` ends in the file's name; `detected` is the language of its text."""
    split = language = None
    names = []
    for part in reversed([*parts[:-1], _EXTENSION.sub("", parts[-1]), *([sheet] if sheet else [])]):
        name = _CAMEL_SPLIT.sub("_", _SHARD.sub("", part))
        pieces = re.split(r"([-_. ]+)", _WHOLE_NAMES.get(name.lower(), name) if split is None else name)
        words = range(0, len(pieces), 2)
        for at in sorted(words, key=lambda at: (at != words[-1], at)):
            word = pieces[at].lower()
            code = language_code(word) if at in (0, words[-1]) or word in _SURE_CODES else None
            if word in _SPLITS and split in (None, _SPLITS[word]):
                split, pieces[at] = _SPLITS[word], "\0"
            elif (
                code
                and language in (None, code)
                and (
                    word in _SURE_CODES
                    or (
                        detected in (code, UNKNOWN)
                        and (len(word) < 4 or at == words[-1])
                        and (word != "id" or len(words) == 1)
                    )
                )
            ):
                language, pieces[at] = code, "\0"
        names.append(re.sub(r"[-_. ]+\0|\0[-_. ]*", "", "".join(pieces)).strip("-_. "))
    return PathFacts(tuple(name for name in reversed(names) if name and name.lower() != "data"), split, language)


def subset_names(paths: Sequence[tuple[str, ...]]) -> list[str | None]:
    """The shortest names that tell these files apart; None where nothing does."""
    distinct = set(paths)
    common = set.intersection(*map(set, distinct)) if distinct else set()
    own = {path: tuple(name for name in path if name not in common) or path[-1:] for path in distinct}
    if len(set(own.values())) < 2:
        return [None] * len(paths)
    clash = len({names[-1:] for names in own.values()}) < len(set(own.values()))
    return ["/".join(own[path] if clash else own[path][-1:]) or None for path in paths]
