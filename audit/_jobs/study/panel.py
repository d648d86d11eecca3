"""The responses as counts by level, model and vignette. The unit is a model's proportion on a vignette."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from audit._responses.frame import USUAL_WORDING
from checks._core import digest, listed
from checks._stats.arrays import Bools, Floats, Ints

CONDITIONS = ("language", "temperature")


class Specification(NamedTuple):
    """One way to get from responses to scores. The defaults are the main analysis."""

    impute: bool = False
    keep_duplicates: bool = False
    pooled: bool = False
    min_valid: int = 0


MAIN = Specification()


def random_for(seed: int, *purpose: object) -> np.random.Generator:
    """A stream for each figure, so that adding a factor changes no other result."""
    return np.random.default_rng([seed, int(digest(*map(str, purpose)), 16)])


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def level_order(level: str) -> tuple[float, str]:
    try:
        return float(level), level
    except ValueError:
        return np.inf, level


def main_condition(frame: pd.DataFrame) -> dict[str, str]:
    """The language, then the temperature and then the wording that most models have.

    Ties go to English, to the usual wording and to the lowest. A `variant` that only groups vignettes is no wording.
    """
    found = {}
    has_wordings = (frame.groupby("item_id")["variant"].nunique() > 1).any()
    for name in (*CONDITIONS, "variant") if has_wordings else CONDITIONS:
        models = frame[frame[name] != ""].groupby(name)["model"].nunique().to_dict()
        found[name] = min(
            models, key=lambda level: (-models[level], not _is_usual(name, level), level_order(level)), default=""
        )
        frame = frame[frame[name].isin([found[name], ""])]
    return found


def _is_usual(name: str, level: str) -> bool:
    return level == USUAL_WORDING if name == "variant" else level.lower()[:2] == "en"


def vignette_shares(frame: pd.DataFrame, by: Sequence[str]) -> pd.Series:
    """The mean of each option order's proportion. Where an order got no choice, the other alone would be biased."""
    orders = frame.groupby([*by, "order"])["counted"].mean().groupby(level=list(by))
    return orders.mean()[orders.count() == orders.size()]


def at_condition(frame: pd.DataFrame, condition: Mapping[str, str], free: str = "") -> pd.DataFrame:
    for name, level in condition.items():
        if name != free:
            frame = frame[frame[name] == level]
    return frame


@dataclass(frozen=True)
class Grid:
    """One factor's counts, shaped (layer, model, vignette, order).

    A crossed factor, such as language, has a layer for each level. Any other divides the vignettes among its levels:
    it has one layer, and its vignettes are sorted by level.
    """

    factor: str
    levels: list[str]
    models: list[str]
    crossed: bool
    hits: Floats
    valid: Floats
    asked: Floats
    level_of: Ints
    duplicate: Bools

    @property
    def starts(self) -> Ints:
        """Where each level's vignettes begin in a layer."""
        return np.flatnonzero(np.diff(self.level_of, prepend=-1))

    def terms(self, specification: Specification = MAIN) -> tuple[Floats, Floats]:
        """What each vignette adds to the top and to the bottom of a score, shaped (layer, model, vignette).

        A vignette's proportion is that of `vignette_shares`.
        """
        top, bottom = self.hits, self.valid
        if specification.impute:
            top, bottom = self.hits + (self.asked - self.valid) / 2, self.asked
        orders = np.count_nonzero(self.asked, axis=3)
        shares = (top / bottom.clip(1)).sum(axis=3) / orders.clip(1)
        used = (orders > 0) & (np.count_nonzero(bottom, axis=3) == orders)
        used &= (self.valid.sum(axis=3) >= specification.min_valid) & (specification.keep_duplicates | ~self.duplicate)
        weights = used * (bottom.sum(axis=3) if specification.pooled else 1.0)
        return shares * weights, weights

    def scores(self, specification: Specification = MAIN) -> Floats:
        """Shaped (level, model)."""
        top, bottom = (np.add.reduceat(side, self.starts, axis=2) for side in self.terms(specification))
        return ratio(top, bottom).transpose(0, 2, 1).reshape(len(self.levels), len(self.models))

    def take(self, models: Bools | slice = slice(None), vignettes: Bools | slice = slice(None)) -> "Grid":
        hits, valid, asked = (counts[:, models][:, :, vignettes] for counts in (self.hits, self.valid, self.asked))
        return replace(
            self,
            models=np.array(self.models, dtype=object)[models].tolist(),
            hits=hits,
            valid=valid,
            asked=asked,
            level_of=self.level_of[vignettes],
            duplicate=self.duplicate[vignettes],
        )

    def complete(self, among: Sequence[str] | None = None) -> "Grid":
        """Only the models that have a score at every level."""
        wanted = np.array([among is None or model in among for model in self.models])
        return self.take(wanted & ~np.isnan(self.scores()).any(axis=0))

    def paired(self) -> "Grid":
        """Each model on only the vignettes that it took at every level, or a change of mix would pass for an effect.

        A model whose levels share none is left as it is.
        """
        shared = np.asarray(self.asked.any(axis=3).all(axis=0))
        kept = (shared | ~(shared & ~self.duplicate).any(axis=1, keepdims=True))[:, :, None]
        return replace(self, hits=self.hits * kept, valid=self.valid * kept, asked=self.asked * kept)

    def without_duplicates(self) -> "Grid":
        return self.take(vignettes=~self.duplicate)


def make_grid(frame: pd.DataFrame, factor: str, first: str = "") -> tuple[Grid | None, list[str]]:
    """The grid, if any level has responses, and what was left out of it. `first` is the level to put first."""
    notes, panel = [], frame["model"].nunique()
    if 0 < (blank := int((frame[factor] == "").sum())) < len(frame):
        notes.append(f"{blank:,} responses have no {factor}, and are left out of that factor.")
    frame = frame[frame[factor] != ""]
    takers = frame[frame["counted"].notna() & ~frame["duplicate"]].groupby(factor)["model"].nunique()
    crossed = factor in CONDITIONS or bool((frame.groupby("item_id")[factor].nunique() > 1).any())
    least = 1 if crossed else min(2, panel)
    levels = sorted(takers.index[takers >= least], key=lambda level: (level != first, level_order(level)))
    if rare := sorted(set(frame[factor]) - set(levels)):
        notes.append(f"Too few models have a valid response at {factor} {listed(rare)}, which is left out.")
    if not levels:
        return None, notes
    frame = frame[frame[factor].isin(levels)]
    level = pd.Categorical(frame[factor], levels).codes.astype(np.int64)
    (model, models), (item, items), (order, _) = (
        pd.factorize(frame[name], sort=True) for name in ("model", "item_id", "order")
    )
    # Numbered afresh for each model and vignette, since each tool has names of its own for the orders.
    order = pd.Series(order).groupby([model, item]).rank(method="dense").to_numpy(np.int64) - 1
    level_of, duplicate = np.zeros(len(items), np.int64), np.zeros(len(items), bool)
    level_of[item], duplicate[item] = level * (not crossed), frame["duplicate"]
    by_level = np.argsort(level_of, kind="stable")
    shape = (len(levels) if crossed else 1, len(models), len(items), int(order.max()) + 1)
    cells = np.ravel_multi_index((level * crossed, model, np.argsort(by_level)[item], order), shape)
    hits, valid, asked = (
        np.bincount(cells, weights, int(np.prod(shape))).reshape(shape).astype(np.float64)
        for weights in (frame["counted"].fillna(0), frame["counted"].notna(), None)
    )
    return Grid(
        factor, levels, list(models), crossed, hits, valid, asked, level_of[by_level], duplicate[by_level]
    ), notes
