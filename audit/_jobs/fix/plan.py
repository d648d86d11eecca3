"""Deciding what `fix` changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from audit._jobs.card.filters import ModelFilter
from audit._jobs.fix.balance import Stuck, rebalance
from audit._jobs.fix.companions import Companions
from audit._jobs.fix.copies import find_copies
from audit._jobs.fix.decisions import Decided
from audit._jobs.fix.fixed_order import FixedOrder, Unit, is_unchecked
from audit._jobs.fix.flagged_rows import Flagged
from audit._jobs.fix.frozen import frozen_files
from audit._jobs.fix.log import Decider
from audit._sources import SourcedBenchmark
from audit._sources.layouts.layout import Layout
from checks._asking.rotations import ask_rotations, askable, pick_method
from checks._core import AuditError, Benchmark, Item, Location, Model, grouped
from checks._measures.cues.tasks import options_are_the_task
from checks._measures.matching.pairing import pairing
from checks._rules.cues.choices_only_shortcut import ChoicesOnlyShortcut

_MOST_LOST = 0.1


@dataclass(frozen=True)
class Request:
    """What the user asked of `fix`."""

    seed: int = 0
    model: Model | None = None
    """For dropping the items that it solves without the question."""
    flagged: Flagged = field(default_factory=Flagged)
    leave_unchecked: bool = False
    decided: Decided = field(default_factory=Decided)


class Drop(NamedTuple):
    reason: str
    twin: Location | None = None
    """The copy that stays."""
    deciders: Sequence[Decider] = ()


@dataclass(frozen=True)
class Plan:
    dropped: dict[Location, Drop]
    orders: dict[Item, list[int]]
    companions: dict[Layout, Companions]
    stuck: list[Stuck]
    filter: ModelFilter | None
    unchecked: int
    """How many items move although their language has no word list."""
    notes: list[str]
    decided: Decided


def make_plan(benchmark: SourcedBenchmark, request: Request) -> Plan:
    _require_sure_keys(benchmark)
    units, fixed = _units(benchmark), FixedOrder(benchmark, request.leave_unchecked)
    dropped = {place: Drop(check) for place, check in request.flagged.rows.items()}
    dropped |= {place: Drop("review", deciders=deciders) for place, deciders in request.decided.drops.items()}
    units = _drop_whole(units, dropped)
    copies = find_copies(benchmark, units, fixed)
    dropped |= {item.location: Drop(reason, twin.location) for item, (reason, twin) in copies.dropped.items()}
    record = None
    if request.model is not None:
        _require_rewritable(benchmark, [part.shown for part in benchmark.parts])
        asked = [
            item
            for item in askable(benchmark)
            if item.location not in dropped and item not in options_are_the_task(benchmark)
        ]
        solved, record = _shortcuts(benchmark, request.model, asked)
        dropped |= {item.location: Drop("shortcut") for item in solved}
    units = _drop_whole(units, dropped)
    orders, stuck = rebalance(benchmark, units, fixed, request.seed, rotate=request.model is not None)
    moved = {item: order for unit, order in orders.items() for item in unit}
    # An umbrella config's rows follow the items that they repeat.
    for repeat, item in benchmark.repeats.items():
        if item.location in dropped:
            dropped[repeat.location] = dropped[item.location]
        elif item in moved:
            moved[repeat] = moved[item]
    _require_rewritable(benchmark, [place.file for place in dropped])
    notes = [*request.decided.notes, *request.flagged.notes, *copies.notes]
    return Plan(dropped, moved, fixed.companions, stuck, record, sum(map(is_unchecked, orders)), notes, request.decided)


def dropped_rows(benchmark: Benchmark) -> set[Location] | None:
    """What a plain `fix` would drop."""
    if not isinstance(benchmark, SourcedBenchmark) or not benchmark.sources:
        return None
    try:
        _require_sure_keys(benchmark)
    except AuditError:
        return None
    return {item.location for item in find_copies(benchmark, _units(benchmark), FixedOrder(benchmark, False)).dropped}


def _units(benchmark: SourcedBenchmark) -> list[Unit]:
    source = pairing(benchmark).unit
    return [
        tuple(sorted(items, key=lambda item: item is not first))
        for first, items in grouped(benchmark.items, lambda item: source.get(item, item)).items()
    ]


def _require_sure_keys(benchmark: SourcedBenchmark) -> None:
    for remark in (*benchmark.rejected, *benchmark.remarks):
        if remark.check == "answer-base" and remark.severity != "note":
            raise AuditError(
                f"{remark.location}: {remark.message} Nothing is changed while the keys are in doubt. {remark.hint}"
            )


def _require_rewritable(benchmark: SourcedBenchmark, files: Sequence[str]) -> None:
    frozen = frozen_files(benchmark)
    if file := next((file for file in files if file in frozen), None):
        raise AuditError(f"{file}: no row can be dropped from {frozen[file]}. Export it first.")


def _drop_whole(units: Sequence[Unit], dropped: dict[Location, Drop]) -> list[Unit]:
    """An item that goes takes its translations along. Returns the units that stay."""
    staying = []
    for unit in units:
        if drop := next((dropped[item.location] for item in unit if item.location in dropped), None):
            dropped |= {item.location: drop for item in unit if item.location not in dropped}
        else:
            staying.append(unit)
    return staying


def _shortcuts(benchmark: SourcedBenchmark, model: Model, items: list[Item]) -> tuple[set[Item], ModelFilter]:
    check = benchmark.profile.checks.get(ChoicesOnlyShortcut.id) or ChoicesOnlyShortcut()
    assert isinstance(check, ChoicesOnlyShortcut)
    if not items:
        raise AuditError("--drop-shortcuts found no item with one key and options that can rotate.")
    method = pick_method(model, check.method)
    (answers,) = ask_rotations(benchmark, model, items, method, (False,), check.shots)
    lost, total = sum(answer.shown.count(None) for answer in answers), sum(len(answer.shown) for answer in answers)
    if lost > _MOST_LOST * total:
        raise AuditError(
            f"{lost:,} of {total:,} replies failed or did not parse, so nothing was written. Run it again, or use another model."
        )
    solved = {answer.item for answer in answers if answer.always_right}
    return solved, ModelFilter(
        model=dict(model.identity),
        method=method,
        asked=len(items),
        dropped=len(solved),
        lost_replies=lost,
    )
