"""Word lists by language, kept as TOML beside this file.

An entry is a word or phrase. `*` stands for any ending. Korean entries match inside words, since Korean
attaches its particles and endings; elsewhere an entry matches whole words. An entry between slashes is a
regular expression.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from checks._core import Benchmark
from checks._measures.language import base_language

LANGUAGES = ("en", "ko", "ru")
EXTENSIBLE = ("hedges", "absolutes", "all_above", "all_others", "passage")


@cache
def built_in(language: str) -> dict[str, Any]:
    if language not in LANGUAGES:
        return {}
    return tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text(encoding="utf-8"))


def word_pattern(benchmark: Benchmark, language: str | None, name: str) -> re.Pattern[str] | None:
    """A pattern for case-folded text, or None if the language has no such list."""
    code = base_language(language)
    return compiled(code, (*built_in(code).get(name, ()), *benchmark.words.get(code, {}).get(name, ())))


def word_patterns(benchmark: Benchmark, language: str | None, name: str) -> list[re.Pattern[str]]:
    """With the built-in languages of other scripts too, since a file's language is not each of its rows'."""
    codes = LANGUAGES if base_language(language) in LANGUAGES else (language,)
    return [pattern for code in codes if (pattern := word_pattern(benchmark, code, name))]


@cache
def compiled(language: str, entries: tuple[str, ...]) -> re.Pattern[str] | None:
    if not entries:
        return None
    body = "|".join(_expression(entry) for entry in entries)
    return re.compile(body if language in ("ko", "ja", "zh", "th") else rf"\b(?:{body})(?!\w)")


def _expression(entry: str) -> str:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        return f"(?:{entry[1:-1]})"
    return re.escape(entry.casefold()).replace(r"\*", r"\w*").replace(r"\ ", r"\s+")
