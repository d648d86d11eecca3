"""The concordances again, under each of 48 defensible ways to score."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from audit._jobs.study.concordance import p_value
from audit._jobs.study.figures import Concordance, Reanalysis, SpecifiedW
from audit._jobs.study.kendall import kendall_w, null_w
from audit._jobs.study.panel import MAIN, Grid, Specification, random_for
from audit._jobs.study.resampling import bootstrapped

MINIMUMS = (0, 0.25, 0.5, 0.75, 0.9, 1)
"""The valid responses that a vignette needs, as shares of the responses that it usually has."""
RANKINGS, RESAMPLES = 2_000, 200
"""Fewer than in the main analysis, since there are 48 of each."""


class _Reanalyser:
    """One concordance under any specification. Many give the same terms, and are worked out once."""

    def __init__(self, grid: Grid, main: Concordance, seed: int) -> None:
        self._grid, self._main, self._seed = grid, main, seed
        asked = grid.asked.sum(axis=3)
        self._usual = float(np.median(asked[asked > 0]))
        self._known = {self._key(MAIN): SpecifiedW(grid.factor, main.axis, main.w, 0, [], main.p, main.bootstrap_mean)}

    def _key(self, specification: Specification) -> bytes:
        return np.stack(self._grid.terms(specification)).tobytes()

    def under(self, impute: bool, keep: bool, pooled: bool, minimum: float) -> SpecifiedW:
        specification = Specification(impute, keep, pooled, math.ceil(minimum * self._usual))
        if (key := self._key(specification)) not in self._known:
            self._known[key] = self._worked_out(specification)
        return replace(self._known[key], min_valid=specification.min_valid)

    def _worked_out(self, specification: Specification) -> SpecifiedW:
        grid, axis = self._grid, self._main.axis
        scores, random = grid.scores(specification), random_for(self._seed, "specified", grid.factor, axis)
        complete = np.asarray(~np.isnan(scores).any(axis=0))
        lost = [model for model, stays in zip(grid.models, complete, strict=True) if not stays]
        if complete.sum() < 2 or math.isnan(w := float(kendall_w(scores[:, complete]))):
            return SpecifiedW(grid.factor, axis, None, 0, lost)
        resampled = kendall_w(bootstrapped(grid, RESAMPLES, random, specification)[:, :, complete])
        mean = None if np.isnan(resampled).all() else float(np.nanmean(resampled))
        return SpecifiedW(
            grid.factor, axis, w, 0, lost, p_value(w, null_w(scores[:, complete], RANKINGS, random)), mean
        )


def specifications(cells: Sequence[tuple[Grid, Concordance]], seed: int) -> list[Reanalysis]:
    """The main analysis comes first."""
    ways = list(product((False, True), (False, True), (False, True), MINIMUMS))
    reanalysers = (_Reanalyser(grid, main, seed) for grid, main in cells)
    by_cell = [[reanalyser.under(*way) for way in ways] for reanalyser in reanalysers]
    return [
        Reanalysis(
            refusals="imputed" if impute else "dropped",
            duplicates="kept" if keep else "dropped",
            mean="pooled responses" if pooled else "vignettes",
            min_valid_share=minimum,
            concordance=[cell[at] for cell in by_cell],
        )
        for at, (impute, keep, pooled, minimum) in enumerate(ways)
    ]


def with_spread(main: Concordance, reanalyses: list[Reanalysis], at: int) -> Concordance:
    """Add how far the specifications move this concordance, which stands at place `at` in their lists."""
    values = [entry.concordance[at].w for entry in reanalyses]
    known = [value for value in values if value is not None]
    dropped, imputed = values[: len(values) // 2], values[len(values) // 2 :]
    shifts = [
        abs(one - other) for one, other in zip(dropped, imputed, strict=True) if one is not None and other is not None
    ]
    return replace(
        main,
        specification_range=[min(known), max(known)],
        specifications=len(known),
        imputation_shift=max(shifts, default=None),
    )
