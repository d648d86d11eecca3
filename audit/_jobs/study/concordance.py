"""Whether a factor's levels rank the models alike, and how far they move the scores."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from audit._jobs.study.figures import Concordance, LevelShift, RoleSensitivity
from audit._jobs.study.kendall import kendall_w, null_w
from audit._jobs.study.panel import Grid, random_for, ratio
from audit._jobs.study.resampling import bootstrapped, reassigned, split_runs
from checks._stats.arrays import Floats
from checks._stats.shares import mean_interval

RANKINGS, RESAMPLES, SPLITS = 20_000, 2_000, 200
_EPSILON = 1e-9


def _middle(values: Floats) -> list[float] | None:
    """The central 95%, unless most draws gave no value."""
    known = values[~np.isnan(values)]
    return np.percentile(known, [2.5, 97.5]).tolist() if 2 * len(known) > len(values) else None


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
    p = (1 + int((null >= w - _EPSILON).sum())) / (1 + RANKINGS)
    found = replace(found, w=w, p=p, null_mean=float(null.mean()), null_95=float(np.percentile(null, 95)))

    reasons = []
    can_resample = len(grid.level_of) > len(grid.starts)
    if can_resample and (interval := _middle(kendall_w(bootstrapped(grid, RESAMPLES, random)))):
        misses = not interval[0] - _EPSILON <= w <= interval[1] + _EPSILON
        found = replace(found, interval=interval, interval_misses=misses)
    else:
        reasons.append("too few vignettes for an interval")

    idle = _without_the_factor(grid, random)
    if len(idle) and (interval := _middle(ceilings := kendall_w(idle))):
        below = w < interval[0] - _EPSILON
        found = replace(found, ceiling=float(np.nanmean(ceilings)), ceiling_interval=interval, below_ceiling=below)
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


def role_sensitivity(grid: Grid, axis: str | None, seed: int) -> Iterator[RoleSensitivity]:
    """Each model's range across modalities, beside the range that regrouping the vignettes at random would give."""
    if len(grid.levels) < 2 or not grid.models:
        return
    scores = grid.scores()
    idle = None if grid.crossed else np.ptp(reassigned(grid, RESAMPLES, random_for(seed, "roles", axis)), axis=1)
    for at, model in enumerate(grid.models):
        known = np.empty(0) if idle is None else idle[~np.isnan(idle[:, at]), at]
        yield RoleSensitivity(
            model=model,
            axis=axis,
            range=float(np.ptp(scores[:, at])),
            chance_range=float(known.mean()) if len(known) else None,
            scores=dict(zip(grid.levels, scores[:, at].tolist(), strict=True)),
        )
