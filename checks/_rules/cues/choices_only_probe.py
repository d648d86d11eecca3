from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from checks._core import Benchmark, CheckResult, Inputs
from checks._measures.cues.options import OptionTable, keyed_options, no_keys
from checks._measures.cues.probe import FOLDS, assign_folds, held_out_scores
from checks._measures.cues.rule import CueCheck, breakdown, mean, picking
from checks._measures.cues.tasks import ONLY_OPTIONS, options_are_the_task
from checks._stats.arrays import Floats, Ints
from checks._stats.shares import wilson

_FEWEST_ITEMS = 30
# Item A helps to predict B just when B helps to predict A, so cross-validated hits come in pairs.
_DESIGN_EFFECT = 2.0


@dataclass(frozen=True)
class ChoicesOnlyProbe(CueCheck):
    """A small classifier finds the key from the options alone.

    ## What it finds
    Any regularity of wording that sets keys apart. A linear model on character n-grams is trained on four fifths of
    the items and tested on the rest, five times over. It sees neither the question nor the options' order.

    ## Why it matters
    What a linear model finds in seconds, a language model can use too.

    ## Limits
    It needs 30 items, and finds only what recurs; `choices-only-shortcut` asks a real model. Items that share an
    option share a fold, unless that would put over a fifth of them in one group. The test and the interval count
    half the items, because cross-validated predictions are not independent. Items that share one question are left out,
    since their options are the whole task.

    ## Example
    Keys tend to begin "Nothing happens" or "It depends".

    ## Use instead
    Distractors that are worded as the keys are.
    """

    id = "choices-only-probe"
    family = "cues"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        table = keyed_options(benchmark)
        if not table.items:
            return self.not_applicable(no_keys(benchmark))
        if whole_task := options_are_the_task(benchmark):
            table = OptionTable(
                benchmark, [item for item in table.items if item not in whole_task], lambda item: item.keys
            )
            if not table.items:
                return self.not_applicable(ONLY_OPTIONS)
        scores, covers, grouping = np.zeros(len(table.options)), np.zeros(len(table.items), dtype=bool), set()
        for language in table.populations:
            rows = [row for row, item in enumerate(table.items) if language in (None, item.language)]
            if len({table.texts[row].identity for row in rows}) >= _FEWEST_ITEMS:
                grouping.add(_score(table, rows, scores, inputs.seed))
                covers[rows] = True
        if not covers.any():
            return self.not_applicable(f"it needs {_FEWEST_ITEMS} distinct keyed items to learn from")
        hint = "Read keys beside their distractors for wording that recurs, and rewrite the distractors to match."
        cue = picking(
            "probe", "a classifier that sees only the options scores", hint, table, table.highest(scores), covers
        )

        def measure(rows: Ints) -> dict[str, Any]:
            if not len(rows := rows[covers[rows]]):
                return {"accuracy": None, "chance": None, "interval": None}
            accuracy = mean(cue.credit[rows])
            interval = wilson(accuracy, len(rows) / _DESIGN_EFFECT)
            return {"accuracy": accuracy, "chance": mean(table.chance[rows]), "interval": list(interval)}

        metrics = {**breakdown(table, measure), "folds": FOLDS, "kept_together": sorted(grouping)}
        summary = "{accuracy:.1%} ({interval[0]:.1%} to {interval[1]:.1%}), chance {chance:.1%}".format(**metrics)
        cues = [replace(cue, design_effect=_DESIGN_EFFECT)]
        return self.with_power(self.result(int(covers.sum()), self.judge(cues), summary, metrics), cues)


def _score(table: OptionTable, rows: list[int], scores: Floats, seed: int) -> str:
    """Fill in these items' scores. Items and options go in an order of their own, so that the file's cannot matter."""
    rows = sorted(rows, key=lambda row: table.texts[row].identity)
    starts, counts = table.starts.tolist(), table.counts.tolist()
    places = [
        at
        for row in rows
        for at in sorted(range(starts[row], starts[row] + counts[row]), key=table.options.__getitem__)
    ]
    options = [table.options[place] for place in places]
    folds, grouping = assign_folds(options, table.counts[rows], seed)
    scores[places] = held_out_scores(options, table.key[places], table.counts[rows], folds)
    return grouping
