"""Which item of a new version is which of the old."""

from collections import Counter
from collections.abc import Callable, Hashable

from checks._core import Benchmark, Item, grouped
from checks._stats.similarity import ratios, similar_pairs
from checks._text.comparable import Text, texts
from checks._text.normal import loose

_ALIKE = 70
_UNLIKE = 50
_ALL_PAIRS_UP_TO = 250_000
_LONGEST = 2000


def _whole(text: Text) -> str:
    return " ".join([text.question, *sorted(text.options), text.context])[:_LONGEST]


def match(old: Benchmark, new: Benchmark) -> list[tuple[Item, Item]]:
    """Surer evidence is used first. Content outranks an id, since ids slide when a row is deleted."""
    matcher = _Matcher(old, new)
    known = matcher.texts

    def place(item: Item) -> Hashable:
        return item.subset, item.split

    def own_id(item: Item) -> Hashable:
        return (
            (item.id, *((place(item),) if matcher.repeats[item.id, item.language] > 1 else ())) if item.own_id else None
        )

    def exactly(depth: int, within: Callable[[Item], Hashable]) -> None:
        """Match on the content, and with a greater depth on the key and then the order too."""
        matcher.by(
            lambda item: (
                within(item) and (within(item), *(known[item].content, known[item].keyed, known[item].options)[:depth])
            )
        )

    exactly(1, own_id)
    for depth in (3, 2, 1):
        exactly(depth, place)
        exactly(depth, lambda item: True)
    # Ids are unsound once an item has taken the id of another.
    old_ids = {own_id(item) for item in old.items}
    sound = not any(
        after.own_id and own_id(after) != own_id(before) and own_id(after) in old_ids for before, after in matcher.pairs
    )
    if sound:
        matcher.by(own_id, alone=True, least=_ALIKE)
    matcher.by(
        lambda item: (known[item].context, loose(known[item].question)),
        alone=True,
        also=lambda first, second: not first.options or bool({*first.options} & {*second.options}),
    )
    matcher.by(lambda item: tuple(sorted(known[item].options)) or None, alone=True, least=_UNLIKE, distinctive=True)
    matcher.by(own_id, alone=True, least=0 if sound else _ALIKE)
    matcher.by_similarity()
    return matcher.pairs


class _Matcher:
    def __init__(self, old: Benchmark, new: Benchmark) -> None:
        self.texts = texts(old) | texts(new)
        self.pairs: list[tuple[Item, Item]] = []
        self.repeats = Counter((item.id, item.language) for item in old.items) | Counter(
            (item.id, item.language) for item in new.items
        )
        self._sides = (old.items, new.items)
        self._free = [dict.fromkeys(side) for side in self._sides]
        self._multilingual = any(len({item.language for item in side}) > 1 for side in self._sides)

    def _language(self, item: Item) -> str | None:
        return item.language if self._multilingual else None

    def _take(self, before: Item, after: Item) -> None:
        self.pairs.append((before, after))
        del self._free[0][before], self._free[1][after]

    def by(
        self,
        key: Callable[[Item], Hashable],
        alone: bool = False,
        least: float = 0,
        also: Callable[[Text, Text], bool] = lambda first, second: True,
        distinctive: bool = False,
    ) -> None:
        """Match free items with equal keys. `alone`: only where one is left a side. `distinctive`: no other item has it."""
        olds, news = (grouped(side, lambda item: (key(item), self._language(item))) for side in self._free)
        everywhere = (
            Counter((key(item), self._language(item)) for item in self._sides[0])
            if distinctive and olds and news
            else Counter()
        )
        for name, befores in olds.items():
            afters = news.get(name, []) if name[0] and everywhere[name] <= 1 else []
            if not alone or len(befores) == len(afters) == 1:
                for before, after in zip(befores, afters, strict=False):
                    first, second = self.texts[before], self.texts[after]
                    if also(first, second) and (
                        not least
                        or ratios([_whole(first)], [_whole(second)])[0] >= least
                        or (distinctive and first.keyed == second.keyed and len(first.options) > 2)
                    ):
                        self._take(before, after)

    def by_similarity(self) -> None:
        """The rest, closest first. Items that both have ids of their own, and different ones, must be closer still."""
        olds, news = map(list, self._free)
        wholes = [_whole(self.texts[item]) for item in (*olds, *news)]
        if len(olds) * len(news) <= _ALL_PAIRS_UP_TO:
            pairs = [(first, second) for first in range(len(olds)) for second in range(len(olds), len(wholes))]
        else:
            pairs = [
                (first, second)
                for first, second in similar_pairs(wholes, _ALIKE)[0].tolist()
                if first < len(olds) <= second
            ]
        scores = ratios([wholes[first] for first, _ in pairs], [wholes[second] for _, second in pairs], _ALIKE)
        for score, (first, second) in sorted(
            (entry for entry in zip(scores.tolist(), pairs, strict=True) if entry[0]), reverse=True
        ):
            before, after = olds[first], news[second - len(olds)]
            one, other = self.texts[before], self.texts[after]
            # Two items of one template are alike too, so they must also share an answer or half their options.
            related = (
                (one.keyed and one.keyed == other.keyed)
                or 2 * len({*one.options} & {*other.options}) >= max(len(one.options), 1)
                or score >= 95
            )
            near = score >= 90 or not (before.own_id and after.own_id)
            if (
                related
                and near
                and before in self._free[0]
                and after in self._free[1]
                and self._language(before) == self._language(after)
            ):
                self._take(before, after)
