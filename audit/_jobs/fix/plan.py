"""Deciding what `fix` changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from audit._jobs.card.filters import ModelFilter
from audit._jobs.fix.balance import Stuck, rebalance
from audit._jobs.fix.fixed_order import FixedOrder, Unit
from audit._jobs.fix.frozen import frozen_files
from audit._sources import SourcedBenchmark
from checks._asking.rotations import ask_rotations, askable, pick_method
from checks._core import AuditError, Item, Model, grouped
from checks._measures.matching.pairing import pairing
from checks._rules.cues.choices_only_shortcut import ChoicesOnlyShortcut
from checks._text.comparable import texts

_MOST_LOST = 0.1


@dataclass(frozen=True)
class Plan:
    dropped: dict[Item, tuple[str, Item | None]]
    """Each with its reason, and the copy that stays."""
    orders: dict[Item, list[int]]
    stuck: list[Stuck]
    filter: ModelFilter | None


def make_plan(benchmark: SourcedBenchmark, seed: int, model: Model | None) -> Plan:
    if doubts := [
        remark
        for remark in (*benchmark.rejected, *benchmark.remarks)
        if remark.check == "answer-base" and remark.severity != "note"
    ]:
        raise AuditError(
            f"{doubts[0].location}: {doubts[0].message} Nothing is changed while the keys are in doubt. {doubts[0].hint}"
        )
    source = pairing(benchmark).unit
    units = [
        tuple(sorted(items, key=lambda item: item is not first))
        for first, items in grouped(benchmark.items, lambda item: source.get(item, item)).items()
    ]
    dropped = _copies(benchmark, units)
    record = None
    if model is not None:
        if frozen := frozen_files(benchmark):
            file, reason = next(iter(frozen.items()))
            raise AuditError(f"{file}: no row can be dropped from {reason}. Export it first.")
        solved, record = _shortcuts(benchmark, model, [item for item in askable(benchmark) if item not in dropped])
        dropped |= {item: ("shortcut", None) for unit in units if solved.intersection(unit) for item in unit}
    orders, stuck = rebalance(
        benchmark, [unit for unit in units if unit[0] not in dropped], seed, rotate=model is not None
    )
    moved = {item: order for unit, order in orders.items() for item in unit}
    # An umbrella config's rows follow the items that they repeat.
    dropped |= {repeat: dropped[item] for repeat, item in benchmark.repeats.items() if item in dropped}
    moved |= {repeat: moved[item] for repeat, item in benchmark.repeats.items() if item in moved}
    return Plan(dropped, moved, stuck, record)


def _copies(benchmark: SourcedBenchmark, units: Sequence[Unit]) -> dict[Item, tuple[str, Item | None]]:
    """Copies with another key or picture, or in another cell of a design, are for a person to judge."""
    known, fixed = texts(benchmark), FixedOrder(benchmark)
    dropped: dict[Item, tuple[str, Item | None]] = {}

    def identity(unit: Unit) -> tuple[Any, ...]:
        item, text = unit[0], known[unit[0]]
        cell = (*item.factors.items(), *map(item.value, benchmark.design.factors)) if item.kind == "preference" else ()
        return (
            text.identity,
            item.language if len(unit) > 1 else None,
            cell,
            item.extras,
            item.counted is not None and text.options[item.counted],
        )

    for group in grouped(units, identity).values():
        # The copy with the most translations is the one to keep.
        kept = {split: max(same, key=len) for split, same in grouped(group, lambda unit: unit[0].split).items()}
        for unit in group if len(group) > 1 else ():
            leaked = unit[0].split == "dev" and "test" in kept
            stays = kept["test" if leaked else unit[0].split]
            # An invalid row stays, and without its source it would pair with another row, or with none.
            if stays is not unit and not fixed.is_frozen(unit) and not fixed.has_invalid_translation(unit):
                dropped |= dict.fromkeys(unit, ("dev-copy" if leaked else "duplicate", stays[0]))
    return dropped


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
