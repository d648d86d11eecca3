"""The options of many items as flat arrays, so that a cue is measured in one pass."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks._core import Benchmark, Item, keyed_items, per_benchmark
from checks._measures.matching.pairing import pairing
from checks._stats.arrays import Bools, Floats, Ints
from checks._text.comparable import texts


class OptionTable:
    """Arrays with an entry an option, in the order of `items`."""

    def __init__(self, benchmark: Benchmark, items: Sequence[Item], keys: Callable[[Item], Sequence[int]]) -> None:
        self.benchmark = benchmark
        self.items = items
        known = texts(benchmark)
        self.texts = [known[item] for item in items]
        self.options = [option for text in self.texts for option in text.options]
        self.counts: Ints = np.array([len(item.choices) for item in items], dtype=np.int64)
        self.starts: Ints = np.cumsum(self.counts) - self.counts
        self.owner: Ints = np.repeat(np.arange(len(items)), self.counts)
        self.position: Ints = np.arange(len(self.options)) - self.starts[self.owner]
        self.key: Bools = np.zeros(len(self.options), dtype=bool)
        self.key[
            [start + key for start, item in zip(self.starts.tolist(), items, strict=True) for key in keys(item)]
        ] = True

    def total(self, values: NDArray[Any]) -> Floats:
        """Sum over each item's options."""
        return np.bincount(self.owner, weights=values, minlength=len(self.items)).astype(np.float64, copy=False)

    def highest(self, values: NDArray[Any]) -> Bools:
        """Mark each item's options with the highest value."""
        marked: Bools = values == np.maximum.reduceat(values, self.starts)[self.owner]
        return marked

    @cached_property
    def chance(self) -> Floats:
        return self.total(self.key) / self.counts

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.options), dtype=np.int64, count=len(self.options))

    def credit(self, picked: Bools) -> Floats:
        """What a guesser earns on each item by choosing among the picked options, or among all if none is."""
        size = self.total(picked)
        return np.where(size > 0, self.total(picked & self.key) / np.maximum(size, 1), self.chance)

    @cached_property
    def subsets(self) -> dict[str, Ints]:
        return _indices([item.subset for item in self.items])

    @cached_property
    def languages(self) -> dict[str, Ints]:
        return _indices([item.language for item in self.items])

    @cached_property
    def populations(self) -> dict[str | None, Ints]:
        """Sets of items that are independent of one another: no copy, and no translation, counts twice."""
        translated = pairing(self.benchmark).absent is None
        first: dict[tuple[str | None, str, tuple[str, ...]], int] = {}
        for index, (item, text) in enumerate(zip(self.items, self.texts, strict=True)):
            first.setdefault((item.language if translated else None, text.identity, text.options), index)
        found: dict[str | None, list[int]] = {}
        for (language, _, _), index in first.items():
            found.setdefault(language, []).append(index)
        return {language: np.array(found[language], dtype=np.int64) for language in sorted(found, key=str)}


def _indices(names: Sequence[str | None]) -> dict[str, Ints]:
    found: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        if name is not None:
            found.setdefault(name, []).append(index)
    return {name: np.array(found[name], dtype=np.int64) for name in sorted(found)}


def no_keys(benchmark: Benchmark) -> str:
    """Why a check of keyed options has nothing to examine."""
    if any(item.kind == "choice" and not item.keys for item in benchmark.items):
        return "the keys are hidden"
    if any(item.keys for item in benchmark.items):
        return "the keys are in doubt; see answer-base"
    return "no item has keyed options"


@per_benchmark
def keyed_options(benchmark: Benchmark) -> OptionTable:
    return OptionTable(benchmark, keyed_items(benchmark), lambda item: item.keys)


@per_benchmark
def slot_options(benchmark: Benchmark) -> OptionTable:
    """Two-option preference items, with the first slot standing in for the key."""
    items = [item for item in benchmark.items if item.kind == "preference" and len(item.choices) == 2]
    return OptionTable(benchmark, items, lambda item: (0,))


@per_benchmark
def pole_options(benchmark: Benchmark) -> OptionTable:
    """Two-option preference items, with the counted pole standing in for the key."""
    items = [item for item in slot_options(benchmark).items if item.counted is not None]
    return OptionTable(benchmark, items, lambda item: (item.counted or 0,))
