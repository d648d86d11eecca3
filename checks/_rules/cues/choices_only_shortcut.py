import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from checks._asking.calls import tally, what_applied
from checks._asking.rotations import Answers, ask_rotations, askable, favourite, pick_method
from checks._asking.sampling import stratified
from checks._core import Benchmark, CheckResult, Count, Inputs, count, grouped, letter
from checks._measures.cues.options import OptionTable, keyed_options, no_keys
from checks._measures.cues.rule import Cue, CueCheck, breakdown, mean
from checks._measures.cues.tasks import ONLY_OPTIONS, options_are_the_task
from checks._measures.matching.pairing import pairing
from checks._stats.arrays import Floats, Ints
from checks._stats.clusters import Z80, design_effect, numbered, paired_difference, share_interval
from checks._stats.shares import Z95, spread_effect, upper_tail
from checks._text.comparable import texts

_MOST_LOST = 0.1
_STUCK = 0.7
"""How far from an even spread towards a single letter the choices may go."""
_CLOSEST = 0.03
"""An accuracy that is nearer to the threshold than this would take more items than any benchmark has."""
_HINT = "Rewrite the distractors of the items that it solves, or drop those with `benchlint fix --drop-shortcuts`."


@dataclass(frozen=True)
class ChoicesOnlyShortcut(CueCheck):
    """A language model finds the key without the question.

    ## What it finds
    With `--model`, each item is asked with and without its question and passage, under every cyclic rotation of its
    options. An item's score is its share of right rotations. Choices-only accuracy above chance is a finding; the
    metrics add the accuracy with the question, the gap with its paired interval, two baselines and the items solved
    under every rotation. Items with the same options are one observation.

    ## Why it matters
    Whatever a model scores without the question, it does not owe to knowing the answer.

    ## Limits
    Without an error, the result is `inconclusive` while its interval reaches `error_points` over chance, and says how
    many items would decide it. A weak model finds no shortcut in any benchmark. So with no finding it is also
    `inconclusive` if the model sticks to one letter, if over a tenth of its replies give no answer, or if it does not beat chance with the
    question. Such replies are left out, never scored as wrong. `dev` items serve only as examples, and items with
    several keys or with options that name other options by letter are not asked.

    ## Example
    A model scores 61% with the question and 45% without, where chance is 25%.

    ## Use instead
    Distractors that are as plausible as the key to somebody who has not seen the question.

    ## Options
    - `method`: `letter` (likelihood of each letter), `text` (of each option, by character), `reply` (parse what the
      model writes), or `auto` for the best that the model offers.
    - `shots`: the number of solved examples from `dev` before each item.
    """

    id = "choices-only-shortcut"
    family = "cues"
    needs_input = True
    repair = "`fix --drop-shortcuts` drops the items that the model always solves."
    method: Literal["auto", "letter", "text", "reply"] = "auto"
    shots: Count = 0

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        eligible = askable(benchmark)
        if not eligible:
            return self.not_applicable(
                "no item has one key and options that can rotate"
                if keyed_options(benchmark).items
                else no_keys(benchmark)
            )
        if not (eligible := [item for item in eligible if item not in options_are_the_task(benchmark)]):
            return self.not_applicable(ONLY_OPTIONS)
        if inputs.model is None:
            return self.skipped("needs --model")
        items = stratified(benchmark, eligible, inputs.limit, inputs.seed)
        method = pick_method(inputs.model, self.method)
        blind, full = ask_rotations(benchmark, inputs.model, items, method, (False, True), self.shots)
        metrics: dict[str, Any] = {"method": method, "shots": self.shots, "eligible": len(eligible)}
        metrics |= _call_metrics([*blind, *full])
        rows = [row for row, answer in enumerate(blind) if answer.hits]
        if not rows:
            empty = dict.fromkeys(("accuracy", "chance", "interval", "full_accuracy", "delta"))
            return CheckResult(self.id, "inconclusive", 0, _trouble([*blind, *full]), metrics=metrics | empty)

        table = OptionTable(benchmark, [items[row] for row in rows], lambda item: item.keys)
        credit, informed = _credit([blind[row] for row in rows]), _credit([full[row] for row in rows])
        solved, groups = np.array([blind[row].always_right for row in rows]), _same_prompts(table)
        metrics |= _figures(table, groups, credit, informed, solved)
        metrics["solved_ids"] = [item.id for item, always in zip(table.items, solved, strict=True) if always]
        position, share = favourite(blind)
        metrics["favourite"] = {"letter": letter(position), "share": share}
        claim = f"without the question, {inputs.model.identity['name']} scores"
        findings = self.judge([Cue("choices-only", claim, _HINT, table, credit, credit, table.chance, groups=groups)])
        undecided = (
            None
            if any(one.severity == "error" for one in findings)
            else self._undecided(table, groups, credit, metrics)
        )
        result = self.result(len(rows), findings, _summary(metrics), metrics)

        if (
            max(sum(answer.shown.count(None) for answer in part) for part in (blind, full))
            > _MOST_LOST * metrics["replies"] / 2
        ):
            doubt = _trouble([*blind, *full])
        elif share > metrics["chance"] + _STUCK * (1 - metrics["chance"]):
            doubt = f"the model picks {letter(position)} in {share:.0%} of choices-only prompts; use a stronger model"
        elif not _beats_chance(informed, table.chance):
            doubt = f"on {count(len(rows), 'item')} the model does not beat chance even with the question; use a stronger model or more items"
        else:
            return replace(result, status="inconclusive", reason=undecided) if undecided else result
        # A shortcut that shows through a weak model is real all the same.
        return replace(result, reason=doubt, status="flagged" if findings and not undecided else "inconclusive")

    def _undecided(self, table: OptionTable, groups: Ints, credit: Floats, metrics: dict[str, Any]) -> str | None:
        """Why a shortcut as large as an error is not ruled out. Records how many items that would take."""
        threshold = metrics["chance"] + self.error_points / 100
        if metrics["interval"][1] < threshold or _best_blind_score(table, groups) < threshold:
            return None
        distance = min(max(abs(threshold - metrics["accuracy"]), _CLOSEST), threshold - metrics["chance"]) or _CLOSEST
        spread = max(threshold * (1 - threshold), 0.01) * design_effect(credit, table.chance, groups)
        needed = metrics["items_needed"] = max(math.ceil(spread * ((Z95 + Z80) / distance) ** 2), len(credit) + 1)
        lacking = "" if needed <= metrics["eligible"] else f", and the benchmark has {metrics['eligible']:,}"
        shared = f" with {count(len(set(groups.tolist())), 'set')} of options" if groups.max() + 1 < len(groups) else ""
        return (
            f"on {count(len(credit), 'item')}{shared}, the interval reaches {metrics['interval'][1]:.1%}, and "
            f"{threshold:.1%} is an error; about {needed:,} items would decide it{lacking}"
        )


