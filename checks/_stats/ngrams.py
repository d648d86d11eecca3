"""Hashed character n-grams of many texts at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]

_STEP = np.uint32(0x01000193)


def code_points(texts: Sequence[str]) -> tuple[Hashes, NDArray[np.int64]]:
    """All characters in one array, and each text's length."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    return points, np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))


def scramble(hashes: Hashes) -> Hashes:
    """Spread every input bit over the output (MurmurHash3's finaliser)."""
    mixed = hashes ^ (hashes >> np.uint32(16))
    mixed *= np.uint32(0x85EBCA6B)
    mixed ^= mixed >> np.uint32(13)
    mixed *= np.uint32(0xC2B2AE35)
    mixed ^= mixed >> np.uint32(16)
    return mixed


def rolling(points: Hashes, longest: int) -> list[Hashes]:
    """For each n from 1, the unscrambled hash of the n characters at each place. The array ends in zeros."""
    padded = np.concatenate([points, np.zeros(longest, dtype=np.uint32)])
    found = [points + np.uint32(0x9E3779B9)]
    for offset in range(1, longest):
        found.append((found[-1] * _STEP) ^ padded[offset : offset + len(points)])
    return found
