from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from checks._core import Benchmark, Check, CheckResult, Finding, Inputs, Item, count, digest, grouped, only, quote
from checks._measures.matching.pairing import pairing
from checks._stats.shares import upper_tail, wilson
from checks._text.comparable import texts
from checks._text.normal import loose

_YES_NO = frozenset("yes no true false 예 네 아니오 아니요 참 거짓 o x да нет верно неверно".split())
_MOST_LABELS = 10
_DOMINANT = 0.3


class _Count(NamedTuple):
    subset: str | None
    label: str
    having: list[Item]
    items: int
    labels: int

    @property
    def share(self) -> float:
        return len(self.having) / self.items

    @property
    def chance(self) -> float:
        return 1 / min(max(self.labels, 2), _MOST_LABELS)


@dataclass(frozen=True)
class LabelImbalance(Check):
    """One answer that is right for too many items.

    ## What it finds
    A short answer or a class label that is right for at least 30% of the items, and for significantly more than its
    even share, overall or in a subset (warning). Yes-or-no items are also counted by themselves. So are choice items
    that all offer the same labels in changing orders.

    ## Why it matters
    A model that always gives that answer scores well, and looks better than chance.

    ## Limits
    Where the labels keep their places, `position-imbalance` reports it. Some tasks are skewed on purpose; waive those.

    ## Example
    "yes" is right for 50 of 60 questions.

    ## Use instead
    About 30 of each, or a stated majority baseline.

    ## Options
    - `alpha`, `warning_points`: a finding needs a corrected p under `alpha`, and that many points over an even share.
    """

    id = "label-imbalance"
    family = "cues"
    alpha: float = 0.01
    warning_points: float = 10.0

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        labels = _labels(benchmark)
        if not labels:
            return self.not_applicable("no item has a short answer or a label")
        whole = list(_counts(None, list(labels), labels))
        by_subset = grouped(labels, lambda item: item.subset)
        parts = [
            one for name, own in by_subset.items() if name and len(by_subset) > 1 for one in _counts(name, own, labels)
        ]
        tests = sum(min(one.labels, _MOST_LABELS) for one in (*whole, *parts))
        skewed = [one for one in whole if self._dominates(one, tests)][:1]
        skewed += [
            one for one in parts if self._dominates(one, tests) and one.label not in {other.label for other in skewed}
        ]
        findings = {one.subset: self._finding(one, tests) for one in skewed}
        top = whole[0]
        summary = f"the commonest answer is right for {top.share:.1%} of {count(top.items, 'item')}"
        return self.result(
            len(labels), findings.values(), summary, {"label": top.label, "share": top.share, "chance": top.chance}
        )

    def _dominates(self, one: _Count, tests: int) -> bool:
        is_large = one.share >= _DOMINANT and 100 * (one.share - one.chance) >= self.warning_points
        return is_large and _p(one, tests) < self.alpha

    def _finding(self, one: _Count, tests: int) -> Finding:
        low, high = wilson(one.share, one.items)
        message = (
            f"always answering {quote(one.label, 30)} scores {one.share:.1%} of {count(one.items, 'item')} "
            f"(95% interval {low:.1%} to {high:.1%}; chance {one.chance:.1%})."
        )
        return Finding(
            "warning",
            message,
            "Add items with the other answers, or state this baseline beside any score.",
            digest(self.id, one.label, one.subset or ""),
            one.subset or only(item.subset for item in one.having),
            tuple(dict.fromkeys(item.id for item in one.having)),
            tuple(dict.fromkeys(item.location for item in one.having)),
            evidence={"accuracy": one.share, "chance": one.chance, "interval": [low, high], "p": _p(one, tests)},
            size=round(one.share - one.chance, 6),
        )


def _p(one: _Count, tests: int) -> float:
    return min(1.0, tests * upper_tail(len(one.having), one.items, one.chance))


def _labels(benchmark: Benchmark) -> dict[Item, str]:
    """Each independent item's answer."""
    known, unit = texts(benchmark), pairing(benchmark).unit
    items = {known[item].identity: item for item in benchmark.items if unit.get(item, item) is item}.values()
    same_labels = grouped(
        (item for item in items if item.answer is not None), lambda item: frozenset(known[item].options)
    )
    shuffled = [
        item
        for own in same_labels.values()
        if 2 * len(own) > len(items) and len({known[item].options for item in own}) > 1
        for item in own
    ]
    answers = {item: item.answers[0] for item in items if item.answers} | {
        item: known[item].keyed[0] for item in shuffled
    }
    return {item: loose(answer).rstrip(".") for item, answer in answers.items()}


def _counts(subset: str | None, items: Sequence[Item], labels: dict[Item, str]) -> Iterator[_Count]:
    polar = [item for item in items if labels[item] in _YES_NO]
    for own in (items, polar) if 0 < len(polar) < len(items) else (items,):
        times = Counter(labels[item] for item in own)
        label = min(times, key=lambda one: (-times[one], one))
        yield _Count(subset, label, [item for item in own if labels[item] == label], len(own), len(times))
