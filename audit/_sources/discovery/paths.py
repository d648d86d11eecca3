"""Subset, split and language from the names of files and folders."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from checks._text.language import UNKNOWN, iso_codes, language_code

_SPLITS = {
    "test": "test",
    "dev": "dev",
    "train": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
}
_SPLITS |= {f"{word}set": split for word, split in _SPLITS.items()}
_ALSO_TEST = ("eval", "evaluation")
"""`datasets` loads these as `test`. They stay in a subset's name, since waivers were written for that name."""
# Beside another word these name a subject, as in software_testing.
_WHOLE_NAMES = {"training": "train", "testing": "test"}
_CAMEL_SPLIT = re.compile(r"(?<=[a-z])(?=(?:Test|Dev|Train|Val|Valid|Validation)$)")
# Other codes, and all names, are also words (IT, CS, UK, English as a school subject), so the text must bear them out.
_SURE_CODES = ("en", "ko", "ru", "de", "fr", "es", "zh", "ja", "nl", "tr", "vi")
_WELL_DETECTED = (*_SURE_CODES, *"ar cs da el fa fi he hi hu id it pl pt ro sv th uk".split())
"""Text that is detected as one of these is not in some rare language whose code a path happens to hold."""
_SCRIPTS = ("latn", "cyrl", "arab", "deva", "hang", "hans", "hant", "jpan", "ethi", "beng", "grek", "thai")
_SHARD = re.compile(
    r"[-_.]\d{3,}-of-\d{3,}.*|[-_.]?(?:part|shard|chunk)[-_]?\d+$|^\d{4,}$|-[0-9a-f]{12,}$", re.IGNORECASE
)
_EXTENSION = re.compile(r"\.[A-Za-z]{2,7}(?:\.(?:gz|gzip|bz2|xz|zstd?|lz4))?$", re.IGNORECASE)


class PathFacts(NamedTuple):
    names: tuple[str, ...]
    """What is left of each part of the path."""
    split: str | None
    language: str | None


def path_names(parts: Sequence[str], member: str | None = None, sheet: str | None = None) -> tuple[str, ...]:
    """The names on the way to a table, without extensions. `parts` ends in the file's name."""
    names = [*parts[:-1], _EXTENSION.sub("", parts[-1])]
    if member:
        names += _EXTENSION.sub("", member).split("/")
    return (*names, sheet) if sheet else tuple(names)


def read_path(path: Sequence[str], detected: str, codes: Container[str] = ()) -> PathFacts:
    """`detected` is the language of the table's text, and `codes` are words known to name languages here."""
    split = language = None
    names = []
    for part in reversed(path):
        name = _CAMEL_SPLIT.sub("_", _SHARD.sub("", part))
        pieces = _pieces(_WHOLE_NAMES.get(name.lower(), name) if split is None else name)
        words = range(0, len(pieces), 2)
        for at in sorted(words, key=lambda at: (at != words[-1], at)):
            word = pieces[at].lower()
            code = iso_codes(word)[0] if word in codes else _language(word, at, words, detected)
            if word in _SPLITS and split in (None, _SPLITS[word]):
                split, pieces[at] = _SPLITS[word], "\0"
            elif code and language in (None, code):
                language, pieces[at] = code, "\0"
        names.append(re.sub(r"[-_. ]+\0|\0[-_. ]*", "", "".join(pieces)).strip("-_. "))
    kept = tuple(name for name in reversed(names) if name and name.lower() != "data")
    return PathFacts(kept, split or _split_for_datasets(path), language)


def _pieces(name: str) -> list[str]:
    """Words, with what separates them in between."""
    return re.split(r"([-_. ]+)", name)


def _split_for_datasets(path: Sequence[str]) -> str | None:
    """`datasets` also ends a split's name at a digit, as in `test1`, and takes any name from a numbered shard."""
    if len(path) > 1 and path[-2] == "data" and (shard := re.fullmatch(r"(\w+)-\d{5}-of-\d{5}.*", path[-1])):
        return shard[1]
    words = [word for name in reversed(path) for word in re.split(r"[-_. \d]+", name)]
    return next(
        ("test" if word in _ALSO_TEST else _SPLITS[word] for word in words if word in (*_SPLITS, *_ALSO_TEST)), None
    )


def _language(word: str, at: int, words: range, detected: str) -> str | None:
    if word in _SURE_CODES:
        return word
    is_last, is_alone = at == words[-1], len(words) == 1
    if not (is_last or at == 0) or (word == "id" and not is_alone):
        return None
    if (code := language_code(word)) and detected in (code, UNKNOWN) and (len(word) < 4 or is_last):
        return code
    codes = iso_codes(word)
    return codes[0] if detected in codes else None


def language_words(paths: Sequence[Sequence[str]], detected: Sequence[str]) -> set[str]:
    """The ISO 639 codes in these paths that name languages. Nearly any three letters are a code, such as `law`.

    They do where they stand in one place of paths that are otherwise alike, and the texts differ in language.
    """
    places: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for path, language in zip(paths, detected, strict=True):
        words = [word.lower() for name in path for word in _pieces(name)[::2]]
        for word in set(words) - _SPLITS.keys():
            others = tuple("" if other == word else other for other in words if other not in _SCRIPTS)
            places[others][word] = language
    found: set[str] = set()
    for languages in places.values():
        codes = [word for word in languages if iso_codes(word) and word not in _SCRIPTS]
        if len(codes) >= 0.75 * len(languages) and _differ_in_language(codes, languages):
            found.update(codes)
    if len(set(detected)) == 1 and detected[0] not in _WELL_DETECTED:
        found.update(_shared_code(paths))
    return found


def _differ_in_language(codes: Sequence[str], detected: Mapping[str, str]) -> bool:
    heard = {detected[code] for code in codes}
    confirmed = any(detected[code] in iso_codes(code) for code in codes)
    if heard & {*_WELL_DETECTED}:
        return confirmed and len(heard) > 1
    return len(heard) > 1 or (len(codes) > 1 and confirmed)


def _shared_code(paths: Sequence[Sequence[str]]) -> set[str]:
    """A code that all the paths have, as a folder's name or after a dot, where the text is in a rare language."""
    marked = [{*path[:-1], *path[-1].split(".")[1:]} for path in paths]
    return {word for word in set.intersection(*marked) if iso_codes(word) and word not in _SPLITS}


def subset_names(paths: Sequence[tuple[str, ...]]) -> list[str | None]:
    """The shortest names that tell these files apart; None where nothing does."""
    distinct = set(paths)
    common = set.intersection(*map(set, distinct)) if distinct else set()
    own = {path: tuple(name for name in path if name not in common) or path[-1:] for path in distinct}
    if len(set(own.values())) < 2:
        return [None] * len(paths)
    clash = len({names[-1:] for names in own.values()}) < len(set(own.values()))
    return ["/".join(own[path] if clash else own[path][-1:]) or None for path in paths]
