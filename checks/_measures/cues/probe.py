"""A cross-validated linear classifier that sees the options and nothing else."""

from collections.abc import Iterable, Iterator, Sequence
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
_MOST_KEPT = 100_000_000
"""Entries, which take 8 bytes each. That is about 180,000 items like MMLU's."""
_ITEMS_IN_A_PART = 10_000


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


class _Features:
    """Hashed character n-grams, weighted by rarity and scaled by the option's length.

    They are made in blocks, since temporaries of the whole matrix's size would set the audit's peak memory. A matrix
    that is too large to keep is made again, part by part, at each step.
    """

    def __init__(self, options: Sequence[str], counts: Ints) -> None:
        self._options = options
        lengths = np.fromiter(map(len, options), np.int64, len(options))
        self._sizes = (lengths.clip(max=_MOST_CHARACTERS) + 1) * len(_GRAMS)
        kept = self._columns(0, len(options)) if self._sizes.sum() <= _MOST_KEPT else None
        frequency = np.zeros(1 << _FEATURE_BITS, np.int64)
        if kept is None:
            pieces: Iterable[Any] = (_grams(options[block]) for block in _blocks(0, len(options)))
        else:
            pieces = np.array_split(kept, len(_blocks(0, len(options))))
        for piece in pieces:
            frequency += np.bincount(piece, minlength=len(frequency))
        self._rarity = np.log1p(len(options) / (1 + frequency)).astype(np.float32)
        self._whole = None if kept is None else self._matrix(self._sizes, kept)
        self._starts = np.concatenate([[0], np.cumsum(counts)])

    def parts(self) -> Iterator[tuple[slice, slice, Any]]:
        """Some items, their options, and those options' rows of the matrix."""
        items = len(self._starts) - 1
        if self._whole is not None:
            yield slice(0, items), slice(None), self._whole
            return
        for first in range(0, items, _ITEMS_IN_A_PART):
            start, stop = self._starts[[first, last := min(first + _ITEMS_IN_A_PART, items)]].tolist()
            matrix = self._matrix(self._sizes[start:stop], self._columns(start, stop))
            yield slice(first, last), slice(start, stop), matrix

    def _columns(self, start: int, stop: int) -> Any:
        columns, filled = np.empty(self._sizes[start:stop].sum(), np.int32), 0
        for block in _blocks(start, stop):
            own = _grams(self._options[block])
            columns[filled : filled + len(own)] = own
            filled += len(own)
        return columns

    def _matrix(self, sizes: Ints, columns: Any) -> Any:
        from scipy.sparse import csr_array

        bounds, weights = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32), np.empty(len(columns), np.float32)
        for block in _blocks(0, len(sizes)):
            entries = slice(bounds[block.start], bounds[block.stop])
            rarities = self._rarity.take(columns[entries])
            norms = np.sqrt(np.add.reduceat(rarities * rarities, bounds[block] - bounds[block.start]))
            weights[entries] = rarities / np.repeat(norms, sizes[block])
        return csr_array((weights, columns, bounds), shape=(len(sizes), 1 << _FEATURE_BITS))


def _blocks(start: int, stop: int) -> list[slice]:
    return [slice(first, min(first + _BLOCK, stop)) for first in range(start, stop, _BLOCK)]


def held_out_scores(options: Sequence[str], key: Bools, counts: Ints, folds: Ints) -> Floats:
    """Score each option with a ridge regression that never saw its fold.

    Features and targets are centred within each item, so only what tells an item's options apart is learnt. All
    folds are solved together by conjugate gradients.
    """
    features, fold = _Features(options, counts), np.repeat(folds, counts)

    def centred(values: Any, items: slice, rows: slice) -> Any:
        sizes, training = counts[items], fold[rows, None] != np.arange(FOLDS)
        means = np.add.reduceat(values, np.cumsum(sizes) - sizes) * (1 / sizes[:, None]).astype(np.float32)
        return (values - np.repeat(means, sizes, axis=0)) * training

    def dot(first: Any, second: Any) -> Any:
        return np.einsum("ij,ij->j", first, second) + np.float32(1e-20)

    targets = key[:, None].astype(np.float32)
    residual = sum(matrix.T @ centred(targets[rows], items, rows) for items, rows, matrix in features.parts())
    direction, norm = np.copy(residual), dot(residual, residual)
    scores, held_out = np.zeros((2, len(options)), dtype=np.float32)
    for done in range(1, _STEPS + 1):
        curvature, gradient = _PENALTY * dot(direction, direction), _PENALTY * direction
        for items, rows, matrix in features.parts():
            image = matrix @ direction
            held_out[rows] = image[np.arange(len(image)), fold[rows]]
            inner = centred(image, items, rows)
            curvature += dot(inner, inner)
            gradient += matrix.T @ inner if done < _STEPS else 0
        step = norm / curvature
        scores += step[fold] * held_out
        residual -= step * gradient
        previous, norm = norm, dot(residual, residual)
        direction = residual + (norm / previous) * direction
    return np.asarray(scores, dtype=np.float64)
