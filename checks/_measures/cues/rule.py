"""The one statistical rule behind every cue check.

A cue is a way to pick options without knowing the answer. Its size is what it earns over chance on all items of a
subset; its significance comes from the items on which it tells the options apart.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from checks._core import SEVERITIES, AuditError, Check, CheckResult, Finding, Severity, count, digest, grouped, listed
from checks._measures.cues.options import OptionTable
from checks._stats.arrays import Bools, Floats, Ints
from checks._stats.clusters import design_effect, smallest_excess
from checks._stats.shares import holm, upper_tail, wilson

CUE_CHECKS = 6
"""The checks that share one error budget. It is fixed, so that a verdict does not depend on which were selected."""


@dataclass(frozen=True)
class Cue:
    name: str
    claim: str
    """The start of a sentence that ends in a percentage."""
    hint: str
    table: OptionTable
    credit: Floats
    hits: Floats
    """Whether the cue pointed at the key."""
    odds: Floats
    """The chance of that with a random key; 0 or 1 where the cue says nothing."""
    covers: Bools | None = None
    """The items that it was measured on, if not all."""
    design_effect: float = 1.0
    groups: Ints | None = None
    """Where some items are one observation, each item's group. The design effect is then worked out from the scores."""

    def effect_on(self, rows: Ints) -> float:
        if self.groups is None:
            return self.design_effect
        return design_effect(self.credit[rows], self.table.chance[rows], self.groups[rows])


def picking(name: str, claim: str, hint: str, table: OptionTable, picked: Bools, covers: Bools | None = None) -> Cue:
    """The cue that chooses at random among the picked options."""
    size, keys = table.total(picked), table.total(table.key)
    miss = np.ones(len(size))
    for drawn in range(int(keys.max(initial=0))):
        left = np.maximum(table.counts - drawn, 1)
        miss *= np.where(drawn < keys, np.maximum(left - size, 0) / left, 1)
    hits = (table.total(picked & table.key) > 0).astype(np.float64)
    return Cue(name, claim, hint, table, table.credit(picked), hits, 1 - miss, covers)


def favouring(
    name: str,
    trait: str,
    hint: str,
    table: OptionTable,
    values: Ints,
    sides: tuple[str, str],
    covers: Bools | None = None,
) -> list[Cue]:
    """For preference items: one side, or the other, has more of a trait. Ties count half."""
    return [
        picking(f"{name}:{side}", f"{side} is the {trait} in", hint, table, table.highest(sign * values), covers)
        for side, sign in zip(sides, (1, -1), strict=True)
    ]


@dataclass(frozen=True)
class Effect:
    cue: Cue
    subset: str | None
    language: str | None
    rows: Ints
    accuracy: float
    chance: float
    p: float
    severity: Severity | None = None

    @property
    def excess(self) -> float:
        return self.accuracy - self.chance

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.accuracy, len(self.rows) / self.cue.effect_on(self.rows))

    @property
    def rank(self) -> tuple[int, float]:
        return SEVERITIES.index(self.severity or "note"), -round(self.excess, 9)


def _effect(cue: Cue, subset: str | None, language: str | None, rows: Ints) -> Effect:
    odds = cue.odds[rows]
    telling = rows[(odds > 0) & (odds < 1)]
    p = math.inf  # Nothing to test, so no part of the error budget is spent.
    if len(telling):
        scale = cue.effect_on(telling)
        p = upper_tail(cue.hits[telling].sum() / scale, len(telling) / scale, float(cue.odds[telling].mean()))
    return Effect(cue, subset, language, rows, float(cue.credit[rows].mean()), float(cue.table.chance[rows].mean()), p)


def _strata(cue: Cue) -> Iterator[tuple[str | None, str | None, Ints]]:
    table = cue.table
    for language, rows in table.populations.items():
        member = np.zeros(len(table.items), dtype=bool)
        member[rows] = True
        if cue.covers is not None:
            member &= cue.covers
        total = int(member.sum())
        if total:
            yield None, language, np.flatnonzero(member)
        for subset, inside in table.subsets.items():
            if 0 < len(chosen := inside[member[inside]]) < total:
                yield subset, language, chosen


