"""Comparing embeddings: which rows, and which options, belong together."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from checks._core import Encoder
from checks._stats.arrays import Floats, Ints
from checks._text.comparable import Text

Vectors = Any
_BLOCK = 1024


def embed(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    vectors = np.asarray(encoder.encode(texts), dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def whole_text(text: Text) -> str:
    """The question first, since encoders cut long texts short."""
    return " ".join([text.question, *(text.options or text.keyed), text.context]).strip()


def similarities(first: Vectors, second: Vectors) -> Iterator[tuple[int, Vectors]]:
    """The matrix of cosines, a block of rows at a time, each with its first row's number."""
    for start in range(0, len(first), _BLOCK):
        yield start, first[start : start + _BLOCK] @ second.T


def row_gains(sources: Vectors, targets: Vectors, pairs: int) -> tuple[Floats, Ints]:
    """For each of the first `pairs` rows: by how much both sides prefer another partner, and the target's best source."""
    own = np.einsum("ij,ij->i", sources[:pairs], targets[:pairs])
    best_target = np.concatenate([block.max(axis=1) for _, block in similarities(sources[:pairs], targets)])
    partners = np.concatenate([block.argmax(axis=1) for _, block in similarities(targets[:pairs], sources)])
    best_source = np.einsum("ij,ij->i", sources[partners], targets[:pairs])
    return np.minimum(best_target, best_source) - own, partners


def option_gain(sources: Vectors, targets: Vectors) -> tuple[float, list[int]]:
    """What the best matching of options gains over their order, and that matching."""
    from scipy.optimize import linear_sum_assignment

    cosines = sources @ targets.T
    rows, matching = linear_sum_assignment(cosines, maximize=True)
    return float(cosines[rows, matching].sum() - np.trace(cosines)), matching.tolist()
