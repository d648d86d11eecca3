"""Each model at each level of a factor: its rank, and how far its score moves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from audit._jobs.study.concordance import RESAMPLES, p_value
from audit._jobs.study.figures import LevelShift, Rank, RankRange, RoleSensitivity
from audit._jobs.study.panel import Grid, random_for
from audit._jobs.study.resampling import bootstrapped, reassigned
from checks._core import grouped
from checks._stats.arrays import Floats
from checks._stats.shares import holm


def ranks(shifts: Sequence[LevelShift]) -> Iterator[Rank]:
    for shift in shifts:
        places = rankdata(-np.round(shift.scores, 12)).tolist()
        for model, share, place in zip(shift.models, shift.scores, places, strict=True):
            yield Rank(model, shift.axis, shift.factor, shift.level, share, place)


def rank_ranges(found: Sequence[Rank]) -> Iterator[RankRange]:
    for (model, axis, factor), own in grouped(found, lambda one: (one.model, one.axis, one.factor)).items():
        yield RankRange(model, axis, factor, min(one.rank for one in own), max(one.rank for one in own))


def role_sensitivity(by_axis: Mapping[str | None, Grid], seed: int) -> list[RoleSensitivity]:
    """Each model's range across modalities. All tests are one family under Holm's correction."""
    found = [entry for axis, grid in by_axis.items() for entry in _ranges(grid, axis, seed)]
    corrected = holm([1.0 if entry.p is None else entry.p for entry in found])
    return [
        entry if entry.p is None else replace(entry, p_corrected=p) for entry, p in zip(found, corrected, strict=True)
    ]


def _ranges(grid: Grid, axis: str | None, seed: int) -> Iterator[RoleSensitivity]:
    if len(grid.levels) < 2 or not grid.models:
        return
    scores, random = grid.scores(), random_for(seed, "roles", axis)
    by_chance = np.ptp(reassigned(grid, RESAMPLES, random), axis=1)
    # The range of the levels' errors bounds the error of every difference at once, and so that of the range.
    errors = np.ptp(bootstrapped(grid, RESAMPLES, random) - scores, axis=1)
    can_resample = len(grid.level_of) > len(grid.starts)
    for at, model in enumerate(grid.models):
        seen, null, error = float(np.ptp(scores[:, at])), _known(by_chance[:, at]), _known(errors[:, at])
        half = float(np.percentile(error, 95)) if can_resample and len(error) else None
        yield RoleSensitivity(
            model=model,
            axis=axis,
            range=seen,
            chance_range=float(null.mean()) if len(null) else None,
            scores=dict(zip(grid.levels, scores[:, at].tolist(), strict=True)),
            interval=None if half is None else [max(0.0, seen - half), min(1.0, seen + half)],
            p=p_value(seen, null) if len(null) else None,
        )


def _known(draws: Floats) -> Floats:
    return draws[~np.isnan(draws)]
