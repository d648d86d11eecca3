"""Seeded samples of items."""

from collections.abc import Callable, Hashable, Sequence

from checks._core import Benchmark, Item, digest, grouped
from checks._text.comparable import texts


def stratified(
    benchmark: Benchmark,
    items: Sequence[Item],
    limit: int | None,
    seed: int,
    stratum: Callable[[Item], Hashable] = lambda item: (item.subset, item.language),
) -> list[Item]:
    """At most `limit` items, from each stratum in proportion. The draw follows content, not the order of rows."""
    if limit is None or limit >= len(items):
        return list(items)
    known = texts(benchmark)
    lots = {item: digest(str(seed), known[item].content) for item in items}
    turn: dict[Item, tuple[float, str]] = {}
    for members in grouped(items, stratum).values():
        for rank, item in enumerate(sorted(members, key=lots.__getitem__)):
            turn[item] = ((rank + 0.5) / len(members), lots[item])
    chosen = set(sorted(items, key=turn.__getitem__)[:limit])
    return [item for item in items if item in chosen]
