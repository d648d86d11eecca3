import math
from collections import Counter
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from checks._core import (
    AuditError,
    Benchmark,
    Check,
    CheckResult,
    Design,
    Inputs,
    Item,
    Severity,
    count,
    grouped,
    listed,
    suggestion,
)
from checks._measures.findings import Findings, by_subset
from checks._measures.promises.design import factors_of, stray_levels

_MOST_LISTED = 2000


@dataclass(frozen=True)
class IncompleteDesign(Check):
    """A factorial design with gaps, or with levels that do not belong.

    ## What it finds
    In each language: cells that are empty or short of `per_cell`, levels that are missing, stray or misspelt, and a
    nested level under two parents (errors); cells with more than `per_cell` (warning).

    ## Why it matters
    A right total can hide an empty cell beside a doubled one, and then a score mixes the factors unevenly.

    ## Limits
    Without `[design]` in a profile, the detected domain, modality and facet or axis of preference items are crossed,
    and gaps are only warnings. A level that is wholly absent shows only if `levels` is declared.

    ## Example
    Four items for 2 domains x 2 roles, of which two are (family, actor) and none is (family, adviser).

    ## Use instead
    An item in every cell, or a design that declares what was really built.
    """

    id = "incomplete-design"
    family = "design"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        factors, design = factors_of(benchmark), benchmark.design
        if not factors:
            return self.not_applicable("no factors are declared in [design] or detected")
        for name in (*factors, *design.nested, *design.nested.values()):
            if benchmark.items and all(item.value(name) is None for item in benchmark.items):
                columns = {*benchmark.items[0].fields, *benchmark.items[0].factors}
                raise AuditError(f"[design] names {name!r}, which no item has. {suggestion(name, columns)}")
        by_language = grouped(benchmark.items, lambda item: item.language or "")
        censuses = {language: _Census(items, factors, design) for language, items in sorted(by_language.items())}
        if not censuses:
            return self.not_applicable("no items")
        findings = Findings(self.id, benchmark)
        faults = [(language, fault) for language, census in censuses.items() for fault in census.faults]
        for same in grouped(faults, lambda entry: (entry[1].rule, entry[1].about)).values():
            fault = same[0][1]
            where = f" (language {listed([language for language, _ in same])})" if len(censuses) > 1 else ""
            severity = fault.severity if design.factors else "warning"
            items = [item for _, other in same for item in other.items]
            findings.add(fault.rule, severity, items, f"{fault.message}{where}.", fault.hint, about=fault.about)
        worst = min(censuses.values(), key=lambda census: census.filled / max(census.size, 1))
        metrics: dict[str, Any] = {
            **worst.figures(),
            "factors": list(factors),
            "levels": worst.levels,
            "grid": [
                {"cell": list(cell), "items": len(items)}
                for cell, items in islice(sorted(worst.cells.items()), _MOST_LISTED)
            ],
            "languages": {language: census.figures() for language, census in censuses.items()},
            "subsets": by_subset(worst.items, lambda part: _Census(part, factors, Design()).figures()),
        }
        shape = " x ".join(f"{size} {name}" for name, size in worst.sizes.items())
        return self.result(
            len(benchmark.items), findings.done(), f"{worst.filled:,} of {worst.size:,} cells filled ({shape})", metrics
        )


@dataclass(frozen=True)
class _Fault:
    rule: str
    severity: Severity
    about: str
    items: list[Item]
    message: str
    hint: str


