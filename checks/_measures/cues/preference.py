"""Comparing the two sides of preference items: slot against slot, and pole against pole."""

from collections.abc import Callable
from typing import Any

from checks._core import Benchmark
from checks._measures.cues.options import OptionTable, pole_options, slot_options
from checks._measures.cues.rule import Cue, breakdown, favouring, merged
from checks._stats.arrays import Bools, Ints

Measure = Callable[[OptionTable], tuple[Ints, Bools | None]]
"""A value for each option, and the items that could be measured."""


def asymmetry(
    benchmark: Benchmark, name: str, trait: str, hint: str, measure: Measure
) -> tuple[list[Cue], dict[str, Any]]:
    """The cues to test, and the metrics `<name>_counts` by slot and `<name>_pole_counts` (counted, other)."""
    slots, poles = slot_options(benchmark), pole_options(benchmark)
    if not slots.items:
        return [], {}
    values, covers = measure(slots)
    cues = favouring(name, trait, hint, slots, values, ("option 1", "option 2"), covers)
    metrics = _counts(slots, values, f"{name}_counts")
    if poles.items:
        values, covers = measure(poles)
        metrics = merged(metrics, _counts(poles, values, f"{name}_pole_counts"))
        # Where one slot always holds the counted pole, the two comparisons are the same one.
        if len({item.counted for item in poles.items}) > 1:
            cues += favouring(name, trait, hint, poles, values, ("the counted pole", "the other pole"), covers)
    return cues, metrics


def _counts(table: OptionTable, values: Ints, name: str) -> dict[str, Any]:
    lead = values[table.key] - values[~table.key]
    return breakdown(table, lambda rows: {name: [int((lead[rows] > 0).sum()), int((lead[rows] < 0).sum())]})


def comparison(cue: Cue) -> str:
    """Which of the three comparisons a cue belongs to."""
    return "pole" if cue.name.endswith("pole") else "slot" if ":option " in cue.name else "key"
