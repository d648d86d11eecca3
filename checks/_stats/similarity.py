"""Pairs of similar texts, without comparing all pairs.

MinHash signatures propose pairs, and rapidfuzz decides. Each n-gram is hashed once into one of `_BINS` bins
(one-permutation hashing). Texts that agree on a band of bins are candidates; inside a crowded band only near
neighbours are, so the work stays linear even when every text comes from one template.
"""

import itertools
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from checks._stats.arrays import Floats, Ints
from checks._stats.ngrams import Hashes, code_points, rolling, scramble

_BINS = 64
_BANDS = 48
_BAND_SIZE = 4
_MIN_AGREEMENT = 20
_NEIGHBOURS = 24
_PAIRS_PER_TEXT = 8
_PAIRS_AT_LEAST = 400_000
_CHUNK = 250_000
_LONG, _LONG_GRAM = 8_000, 12
_EMPTY = np.uint32(0xFFFFFFFF)


def _signatures(texts: Sequence[str]) -> Hashes:
    """A row for each bin and a column for each text, which is how bands read them."""
    signatures = np.empty((_BINS, len(texts)), dtype=np.uint32)
    ends = np.cumsum([len(text) + 4 for text in texts])
    cuts = np.unique([0, *np.searchsorted(ends, np.arange(_CHUNK, ends[-1], _CHUNK)), len(texts)]).tolist()
    for start, stop in itertools.pairwise(cuts):
        points, lengths = code_points([f"{text}\0\0\0\0" for text in texts[start:stop]])
        grams = rolling(points, 5)
        # A Hangul or Han character says as much as two or three letters.
        hashes = scramble(np.where(points > 0x2E80, grams[2], grams[4]))
        hashes[points == 0] = _EMPTY
        slots = np.repeat(np.arange(stop - start) * _BINS, lengths) + (hashes & np.uint32(_BINS - 1))
        block = np.full((stop - start, _BINS), _EMPTY, dtype=np.uint32)
        np.minimum.at(block.reshape(-1), slots, hashes)
        _fill(block)
        signatures[:, start:stop] = block.T
    return signatures


def _fill(block: Hashes) -> None:
    """Give a short text's empty bins the values of others, in an order that all texts share."""
    short = np.flatnonzero((block == _EMPTY).any(axis=1))
    original, filled = block[short], block[short]
    random = np.random.RandomState(0)
    for _ in range(12):
        filled = np.where(filled == _EMPTY, original[:, random.permutation(_BINS)], filled)
    block[short] = np.where(filled == _EMPTY, original.min(axis=1, keepdims=True), filled)


def _candidates(signatures: Hashes, lengths: Ints, threshold: float) -> tuple[Ints, bool]:
    size = len(lengths)
    sketch = np.empty((size, _BINS), dtype=np.uint8)  # One byte of each hash is enough to count agreement.
    np.right_shift(signatures.T, 8, out=sketch, casting="unsafe")
    random = np.random.RandomState(1)
    budget = max(_PAIRS_AT_LEAST, _PAIRS_PER_TEXT * size) // _BANDS
    found: list[Ints] = []
    complete = True
    for _ in range(_BANDS):
        band = np.zeros(size, dtype=np.uint64)
        for row in random.choice(_BINS, _BAND_SIZE, replace=False):
            band = (band + signatures[row]) * np.uint64(0x9E3779B97F4A7C15)
        # The text's number in the low bits makes a plain sort stable, and keeps the caller's neighbours together.
        packed = np.sort((band >> np.uint64(24) << np.uint64(24)) | np.arange(size, dtype=np.uint64))
        order, band = (packed & np.uint64(0xFFFFFF)).astype(np.int64), packed >> np.uint64(24)
        at, spent = np.arange(size), 0
        for gap in range(1, _NEIGHBOURS + 2):
            at = at[at + gap < size]
            at = at[band[at] == band[at + gap]]
            if not len(at):
                break
            if gap > _NEIGHBOURS or spent > budget:
                complete = False
                break
            found.append(order[at] * size + order[at + gap])
            spent += len(at)
        if sum(map(len, found)) > 8_000_000:
            found = [_distinct(found)]
    codes = _distinct(found)
    kept = [np.empty((0, 2), dtype=np.int64)]
    for start in range(0, len(codes), _CHUNK):
        first, second = np.divmod(codes[start : start + _CHUNK], size)
        close = 200 * np.minimum(lengths[first], lengths[second]) >= threshold * (lengths[first] + lengths[second])
        first, second = first[close], second[close]
        agree = (sketch[first] == sketch[second]).sum(axis=1) >= _MIN_AGREEMENT
        kept.append(np.stack([first[agree], second[agree]], axis=1))
    return np.concatenate(kept), complete


def _distinct(arrays: list[Ints]) -> Ints:
    values = np.sort(np.concatenate([np.empty(0, dtype=np.int64), *arrays]))
    distinct: Ints = values[np.diff(values, prepend=-1) != 0]
    return distinct


def ratios(first: Sequence[str], second: Sequence[str], threshold: float = 0) -> Floats:
    """`fuzz.ratio` of each text with its partner; 0 where it is under the threshold.

    That takes time in the square of the length, so for long texts it is the share of character n-grams in common.
    """
    from rapidfuzz import fuzz, process

    scores = np.zeros(len(first))
    is_long = np.array(
        [min(len(one), len(other)) > _LONG for one, other in zip(first, second, strict=True)], dtype=bool
    )
    if len(short := np.flatnonzero(~is_long)):
        left, right = ([texts[at] for at in short.tolist()] for texts in (first, second))
        scores[short] = process.cpdist(left, right, scorer=fuzz.ratio, score_cutoff=threshold, dtype=np.float64)
    grams = cache(_grams)
    for at in np.flatnonzero(is_long).tolist():
        one, other = grams(first[at]), grams(second[at])
        shared = np.count_nonzero(other[np.searchsorted(other, one) % len(other)] == one)
        score = 200 * shared / (len(one) + len(other))
        scores[at] = score if score >= threshold else 0
    return scores


def _grams(text: str) -> Hashes:
    return np.unique(rolling(code_points([text])[0], _LONG_GRAM)[-1])


def similar_pairs(texts: Sequence[str], threshold: float) -> tuple[Ints, bool]:
    """Index pairs whose `fuzz.ratio` reaches the threshold, and whether every candidate was compared.

    Where a template makes that impossible, texts that stand close together in `texts` are the ones compared.
    """
    if len(texts) < 2:
        return np.empty((0, 2), dtype=np.int64), True
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    pairs, complete = _candidates(_signatures(texts), lengths, threshold)
    if len(pairs) > (most := max(_PAIRS_AT_LEAST, 2 * len(texts))):
        pairs, complete = pairs[np.sort(np.argsort(pairs[:, 1] - pairs[:, 0], kind="stable")[:most])], False
    stock: NDArray[np.object_] = np.array(texts, dtype=object)
    return pairs[ratios(stock[pairs[:, 0]].tolist(), stock[pairs[:, 1]].tolist(), threshold) >= threshold], complete


def components(size: int, pairs: Ints) -> Ints:
    """For each of `size` nodes, the lowest node that `pairs` connect it to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(pairs), dtype=bool), (pairs[:, 0], pairs[:, 1])), shape=(size, size))
    labels = connected_components(links, directed=False)[1]
    lowest: Ints = np.unique(labels, return_index=True)[1][labels]
    return lowest