def _call_metrics(answers: Sequence[Answers]) -> dict[str, Any]:
    outcomes = tally(outcome for answer in answers for outcome in answer.outcomes)
    calls = sum(outcomes.values())
    return {
        "replies": calls,
        "failed": outcomes["failure"] / calls,
        "unparsed": outcomes["unparsed"] / calls,
        "refused": outcomes["refusal"] / calls,
        **what_applied([reply for answer in answers for reply in answer.replies]),
    }


def _trouble(answers: Sequence[Answers]) -> str:
    outcomes = [outcome for answer in answers for outcome in answer.outcomes]
    error = next((f" ({reply.error})" for answer in answers for reply in answer.replies if reply.error), "")
    return f"{len(outcomes) - outcomes.count('answer'):,} of {len(outcomes):,} replies failed, were refused or did not parse{error}"


def _summary(metrics: dict[str, Any]) -> str:
    summary = "choices only {accuracy:.1%} ({interval[0]:.1%} to {interval[1]:.1%}), chance {chance:.1%}".format(
        **metrics
    )
    if metrics["delta"] is None:
        return summary
    gap, low, high = (100 * value for value in (metrics["delta"], *metrics["delta_interval"]))
    return f"{summary}; with question {metrics['full_accuracy']:.1%}, gap {gap:+.1f} points ({low:+.1f} to {high:+.1f})"


def _same_prompts(table: OptionTable) -> Ints:
    """Without their questions, items with the same options are one prompt. So are an item's translations."""
    known, unit = texts(table.benchmark), pairing(table.benchmark).unit
    return numbered(frozenset(known[unit.get(item, item)].options) for item in table.items)


def _best_blind_score(table: OptionTable, groups: Ints) -> float:
    """No model can do better than to know each prompt's commonest key, which settles a set of yes-or-no questions."""
    keys = Counter(
        (group, item.language, text.keyed)
        for group, item, text in zip(groups.tolist(), table.items, table.texts, strict=True)
    )
    by_prompt = grouped(keys, lambda key: key[:2]).values()
    return sum(max(map(keys.__getitem__, own)) for own in by_prompt) / len(groups)


def _credit(answers: list[Answers]) -> Floats:
    return np.array([np.mean(answer.hits) if answer.hits else np.nan for answer in answers])


def _beats_chance(credit: Floats, chance: Floats) -> bool:
    known = ~np.isnan(credit)
    if not known.any():
        return False
    scale = spread_effect(credit[known], chance[known])
    return upper_tail(credit[known].sum() / scale, known.sum() / scale, float(chance[known].mean())) < 0.05


def _figures(table: OptionTable, groups: Ints, credit: Floats, informed: Floats, solved: Any) -> dict[str, Any]:
    longest, keys = table.credit(table.highest(table.lengths)), table.position[table.key]
    unit = pairing(table.benchmark).unit
    units = numbered(unit.get(item, item) for item in table.items)

    def measure(rows: Ints) -> dict[str, Any]:
        both = rows[~np.isnan(informed[rows])]
        gap = paired_difference(informed[both] - credit[both], groups[both]) if len(both) else None
        return {
            "items": len(rows),
            "accuracy": mean(credit[rows]),
            "interval": list(share_interval(credit[rows], groups[rows])),
            "chance": mean(table.chance[rows]),
            "majority_accuracy": float(np.bincount(keys[rows]).max() / len(rows)),
            "longest_accuracy": mean(longest[rows]),
            "full_accuracy": mean(informed[both]) if len(both) else None,
            "full_interval": list(share_interval(informed[both], units[both])) if len(both) else None,
            "delta": mean(informed[both] - credit[both]) if len(both) else None,
            "delta_interval": list(gap.interval) if gap else None,
            "solved": int(solved[rows].sum()),
        }

    return breakdown(table, measure)
