"""The counts in a card's prose, beside the data's."""

from collections import Counter
from collections.abc import Callable, Hashable

from checks._core import Benchmark, Headline, Item, Remark, grouped

_HELD_OUT = dict.fromkeys(("dev", "val", "valid", "validation"), "dev")
_Entry = Item | Remark
_SCOPES: tuple[Callable[[_Entry], Hashable], ...] = (
    lambda entry: None,
    lambda entry: entry.language,
    lambda entry: entry.subset,
    lambda entry: (entry.subset, entry.language),
    lambda entry: getattr(entry, "kind", None),
)
"""A count may be of the whole set, or of one language, subset or kind of item."""


def _split(name: str | None) -> str | None:
    return _HELD_OUT.get(name or "", name)


def _sizes(entries: list[_Entry]) -> Counter[str | None]:
    return Counter(_split(entry.split) for entry in entries)


def contradicted(benchmark: Benchmark) -> dict[Headline, str]:
    """Each headline that fits no way of counting, with what the whole set has."""
    card = benchmark.card
    if card is None or not card.headlines or card.is_part:
        return {}
    entries: list[_Entry] = [*benchmark.items, *benchmark.rejected]
    rows = list({entry.location: entry for entry in entries}.values())
    counts = [
        _sizes(own) for counted in (entries, rows) for scope in _SCOPES for own in grouped(counted, scope).values()
    ]
    whole = Counter(entry.split for entry in entries)
    splits = " · ".join(f"{split} {size:,}" for split, size in whole.most_common() if split)
    actual = f"{whole.total():,}" + (f" ({splits})" if len(whole) > 1 else "")
    return {headline: actual for headline in card.headlines if not any(_fits(headline, sizes) for sizes in counts)}


def _fits(headline: Headline, sizes: Counter[str | None]) -> bool:
    if not headline.splits:
        return headline.size in (sizes.total(), *sizes.values())
    if set(sizes) == {None}:
        return headline.size == sizes.total()
    # A card may also count a split that is kept private.
    stated = {_split(name): size for name, size in headline.splits}
    private = sum(size for name, size in stated.items() if name not in sizes)
    agree = all(sizes[name] == size for name, size in stated.items() if name in sizes)
    return agree and headline.size in (sizes.total() + private, sum(stated.values())) and private < headline.size
