"""Finding many needles in a stream of text, in memory that does not grow with the stream.

Every place is hashed and looked up in a bit table, all in arrays. Only where enough of a needle's anchors meet does
Python look at the text.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from checks._core import Block, Hit
from checks._measures.overlap.letters import BREAK, GRAM, SHORT_GRAM, clean, gram_hashes, letters_of, source_span
from checks._measures.overlap.needles import Needle
from checks._stats.arrays import Bools, Ints

METHOD_VERSION = 2
"""Raise it when a search could find something else, so that remembered shards are searched again."""
_BATCH = 2**16
_NEAR = 4096
_EXCERPT = 200


class _Anchors:
    """The anchors of one length."""

    def __init__(self, size: int, sets: list[list[bytes]]) -> None:
        grams = [(gram, number) for number, own in enumerate(sets) for gram in own if len(gram) == size]
        hashes = gram_hashes(b"".join(gram for gram, _ in grams), size)[::size]
        order = np.argsort(hashes, kind="stable")
        self._size, self._hashes = size, hashes[order]
        self.sets = np.array([number for _, number in grams], dtype=np.int64)[order]
        self._bits = min(26, max(16, (len(grams) * 32).bit_length()))

    @cached_property
    def _table(self) -> Bools:
        table = np.zeros(2**self._bits, dtype=bool)
        table[self._hashes >> np.uint64(64 - self._bits)] = True
        return table

    def find(self, letters: bytes) -> tuple[Ints, Ints]:
        """Each place that holds an anchor, and which one."""
        hashes = gram_hashes(letters, self._size)
        places = np.flatnonzero(self._table.take((hashes >> np.uint64(64 - self._bits)).view(np.int64)))
        first, last = (np.searchsorted(self._hashes, hashes[places], side) for side in ("left", "right"))
        times = last - first
        return np.repeat(places, times), np.repeat(last - np.cumsum(times), times) + np.arange(times.sum())


class Haystack:
    """A `Searcher` for needles by name, and for records whose id is one of `ids`."""

    def __init__(self, needles: Mapping[str, Needle], ids: Iterable[str] = ()) -> None:
        anchored = {name: sets for name in sorted(needles) if (sets := needles[name].anchors)}
        self.needles = {name: needles[name] for name in anchored}
        self._names, self._ids = list(anchored), frozenset(ids)
        sets = [grams for own in anchored.values() for grams in own]
        self._owners = np.repeat(np.arange(len(anchored)), [len(own) for own in anchored.values()])
        self._needed = np.array([(len(grams) + 1) // 2 for grams in sets], dtype=np.int64)
        self._anchors = [anchors for size in (GRAM, SHORT_GRAM) if len((anchors := _Anchors(size, sets)).sets)]

    @cached_property
    def identity(self) -> str:
        described = ascii((METHOD_VERSION, self.needles, sorted(self._ids)))
        # Released caches hold their shards under this field's former name.
        return hashlib.sha256(described.replace("(letters=b", "(bones=b").encode()).hexdigest()

    def search(self, blocks: Iterable[Block]) -> dict[str, Hit]:
        hits: dict[str, Hit] = {}
        settled = np.zeros(len(self._names), dtype=bool)
        for batch in _batches(blocks):
            for block in batch if self._ids else ():
                self._by_id(block, hits)
            texts = [clean(block.text) for block in batch]
            parts = (letters := letters_of(BREAK.join(texts))).split(BREAK.encode())
            starts = np.cumsum([0, *(len(part) + 1 for part in parts)])
            for number, row, first, last in self._candidates(letters, starts, settled):
                needle, name = self.needles[self._names[number]], self._names[number]
                if settled[number]:
                    continue
                start = max(0, first - needle.reach)
                match = needle.match(parts[row][start : last + GRAM + needle.reach])
                if match and (match.sure or name not in hits):
                    left, right = source_span(texts[row], parts[row], start + match.start, start + match.end)
                    record = batch[row].record + (texts[row].count("\n", 0, left) if batch[row].by_line else 0)
                    excerpt = " ".join(texts[row][max(0, left - 20) : min(right + 60, left + _EXCERPT)].split())
                    hits[name], settled[number] = Hit(match.sure, record, excerpt), match.sure
        return hits

    def _by_id(self, block: Block, hits: dict[str, Hit]) -> None:
        for field, value in block.ids:
            if (value := normalize("NFC", value)) in self._ids:
                # A plain number in `id` or in a file's name is most often a counter.
                sure = not (value.isdecimal() and field in ("id", "file name"))
                if (earlier := hits.get(f"id {value}")) is None or sure > earlier.sure:
                    hits[f"id {value}"] = Hit(sure, block.record, f"{field} is {value}")

    def _candidates(self, letters: bytes, starts: Ints, settled: NDArray[np.bool_]) -> Iterator[list[int]]:
        """A needle, a block, and the first and last place in it of anchors that lie near each other."""
        for anchors in self._anchors:
            places, which = anchors.find(letters)
            wanted = ~settled[self._owners[anchors.sets[which]]]
            places, which = places[wanted], which[wanted]
            if not len(places):
                continue
            order = np.argsort(anchors.sets[which], kind="stable")
            places, which = places[order], which[order]
            sets, rows = anchors.sets[which], np.searchsorted(starts, places, "right") - 1
            begins = np.r_[True, (np.diff(sets) != 0) | (np.diff(rows) != 0) | (np.diff(places) > _NEAR)]
            first = np.flatnonzero(begins)
            last = np.r_[first[1:], len(places)] - 1
            distinct = np.bincount(np.unique((np.cumsum(begins) - 1) * len(anchors.sets) + which) // len(anchors.sets))
            first, last = (ends[distinct >= self._needed[sets[first]]] for ends in (first, last))
            base = starts[rows[first]]
            found = np.c_[self._owners[sets[first]], rows[first], places[first] - base, places[last] - base]
            yield from sorted(found.tolist(), key=lambda candidate: candidate[1:])


def _batches(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    batch, size = [], 0
    for block in blocks:
        batch.append(block)
        if (size := size + len(block.text) + 16) >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
