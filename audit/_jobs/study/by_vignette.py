"""What the vignettes do: which of them divide the models, and how consistently they order them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from audit._jobs.study.concordance import RESAMPLES, p_value
from audit._jobs.study.figures import Disagreement, FacetStability, Reliability
from audit._jobs.study.kendall import kendall_w, null_w
from audit._jobs.study.panel import make_grid, random_for, vignette_shares
from checks._stats.arrays import Floats

_FITTING_STEPS = 20


def disagreements(main: pd.DataFrame) -> list[Disagreement]:
    """The most divisive first."""
    found = []
    for (name, axis), own in vignette_shares(main, ["item_id", "axis", "model"]).groupby(level=["item_id", "axis"]):
        if (size := len(shares := own.to_numpy(np.float64))) > 1:
            unlike = shares.sum() * (1 - shares).sum() - (shares * (1 - shares)).sum()
            is_split = bool(shares.min() < 0.5 < shares.max())
            found.append(
                Disagreement(
                    name, axis or None, size, float(shares.mean()), float(2 * unlike / (size * (size - 1))), is_split
                )
            )
    return sorted(found, key=lambda one: -round(one.disagreement, 12))


def _by_model_and_vignette(frame: pd.DataFrame) -> Floats:
    """Without the models that lack most of the vignettes."""
    table = vignette_shares(frame, ["model", "item_id"]).unstack()
    return np.asarray(table[table.notna().mean(axis=1) >= 0.5].dropna(axis=1, how="all"), dtype=np.float64)


def cronbach_alpha(table: Floats) -> float | None:
    """From the mean squares of models by vignettes. A missing cell is fitted from its row and column."""
    models, vignettes = table.shape
    missing = np.isnan(table)
    if (freedom := (models - 1) * (vignettes - 1) - int(missing.sum())) < 1:
        return None
    fitted = np.full(table.shape, np.nanmean(table))
    for _ in range(_FITTING_STEPS):
        filled = np.where(missing, fitted, table)
        fitted = filled.mean(axis=1, keepdims=True) + filled.mean(axis=0) - filled.mean()
    between = float((~missing).sum() / models * fitted.mean(axis=1).var(ddof=1))
    return 1 - float(np.nansum((table - fitted) ** 2)) / freedom / between if between > 1e-12 else None


def reliability(frame: pd.DataFrame, axis: str | None, aims: Sequence[float]) -> Reliability:
    table = _by_model_and_vignette(frame)
    alpha, (models, vignettes) = cronbach_alpha(table) if table.size else None, table.shape

    def needed(aim: float) -> int | None:
        """By the Spearman-Brown formula."""
        return max(1, math.ceil(vignettes * aim * (1 - alpha) / (alpha * (1 - aim)))) if alpha and alpha > 0 else None

    return Reliability(axis, models, vignettes, alpha, {f"{aim:g}": needed(aim) for aim in aims})


def facet_stability(main: pd.DataFrame, seed: int) -> Iterator[FacetStability]:
    for facet, own in main[main["facet"] != ""].groupby("facet"):
        if not (table := _by_model_and_vignette(own)).size:
            continue
        for factor in ("modality", "domain"):
            grid = make_grid(own, factor)[0]
            scores = grid.complete().scores() if grid else np.empty((0, 0))
            w = float(kendall_w(scores)) if min(scores.shape) > 1 else math.nan
            p = None if math.isnan(w) else p_value(w, null_w(scores, RESAMPLES, random_for(seed, facet, factor)))
            share, alpha = float(np.nanmean(table)), cronbach_alpha(table)
            yield FacetStability(facet, table.shape[1], share, alpha, factor, None if p is None else w, p)
