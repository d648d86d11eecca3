"""The two forms in which texts are compared."""

from collections.abc import Iterable
from unicodedata import normalize


def tidy(text: str) -> str:
    """NFC, not NFKC, which would merge `2³` with `23`; and no edge whitespace."""
    return normalize("NFC", text).strip().replace("\r\n", "\n")


def loose(text: str) -> str:
    return " ".join(text.casefold().split())


def has_any(text: str, parts: Iterable[str]) -> bool:
    """Many times faster than a regular expression, so it often decides whether one is worth trying."""
    return any(map(text.__contains__, parts))
