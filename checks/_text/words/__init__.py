"""Word lists by language, kept as TOML beside this file.

An entry is a word or phrase. `*` stands for any ending. Korean entries match inside words, since Korean
attaches its particles and endings; elsewhere an entry matches whole words. An entry between slashes is a
regular expression.
"""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from checks._core import Benchmark
from checks._text.language import base_language
from checks._text.normal import has_any

LANGUAGES = ("en", "ko", "ru")
EXTENSIBLE = ("hedges", "absolutes", "all_above", "all_others", "passage")
_NOT_ENGLISH = re.compile("[Ѐ-ӿ\u1100-\u11ffㄱ-ㅣ가-힣]")


@cache
def built_in(language: str) -> dict[str, Any]:
    if language not in LANGUAGES:
        return {}
    return tomllib.loads(files(__name__).joinpath(f"{language}.toml").read_text(encoding="utf-8"))


def word_pattern(benchmark: Benchmark, language: str | None, name: str) -> re.Pattern[str] | None:
    """A pattern for case-folded text, or None if the language has no such list."""
    code = base_language(language)
    return compiled(code, (*built_in(code).get(name, ()), *benchmark.words.get(code, {}).get(name, ())))


def word_patterns(benchmark: Benchmark, language: str | None, name: str, ascii: bool = False) -> list[re.Pattern[str]]:
    """With the built-in languages of other scripts too, since a file's language is not each of its rows'.

    For `ascii` text, those that cannot match it are left out.
    """
    own = base_language(language)
    codes = [code for code in LANGUAGES if not ascii or code in ("en", own)] if own in LANGUAGES else [own]
    return [pattern for code in codes if (pattern := word_pattern(benchmark, code, name))]


@cache
def compiled(language: str, entries: tuple[str, ...]) -> re.Pattern[str] | None:
    if not entries:
        return None
    # Words are grouped under their first letter, so that most places are ruled out by a few comparisons.
    groups: dict[str, list[str]] = {}
    for entry in entries:
        head = entry[0].casefold()[:1] if entry[:1].isalpha() else ""
        groups.setdefault(head, []).append(expression(entry).removeprefix(head))
    body = "|".join(f"{head}(?:{'|'.join(rests)})" for head, rests in groups.items())
    return re.compile(body if language in ("ko", "ja", "zh", "th") else rf"\b(?:{body})(?!\w)")


def expression(entry: str) -> str:
    if len(entry) > 2 and entry[0] == entry[-1] == "/":
        return f"(?:{entry[1:-1]})"
    return re.escape(entry.casefold()).replace(r"\*", r"\w*").replace(r"\ ", r"\s+")


class _List(NamedTuple):
    pattern: re.Pattern[str]
    needs: tuple[str, ...]

    def may_match(self, folded: str) -> bool:
        return not self.needs or has_any(folded, self.needs)


@lru_cache(maxsize=4)
def _is_latin(text: str) -> bool:
    """If so, only the English lists can match. One text is asked about for several lists in a row."""
    return text.isascii() or not _NOT_ENGLISH.search(text)


@cache
def _in_any_language(name: str, is_latin: bool) -> tuple[_List, ...]:
    return tuple(
        _List(pattern, tuple(built_in(code).get("needs", {}).get(name, ())))
        for code in (("en",) if is_latin else LANGUAGES)
        if (pattern := compiled(code, tuple(built_in(code).get(name, ()))))
    )


def find_words(name: str, folded: str) -> re.Match[str] | None:
    """The first match of a built-in list, in whichever language. `folded` is in lower case."""
    for one in _in_any_language(name, _is_latin(folded)):
        if one.may_match(folded) and (match := one.pattern.search(folded)):
            return match
    return None


def may_hold(name: str, folded: str) -> bool:
    """False only if `find_words` would find nothing in any part of the text."""
    return any(one.may_match(folded) for one in _in_any_language(name, _is_latin(folded)))


@cache
def either(name: str) -> str:
    """A built-in list in all its languages, as a part of a larger expression."""
    return f"(?:{'|'.join(expression(entry) for code in LANGUAGES for entry in built_in(code).get(name, ()))})"
