"""Kendall's coefficient of concordance, corrected for ties."""

import numpy as np
from scipy.stats import rankdata

from checks._stats.arrays import Floats

_AT_ONCE = 2_000_000


def _centred_ranks(scores: Floats) -> Floats:
    # Rounded, so that sums of the same proportions in another order still tie.
    return np.asarray(rankdata(np.round(scores, 12), axis=-1) - (scores.shape[-1] + 1) / 2)


def _concordance(ranks: Floats) -> Floats:
    """The variance of the rank sums, over what it would be if all raters agreed. Ties lower both."""
    most = ranks.shape[-2] * (ranks**2).sum(axis=(-2, -1))
    return np.asarray((ranks.sum(axis=-2) ** 2).sum(axis=-1) / np.where(most > 0, most, np.nan))


def kendall_w(scores: Floats) -> Floats:
    """W over the last two axes, raters by targets. NaN where every rater ties all targets, or a score is missing."""
    return _concordance(_centred_ranks(scores))


def null_w(scores: Floats, draws: int, random: np.random.Generator) -> Floats:
    """W when each rater's ranks, ties included, are dealt out at random."""
    ranks, step = _centred_ranks(scores), max(1, _AT_ONCE // scores.size)
    batches = (np.broadcast_to(ranks, (min(step, draws - start), *ranks.shape)) for start in range(0, draws, step))
    return np.concatenate([_concordance(random.permuted(batch, axis=-1)) for batch in batches])
