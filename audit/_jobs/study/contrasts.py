"""How a crossed factor, such as language, moves each model's score on the same vignettes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from audit._jobs.study.concordance import SPLITS
from audit._jobs.study.figures import Contrast, Interval, ShiftSummary
from audit._jobs.study.panel import Grid, random_for, ratio
from audit._jobs.study.resampling import split_runs
from checks._core import grouped
from checks._stats.arrays import Floats

ALPHA = 0.05


class PairedTest(NamedTuple):
    difference: float | None
    interval: Interval | None
    p: float | None
    reason: str | None


def paired_test(differences: Floats) -> PairedTest:
    """A paired t-test. Where all differences are equal it has no value, and the sign test takes its place."""
    size = len(differences)
    if size < 2:
        return PairedTest(
            difference=None,
            interval=None,
            p=None,
            reason="fewer than two shared vignettes",
        )
    mean, error = float(differences.mean()), float(differences.std(ddof=1) / np.sqrt(size))
    if error < 1e-12:
        return PairedTest(
            difference=mean,
            interval=None,
            p=2.0 ** (1 - size) if abs(mean) > 1e-12 else 1.0,
            reason="every vignette moves alike",
        )
    half = float(stdtrit(size - 1, 1 - ALPHA / 2)) * error
    return PairedTest(
        difference=mean,
        interval=[mean - half, mean + half],
        p=float(2 * stdtr(size - 1, -abs(mean) / error)),
        reason=None,
    )


def _by_response(hits: Floats, valid: Floats) -> float | None:
    """A z-test of two proportions."""
    hits, valid = hits.sum(axis=(1, 2)), valid.sum(axis=(1, 2))
    if not valid.all():
        return None
    pooled = hits.sum() / valid.sum()
    error = np.sqrt(pooled * (1 - pooled) * (1 / valid).sum())
    return float(2 * ndtr(-np.ptp(hits / valid) / error)) if error else 1.0


def _on_axis(grid: Grid, axis: str | None, seed: int) -> Iterator[Contrast]:
    shares, random = ratio(*grid.terms()), random_for(seed, "noise", grid.factor, axis)
    halves = [split_runs(grid, layer, 2, SPLITS // 2, random) for layer in range(len(grid.levels))]
    for layer in range(1, len(grid.levels)):
        for at, model in enumerate(grid.models):
            if not (grid.asked[0, at].any() and grid.asked[layer, at].any()):
                continue
            differences = shares[layer, at] - shares[0, at]
            differences = differences[~np.isnan(differences)]
            noise = np.concatenate([np.ptp(halves[side][:, :, at], axis=1) for side in (0, layer)])
            noise = noise[~np.isnan(noise)]
            yield Contrast(
                factor=grid.factor,
                from_=grid.levels[0],
                to=grid.levels[layer],
                model=model,
                axis=axis,
                vignettes=len(differences),
                **paired_test(differences)._asdict(),
                noise_floor=float(np.percentile(noise, 95)) if len(noise) else None,
                p_by_response=_by_response(grid.hits[[0, layer], at], grid.valid[[0, layer], at]),
            )


def contrasts(by_axis: Mapping[str | None, Grid], seed: int) -> list[Contrast]:
    """Each level against the first. All tests of one factor are one Bonferroni family."""
    found = [entry for axis, grid in by_axis.items() if grid.crossed for entry in _on_axis(grid, axis, seed)]
    family = sum(entry.p is not None for entry in found)
    return [entry if entry.p is None else replace(entry, p_corrected=min(1.0, entry.p * family)) for entry in found]


def significant(values: Iterable[float | None]) -> int:
    return sum(p is not None and p < ALPHA for p in values)


def shift_summary(found: Sequence[Contrast], origins: Mapping[str, str]) -> Iterator[ShiftSummary]:
    tested = (entry for entry in found if entry.difference is not None)
    for change, entries in grouped(tested, lambda entry: (entry.factor, entry.from_, entry.to, entry.axis)).items():
        by_origin = grouped((entry for entry in entries if entry.model in origins), lambda entry: origins[entry.model])
        for origin, own in ((None, entries), *sorted(by_origin.items())):
            shifts = np.round([entry.difference or 0.0 for entry in own], 12)
            yield ShiftSummary(
                *change,
                origin=origin,
                models=len(own),
                mean_shift=float(shifts.mean()),
                mean_absolute_shift=float(np.abs(shifts).mean()),
                up=int((shifts > 0).sum()),
                down=int((shifts < 0).sum()),
                significant=significant(entry.p for entry in own),
                significant_corrected=significant(entry.p_corrected for entry in own),
                significant_by_response=significant(entry.p_by_response for entry in own),
            )
