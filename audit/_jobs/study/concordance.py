"""Whether a factor's levels rank the models alike, and how far they move the scores."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from audit._jobs.study.figures import Concordance, LevelShift
from audit._jobs.study.kendall import kendall_w, null_w
from audit._jobs.study.panel import Grid, random_for, ratio
from audit._jobs.study.resampling import bootstrapped, reassigned, split_runs
from checks._stats.arrays import Floats
from checks._stats.shares import Z95, mean_interval

RANKINGS, RESAMPLES, SPLITS = 20_000, 2_000, 200
_EPSILON = 1e-9
_WIDENING = 1.3
"""In simulations, W varies up to a quarter more between studies than between one study's bootstrap draws."""


def _middle(values: Floats) -> list[float] | None:
    """The central 95%, unless most draws gave no value."""
    known = values[~np.isnan(values)]
    return np.percentile(known, [2.5, 97.5]).tolist() if 2 * len(known) > len(values) else None


def _around(w: float, resampled: Floats) -> list[float]:
    """Resampling lowers W, so only its spread is used."""
    half = Z95 * _WIDENING * float(np.nanstd(resampled))
    return [max(0.0, w - half), min(1.0, w + half)]


def p_value(observed: float, null: Floats) -> float:
    return (1 + int((null >= observed - _EPSILON).sum())) / (1 + len(null))


def _obstacle(grid: Grid) -> str | None:
    if len(grid.levels) < 2:
        return f"{grid.factor} has one level"
    if len(grid.models) < 2:
        return f"{'only one model has' if grid.models else 'no model has'} every level"
    return "the models tie at every level" if np.isnan(kendall_w(grid.scores())) else None


def concordance(grid: Grid, axis: str | None, seed: int) -> Concordance:
    """Levels are the raters and models the targets."""
    found = Concordance(grid.factor, axis, grid.levels, grid.models, len(grid.level_of), grid.crossed, _obstacle(grid))
    if found.reason:
        return found
    scores, random = grid.scores(), random_for(seed, "concordance", grid.factor, axis)
    w, null = float(kendall_w(scores)), null_w(scores, RANKINGS, random)
    found = replace(
        found, w=w, p=p_value(w, null), null_mean=float(null.mean()), null_95=float(np.percentile(null, 95))
    )

    reasons = []
    can_resample = len(grid.level_of) > len(grid.starts)
    resampled = kendall_w(bootstrapped(grid, RESAMPLES, random)) if can_resample else np.empty(0)
    if middle := _middle(resampled):
        found = replace(
            found,
            interval=_around(w, resampled),
            interval_misses=False,
            bootstrap_range=middle,
            bootstrap_mean=float(np.nanmean(resampled)),
            bootstrap_misses=not middle[0] - _EPSILON <= w <= middle[1] + _EPSILON,
        )
    else:
        reasons.append("too few vignettes for an interval")

    idle = _without_the_factor(grid, random)
    if len(idle) and (interval := _middle(ceilings := kendall_w(idle))):
        below = w < interval[0] - _EPSILON
        ceiling = float(np.nanmean(ceilings))
        found = replace(found, ceiling=ceiling, ceiling_interval=interval, below_ceiling=below)
        found = replace(found, share_of_ceiling=w / ceiling if ceiling else None)
    elif grid.crossed:
        reasons.append(f"a ceiling needs {len(grid.levels)} runs of each option order")
    else:
        reasons.append("too few valid responses for a ceiling")
    return replace(found, reason="; ".join(reasons) or None)


def _without_the_factor(grid: Grid, random: np.random.Generator) -> Floats:
    """Draws of the scores that the levels would have if the factor did nothing."""
    if not grid.crossed:
        return reassigned(grid, RESAMPLES, random)
    size = len(grid.levels)
    draws = np.concatenate([split_runs(grid, layer, size, math.ceil(SPLITS / size), random) for layer in range(size)])
    complete: Floats = draws[~np.isnan(draws).any(axis=(1, 2))]
    return complete


def level_shifts(grid: Grid, axis: str | None) -> Iterator[LevelShift]:
    """The panel's share at each level. Its interval takes the vignette as the unit."""
    if len(grid.levels) < 2 or not grid.models:
        return
    by_vignette = ratio(*(side.sum(axis=1) for side in grid.terms()))
    for at, (level, scores) in enumerate(zip(grid.levels, grid.scores(), strict=True)):
        own = by_vignette[at] if grid.crossed else by_vignette[0, grid.level_of == at]
        own = own[~np.isnan(own)]
        yield LevelShift(
            factor=grid.factor,
            axis=axis,
            level=level,
            share=float(own.mean()),
            interval=mean_interval(own, len(own)),
            vignettes=len(own),
            models=grid.models,
            scores=scores.tolist(),
        )
