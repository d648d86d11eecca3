"""Whether a card's integrity figures are of this data."""

from checks._core import Benchmark
from checks._text.comparable import data_hash, hash_of, without_inferred_passage


def is_outdated(benchmark: Benchmark) -> bool:
    card = benchmark.card
    if card is None or card.stamp is None or card.is_part:
        return False
    if {data_hash(benchmark), card.exported_from} & set(card.stamp.hashes):
        return False
    # Version 1 of the hash knows no passage whose column has an unusual name.
    return hash_of({item: without_inferred_passage(item) for item in benchmark.items}) not in card.stamp.hashes
