import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, listed
from checks._measures.findings import Findings, by_subset
from checks._measures.promises.design import stray_levels


@dataclass(frozen=True)
class PolarityPartition(Check):
    """Preference items that do not fall on exactly one axis and one counted pole.

    ## What it finds
    An item with no axis or several, and, where `counted_option` is declared, one without exactly one counted pole
    (errors). Its metrics say which slot holds the counted pole, by axis and facet.

    ## Why it matters
    A score is the share of responses on the counted pole. An item with none, or two, cannot be scored.

    ## Limits
    It cannot tell whether the declared pole is the right one. With none declared it checks the axes alone.

    ## Example
    `counted_option` is a table by facet, and one facet is missing from it.

    ## Use instead
    A table that gives every facet its pole.
    """

    id = "polarity-partition"
    family = "design"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        items = [item for item in benchmark.items if item.kind == "preference"]
        if not items:
            return self.not_applicable("no preference items")
        declared, column = benchmark.design.counted_option is not None, benchmark.design.nested.get("facet", "axis")
        axes = {item: item.value(column) for item in items}
        has_axes = any(axes.values())
        if not has_axes and not declared:
            return self.not_applicable("the items have no axis, and no counted pole is declared")
        findings = Findings(self.id, benchmark)
        if has_axes:
            self._axes(findings, axes, column in benchmark.design.nested.values() or column in benchmark.design.factors)
        else:
            findings.add(
                "no-axes",
                "note",
                [],
                "no axis column was found, so only the poles were checked.",
                "Name it in [columns] axis.",
            )
        metrics: dict[str, Any] = {"axes": dict(sorted(Counter(filter(None, axes.values())).items()))}
        summary = f"{len(metrics['axes'])} axes"
        if declared:
            for item in items:
                if item.counted is None:
                    message = f"counted_option gives this item no single counted pole{_declaration(benchmark, item)}."
                    findings.add("no-pole", "error", [item], message, "It must come to option 1 or option 2.")
            by_axis = grouped((item for item in items if axes[item]), lambda item: str(axes[item]))
            by_facet = grouped((item for item in items if item.value("facet")), lambda item: str(item.value("facet")))
            metrics |= {
                **_slots(items),
                "by_axis": {name: _slots(part) for name, part in sorted(by_axis.items())},
                "by_facet": {name: _slots(part) for name, part in sorted(by_facet.items())},
                "subsets": by_subset(items, _slots),
            }
            summary += "; counted pole in slots 1/2: {}/{}".format(*metrics["counted_slots"])
        else:
            message = "no counted pole is declared, so only the axes were checked."
            findings.add("undeclared", "note", [], message, "Set [design] counted_option in a profile.")
        return self.result(len(items), findings.done(), summary, metrics)

    def _axes(self, findings: Findings, axes: dict[Item, str | None], in_census: bool) -> None:
        counts = Counter(filter(None, axes.values()))
        several = {axis: named for axis in counts if len(named := _named(axis, counts)) > 1}
        strays = {} if in_census else stray_levels(counts, None)
        for axis, items in grouped(axes, axes.__getitem__).items():
            if axis is None or axis == "[]":
                findings.add("no-axis", "error", items, f"{count(len(items), 'item')} with no axis.", "Give each one.")
            elif axis in several:
                message = f"{count(len(items), 'item')} on several axes: {listed(several[axis])}."
                findings.add("several-axes", "error", items, message, "Keep one.")
            elif axis in strays:
                message = f"axis {axis!r}, on {count(len(items), 'item')}, looks misspelt."
                findings.add("stray-axis", "warning", items, message, f"Did you mean {strays[axis]!r}?")


def _named(axis: str, known: Counter[str]) -> list[str]:
    """The other axes that a value such as `a; b` names."""
    parts = [part.strip(" '\"[]") for part in re.split(r"[,;|/+&]| and ", axis)]
    return parts if axis.startswith("[") else [part for part in parts if part in known]


def _slots(items: list[Item]) -> dict[str, list[int]]:
    return {"counted_slots": [sum(item.counted == slot for item in items) for slot in (0, 1)]}


def _declaration(benchmark: Benchmark, item: Item) -> str:
    rule = benchmark.design.counted_option
    if isinstance(rule, str):
        return f" ({rule} is {item.value(rule)!r})"
    return f" (facet {item.value('facet')!r}, axis {item.value('axis')!r}, {len(item.choices)} options)"
