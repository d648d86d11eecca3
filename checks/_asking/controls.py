"""Simple cases with a known answer, which a judge must get right before it is believed."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from checks._text.language import base_language


class Controls(NamedTuple):
    right: int
    cases: int
    misses_allowed: int

    @property
    def passed(self) -> bool:
        return self.cases - self.right <= self.misses_allowed


def control_cases(method: str, languages: Iterable[str | None]) -> dict[str, list[list[str]]]:
    """By language. One without controls of its own gets the English ones."""
    cases = tomllib.loads(files("checks._asking").joinpath("controls.toml").read_text(encoding="utf-8"))[method]
    return {
        name: cases[name]
        for name in sorted({name if name in cases else "en" for name in map(base_language, languages)})
    }
