"""A cross-validated linear classifier that sees the options and nothing else."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checks._stats.arrays import Bools, Floats, Ints
from checks._stats.ngrams import code_points, rolling, scramble
from checks._stats.similarity import components

FOLDS = 5
_FEATURE_BITS = 17
_GRAMS = (2, 3, 4)
_MOST_CHARACTERS = 160
_PENALTY = 1.0
_STEPS = 6
_BLOCK = 2000


def assign_folds(options: Sequence[str], counts: Ints, seed: int) -> tuple[Ints, str]:
    """A fold for each item, and how items were kept together.

    Items that share an option share a fold, or the classifier would be graded on what it memorised. Where that
    chains most items into one group, ever rarer options are allowed to cross folds.
    """
    size = len(counts)
    numbers: dict[str, int] = {}
    option = np.array([numbers.setdefault(text, len(numbers)) for text in options], dtype=np.int64)
    owner = np.repeat(np.arange(size), counts)
    uses = np.bincount(option)[option]
    first_owner = owner[np.unique(option, return_index=True)[1]][option]
    whole = np.add.reduceat(
        scramble(option.astype(np.uint32) + np.uint32(1)).astype(np.int64), np.cumsum(counts) - counts
    )
    _, first, inverse = np.unique(whole, return_index=True, return_inverse=True)
    same_set = np.stack([np.arange(size), first[inverse]], axis=1)
    groups, rule = np.arange(size), "none: most items have the same options"
    for most in (len(options), 20, 5, 2, 0):
        linked = uses <= most
        trial = components(size, np.concatenate([np.stack([owner[linked], first_owner[linked]], axis=1), same_set]))
        if np.bincount(trial).max() <= max(2, size / FOLDS):
            shared = "any shared option" if most == len(options) else f"a shared option used at most {most} times"
            groups, rule = trial, shared if most else "the same set of options"
            break
    sizes = np.bincount(groups, minlength=size)
    shuffled = np.random.RandomState(seed % 2**32).permutation(size)
    fold_of, loads = np.zeros(size, dtype=np.int64), [0] * FOLDS
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")][: np.count_nonzero(sizes)].tolist():
        fold_of[group] = lightest = loads.index(min(loads))
        loads[lightest] += int(sizes[group])
    return fold_of[groups], rule


def _grams(options: Sequence[str]) -> Any:
    half = _MOST_CHARACTERS // 2
    clipped = [text if len(text) <= _MOST_CHARACTERS else text[:half] + text[-half:] for text in options]
    points, lengths = code_points([f"\2{text}\3\0\0" for text in clipped])
    grams = rolling(points, max(_GRAMS))
    # An n-gram starts no later than the option's last character, so none reaches into the next option.
    inside = np.ones(len(points), dtype=bool)
    inside[(np.cumsum(lengths)[:, None] - np.arange(1, 4)).ravel()] = False
    return np.stack([scramble(grams[n - 1][inside]) for n in _GRAMS], axis=1).ravel() >> np.uint32(32 - _FEATURE_BITS)


def _features(options: Sequence[str]) -> Any:
    """Hashed character n-grams, weighted by rarity and scaled by the option's length.

    The matrix is filled in blocks, since temporaries of its own size would set the audit's peak memory.
    """
    from scipy.sparse import csr_array

    sizes = (np.fromiter(map(len, options), np.int64, len(options)).clip(max=_MOST_CHARACTERS) + 1) * len(_GRAMS)
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    index = np.int32 if bounds[-1] < 2**31 else np.int64
    columns, weights = np.empty(bounds[-1], index), np.empty(bounds[-1], np.float32)
    blocks = [(start, min(start + _BLOCK, len(options))) for start in range(0, len(options), _BLOCK)]
    frequency = np.zeros(1 << _FEATURE_BITS, np.int64)
    for start, stop in blocks:
        columns[bounds[start] : bounds[stop]] = own = _grams(options[start:stop])
        frequency += np.bincount(own, minlength=len(frequency))
    rarity = np.log1p(len(options) / (1 + frequency)).astype(np.float32)
    for start, stop in blocks:
        own = rarity.take(columns[bounds[start] : bounds[stop]])
        norms = np.sqrt(np.add.reduceat(own * own, bounds[start:stop] - bounds[start]))
        weights[bounds[start] : bounds[stop]] = own / np.repeat(norms, sizes[start:stop])
    return csr_array((weights, columns, bounds.astype(index)), shape=(len(options), 1 << _FEATURE_BITS))


def held_out_scores(options: Sequence[str], key: Bools, counts: Ints, folds: Ints) -> Floats:
    """Score each option with a ridge regression that never saw its fold.

    Features and targets are centred within each item, so only what tells an item's options apart is learnt. All
    folds are solved together by conjugate gradients.
    """
    matrix = _features(options)
    starts, fold = np.cumsum(counts) - counts, np.repeat(folds, counts)
    training = (fold[:, None] != np.arange(FOLDS)).astype(np.float32)
    share = (1 / counts[:, None]).astype(np.float32)

    def centred(values: Any) -> Any:
        return (values - np.repeat(np.add.reduceat(values, starts) * share, counts, axis=0)) * training

    def dot(first: Any, second: Any) -> Any:
        return np.einsum("ij,ij->j", first, second) + np.float32(1e-20)

    residual = matrix.T @ centred(key[:, None].astype(np.float32))
    direction, scores = residual.copy(), np.zeros((len(options), FOLDS), dtype=np.float32)
    norm = dot(residual, residual)
    for done in range(1, _STEPS + 1):
        image = matrix @ direction
        inner = centred(image)
        step = norm / (dot(inner, inner) + _PENALTY * dot(direction, direction))
        scores += step * image
        if done < _STEPS:
            residual -= step * (matrix.T @ inner + _PENALTY * direction)
            previous, norm = norm, dot(residual, residual)
            direction = residual + (norm / previous) * direction
    held_out: Floats = scores[np.arange(len(options)), fold].astype(np.float64)
    return held_out
