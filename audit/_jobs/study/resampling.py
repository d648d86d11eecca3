"""Level scores under resampling, each shaped (draw, level, model)."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from audit._jobs.study.panel import MAIN, Grid, Specification, ratio
from checks._stats.arrays import Floats, Ints

_AT_ONCE = 2_000_000


def _scores(grid: Grid, draws: int, pick: Callable[[int], Ints], specification: Specification = MAIN) -> Floats:
    """`pick(n)` gives, for n draws, the vignette that stands in for each."""
    terms, starts = np.stack(grid.terms(specification)), grid.starts
    _, layers, models, size = terms.shape
    columns, found = np.ascontiguousarray(terms.reshape(-1, size).T), []
    for done in range(0, draws, step := max(1, _AT_ONCE // size)):
        picked = pick(count := min(step, draws - done))
        bounds = np.append((np.arange(count)[:, None] * size + starts).ravel(), picked.size)
        sums = csr_array((np.ones(picked.size), picked.ravel(), bounds), shape=(len(bounds) - 1, size)) @ columns
        sums = sums.reshape(count, len(starts), 2, layers, models)
        found.append(ratio(sums[:, :, 0], sums[:, :, 1]).reshape(count, len(grid.levels), models))
    return np.concatenate(found)


def bootstrapped(grid: Grid, draws: int, random: np.random.Generator, specification: Specification = MAIN) -> Floats:
    """Vignettes drawn with replacement within each level; the same ones at all levels of a crossed factor."""
    sizes = np.diff(grid.starts, append=len(grid.level_of))
    low, span = np.repeat(grid.starts, sizes), np.repeat(sizes, sizes)
    return _scores(
        grid, draws, lambda count: low + (random.random((count, len(low))) * span).astype(np.int64), specification
    )


def reassigned(grid: Grid, draws: int, random: np.random.Generator) -> Floats:
    """As if the factor did nothing: vignettes dealt to the levels at random, or if crossed, levels within each vignette."""
    if grid.crossed:
        shares = ratio(*grid.terms())
        shares[:, np.isnan(shares).any(axis=0)] = np.nan
        sizes = np.count_nonzero(~np.isnan(shares), axis=2)
        return np.array([ratio(np.nansum(random.permuted(shares, axis=0), axis=2), sizes) for _ in range(draws)])
    places = np.arange(len(grid.level_of))
    return _scores(grid, draws, lambda count: random.permuted(np.tile(places, (count, 1)), axis=1))


def split_runs(grid: Grid, layer: int, parts: int, draws: int, random: np.random.Generator) -> Floats:
    """The runs of each vignette and option order at one level, dealt into equal parts that stand for levels.

    NaN for a model with fewer runs than parts.
    """
    hits, valid = (counts[layer].astype(np.int64) for counts in (grid.hits, grid.valid))
    share, found = valid // parts, np.full((draws, parts, len(grid.models)), np.nan)
    orders = np.count_nonzero(grid.asked[layer], axis=2)
    used = (orders > 0) & (np.count_nonzero(share, axis=2) == orders)
    for draw in range(draws if used.any() else 0):
        good, left = hits, valid
        for part in range(parts):
            taken = random.hypergeometric(good, left - good, share)
            good, left = good - taken, left - share
            shares = (taken / share.clip(1)).sum(axis=2) / orders.clip(1)
            found[draw, part] = ratio((shares * used).sum(axis=1), used.sum(axis=1))
    return found
