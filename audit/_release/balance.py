"""Evening out the positions of keys with the fewest moves."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from audit._sources import Loaded
from audit._sources.layouts.options import ListColumn
from checks._core import Item, digest
from checks._measures.findings import grouped
from checks._measures.numbers import quantities
from checks._measures.references import references
from checks._measures.text import label_of, option_labels, texts, tidy

Unit = tuple[Item, ...]
"""An item in all its languages, the source first."""
_NAMES_AN_OPTION = re.compile(
    r"\b(?:option|choice|answer|вариант\w*|ответ\w*)s? \(?[A-EА-Д]\b|(?:보기|선택지) ?[A-E①-⑤]|[①-⑤]번|\b(?:of|the) above\b"
)


@dataclass(frozen=True)
class Stuck:
    """A group that could not be balanced."""

    name: str
    counts: list[int]
    reasons: Counter[str]


def _fixed_order(benchmark: Loaded, item: Item, typed_files: set[str]) -> str | None:
    text, layout = texts(benchmark)[item], benchmark.layouts[item]
    if item in references(benchmark) or any(map(_NAMES_AN_OPTION.search, (text.question, *text.options))):
        return "options that refer to others"
    values = quantities(text.options) or (
        [float(ord(option)) for option in text.options] if max(map(len, text.options)) == 1 else None
    )
    if values and len(values) > 2 and values in (sorted(values), sorted(values, reverse=True)):
        return "ordered numbers or marks"
    if item.answer is None or (layout.keys and layout.keys.plural) or text.options.count(text.keyed[0]) > 1:
        return "several keys"
    written = [tidy(choice) for choice in item.choices]
    if any(labels := option_labels(written)):
        marks = [option.removesuffix(bare).strip(" :.") for option, bare in zip(written, text.options, strict=True)]
        in_order = all(
            label and label.place == place and label.alphabet != "jamo" for place, label in enumerate(labels)
        )
        if not in_order or all(mark in text.context + text.question for mark in marks):
            return "labels that carry meaning"
    elif sum(bool(label_of(option)) and option[0] in "(①②③④⑤" for option in written) == 1:
        return "labels that carry meaning"
    held = layout.shape.column.get(dict(item.fields)) if isinstance(layout.shape, ListColumn) else None
    if item.location.file in typed_files and isinstance(held, dict) and item.choices[0] in held:
        return "options that are the fields of a typed column"
    return None


def _reason(benchmark: Loaded, unit: Unit, typed_files: set[str]) -> str | None:
    if len({(len(item.choices), item.keys) for item in unit}) > 1:
        return "translations that disagree"
    if any(
        row.language and (row.pair or row.item_id) == (unit[0].pair or unit[0].id) for row in benchmark.rejected[:1000]
    ):
        return "an invalid translation"
    return next(filter(None, (_fixed_order(benchmark, item, typed_files) for item in unit)), None)


def rebalance(
    benchmark: Loaded, units: Sequence[Unit], seed: int, rotate: bool
) -> tuple[dict[Unit, list[int]], list[Stuck]]:
    """For each unit that moves, the old place of each new option.

    Moving a key from the fullest position to the emptiest never needs undoing, so no plan has fewer moves. A move is
    a swap of two options; with `rotate`, it turns them all, which leaves the item's set of rotations as it was.
    """
    typed_files = {file.path for file in benchmark.files if file.format in ("parquet", "arrow")}
    orders, stuck = {}, []
    keyed = (unit for unit in units if unit[0].keys and unit[0].ordered)
    for (subset, split, size, _), group in grouped(
        keyed, lambda unit: (unit[0].subset, unit[0].split, len(unit[0].choices), unit[0].language)
    ).items():
        counts = [sum(place in unit[0].keys for unit in group) for place in range(size)]
        if max(counts) - min(counts) <= 1:
            continue
        reasons = {unit: _reason(benchmark, unit, typed_files) for unit in group}
        free = sorted(
            (unit for unit in group if reasons[unit] is None),
            key=lambda unit: digest(str(seed), texts(benchmark)[unit[0]].content),
        )
        movable = grouped(free, lambda unit: unit[0].keys[0])
        places = sorted(range(size), key=lambda place: digest(str(seed), str(subset), str(split), str(place)))
        while givers := [place for place in places if movable.get(place) and counts[place] > min(counts) + 1]:
            source, target = max(givers, key=counts.__getitem__), min(places, key=counts.__getitem__)
            swap = {source: target, target: source}
            orders[movable[source].pop()] = [
                (place + source - target) % size if rotate else swap.get(place, place) for place in range(size)
            ]
            counts[source] -= 1
            counts[target] += 1
        if max(counts) - min(counts) > 1:
            name = " ".join(filter(None, [subset, split, f"({size} options)"]))
            stuck.append(Stuck(name, counts, Counter(filter(None, reasons.values()))))
    return orders, stuck
