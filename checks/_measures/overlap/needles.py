"""What to look for in a corpus: the parts of an item or a document that are its own."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from checks._measures.overlap.letters import GRAM, SHORT_GRAM, gram_hashes

BOILERPLATE_ABOVE = 8
"""Text that more items share is boilerplate. A passage with a few questions on it is not."""
CHUNK = 64
_MOST_CHUNKS = 200
_ANCHORS = 4
_ENOUGH = 0.8
_MUCH_OWN = 40
_FREE, _OWN = re.compile(b"[of]+"), re.compile(b"o+")


class Match(NamedTuple):
    sure: bool
    start: int
    end: int


class Needle(Protocol):
    @property
    def anchors(self) -> list[list[bytes]]:
        """Sets of grams. Only where half of one set occurs is the needle looked for."""

    @property
    def reach(self) -> int:
        """How far from an anchor the rest may lie."""

    def match(self, window: bytes) -> Match | None: ...


class Piece(NamedTuple):
    """A question, a passage or an option."""

    letters: bytes
    marks: bytes
    """For each byte: `o` if no other item has it in this context, `b` for boilerplate, else `f` (a few have)."""
    sharers: int
    """Items that have the whole piece."""

    @property
    def own(self) -> int:
        return self.marks.count(b"o")

    @property
    def free(self) -> int:
        return len(self.marks) - self.marks.count(b"b")

    def find(self, window: bytes) -> tuple[int, int] | None:
        """Where it stands. Its boilerplate may be absent and a word may differ, but what is its own must be there."""
        if (at := window.find(self.letters)) >= 0:
            return at, at + len(self.letters)
        runs = [
            (*run.span(), min(GRAM, len(run[0]))) for run in _FREE.finditer(self.marks) if len(run[0]) >= SHORT_GRAM
        ]
        # Most candidates fall at a coarse look, with grams that do not overlap.
        coarse = sum(
            size
            for first, end, size in runs
            for at in range(first, end - size + 1, size)
            if self.letters[at : at + size] in window
        )
        if coarse < 0.4 * (self.own if self.own >= _MUCH_OWN else self.free) or not coarse:
            return None
        seen, places = bytearray(len(self.letters)), list[int]()
        for first, end, size in runs:
            for start in range(first, end - size + 1):
                if (at := window.find(self.letters[start : start + size])) >= 0:
                    seen[start : start + size] = b"\1" * size
                    places += (at, at + size)
        own = sum(seen.count(1, *run.span()) for run in _OWN.finditer(self.marks))
        if places and own >= _ENOUGH * self.own and (self.own >= _MUCH_OWN or seen.count(1) >= _ENOUGH * self.free):
            return min(places), max(places)
        return None

    def anchors(self) -> list[bytes]:
        """Grams spread over its least shared stretches."""
        whole = [(0, len(self.letters))]
        own, free = ([run.span() for run in pattern.finditer(self.marks)] for pattern in (_OWN, _FREE))
        # A few bytes of its own, such as a number in a template, tell it apart only together with their neighbours.
        around = [
            (max(0, min(start, end - GRAM)), min(len(self.letters), max(end, start + GRAM)))
            for start, end in own or free
        ]
        for spans, size in (
            (own, GRAM),
            (free, GRAM),
            (free, SHORT_GRAM),
            (around, GRAM),
            (whole, GRAM),
            (whole, SHORT_GRAM),
        ):
            if starts := [at for start, end in spans for at in range(start, end - size + 1)]:
                chosen = (starts[step * (len(starts) - 1) // (_ANCHORS - 1)] for step in range(_ANCHORS))
                return list(dict.fromkeys(self.letters[at : at + size] for at in chosen))
        return []


class ItemNeedle(NamedTuple):
    question: Piece
    context: Piece
    options: tuple[Piece, ...]
    """Or the accepted answers of an open item, of which one is enough."""
    is_open: bool

    @property
    def _question_tells(self) -> bool:
        """Whether the question alone is unlikely to occur by chance."""
        return self.question.own > 0 and self.question.free >= 20 and len(self.question.letters) >= 30

    @property
    def _options_tell(self) -> bool:
        return not self.is_open and sum(option.own for option in self.options) >= 60

    @property
    def _distinct(self) -> bool:
        return sum(piece.own for piece in (self.question, *self.options)) >= GRAM

    @property
    def _is_variant(self) -> bool:
        """Whether it is one of a family made from a template, with a passage and few words of its own."""
        return not self._distinct and self.context.own < min(_MUCH_OWN, len(self.context.letters) / 2)

    @property
    def anchors(self) -> list[list[bytes]]:
        pieces = (self.question, self.context, *self.options)
        if sum(len(piece.letters) for piece in pieces if piece.sharers <= BOILERPLATE_ABOVE) < SHORT_GRAM:
            return []
        other = max(
            self.options if self._options_tell else pieces,
            key=lambda piece: (len(piece.letters) >= SHORT_GRAM, piece.own, -piece.sharers, len(piece.letters)),
        )
        chosen = [self.question] if self.question.free else []
        if self._options_tell or self.question.own < SHORT_GRAM:
            chosen.append(other)
        return [grams for piece in dict.fromkeys(chosen) if (grams := piece.anchors())]

    @property
    def reach(self) -> int:
        return sum(len(piece.letters) + 24 for piece in (self.question, self.context, *self.options)) + 100

    def match(self, window: bytes) -> Match | None:
        """Sure where the question stands with its options or its answer."""
        asked = self.question.find(window) if self.question.letters else None
        if asked is None and not (self._options_tell and max(self.options, key=lambda option: option.own).find(window)):
            return None
        # The question is blanked out, or it would vouch for the options that it mentions.
        rest = window[: asked[0]] + bytes(asked[1] - asked[0]) + window[asked[1] :] if asked else window
        found = [(option, place) for option in self.options if (place := option.find(rest))]
        if self.is_open:
            answered = bool(found)
        else:
            own = sum(option.own for option, _ in found) >= _ENOUGH * sum(option.own for option in self.options)
            answered = bool(found) and len(found) >= 0.75 * len(self.options) and (own or self._question_tells)
            answered &= self.question.own > 0 or len(found) == len(self.options)
        if asked is None:
            return (
                Match(False, min(place[0] for _, place in found), max(place[1] for _, place in found))
                if answered
                else None
            )
        if self._is_variant and not (self.question.letters in window and self.context.letters in window):
            # Its siblings differ by as little as a word, so a near match is most likely one of them.
            return Match(False, *asked) if self._question_tells and self.question.letters in window else None
        if self._question_tells:
            return Match(answered, *asked)
        # Where only the passage sets an item apart from its siblings, the passage must be there too.
        return (
            Match(True, *asked)
            if answered and (self._distinct or not self.context.letters or self.context.find(window))
            else None
        )


class Chunk(NamedTuple):
    """A stretch of a document."""

    letters: bytes
    reach: int = CHUNK

    @property
    def anchors(self) -> list[list[bytes]]:
        return [[self.letters[at : at + GRAM] for at in (0, (len(self.letters) - GRAM) // 2, len(self.letters) - GRAM)]]

    def match(self, window: bytes) -> Match | None:
        at = window.find(self.letters)
        return None if at < 0 else Match(True, at, at + len(self.letters))


def chunks(letters: bytes) -> list[Chunk]:
    """All of a short document, and an even sample of a long one."""
    if len(letters) < CHUNK:
        return [Chunk(letters)] if len(letters) >= 2 * GRAM else []
    step = max(CHUNK, len(letters) // _MOST_CHUNKS)
    return [Chunk(letters[at : at + CHUNK]) for at in range(0, len(letters) - CHUNK + 1, step)]


def marked(items: Sequence[Sequence[bytes]]) -> list[list[Piece]]:
    """Each item's pieces, with how many of these distinct items share each byte."""
    from scipy.ndimage import maximum_filter1d

    flat = [letters for pieces in items for letters in pieces]
    sizes = np.array([len(letters) for letters in flat], dtype=np.int64)
    ends = np.cumsum(sizes)
    owners = np.repeat(np.repeat(np.arange(len(items), dtype=np.uint64), [len(pieces) for pieces in items]), sizes)
    places = np.flatnonzero(np.repeat(ends, sizes) - np.arange(len(owners)) >= GRAM)
    # The low bits of each hash make room for its owner, so that one sort finds both repeats and sharers.
    bits = np.uint64(len(items).bit_length())
    keys = gram_hashes(b"".join(flat))[places] >> bits << bits | owners[places]
    order = np.argsort(keys)
    keys = keys[order]
    gram = np.cumsum(np.diff(keys >> bits, prepend=keys[:1] >> bits) != 0)
    sharers = np.zeros(len(owners), dtype=np.uint8)
    sharers[places[order]] = np.bincount(gram, np.diff(keys, prepend=~keys[:1]) != 0).clip(max=255)[gram]
    by_sharers = b"oo" + b"f" * (BOILERPLATE_ABOVE - 1) + b"b" * (255 - BOILERPLATE_ABOVE)
    marks = maximum_filter1d(sharers, GRAM, mode="constant", origin=GRAM // 2 - 1).tobytes().translate(by_sharers)
    whole = Counter(letters for pieces in items for letters in set(pieces))

    def piece(letters: bytes, end: int) -> Piece:
        own = (
            marks[end - len(letters) : end]
            if len(letters) >= GRAM
            else bytes([by_sharers[min(whole[letters], 255)]]) * len(letters)
        )
        return Piece(letters, own, whole[letters])

    made = map(piece, flat, ends.tolist())
    return [[next(made) for _ in pieces] for pieces in items]
