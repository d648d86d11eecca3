"""Means of scores that come in groups, such as the translations of an item. A group is one observation."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from checks._stats.arrays import Floats, Ints
from checks._stats.shares import spread_effect, wilson

Z80 = 0.8416212335729143
"""The normal quantile for a power of 80%."""


def numbered(groups: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups], dtype=np.int64)


def _sizes_and_means(values: Floats, groups: Ints) -> tuple[Ints, Floats]:
    _, own, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return sizes, np.bincount(own, weights=values) / sizes


def design_effect(scores: Floats, centre: Floats, groups: Ints) -> float:
    """How many scores count as one right-or-wrong observation. Groups of unequal size count as Kish gives it."""
    sizes, means = _sizes_and_means(scores, groups)
    return float((sizes**2).sum() / sizes.sum()) * spread_effect(means, _sizes_and_means(centre, groups)[1])


def share_interval(scores: Floats, groups: Ints) -> tuple[float, float]:
    """A 95% Wilson interval for the mean of scores between 0 and 1."""
    share = float(scores.mean())
    return wilson(share, len(scores) / design_effect(scores, np.full(len(scores), share), groups))


class Difference(NamedTuple):
    mean: float
    interval: tuple[float, float]
    p: float
    error: float
    """The standard error."""


def paired_difference(differences: Floats, groups: Ints) -> Difference:
    """The test is McNemar's exact one where each difference is -1, 0 or 1 and stands alone, and otherwise a t-test."""
    from scipy.special import bdtr, stdtr, stdtrit

    sizes, means = _sizes_and_means(differences, groups)
    mean, count = float(differences.mean()), len(sizes)
    if count < 2:
        return Difference(mean, (-1.0, 1.0), 1.0, 1.0)
    # Half a pair that differs each way is mixed in, so that a small sample of ties does not pass for certainty.
    squares = float(((sizes * (means - mean)) ** 2).sum()) * count / (count - 1) + float(sizes.mean()) ** 2
    error = math.sqrt(squares) / len(differences)
    margin = float(stdtrit(count - 1, 0.975)) * error
    if count == len(differences) and np.isin(differences, (-1, 0, 1)).all():
        wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
        p = 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))
    else:
        p = 2 * float(stdtr(count - 1, -abs(mean) / error))
    return Difference(mean, (max(-1.0, mean - margin), min(1.0, mean + margin)), min(1.0, p), error)


def smallest_excess(observations: float, chance: float, alpha: float) -> float:
    """The least excess over chance that a one-sided test finds four times in five. More than 1 - chance if none is."""
    from scipy.special import ndtri

    needed = -float(ndtri(alpha)) * math.sqrt(chance * (1 - chance))
    excess = 0.0
    for _ in range(20):  # The spread depends on the excess, and a few rounds settle it.
        share = min(chance + excess, 1.0)
        excess = (needed + Z80 * math.sqrt(share * (1 - share))) / math.sqrt(observations)
    return excess
