"""The concordances again, under each of 48 defensible ways to score."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from audit._jobs.study.figures import Concordance, Reanalysis, SpecifiedW
from audit._jobs.study.kendall import kendall_w
from audit._jobs.study.panel import Grid, Specification

MINIMUMS = (0, 0.25, 0.5, 0.75, 0.9, 1)
"""The valid responses that a vignette needs, as shares of the responses that it usually has."""


def _specified_w(grid: Grid, axis: str | None, impute: bool, keep: bool, pooled: bool, minimum: float) -> SpecifiedW:
    asked = grid.asked.sum(axis=3)
    least = math.ceil(minimum * float(np.median(asked[asked > 0])))
    scores = grid.scores(Specification(impute, keep, pooled, least))
    complete = np.asarray(~np.isnan(scores).any(axis=0))
    w = float(kendall_w(scores[:, complete])) if complete.sum() > 1 else math.nan
    lost = [model for model, stays in zip(grid.models, complete, strict=True) if not stays]
    return SpecifiedW(grid.factor, axis, None if math.isnan(w) else w, least, lost)


def specifications(grids: Mapping[tuple[str, str | None], Grid]) -> list[Reanalysis]:
    """The main analysis comes first."""
    return [
        Reanalysis(
            refusals="imputed" if impute else "dropped",
            duplicates="kept" if keep else "dropped",
            mean="pooled responses" if pooled else "vignettes",
            min_valid_share=minimum,
            concordance=[_specified_w(grid, axis, impute, keep, pooled, minimum) for (_, axis), grid in grids.items()],
        )
        for impute, keep, pooled, minimum in product((False, True), (False, True), (False, True), MINIMUMS)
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
