"""A settled draft as an item, or as the remark that rejects it. Nothing else builds either, and nothing changes them."""

import re
from collections.abc import Mapping

from audit._sources.layouts.decode import Content, Draft, rejection_hash
from audit._sources.layouts.shapes.base import BadRecordError
from checks._core import Design, Item, Remark, field_text

_SLOTS = {
    name: slot
    for slot, marks in enumerate(("1a", "2b"))
    for mark in marks
    for name in (mark, f"{mark}.0", f"option{mark}")
}
_NO_FACTORS: Mapping[str, str] = {}
"""Shared, since a million empty dicts take 60 MB."""


def build_item(draft: Draft, content: Content, design: Design) -> Item:
    two_sided = content.kind == "preference" and len(content.choices) == 2
    return Item(
        id=draft.id,
        kind=content.kind,
        question=content.question,
        choices=content.choices,
        keys=content.keys,
        answers=content.answers,
        context=content.context,
        subset=draft.subset,
        split=draft.split,
        language=draft.language,
        document=draft.document,
        location=draft.location,
        fields=draft.record.values,
        factors=draft.factors or _NO_FACTORS,
        counted=_counted_slot(draft, design) if two_sided else None,
        pair=draft.pair,
        own_id=draft.own_id,
        ordered=draft.layout.ordered,
        extras=draft.extras,
        inferred_context=draft.layout.inferred_context,
    )


def build_rejection(draft: Draft, error: BadRecordError) -> Remark:
    return Remark(
        check=error.check,
        rule=error.rule,
        severity="error",
        message=error.message,
        hint=error.hint,
        location=draft.location,
        item_id=draft.id,
        subset=draft.subset,
        split=draft.split,
        language=draft.language,
        pair=draft.pair,
        content=rejection_hash(draft.record, error),
    )


def _counted_slot(draft: Draft, design: Design) -> int | None:
    detected = {"subset": draft.subset, "split": draft.split, "language": draft.language, **draft.factors}

    def value(name: str) -> str | None:
        return field_text(draft.record.values, name, detected.get(name))

    rule = design.counted_option
    if isinstance(rule, str):
        return _SLOTS.get(re.sub(r"[\s_]", "", value(rule) or "").lower())
    if isinstance(rule, Mapping):
        levels = map(value, ("facet", *design.nested, "axis", *design.nested.values()))
        return next((rule[level] - 1 for level in levels if level and level in rule), None)
    return None if rule is None else rule - 1
