"""Text without case, spacing or punctuation, as UTF-8, and hashes of its runs of bytes.

Lengths are in bytes because a byte says about as much in each script: 16 are three English words, eight Russian
letters or five Korean syllables. Words would not do, since Korean spacing varies.
"""

import html
import re
from functools import cache
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

GRAM, SHORT_GRAM = 16, 8
BREAK = "\0"
"""Joins texts that are handled together. It is the only mark that `letters_of` keeps."""
Hashes = NDArray[np.uint64]

_FIRST, _SECOND = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)

# Common LaTeX commands are spared, so that excerpts stay readable.
_ESCAPE = re.compile(r"\\\\{0,7}(?:u([\da-fA-F]{4})|(?!text|right|(?:times|theta|tau|tan|rho|neq|nabla)\b)[nrt])")
_ENTITY = re.compile(r"&(?:amp;){0,2}(#?\w{1,12};)")
# Only the tags of page layout, and only well formed, so that `List<String>` and `a<b and c>d` stay as they are.
_TAG = re.compile(
    r"</?(?:[abipu]|br|button|code|d[dlt]|div|em|font|form|h[1-6r]|img|input|label|li|[ou]l|option|pre|section|span"
    r"|strong|su[bp]|t[dhr]|table|tbody)(\s+[\w:-]+=[^<>]{0,2000}|\s*/?)>",
    re.IGNORECASE,
)
_WORDED = re.compile(r"""\s(?:alt|title|value|data-[\w-]+)=\\*("[^"\n]*"|'[^'\n]*')""", re.IGNORECASE)


@cache
def _table() -> NDArray[np.uint16]:
    """Each UTF-16 unit's plain lower-case form, or 0xFFFF for one that is dropped."""

    def plain(mark: str) -> int:
        folded = normalize("NFKC", mark).lower().replace("ё", "е").replace("ς", "σ")[0]
        return ord(folded if folded.isalnum() and folded <= "\uffff" else mark) if mark.isalnum() else 0xFFFF

    return np.array([0, *(plain(chr(unit)) for unit in range(1, 0x10000))], dtype=np.uint16)


def _visible(text: str) -> str:
    return text if text.isprintable() else " "


def clean(text: str) -> str:
    """As a reader sees it, without JSON escapes, HTML entities and tags. Every line keeps its number."""
    if "\\" in text:
        text = _ESCAPE.sub(lambda match: _visible(chr(int(match[1], 16))) if match[1] else " ", text)
    if "&" in text:
        text = _ENTITY.sub(lambda match: _visible(html.unescape(f"&{match[1]}")), text)
    if "<" in text:
        text = _TAG.sub(lambda match: " ".join(["", *_WORDED.findall(match[1]), "\n" * match[1].count("\n")]), text)
    return normalize("NFC", text).replace(BREAK, " ")


def _units(text: str) -> NDArray[np.uint16]:
    return _table().take(np.frombuffer(text.encode("utf-16-le", "surrogatepass"), dtype=np.uint16))


def letters_of(text: str) -> bytes:
    """Of a `clean` text, or of several joined by `BREAK`."""
    units = _units(text)
    return str(units[units != 0xFFFF].data, "utf-16-le").encode()


def letters_of_each(texts: list[str]) -> list[bytes]:
    return letters_of(BREAK.join(map(clean, texts))).split(BREAK.encode()) if texts else []


def source_span(text: str, letters: bytes, start: int, end: int) -> tuple[int, int]:
    """Where the bytes from `start` to `end` of a text's letters stand in the text."""
    kept = np.flatnonzero(_units(text) != 0xFFFF)
    wide = text.encode("utf-16-le", "surrogatepass")
    first, last = (min(len(letters[:at].decode(errors="ignore")), len(kept) - 1) for at in (start, end))
    return len(wide[: 2 * kept[first]].decode("utf-16-le", "surrogatepass")), len(
        wide[: 2 * kept[last] + 2].decode("utf-16-le", "surrogatepass")
    )


def gram_hashes(letters: bytes, size: int = GRAM) -> Hashes:
    """The hash of the `size` bytes at each place. The high bits are the well-mixed ones."""
    words = np.ndarray((max(0, len(letters) - 7),), "<u8", letters, strides=(1,))
    hashes: Hashes = words * _FIRST
    if size == SHORT_GRAM:
        return hashes
    both: Hashes = hashes[:-8] ^ (hashes[8:] >> np.uint64(29)) ^ (hashes[8:] << np.uint64(35))
    both *= _SECOND
    return both
