"""The two forms in which texts are compared."""

from unicodedata import normalize


def tidy(text: str) -> str:
    """NFC, not NFKC, which would merge `2³` with `23`; and no edge whitespace."""
    return normalize("NFC", text).strip().replace("\r\n", "\n")


def loose(text: str) -> str:
    return " ".join(text.casefold().split())
