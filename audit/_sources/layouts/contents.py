"""What a column holds, judged on all of its rows."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Any

from audit._sources.records import as_text

_SAMPLE = 300
_UNSPACED = re.compile("[\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]")
"""Scripts that put no spaces between words."""
_NUMBER = re.compile(r"\s*[-+]?[\d.,]+\s*")
_RECORD = re.compile(r"""\{["']\w+["']:""")
_FEW = 12


def flat_text(value: Any) -> str:
    """A value as text, with a line for each entry of a list or a record."""
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(flat_text, value)) if isinstance(value, list) else as_text(value)


def is_sentence(text: str) -> bool:
    return text.strip().count(" ") > 1 or len(_UNSPACED.findall(text[:40])) > 5


@dataclass(frozen=True, eq=False)
class Contents:
    values: list[Any]
    """Those that are not empty, in the order of the rows."""

    @cached_property
    def sample(self) -> list[Any]:
        """For tests that cost too much on every row. Drawn at random, since rows often repeat a pattern."""
        if len(self.values) <= _SAMPLE:
            return self.values
        return [self.values[at] for at in sorted(random.Random(0).sample(range(len(self.values)), _SAMPLE))]

    @cached_property
    def texts(self) -> list[str]:
        return ["" if isinstance(value, bytes) else flat_text(value) for value in self.values]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.texts))

    @cached_property
    def length(self) -> float:
        """The usual number of characters."""
        return median(map(len, self.texts)) if self.values else 0

    def share(self, test: Callable[[str], object]) -> float:
        return sum(1 for text in self.texts if test(text)) / max(1, len(self.values))

    @cached_property
    def is_scalar(self) -> bool:
        return 2 * sum(isinstance(value, dict | list | bytes) for value in self.values) <= len(self.values)

    @cached_property
    def is_prose(self) -> bool:
        """Sentences, and not a list of terms or a record inside a string."""
        return self.share(lambda text: is_sentence(text) and not _RECORD.match(text)) > 0.5 and not self._are_terms

    @property
    def _are_terms(self) -> bool:
        entries = [flat_text(entry) for value in self.sample if isinstance(value, list) for entry in value]
        return 2 * sum(map(is_sentence, entries)) < len(entries)

    @cached_property
    def is_numeric(self) -> bool:
        return self.share(_NUMBER.fullmatch) > 0.9

    @property
    def is_unique(self) -> bool:
        return self.distinct == len(self.values)

    @property
    def is_label(self) -> bool:
        """A few short values that recur."""
        return self.is_scalar and self.distinct <= min(_FEW, len(self.values) / 2) and self.length < 40

    @property
    def is_free_text(self) -> bool:
        """Words that are neither labels nor, like ids, a unique token with digits."""
        if not self.values or not self.is_scalar or self.is_numeric or self.is_label:
            return False
        return self.is_prose or self.share(re.compile(r"\S*\d\S*").fullmatch) < 0.9
