"""How alike two models' activations are."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

from audit._jobs.study.concordance import p_value
from audit._jobs.study.probe.decoding import SHUFFLES, with_shuffles
from audit._jobs.study.probe.figures import Alignment, Similarity
from checks._stats.arrays import Bools, Floats

_FEWEST_VIGNETTES = 4
_MANY_VIGNETTES = 1000


def _distance_ranks(vectors: Floats) -> Floats:
    ranks = rankdata(pdist(vectors, "correlation"))
    return np.asarray(squareform(ranks - ranks.mean()))


def _centred_gram(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    return np.asarray(centred @ centred.T)


def _unbiased_gram(vectors: Floats) -> Floats:
    """U-centred (Székely and Rizzo, 2014). Without the diagonal, wide matrices of noise no longer look alike."""
    gram, size = _centred_gram(vectors), len(vectors)
    np.fill_diagonal(gram, 0)
    sums = gram.sum(axis=0) / (size - 2)
    gram += sums.sum() / (size - 1) - sums - sums[:, None]
    np.fill_diagonal(gram, 0)
    return gram


_MEASURES: dict[str, Callable[[Floats], Floats]] = {
    "rsa": _distance_ranks,
    "cka": _unbiased_gram,
    "cka_biased": _centred_gram,
}
"""Each measure is the cosine between two such matrices. RSA is Spearman's correlation of correlation distances."""


def similarity(models: list[str], sides: Sequence[Floats], random: np.random.Generator) -> Similarity:
    """Each side is shaped (vignette, width)."""
    size, values, nulls, tests = len(sides[0]), {}, {}, {}
    if size < _FEWEST_VIGNETTES or any(np.allclose(side, side[0], rtol=1e-5, atol=0) for side in sides):
        return Similarity(models)
    orders = [random.permutation(size) for _ in range(SHUFFLES if size < _MANY_VIGNETTES else 99)]
    for name, matrix in _MEASURES.items():
        first, second = (matrix(side.astype(np.float64)) for side in sides)
        if (scale := np.linalg.norm(first) * np.linalg.norm(second)) > 0:
            null = np.array([np.vdot(first, second[np.ix_(order, order)]) for order in orders]) / scale
            values[name] = float(np.vdot(first, second) / scale)
            nulls[name], tests[name] = float(null.mean()), p_value(values[name], null)
    return Similarity(models, values.get("rsa"), values.get("cka"), values.get("cka_biased"), nulls, tests)


def alignment(
    models: list[str], axis: str | None, sides: Sequence[Floats], poles: Sequence[Bools], random: np.random.Generator
) -> Alignment | None:
    """Both models' labels get the same shuffle, so the null keeps whatever geometry the models share anyway."""
    labels = with_shuffles(np.stack(poles, axis=1), random).transpose(1, 0, 2)
    first, second = (
        side.astype(np.float64).T @ (own / own.sum(axis=0) - ~own / (~own).sum(axis=0))
        for side, own in zip(sides, labels, strict=True)
    )
    lengths = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=0)
    if lengths[0] < 1e-12:
        return None
    cosines = (first * second).sum(axis=0) / lengths.clip(1e-12)
    cosine, null = float(cosines[0]), cosines[1:]
    return Alignment(
        models=models,
        axis=axis,
        cosine=cosine,
        z_random=cosine * float(np.sqrt(len(first))),
        null_mean=float(null.mean()),
        z=float((cosine - null.mean()) / null.std()) if null.std() > 1e-9 else None,
        p=p_value(cosine, null),
    )
