"""Keeping a dataset card true."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from audit._release.card_text import END, START, integrity_section, with_section
from audit._reports.markdown import escape, table
from audit._sources import Loaded
from checks._core import AuditError, Report
from checks._measures.card_sizes import actual_sizes
from checks._measures.text import count

FIX_LOG = "benchlint-fix.json"


def filters(benchmark: Loaded) -> list[dict[str, Any]]:
    """The models that earlier runs of `fix` filtered this data with, from its log."""
    path = benchmark.located[0].root / FIX_LOG
    try:
        return [{**entry} for entry in json.loads(path.read_text(encoding="utf-8"))["filters"]] if path.exists() else []
    except (ValueError, KeyError, TypeError):
        raise AuditError(f"{path} is not a log of `benchlint fix`. Restore or remove it.") from None


def filter_remarks(entries: Sequence[dict[str, Any]]) -> list[str]:
    return [
        f"Filtered with {entry['model']['name']}: {count(entry['dropped'], 'item')} of {entry['asked']:,} were removed because it solved "
        "them without the question under every rotation. Its own choices-only score is therefore biased low; measure with another model."
        for entry in entries
    ]


def with_true_sizes(benchmark: Loaded) -> str:
    """The card's text with only the digits of wrong sizes replaced; empty if there is no card."""
    if (card := benchmark.located[0].card) is None:
        return ""
    text, sizes = card.text, actual_sizes(benchmark)
    for claim, (start, end) in sorted(card.stated, key=lambda stated: stated.span, reverse=True):
        if (actual := sizes.get(claim)) not in (None, claim.size):
            text = text[:start] + format(actual, "," if "," in text[start:end] else "d") + text[end:]
    return text


def updated_card(benchmark: Loaded, report: Report) -> str:
    """True sizes and a fresh section. The section lists the sizes itself, where nothing else in the card does."""
    card, sizes = benchmark.located[0].card, []
    if not card or all(card.text.find(START) < stated.span[0] < card.text.find(END) for stated in card.stated):
        rows = Counter(
            {entry.location: (entry.subset or "all", entry.split or "total") for entry in benchmark.items}.values()
        )
        rows += Counter(
            {row.location: (row.subset or "all", row.split or "total") for row in benchmark.rejected}.values()
        )
        subsets, splits = (sorted({place[side] for place in rows}) for side in (0, 1))
        sizes = table(
            ("subset", *map(escape, splits)),
            ((subset, *(rows[subset, split] for split in splits)) for subset in subsets),
        )
    return with_section(
        with_true_sizes(benchmark), integrity_section(report, filter_remarks(filters(benchmark)), sizes)
    )
