"""Tests and intervals for shares."""

import math
from collections.abc import Sequence

import numpy as np

from checks._stats.arrays import Floats

Z95 = 1.959963984540054


def wilson(share: float, n: float) -> tuple[float, float]:
    """The 95% Wilson interval."""
    if n <= 0:
        return 0.0, 1.0
    centre = share + Z95**2 / (2 * n)
    half = Z95 * math.sqrt(max(share * (1 - share), 0.0) / n + Z95**2 / (4 * n * n))
    scale = 1 + Z95**2 / n
    return max(0.0, (centre - half) / scale), min(1.0, (centre + half) / scale)


def upper_tail(hits: float, n: float, chance: float) -> float:
    """P(X >= hits) for a binomial, extended to fractional counts.

    Where items have different chances, the binomial at their mean has the heavier tail (Hoeffding, 1956), so the
    test errs on the side of silence.
    """
    from scipy.special import betainc

    if hits <= 0 or n <= 0 or chance >= 1:
        return 1.0
    return float(betainc(hits, max(n - hits, 0.0) + 1, chance))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def spread_effect(scores: Floats, centre: Floats) -> float:
    """The variance of item scores around `centre`, as a share of what right-or-wrong scores would have.

    A mean over rotations varies less than a single answer. Four right-or-wrong items are mixed in, so that a small
    sample of equal scores does not pass for certainty.
    """
    binary = float((centre * (1 - centre)).mean())
    if not binary:
        return 1.0
    return min(1.0, (float(((scores - centre) ** 2).sum()) / binary + 4) / (len(scores) + 4))


def mean_interval(scores: Floats, units: int) -> tuple[float, float]:
    """A Wilson interval for the mean of scores between 0 and 1, of which `units` are independent."""
    share = float(scores.mean())
    return wilson(share, units / spread_effect(scores, np.full(len(scores), share)))
