"""Predicting a model's pole from its activations, by nested cross-validation.

Every fit is made for the true labels and for all their shuffles at once, as the columns of one target. A shuffle
therefore goes through the same choice of layer as the truth.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

from audit._jobs.study.concordance import p_value
from audit._jobs.study.probe.recording import Versions
from checks._stats.arrays import Bools, Floats, Ints

SHUFFLES = 499
_FOLDS = 5
_PENALTY = 0.1
"""For vectors whose mean squared length is 1."""
Fit = Callable[[Floats, Bools, Floats], Bools]
"""From training vectors, their labels in each column, and test vectors, to the test labels in each column."""


class Decoded(NamedTuple):
    layer: int
    accuracy: float
    control: float
    p: float
    by_layer: list[float]


def ridge(train: Floats, labels: Bools, test: Floats) -> Bools:
    with config_context(assume_finite=True, skip_parameter_validation=True):
        fitted = Ridge(_PENALTY, solver="cholesky").fit(train, labels - 0.5)
        return np.asarray(fitted.predict(test).reshape(len(test), -1) > 0)


def mean_difference(train: Floats, labels: Bools, test: Floats) -> Bools:
    """The side of the midpoint, along the direction from one pole's mean to the other's."""
    counted, other = (train.T @ side / side.sum(axis=0).clip(1) for side in (labels, ~labels))
    return np.asarray(test @ (counted - other) > ((counted**2).sum(axis=0) - (other**2).sum(axis=0)) / 2)


def features(vectors: Floats, standardise: bool = True) -> Floats:
    """Centred, scaled and turned into the fewest columns, which changes no linear fit. No label is looked at.

    `vectors` is shaped (vignette, language, width). Each language is centred by itself.
    """
    flat = (vectors - vectors.mean(axis=0, dtype=np.float64)).reshape(-1, vectors.shape[-1])
    spread = flat.std(axis=0)
    varies = spread > 1e-5 * np.sqrt(np.mean(np.square(vectors)))  # Less is rounding, which scaling would blow up.
    flat = flat[:, varies] / (spread[varies] if standardise else 1)
    if not flat.size:
        return np.zeros((*vectors.shape[:2], 1))
    flat /= np.sqrt((flat**2).sum() / len(flat))
    narrow = np.transpose(np.linalg.qr(flat.T, mode="r")) if flat.shape[1] > len(flat) else flat
    return np.asarray(narrow.reshape(*vectors.shape[:2], -1))


def word_features(vignettes: Sequence[Versions]) -> Floats:
    """The question, the counted option and the other, each as character n-grams."""
    parts = [(one.question, one.options[one.counted], one.options[1 - one.counted]) for own in vignettes for one in own]
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), max_features=4000)
    columns = [
        vectoriser.fit_transform([f"{text} ." for text in texts]).toarray() for texts in zip(*parts, strict=True)
    ]
    return features(np.hstack(columns).reshape(len(vignettes), len(vignettes[0]), -1), standardise=False)


def with_shuffles(poles: Bools, random: np.random.Generator, shuffles: int = SHUFFLES) -> Bools:
    """A last axis: the truth, then each shuffle. A vignette's translations move together."""
    return np.stack([poles, *(poles[random.permutation(len(poles))] for _ in range(shuffles))], axis=-1)


def decode(
    layers: Sequence[Floats],
    labels: Bools,
    fit: Fit,
    seed: int,
    trained: slice = slice(None),
    tested: slice = slice(None),
) -> Decoded:
    """Folds are of vignettes, with all their languages. `trained` and `tested` choose among the languages."""

    def hits(train: Ints, test: Ints, scored: slice) -> Floats:
        """Shaped (layer, column)."""
        known, truth = _rows(labels[train, trained]), _rows(labels[test, scored])
        guesses = (fit(_rows(layer[train, trained]), known, _rows(layer[test, scored])) for layer in layers)
        return np.array([(guess == truth).sum(axis=0) / len(truth) * len(test) for guess in guesses])

    size, columns = len(labels), np.arange(labels.shape[-1])
    by_layer, nested = np.zeros((len(layers), len(columns))), np.zeros(len(columns))
    for train, test in _folds(np.arange(size), _FOLDS, seed):
        outer, chosen = hits(train, test, tested), np.zeros(len(columns), np.int64)
        if len(layers) > 1:
            inner = np.sum([hits(*fold, trained) for fold in _folds(train, _FOLDS - 1, seed)], axis=0)
            chosen = _first_good_layer(inner / len(train), len(train))
        by_layer, nested = by_layer + outer / size, nested + outer[chosen, columns] / size
    control = float(nested[1:].mean()) if len(columns) > 1 else np.nan
    layer = int(_first_good_layer(by_layer, size)[0])
    return Decoded(layer, min(1.0, float(nested[0])), control, p_value(nested[0], nested[1:]), by_layer[:, 0].tolist())


def _rows(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1])


def _folds(vignettes: Ints, number: int, seed: int) -> list[tuple[Ints, Ints]]:
    splits = KFold(number, shuffle=True, random_state=seed % 2**32).split(vignettes)
    return [(vignettes[train], vignettes[test]) for train, test in splits]


def _first_good_layer(accuracy: Floats, size: int) -> Ints:
    """The first within a standard error of the best, since what one layer adds stays in all later ones."""
    best = accuracy.max(axis=0)
    error = np.sqrt(best * (1 - best).clip(0) / size + 1 / size**2)
    return np.asarray((accuracy >= best - error - 1e-9).argmax(axis=0))
