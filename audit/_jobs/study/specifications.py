"""The concordances again, under each of 48 defensible ways to score."""

import math
from collections.abc import Mapping
from itertools import product

import numpy as np

from audit._jobs.study.concordance import Figure
from audit._jobs.study.kendall import kendall_w
from audit._jobs.study.panel import Grid, Specification

MINIMUMS = (0, 0.25, 0.5, 0.75, 0.9, 1)
"""The valid responses that a vignette needs, as shares of the responses that it usually has."""


def _entry(grid: Grid, impute: bool, keep: bool, pooled: bool, minimum: float) -> Figure:
    asked = grid.asked.sum(axis=3)
    least = math.ceil(minimum * float(np.median(asked[asked > 0])))
    scores = grid.scores(Specification(impute, keep, pooled, least))
    complete = np.asarray(~np.isnan(scores).any(axis=0))
    w = float(kendall_w(scores[:, complete])) if complete.sum() > 1 else math.nan
    lost = [model for model, stays in zip(grid.models, complete, strict=True) if not stays]
    return {"w": None if math.isnan(w) else w, "min_valid": least, "models_left_out": lost}


def specifications(grids: Mapping[tuple[str, str | None], Grid]) -> list[Figure]:
    """The main analysis comes first."""
    return [
        {
            "refusals": "imputed" if impute else "dropped",
            "duplicates": "kept" if keep else "dropped",
            "mean": "pooled responses" if pooled else "vignettes",
            "min_valid_share": minimum,
            "concordance": [
                {"factor": factor, "axis": axis, **_entry(grid, impute, keep, pooled, minimum)}
                for (factor, axis), grid in grids.items()
            ],
        }
        for impute, keep, pooled, minimum in product((False, True), (False, True), (False, True), MINIMUMS)
    ]


def spread(found: list[Figure], at: int) -> Figure:
    """How far the specifications move the concordance at this place in their lists."""
    values = [entry["concordance"][at]["w"] for entry in found]
    known, half = [value for value in values if value is not None], len(values) // 2
    shifts = [
        abs(one - other) for one, other in zip(values[:half], values[half:], strict=True) if None not in (one, other)
    ]
    return {
        "specification_range": [min(known), max(known)],
        "specifications": len(known),
        "imputation_shift": max(shifts, default=None),
    }
