"""Matching recorded responses to items."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from checks._asking.replies import parse_reply
from checks._core import Benchmark, Item, Response, grouped
from checks._text.comparable import texts, without_inferred_passage

Votes = dict[Item, dict[str, int]]
"""For each item, the option that each model chose most often."""


def count_votes(benchmark: Benchmark, responses: Sequence[Response]) -> tuple[Votes, Counter[str]]:
    """The votes, and how many responses were valid, blank, junk, unmatched or ambiguous."""
    known = texts(benchmark)
    by_id, by_content = grouped(known, lambda item: item.id), grouped(known, lambda item: known[item].content)
    # A table may name items by the ids that they were given before their id or passage column was recognised.
    by_id = (
        grouped(
            known,
            lambda item: (
                without_inferred_passage(item).content[:12] if item.inferred_context else known[item].content[:12]
            ),
        )
        | by_id
    )
    chosen: dict[Item, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    fates: Counter[str] = Counter(dict.fromkeys(("valid", "blank", "junk", "unmatched", "ambiguous"), 0))
    parsed: dict[tuple[str, int], int | None] = {}
    for response in responses:
        items = by_content.get(response.content or "") or by_id.get(response.item_id, [])
        if len(items) > 1:
            items = [item for item in items if all(getattr(item, role) == value for role, value in response.place)]
        if not items or not response.model:
            fates["unmatched"] += 1
            continue
        options = known[items[0]].options
        if (
            len(items) > 1
            and len({(known[item].content, response.option or known[item].options) for item in items}) > 1
        ):
            fates["ambiguous"] += 1
        elif not response.choice.strip():
            fates["blank"] += 1
        else:
            if (key := (response.choice, len(options))) not in parsed:
                # A bare number might count from 0 or from 1.
                parsed[key] = None if response.choice.strip().isdecimal() else parse_reply(*key)
            place = options.index(response.option) if response.option in options else parsed[key]
            fates["junk" if place is None else "valid"] += 1
            if place is not None:
                for item in items:
                    chosen[item][response.model][known[item].options.index(options[place])] += 1
    votes = {
        item: {
            model: ranked[0][0]
            for model, runs in models.items()
            if len(ranked := runs.most_common(2)) == 1 or ranked[0][1] > ranked[1][1]
        }
        for item, models in chosen.items()
    }
    return votes, fates
