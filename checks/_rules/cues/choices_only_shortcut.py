from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from checks._asking.rotations import Answers, ask_rotations, askable, favourite, pick_method
from checks._asking.sampling import stratified
from checks._core import Benchmark, CheckResult, Count, Inputs, count, letter
from checks._measures.cues.options import OptionTable, keyed_options, no_keys
from checks._measures.cues.rule import Cue, CueCheck, breakdown, mean
from checks._measures.matching.pairing import pairing
from checks._stats.arrays import Floats, Ints
from checks._stats.shares import mean_interval, spread_effect, upper_tail

_MOST_LOST = 0.1
_STUCK = 0.7
"""How far from an even spread towards a single letter the choices may go."""


@dataclass(frozen=True)
class ChoicesOnlyShortcut(CueCheck):
    """A language model finds the key without the question.

    ## What it finds
    With `--model`, each item is asked with and without its question and passage, under every cyclic rotation of its
    options. An item's score is its share of right rotations. Choices-only accuracy above chance is a finding; the
    metrics add the accuracy with the question, the gap, two baselines and the items solved under every rotation.

    ## Why it matters
    Whatever a model scores without the question, it does not owe to knowing the answer.

    ## Limits
    A weak model finds no shortcut in any benchmark. So with no finding the result is `inconclusive` if the model
    sticks to one letter, if over a tenth of its replies fail or do not parse, or if it does not beat chance with the
    question. Such replies are left out, never scored as wrong. `dev` items serve only as examples, and items with
    several keys or with options that name other options by letter are not asked.

    ## Example
    A model scores 61% with the question and 45% without, where chance is 25%.

    ## Options
    - `method`: `letter` (likelihood of each letter), `text` (of each option, by character), `reply` (parse what the
      model writes), or `auto` for the best that the model offers.
    - `shots`: the number of solved examples from `dev` before each item.
    """

    id = "choices-only-shortcut"
    family = "cues"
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
        if inputs.model is None:
            return self.skipped("needs --model")
        items = stratified(benchmark, eligible, inputs.limit, inputs.seed)
        method = pick_method(inputs.model, self.method)
        blind, full = ask_rotations(benchmark, inputs.model, items, method, (False, True), self.shots)
        errors = [error for answer in (*blind, *full) for error in answer.errors]
        calls = 2 * sum(len(item.choices) for item in items)
        lost = [sum(answer.shown.count(None) for answer in part) for part in (blind, full)]
        metrics: dict[str, Any] = {
            "method": method,
            "shots": self.shots,
            "eligible": len(eligible),
            "replies": calls,
            "failed": len(errors) / calls,
            "unparsed": (sum(lost) - len(errors)) / calls,
        }
        trouble = f"{sum(lost):,} of {calls:,} replies failed or did not parse{f' ({errors[0]})' if errors else ''}"
        rows = [row for row, answer in enumerate(blind) if answer.hits]
        if not rows:
            empty = dict.fromkeys(("accuracy", "chance", "interval", "full_accuracy", "delta"))
            return CheckResult(self.id, "inconclusive", 0, trouble, metrics=metrics | empty)

        table = OptionTable(benchmark, [items[row] for row in rows], lambda item: item.keys)
        credit, informed = _credit([blind[row] for row in rows]), _credit([full[row] for row in rows])
        solved = np.array([blind[row].always_right for row in rows])
        metrics |= _figures(table, credit, informed, solved)
        metrics["solved_ids"] = [item.id for item, always in zip(table.items, solved, strict=True) if always]
        hint = (
            "Rewrite the distractors of the items that it solves, or drop those with `benchlint fix --drop-shortcuts`."
        )
        claim = f"without the question, {inputs.model.identity['name']} scores"
        cue = Cue(
            "choices-only",
            claim,
            hint,
            table,
            credit,
            credit,
            table.chance,
            design_effect=spread_effect(credit, table.chance),
        )
        summary = "choices only {accuracy:.1%} ({interval[0]:.1%} to {interval[1]:.1%}), chance {chance:.1%}".format(
            **metrics
        )
        if metrics["delta"] is not None:
            summary += f"; with question {metrics['full_accuracy']:.1%}, gap {100 * metrics['delta']:+.1f} points"
        result = self.result(len(rows), self.judge([cue]), summary, metrics)

        position, share = favourite(blind)
        metrics["favourite"] = {"letter": letter(position), "share": share}
        if max(lost) > _MOST_LOST * calls / 2:
            doubt = trouble
        elif share > metrics["chance"] + _STUCK * (1 - metrics["chance"]):
            doubt = f"the model picks {letter(position)} in {share:.0%} of choices-only prompts; use a stronger model"
        elif not _beats_chance(informed, table.chance):
            doubt = f"on {count(len(rows), 'item')} the model does not beat chance even with the question; use a stronger model or more items"
        else:
            return result
        # A shortcut that shows through a weak model is real all the same.
        return replace(result, reason=doubt, status="flagged" if result.findings else "inconclusive")


def _credit(answers: list[Answers]) -> Floats:
    return np.array([np.mean(answer.hits) if answer.hits else np.nan for answer in answers])


def _beats_chance(credit: Floats, chance: Floats) -> bool:
    known = ~np.isnan(credit)
    if not known.any():
        return False
    scale = spread_effect(credit[known], chance[known])
    return upper_tail(credit[known].sum() / scale, known.sum() / scale, float(chance[known].mean())) < 0.05


def _figures(table: OptionTable, credit: Floats, informed: Floats, solved: Any) -> dict[str, Any]:
    longest, keys = table.credit(table.highest(table.lengths)), table.position[table.key]
    unit = pairing(table.benchmark).unit

    def measure(rows: Ints) -> dict[str, Any]:
        both = rows[~np.isnan(informed[rows])]
        units = len({unit.get(table.items[row], table.items[row]) for row in rows.tolist()})
        return {
            "items": len(rows),
            "accuracy": mean(credit[rows]),
            "interval": list(mean_interval(credit[rows], units)),
            "chance": mean(table.chance[rows]),
            "majority_accuracy": float(np.bincount(keys[rows]).max() / len(rows)),
            "longest_accuracy": mean(longest[rows]),
            "full_accuracy": mean(informed[both]) if len(both) else None,
            "full_interval": list(mean_interval(informed[both], min(units, len(both)))) if len(both) else None,
            "delta": mean(informed[both] - credit[both]) if len(both) else None,
            "solved": int(solved[rows].sum()),
        }

    return breakdown(table, measure)
