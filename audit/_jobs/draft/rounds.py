"""Asking the teacher, round after round, until there are enough items."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from audit._jobs.draft.choosing import choose
from audit._jobs.draft.drafts import Draft, Rejection
from audit._jobs.draft.gates import ItemGates, duplicates
from audit._jobs.draft.judge import Judge
from audit._jobs.draft.passages import Passage
from audit._jobs.draft.teacher import Brief
from audit._profile import Profile
from checks._asking.calls import ask, outcome_of
from checks._asking.structured import json_in
from checks._core import Item, Model, Outcome

_FIRST_ROUND = 16
"""Passages. It shows the yield, and a teacher that does not work, before much is spent."""


@dataclass(frozen=True)
class Order:
    brief: Brief
    items: int | None
    max_calls: int | None
    profile: Profile
    seed: int


@dataclass
class Drafting:
    order: Order
    teacher: Model
    judge: Judge | None
    existing: Sequence[Item]
    kept: list[Draft] = field(default_factory=list)
    calls: Counter[Outcome] = field(default_factory=Counter)
    failure: str | None = None
    """The cause of the last call that failed."""
    _passed: list[Draft] = field(default_factory=list)
    _failed: list[Rejection] = field(default_factory=list)
    _not_chosen: list[Rejection] = field(default_factory=list)

    @property
    def rejected(self) -> list[Rejection]:
        return [*self._failed, *self._not_chosen]

    def run(self, passages: Sequence[Passage]) -> str:
        """Returns why it stopped. Each round follows from the replies so far, so a run that is repeated asks the same."""
        allowed, gates = passages[: self.order.max_calls], ItemGates(self.order.profile)
        while (asked := self.calls.total()) < len(allowed):
            batch, failures = allowed[asked : asked + self._round_size()], self.calls["failure"]
            self._gate(self._ask(batch), gates)
            self.kept, self._not_chosen = choose(self._passed, self.order.items, self.order.profile, self.order.seed)
            if len(self.kept) == self.order.items:
                return "items"
            if self.calls["failure"] - failures == len(batch) >= min(_FIRST_ROUND, self.calls.total()):
                return "failures"
        return "passages" if len(allowed) == len(passages) else "budget"

    def _round_size(self) -> int:
        """What the yield so far says is needed, but at most three times what has been asked."""
        asked = self.calls.total()
        most = max(_FIRST_ROUND, 3 * asked)
        if self.order.items is None or (asked and not self.kept):
            return most
        per_passage = len(self.kept) / asked if asked else self.order.brief.per_passage
        return min(most, math.ceil((self.order.items - len(self.kept)) / per_passage))

    def _ask(self, passages: Sequence[Passage]) -> list[Draft]:
        brief, drafts = self.order.brief, []
        for passage, reply in zip(passages, ask(self.teacher, list(map(brief.prompt, passages))), strict=True):
            self.calls[outcome_of(reply, json_in(reply) is not None)] += 1
            if reply.error is not None:
                self.failure = reply.error
                continue
            for one in brief.drafts(passage, reply):
                if isinstance(one, Draft):
                    drafts.append(one)
                else:
                    self._failed.append(one)
        return drafts

    def _gate(self, drafts: list[Draft], gates: ItemGates) -> None:
        drafts = self._without(drafts, filter(None, map(gates.rejection, drafts)))
        if drafts:
            earlier = [*self.existing, *(draft.item for draft in self._passed)]
            drafts = self._without(drafts, duplicates(drafts, earlier, self.order.profile))
        self._passed += self._without(drafts, self.judge.rejections(drafts) if self.judge else ())

    def _without(self, drafts: Sequence[Draft], rejections: Iterable[Rejection]) -> list[Draft]:
        found = {one.draft: one for one in rejections}
        self._failed += found.values()
        return [draft for draft in drafts if draft not in found]
