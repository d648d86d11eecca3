"""Which decisions of a review hold for a benchmark as it is now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from checks._core import AuditError, Benchmark, Copy, Decision, Edit, Item, digest, grouped, per_benchmark
from checks._stats.agreement import nominal_alpha
from checks._text.comparable import text_of, texts


def _key(identity: str) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    return f"k{digest('review', identity)}"


@per_benchmark
def content_keys(benchmark: Benchmark) -> dict[Item, str]:
    """A key follows an item's text and its answer, in any order of rows and options."""
    return {item: _key(text.identity) for item, text in texts(benchmark).items()}


def key_after(edit: Edit) -> str:
    return _key(text_of(edit.context, edit.question, edit.choices, edit.keys, edit.answers).identity)


@per_benchmark
def items_by_key(benchmark: Benchmark) -> dict[str, list[Item]]:
    return grouped(benchmark.items, content_keys(benchmark).__getitem__)


@per_benchmark
def copies_of(benchmark: Benchmark) -> dict[Item, Copy]:
    """For the items that share their key with another."""
    return {
        item: Copy(number, len(alike))
        for same in items_by_key(benchmark).values()
        if len(same) > 1
        for alike in grouped(same, lambda item: (item.id, item.subset, item.split)).values()
        for number, item in enumerate(alike, 1)
    }


def items_of(benchmark: Benchmark, decision: Decision) -> list[Item]:
    same = items_by_key(benchmark).get(decision.item, [])
    if decision.copy is None:
        # A copy that was made later must not take its original along.
        return (
            same
            if decision.decision != "drop" or len(same) < 2
            else [item for item in same if item.id == decision.id][:1]
        )
    alike = [
        item for item in same if (item.id, item.subset, item.split) == (decision.id, decision.subset, decision.split)
    ]
    if len(alike) == decision.copy.of:
        return [alike[decision.copy.number - 1]]
    # Some of the copies have gone, which is what a drop or an edit of one of them asked for.
    return alike if decision.decision in ("accept", "unsure") else []


class Standing:
    def __init__(self, benchmark: Benchmark, decisions: Sequence[Decision]) -> None:
        self._benchmark, self._decisions = benchmark, decisions
        self.passes = list(dict.fromkeys(one.round for one in decisions if one.by == "person"))
        """In the order in which they were first merged."""
        latest: dict[Item, dict[tuple[str, str, str], Decision]] = defaultdict(dict)
        self._placed: set[str] = set()
        for decision in decisions:
            items = items_of(benchmark, decision)
            if not items and decision.edit:  # Whoever wrote an item's present text has accepted it.
                items = items_by_key(benchmark).get(key_after(decision.edit), [])
                decision = replace(decision, decision="accept", edit=None, findings=()) if items else decision
            for item in items:
                latest[item][decision.by, person_of(decision), decision.round] = decision
                self._placed.add(decision.item)
        self.current = {item: list(own.values()) for item, own in latest.items()}
        """Each reviewer's last word on an item, in each pass."""

    def of_people(self, item: Item) -> list[Decision]:
        return [one for one in self.current.get(item, ()) if one.by == "person"]

    def people(self, item: Item) -> set[str]:
        """Those who have made up their minds."""
        return {person_of(one) for one in self.of_people(item) if one.decision != "unsure"}

    def deciding(self, item: Item) -> list[Decision]:
        """The decisions of the last pass in which somebody was sure."""
        by_pass = grouped(self.of_people(item), lambda one: one.round)
        sure = [name for name in self.passes if any(one.decision != "unsure" for one in by_pass.get(name, ()))]
        return by_pass[sure[-1]] if sure else []

    def is_conflict(self, item: Item) -> bool:
        return len({(one.decision, one.edit and key_after(one.edit)) for one in self.deciding(item)}) > 1

    @cached_property
    def conflicts(self) -> list[Item]:
        return [item for item in self._benchmark.items if item in self.current and self.is_conflict(item)]

    @cached_property
    def stale(self) -> list[str]:
        """The ids of items that have changed since they were decided, and were not decided again."""
        present = {item.id for item in self._benchmark.items}
        decided = {item.id for item in self.current if self.of_people(item)}
        lost = grouped(
            (one for one in self._decisions if one.by == "person" and one.item not in self._placed),
            lambda one: one.item,
        )
        return [
            own[0].id
            for own in lost.values()
            if own[0].id not in decided and (own[0].id in present or all(one.decision != "drop" for one in own))
        ]

    def agreement(self, only_pass: str | None = None) -> float | None:
        """Each person counts once for an item, with their decision in the earliest pass."""
        units = []
        for item in self.current:
            own = [one for one in self.of_people(item) if only_pass in (None, one.round)]
            latest_first = sorted(own, key=lambda one: -self.passes.index(one.round))
            units.append(list({person_of(one): one.decision for one in latest_first}.values()))
        return nominal_alpha(units)


def person_of(decision: Decision) -> str:
    return " ".join(decision.reviewer.casefold().split())


def has_decided(standing: Standing, item: Item, reviewer: str, round: str) -> bool:
    name = " ".join(reviewer.casefold().split())
    return any((person_of(one), one.round) == (name, round) for one in standing.current.get(item, ()))


@per_benchmark
def standing_of(benchmark: Benchmark) -> Standing:
    """By the log in the source's folder."""
    if benchmark.reviews.fault:
        raise AuditError(benchmark.reviews.fault)
    return Standing(benchmark, benchmark.reviews.decisions)
