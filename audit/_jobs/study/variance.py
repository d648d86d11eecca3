"""Where the variance of the responses comes from.

Two responses covary by the components of whatever they share: the model, the vignette, the language, or several at
once. So the mean product of the pairs that share exactly some facets gives the sum of those components. On a balanced
table this equals the analysis of variance's estimate, and it needs no balance.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

import numpy as np
import pandas as pd

from audit._jobs.study.figures import VarianceShare
from audit._jobs.study.panel import at_condition
from checks._stats.arrays import Floats

_SOURCES = {
    "model": "model",
    "item_id": "vignette",
    "modality": "modality",
    "domain": "domain",
    "language": "language",
    "variant": "wording",
    "order": "order",
}
_RANDOM = ("model", "item_id")
"""These stand for others like them. The other facets' levels are all that there are."""
Facets = frozenset[str]


def crossed_part(frame: pd.DataFrame, condition: Mapping[str, str]) -> pd.DataFrame:
    """Languages and wordings vary where half of the models have them all, and then only those models count.

    Otherwise a difference between the models that took Russian and the rest would pass for an effect of language.
    """
    frame = at_condition(frame, {"temperature": condition["temperature"]})
    for name in (name for name in condition if name != "temperature"):
        levels = frame.groupby("model")[name].nunique()
        complete = levels.index[levels == frame[name].nunique()]
        is_common = len(complete) >= max(min(2, len(levels)), len(levels) / 2)
        frame = frame[frame["model"].isin(complete) if is_common else frame[name] == condition[name]]
    return frame


def variance_shares(frame: pd.DataFrame, axis: str | None) -> Iterator[VarianceShare]:
    if frame["counted"].nunique() < 2:
        return
    by_source: dict[str, float] = defaultdict(float)
    for facets, variance in components(frame).items():
        by_source[_source(facets)] += variance
    sizes = {source: max(variance, 0.0) for source, variance in by_source.items()}
    for source in sorted(sizes, key=lambda source: -round(sizes[source], 12)):
        yield VarianceShare(axis, source, sizes[source] / sum(sizes.values()), sizes[source])


def _source(facets: Facets) -> str:
    names = [name for column, name in _SOURCES.items() if column in facets]
    if not names:
        return min(facets)
    return " x ".join(names) if len(names) <= 2 else "other interactions"


def components(frame: pd.DataFrame) -> dict[Facets, float]:
    """A component for each set of facets. What is left is `run`, or `residual` where nothing was asked twice."""
    frame = frame.sort_values([*_SOURCES, "counted"])  # So that the order of the rows cannot show in the last digits.
    codes = {name: pd.factorize(frame[name], sort=True)[0] for name in _SOURCES if frame[name].nunique() > 1}
    nested = {name for name in codes if (frame.groupby("item_id")[name].nunique() == 1).all()} - {"item_id", "model"}
    values = (frame["counted"] - frame["counted"].mean()).to_numpy(np.float64)
    # Responses to one vignette always share its domain and its modality.
    patterns = [one for one in _subsets(list(codes)) if "item_id" not in one or nested <= one]
    covariances = _covariances(values, codes, patterns)
    found: dict[Facets, float] = {}
    for pattern, covariance in covariances.items():
        found[pattern] = covariance - sum(size for part, size in found.items() if part < pattern)
    rest = float((values**2).mean()) - sum(found.values())
    for name in (name for name in codes if name not in _RANDOM):
        _as_fixed(found, name, frame[name].nunique(), is_nested=name in nested)
    named = {(one - nested if "item_id" in one else one): size for one, size in found.items() if one}
    return named | {frozenset(["run" if patterns[-1] in covariances else "residual"]): rest}


def _subsets(names: Sequence[str]) -> list[Facets]:
    """The smallest first."""
    return list(map(frozenset, chain.from_iterable(combinations(names, size) for size in range(len(names) + 1))))


def _covariances(values: Floats, codes: Mapping[str, Floats], patterns: Sequence[Facets]) -> dict[Facets, float]:
    """The mean product of the pairs that share exactly a pattern's facets, for the patterns that have such pairs."""
    exact: dict[Facets, Floats] = {}
    for pattern in reversed(patterns):
        group = np.zeros(len(values), np.int64)
        for name in sorted(pattern):
            group = pd.factorize(group * (codes[name].max() + 1) + codes[name])[0]
        products = (np.bincount(group, values) ** 2).sum() - (values**2).sum()
        pairs = (np.bincount(group) ** 2).sum() - len(values)
        exact[pattern] = np.array([products, pairs]) - sum(sums for wider, sums in exact.items() if wider > pattern)
    return {one: float(exact[one][0] / exact[one][1]) for one in patterns if exact[one][1] > 0.5}


def _as_fixed(found: dict[Facets, float], name: str, levels: int, is_nested: bool) -> None:
    """An effect's mean over all the levels of a fixed facet belongs to the same effect without that facet."""
    for pattern in [one for one in found if name in one and not (is_nested and "item_id" in one)]:
        mean = found[pattern] / levels
        found[pattern] -= mean
        found[pattern - {name}] = found.get(pattern - {name}, 0.0) + mean