class _Census:
    """The cells of one language."""

    def __init__(self, items: list[Item], factors: tuple[str, ...], design: Design) -> None:
        self.items, self.design = items, design
        self.faults: list[_Fault] = []
        self.levels: dict[str, list[str]] = {}
        names = dict.fromkeys([*factors, *design.levels, *design.nested, *design.nested.values()])
        values = {name: self._read(name) for name in names}
        self.sizes = {name: len(self.levels[name]) for name in factors}
        for name in factors:
            if isinstance(declared := design.levels.get(name), int):
                self.sizes[name] = max(declared, self.sizes[name])
        placed = [item for item in items if all(item in values[name] for name in factors)]
        self.cells = grouped(placed, lambda item: tuple(values[name][item] for name in factors))
        self.size, self.filled = math.prod(self.sizes.values()), len(self.cells)
        self._count(factors)
        for child, parent in design.nested.items():
            self._nest(child, values[child], parent, values[parent])

    def figures(self) -> dict[str, int]:
        sizes = [len(items) for items in self.cells.values()] or [0]
        return {"cells": self.size, "filled": self.filled, "smallest": min(sizes), "largest": max(sizes)}

    def _fault(
        self, rule: str, about: object, items: list[Item], message: str, hint: str, severity: Severity = "error"
    ) -> None:
        self.faults.append(_Fault(rule, severity, repr(about), items, message, hint))

    def _read(self, name: str) -> dict[Item, str]:
        """Each item's level. A misspelling counts as the level meant, so that it empties no cell."""
        found = grouped(self.items, lambda item: item.value(name))
        if blank := found.pop(None, None):
            self._fault("no-level", name, blank, f"{count(len(blank), 'item')} without a {name}", "Fill it in.")
        counts, declared = (
            Counter({str(level): len(items) for level, items in found.items()}),
            self.design.levels.get(name),
        )
        strays = stray_levels(counts, declared)
        for level, meant in strays.items():
            hint = f"Did you mean {meant!r}?" if meant else "Correct it, or declare it in [design] levels."
            message = f"{name} {level!r}, on {count(counts[level], 'item')}, is not a level of the design"
            self._fault("stray-level", (name, level), found[level], message, hint)
        levels = sorted(level for level in counts if level not in strays)
        if isinstance(declared, int) and len(levels) != declared:
            message = f"{name} has {count(len(levels), 'level')} ({listed(levels, 10)}), but {declared} are declared"
            self._fault("level-count", (name, len(levels)), [], message, "Mend the items, or change [design] levels.")
        self.levels[name] = list(declared) if isinstance(declared, tuple) else levels
        return {item: meant for level in counts if (meant := strays.get(level, level)) for item in found[level]}

    def _count(self, factors: tuple[str, ...]) -> None:
        def named(cell: tuple[str, ...]) -> str:
            return ", ".join(f"{name}={level}" for name, level in zip(factors, cell, strict=True))

        empty = math.prod(len(self.levels[name]) for name in factors) - self.filled
        gaps = (cell for cell in product(*(self.levels[name] for name in factors)) if cell not in self.cells)
        if empty > _MOST_LISTED:
            message = f"{empty:,} cells are empty, the first {named(next(gaps))}"
            self._fault("empty-cell", empty, [], message, "Check that these factors are meant to be crossed.")
        else:
            for cell in gaps:
                self._fault(
                    "empty-cell", cell, [], f"no item has {named(cell)}", "Write one, or look for a mislabelled item."
                )
        if (wanted := self.design.per_cell) is not None:
            for cell, items in sorted(self.cells.items()):
                message = f"{named(cell)} has {count(len(items), 'item')}, not {wanted}"
                if len(items) > wanted:
                    self._fault("overfilled-cell", cell, items, message, "Drop or relabel the extra.", "warning")
                elif len(items) < wanted:
                    self._fault("short-cell", cell, items, message, "Add the missing items.")

    def _nest(self, child: str, children: dict[Item, str], parent: str, parents: dict[Item, str]) -> None:
        for level, items in sorted(
            grouped((item for item in children if item in parents), children.__getitem__).items()
        ):
            homes = sorted(grouped(items, parents.__getitem__).items(), key=lambda entry: (-len(entry[1]), entry[0]))
            if len(homes) > 1:
                clear = len(homes[0][1]) > len(homes[1][1])
                odd = [item for _, part in homes[clear:] for item in part]
                spread = " and ".join(f"{home!r} ({len(part)})" for home, part in homes[:4])
                message = f"{child} {level!r} must lie in one {parent}, but is in {spread}"
                self._fault("broken-nesting", (child, level), odd, message, f"Correct the {parent} of the odd items.")