@dataclass(frozen=True)
class CueCheck(Check):
    """A check whose findings need both significance and size."""

    alpha: float = 0.01
    error_points: float = 10.0
    warning_points: float = 3.0

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1 or not 0 <= self.warning_points <= self.error_points:
            raise AuditError("alpha must lie between 0 and 1, and warning_points between 0 and error_points.")

    def judge(self, cues: Sequence[Cue], family: Callable[[Cue], str] = lambda cue: "") -> list[Finding]:
        """Test each cue overall and in each subset. Cues of one `family` are one cause, and give one finding."""
        effects = [_effect(cue, *stratum) for cue in cues for stratum in _strata(cue)]
        effects = [effect for effect in effects if effect.p <= 1]
        flagged = []
        for effect, corrected in zip(effects, holm([effect.p for effect in effects]), strict=True):
            points, p = round(100 * effect.excess, 6), min(1.0, corrected * CUE_CHECKS)
            if p < self.alpha and points >= self.warning_points:
                flagged.append(replace(effect, p=p, severity="error" if points >= self.error_points else "warning"))
        findings = []
        for name, related in sorted(grouped(flagged, lambda effect: family(effect.cue)).items()):
            places = grouped(sorted(related, key=lambda effect: effect.rank), lambda effect: effect.subset)
            findings += [self._finding(name, places[effect.subset], also) for effect, also in _causes(places)]
        return findings

    def with_power(self, result: CheckResult, cues: Sequence[Cue]) -> CheckResult:
        """A pass says how small an effect, over the whole set, would have been found four times in five."""
        strata = [(cue, subset, rows) for cue in cues for subset, _, rows in _strata(cue)]
        wholes = [(cue, rows) for cue, subset, rows in strata if subset is None]
        if not wholes:
            return result
        cue, rows = max(wholes, key=lambda whole: len(whole[1]))
        chance = float(cue.table.chance[rows].mean())
        excess = smallest_excess(len(rows) / cue.effect_on(rows), chance, self.alpha / CUE_CHECKS / len(strata))
        smallest = round(max(excess, self.warning_points / 100), 4) if excess < 1 - chance else None
        said = "too few items to find any effect" if smallest is None else f"could find {100 * smallest:+.0f} points"
        summary = f"{result.summary}; {said}" if result.status == "passed" else result.summary
        return replace(result, summary=summary, metrics={**result.metrics, "smallest_effect": smallest})

    def _finding(self, family: str, effects: list[Effect], also: list[str]) -> Finding:
        worst = effects[0]
        cue, (low, high) = worst.cue, worst.interval
        languages = sorted({effect.language for effect in effects if effect.language and effect.cue is cue})
        p = "p < 1e-12" if worst.p < 1e-12 else f"p = {worst.p:.1g}"
        message = (
            f"{cue.claim} {worst.accuracy:.1%} of {count(len(worst.rows), 'item')}"
            f"{f' in {worst.language}' if worst.language else ''} "
            f"(95% interval {low:.1%} to {high:.1%}; chance {worst.chance:.1%}; corrected {p})."
        )
        if others := [language for language in languages if language != worst.language]:
            message += f" So too in {listed(others)}."
        if also:
            message += f" Strongest in {listed(also, 3)}."
        gaining = worst.rows[cue.credit[worst.rows] > cue.table.chance[worst.rows]]
        items = [cue.table.items[row] for row in gaining.tolist()]
        evidence = {"cue": cue.name, "accuracy": worst.accuracy, "chance": worst.chance, "interval": [low, high]}
        return Finding(
            worst.severity or "warning",
            message,
            cue.hint,
            digest(self.id, family, worst.subset or ""),
            worst.subset,
            tuple(dict.fromkeys(item.id for item in items)),
            tuple(dict.fromkeys(item.location for item in items)),
            evidence={**evidence, "p": worst.p, "items": len(worst.rows), "languages": languages, "subsets": also},
            size=round(worst.excess, 6),
        )


def _causes(places: dict[str | None, list[Effect]]) -> list[tuple[Effect, list[str]]]:
    """Choose between a finding for the whole set and findings for the subsets that account for it."""
    local = sorted((effects[0] for subset, effects in places.items() if subset is not None), key=lambda e: e.rank)
    if None not in places:
        return [(effect, []) for effect in local]
    whole = places[None][0]
    same = [e for e in local if any(other.cue is whole.cue for other in places[e.subset])]
    inside = [whole.cue.table.subsets[effect.subset or ""] for effect in same]
    rest = np.setdiff1d(whole.rows, np.concatenate(inside)) if inside else whole.rows
    general = not len(rest) or _effect(whole.cue, None, whole.language, rest).excess >= whole.excess / 2
    if general:
        absorbed = [effect.subset or "" for effect in same if effect.rank[0] >= whole.rank[0]]
        return [(whole, absorbed), *((effect, []) for effect in local if effect.subset not in absorbed)]
    worse = whole.rank[0] < min(effect.rank[0] for effect in same)
    return [(effect, []) for effect in ([whole, *local] if worse else local)]


def breakdown(table: OptionTable, measure: Callable[[Ints], dict[str, Any]]) -> dict[str, Any]:
    """A measure of all items, with the same for each subset and, if there are several, each language."""
    metrics = measure(np.arange(len(table.items)))
    metrics["subsets"] = {name: measure(rows) for name, rows in table.subsets.items()}
    if len(table.languages) > 1:
        metrics["languages"] = {name: measure(rows) for name, rows in table.languages.items()}
    return metrics


def merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Join two breakdowns; the first wins where both have a figure."""
    both = {key: merged(first[key], second[key]) for key in first if isinstance(first[key], dict) and key in second}
    return {**second, **first, **both}


def mean(values: Floats) -> float:
    """Rounded, so that the order of the rows cannot show in the last digits."""
    return round(float(values.mean()), 10)
