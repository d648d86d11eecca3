"""Matching recorded responses to items."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from checks._asking.replies import parse_reply
from checks._core import Benchmark, Item, Response, grouped
from checks._text.comparable import texts, without_inferred_passage

Votes = dict[Item, dict[str, int]]
"""For each item, the option that each model chose most often."""


class Matcher:
    """Finds the items that a response answers: by content where it records that, and else by id."""

    def __init__(self, benchmark: Benchmark) -> None:
        self._known = known = texts(benchmark)
        self._by_content = grouped(known, lambda item: known[item].content)
        # A table may name items by the ids that they were given before their id or passage column was recognised.
        earlier = grouped(
            known, lambda item: (without_inferred_passage(item) if item.inferred_context else known[item]).content[:12]
        )
        self._by_id = earlier | grouped(known, lambda item: item.id)

    def items(self, response: Response) -> list[Item]:
        """Several only where they are copies, or cannot be told apart."""
        found = self._by_content.get(response.content or "")
        if found is None and not (response.content and response.outcome):  # Our own tables hold the very hash.
            found = self._by_id.get(response.item_id)
        if not found or not response.model:
            return []
        if response.copy is not None and response.copy < len(found):
            return [found[response.copy]]
        if len(found) > 1:
            found = [item for item in found if all(getattr(item, role) == value for role, value in response.place)]
        return [item for item in found if item.id == response.item_id] or found

    def is_ambiguous(self, response: Response, items: Sequence[Item]) -> bool:
        return len({(self._known[item].content, response.option or self._known[item].options) for item in items}) > 1

    def place(self, response: Response, item: Item) -> int | None:
        """The option that was chosen. Its text outranks its letter, which tells only equal options apart."""
        options = self._known[item].options
        lettered = _place(response.choice, len(options))
        if response.option in options:
            return (
                lettered
                if lettered is not None and options[lettered] == response.option
                else options.index(response.option)
            )
        if lettered is None and len(response.choice) > 1 and not response.choice.strip().isdecimal():
            return parse_reply(response.choice, len(options), options)
        return lettered


@lru_cache(maxsize=4096)
def _place(choice: str, size: int) -> int | None:
    # A bare number might count from 0 or from 1.
    return None if choice.strip().isdecimal() else parse_reply(choice, size)


def count_votes(benchmark: Benchmark, responses: Sequence[Response]) -> tuple[Votes, Counter[str]]:
    """The votes, and how many responses were valid, blank, junk, unmatched or ambiguous."""
    matcher = Matcher(benchmark)
    chosen: dict[Item, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    fates: Counter[str] = Counter(dict.fromkeys(("valid", "blank", "junk", "unmatched", "ambiguous"), 0))
    for response in responses:
        if not (items := matcher.items(response)):
            fates["unmatched"] += 1
        elif matcher.is_ambiguous(response, items):
            fates["ambiguous"] += 1
        elif not response.choice.strip():
            fates["blank"] += 1
        elif matcher.place(response, items[0]) is None:
            fates["junk"] += 1
        else:
            fates["valid"] += 1
            for item in items:
                chosen[item][response.model][matcher.place(response, item) or 0] += 1
    votes = {
        item: {model: place for model, runs in models.items() if (place := _commonest(runs)) is not None}
        for item, models in chosen.items()
    }
    return votes, fates


def _commonest(runs: Counter[int]) -> int | None:
    ranked = runs.most_common(2)
    return ranked[0][0] if len(ranked) == 1 or ranked[0][1] > ranked[1][1] else None
