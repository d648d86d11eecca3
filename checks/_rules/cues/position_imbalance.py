import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from checks._core import Benchmark, CheckResult, Count, Finding, Inputs, Item, count, digest, grouped, letter, listed
from checks._measures.cues.options import OptionTable, keyed_options, no_keys
from checks._measures.cues.rule import CUE_CHECKS, Cue, CueCheck, breakdown, mean, picking
from checks._stats.arrays import Ints

_HINT = "Shuffle the options, or run `benchlint fix` to rebalance them."


@dataclass(frozen=True)
class PositionImbalance(CueCheck):
    """Keys that favour or avoid a position.

    ## What it finds
    A position that earns more than chance when always picked, or always avoided. Chance follows each item's own
    number of options. With `max_spread`, also any subset whose commonest and rarest positions differ by more (error).

    ## Why it matters
    Models have favourite letters, so an uneven key rewards some of them for nothing.

    ## Limits
    `max_spread` is measured for each number of options. It passes if it holds within each split other than `dev`,
    or over all splits together.

    ## Example
    The first option is the key in 45% of four-choice items.

    ## Use instead
    About as many keys in each position.

    ## Options
    - `max_spread`: the largest allowed difference between the counts of two positions.
    """

    id = "position-imbalance"
    family = "cues"
    repair = "`fix` balances the keys of items whose options are free to move."
    max_spread: Count | None = None

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        table = keyed_options(benchmark)
        if not table.items:
            return self.not_applicable(no_keys(benchmark))
        if not all(item.ordered for item in table.items):
            table = OptionTable(benchmark, [item for item in table.items if item.ordered], lambda item: item.keys)
            if not table.items:
                return self.not_applicable("the key has a column of its own, so options have no position")
        cues = _cues(table)
        findings = self.judge(cues)
        spread = self._spread(table)
        # A declared spread that is broken already says all that the statistic would.
        findings = spread + [
            finding for finding in findings if finding.subset not in {other.subset for other in spread}
        ]
        findings = findings or self._never_keyed(table)
        width = int(table.counts.max())
        keyed_owner, keyed_position = table.owner[table.key], table.position[table.key]

        def measure(rows: Ints) -> dict[str, Any]:
            counts = np.bincount(keyed_position[np.isin(keyed_owner, rows)], minlength=int(table.counts[rows].max()))
            expected = [round(float(table.chance[rows][table.counts[rows] > at].sum()), 3) for at in range(len(counts))]
            return {"counts": counts.tolist(), "expected": expected, "chance": mean(table.chance[rows])}

        metrics = breakdown(table, measure)
        summary = "keys " + "/".join(map(str, metrics["counts"][:6])) + ("/…" if width > 6 else "")
        return self.with_power(self.result(len(table.items), findings, summary, metrics), cues)

    def _never_keyed(self, table: OptionTable) -> list[Finding]:
        """Among many options each is worth little, so a few that are never right do not show as points over chance."""
        rows = max(table.populations.values(), key=len).tolist()
        sizes = grouped((table.items[row] for row in rows), lambda item: len(item.choices))
        for size, items in sorted(sizes.items()):
            unused = [letter(place) for place, times in enumerate(_counts(items)) if not times]
            p = CUE_CHECKS * len(sizes) * math.comb(size, len(unused)) * (1 - len(unused) / size) ** len(items)
            if unused and p < self.alpha:
                gain = 1 / (size - len(unused)) - 1 / size
                message = (
                    f"{listed(unused, 8)} {'is' if len(unused) == 1 else 'are'} never the key in {count(len(items), 'item')} with {size} options, "
                    f"so guessing among the rest scores {1 / size + gain:.1%} (chance {1 / size:.1%}; corrected p = {p:.1g})."
                )
                ids, places = tuple(dict.fromkeys(item.id for item in items)), tuple(item.location for item in items)
                return [
                    Finding(
                        "warning",
                        message,
                        _HINT,
                        digest(self.id, "never", str(size)),
                        None,
                        ids,
                        places,
                        size=round(gain, 6),
                    )
                ]
        return []

    def _spread(self, table: OptionTable) -> list[Finding]:
        if self.max_spread is None:
            return []
        found: dict[tuple[str | None, int], Finding] = {}
        for (subset, size, _), items in grouped(
            table.items, lambda item: (item.subset, len(item.choices), item.language)
        ).items():
            splits = grouped(items, lambda item: item.split)
            scored = [part for split, part in splits.items() if split != "dev" or len(splits) == 1]
            worst = max(scored, key=_gap)
            if min(_gap(worst), _gap(items)) > self.max_spread:
                counts = "/".join(map(str, _counts(worst)))
                split = f" in {worst[0].split}" if worst[0].split else ""
                found[subset, size] = Finding(
                    "error",
                    f"keys{split} fall {counts}, a spread of {_gap(worst)}; max_spread is {self.max_spread}.",
                    _HINT,
                    digest(self.id, "spread", subset or "", str(size)),
                    subset,
                    tuple(dict.fromkeys(item.id for item in worst)),
                    tuple(item.location for item in worst),
                    size=_gap(worst),
                )
        return list(found.values())


def _cues(table: OptionTable) -> list[Cue]:
    cues = []
    for position in range(min(int(table.counts.max()), 26)):
        here, name = table.position == position, letter(position)
        cues.append(picking(f"pick:{name}", f"always picking {name} scores", _HINT, table, here))
        if table.counts.max() > 2:
            cues.append(picking(f"avoid:{name}", f"guessing anything but {name} scores", _HINT, table, ~here))
    if table.counts.min() < table.counts.max():
        last = table.highest(table.position)
        cues.append(picking("pick:last", "always picking the last option scores", _HINT, table, last))
    return cues


def _counts(items: list[Item]) -> list[int]:
    keys = Counter(key for item in items for key in item.keys)
    return [keys[position] for position in range(len(items[0].choices))]


def _gap(items: list[Item]) -> int:
    counts = _counts(items)
    return max(counts) - min(counts)
