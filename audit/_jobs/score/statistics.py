"""What a table of marks says of the models, and of the benchmark."""

import math
from collections.abc import Collection, Iterator
from itertools import combinations

import numpy as np

from audit._jobs.score.figures import Comparison, ItemFigures, Reliability, Score, WithoutFlagged
from audit._jobs.score.marks import Marks
from checks._core import Benchmark, Item, Kind, grouped
from checks._measures.matching.pairing import pairing
from checks._stats.arrays import Floats, Ints
from checks._stats.clusters import Z80, numbered, paired_difference, share_interval
from checks._stats.shares import Z95, holm
from checks._text.comparable import texts

_FEWEST_MODELS = 3
"""With two, every correlation is 1 or -1."""


class Analysis:
    def __init__(self, benchmark: Benchmark, marks: Marks) -> None:
        self._marks, self._table = marks, marks.table
        known, unit = texts(benchmark), pairing(benchmark).unit
        # An item's translations and exact copies are one observation.
        self._groups = numbered((known[unit.get(item, item)].identity, item.extras) for item in marks.items)
        by_kind = grouped(range(len(marks.items)), lambda at: marks.items[at].kind)
        self._kinds = {kind: np.array(by_kind[kind]) for kind in sorted(by_kind)}
        self._main: Kind = next(iter(self._kinds))

    def _answered(self, columns: Ints, *models: int) -> Ints:
        kept: Ints = columns[~np.isnan(self._table[np.ix_(np.array(models), columns)]).any(axis=0)]
        return kept

    def scores(self) -> Iterator[Score]:
        items = self._marks.items
        chances = np.array([len(item.keys) / max(len(item.choices), 1) for item in items])
        for kind, columns in self._kinds.items():
            subsets = grouped(columns.tolist(), lambda at: items[at].subset)
            named = {name: np.array(subsets[name]) for name in sorted(filter(None, subsets))}
            for row, model in enumerate(self._marks.models):
                for subset, own in ((None, columns), *named.items()):
                    if len(own := self._answered(own, row)):
                        marks = self._table[row, own]
                        chance = float(chances[own].mean()) if kind == "choice" else None
                        yield Score(
                            model,
                            subset,
                            kind,
                            float(marks.mean()),
                            share_interval(marks, self._groups[own]),
                            len(own),
                            chance,
                        )

    def comparisons(self) -> Iterator[Comparison]:
        models = self._marks.models
        for kind, columns in self._kinds.items():
            found = []
            for pair in combinations(range(len(models)), 2):
                if len(own := self._answered(columns, *pair)):
                    better, worse = sorted(pair, key=lambda row: -self._table[row, own].mean())
                    gap = paired_difference(self._table[better, own] - self._table[worse, own], self._groups[own])
                    found.append(((models[better], models[worse]), gap, len(own)))
            for (names, gap, size), corrected in zip(found, holm([gap.p for _, gap, _ in found]), strict=True):
                yield Comparison(names, kind, gap.mean, gap.interval, corrected, gap.p, size)

    def reliability(self) -> Reliability:
        rows = range(len(self._marks.models))
        common = self._answered(self._kinds[self._main], *rows)
        marks, ids = self._table[:, common], np.array([self._marks.items[at].id for at in common], dtype=object)
        several = len(rows) > 1
        return Reliability(
            self._main,
            len(common),
            kr20(marks),
            self._smallest_difference(common) if len(common) > 1 else None,
            all_right=ids[(marks == 1).all(axis=0)].tolist() if several else [],
            all_wrong=ids[(marks == 0).all(axis=0)].tolist() if several else [],
        )

    def _smallest_difference(self, columns: Ints) -> float:
        """For the median pair. One model is set against another that is as good and errs independently."""
        marks, groups = self._table[:, columns], self._groups[columns]
        errors = [paired_difference(first - second, groups).error for first, second in combinations(marks, 2)]
        if not errors:
            low, high = share_interval(marks[0], groups)
            errors = [math.sqrt(2) * (high - low) / (2 * Z95)]
        return min(1.0, (Z95 + Z80) * float(np.median(errors)))

    def items(self, flagged: Collection[Item]) -> list[ItemFigures]:
        discrimination = np.full(len(self._marks.items), np.nan)
        for columns in self._kinds.values():
            discrimination[columns] = item_rest_correlations(self._table[:, columns])
        return [
            ItemFigures(
                item.id, item.subset, item.language, item.question, share, None if math.isnan(r) else r, item in flagged
            )
            for item, share, r in zip(
                self._marks.items, np.nanmean(self._table, axis=0).tolist(), discrimination.tolist(), strict=True
            )
        ]

    def without(self, flagged: Collection[Item]) -> WithoutFlagged:
        columns = self._kinds[self._main]
        sound = np.array([at for at in columns if self._marks.items[at] not in flagged], dtype=np.int64)
        before, after = self._accuracies(columns), self._accuracies(sound)
        reversed_pairs = (
            (before[first] - before[second]) * (after[first] - after[second]) < 0
            for first, second in combinations(after, 2)
        )
        return WithoutFlagged(len(columns) - len(sound), after, _ranking(after), _ranking(before), any(reversed_pairs))

    def _accuracies(self, columns: Ints) -> dict[str, float]:
        answered = {
            model: self._table[row, self._answered(columns, row)] for row, model in enumerate(self._marks.models)
        }
        return {model: float(marks.mean()) for model, marks in answered.items() if len(marks)}


def _ranking(accuracies: dict[str, float]) -> list[str]:
    return sorted(accuracies, key=lambda model: -accuracies[model])


def kr20(marks: Floats) -> float | None:
    """Kuder and Richardson's formula 20, with the models as those who sit the test."""
    models, items = marks.shape
    if models < 2 or items < 2 or not (spread := marks.sum(axis=1).var()) > 1e-12:
        return None
    return float(items / (items - 1) * (1 - marks.var(axis=0).sum() / spread))


def item_rest_correlations(marks: Floats) -> Floats:
    """For each item, over the models that answered it. The rest is a model's mean on its other items."""
    answered = ~np.isnan(marks)
    with np.errstate(invalid="ignore", divide="ignore"):
        rest = (np.nansum(marks, axis=1, keepdims=True) - marks) / (answered.sum(axis=1, keepdims=True) - 1)
        known = answered & np.isfinite(rest)
        own, others = (
            np.where(known, values - np.where(known, values, 0).sum(axis=0) / known.sum(axis=0), 0)
            for values in (marks, rest)
        )
        spread = np.sqrt((own**2).sum(axis=0) * (others**2).sum(axis=0))
        is_defined = (known.sum(axis=0) >= _FEWEST_MODELS) & (spread > 1e-12)
        return np.where(is_defined, np.clip((own * others).sum(axis=0) / spread, -1, 1), np.nan)
