"""Keeping a dataset card true."""

from collections import Counter
from collections.abc import Sequence

from audit._jobs.card.filters import earlier_filters
from audit._jobs.card.section import gather_evidence, integrity_section
from audit._jobs.card.text import section_span, with_section
from audit._reports.common import printable
from audit._reports.markdown import escape
from audit._reports.report import Report
from audit._reports.stored import Stored
from audit._sources import SourcedBenchmark
from checks._core import listed
from checks._measures.promises.card_sizes import actual_sizes


def card_obstacle(benchmark: SourcedBenchmark) -> str | None:
    """Why an edit would make the card false or unreadable."""
    for remark in benchmark.remarks:
        if remark.rule == "unread" and remark.severity == "error":
            return f"the rows of {remark.location} cannot be counted; it was {remark.message}"
    if benchmark.sources[0].is_part:
        return "it also names files outside this folder. Give the card's own folder as SOURCE."
    if (card := benchmark.sources[0].card) and "\0" in card.text:
        return f"{card.path.name} seems to be UTF-16. Save it as UTF-8."
    return None


def with_true_sizes(benchmark: SourcedBenchmark) -> str:
    """The card's text with only the digits of wrong sizes replaced; empty if there is no card."""
    if (card := benchmark.sources[0].card) is None:
        return ""
    text, sizes = card.text, actual_sizes(benchmark)
    for claim, (start, end) in sorted(card.stated, key=lambda stated: stated.span, reverse=True):
        if (actual := sizes.get(claim)) not in (None, claim.size):
            text = text[:start] + format(actual, "," if "," in text[start:end] else "d") + text[end:]
    return text


def corrected_sizes(benchmark: SourcedBenchmark) -> list[str]:
    changes = [
        f"{claim.size:,} to {actual:,} (line {claim.location.line})"
        for claim, actual in actual_sizes(benchmark).items()
        if actual not in (None, claim.size)
    ]
    return [f"Sizes corrected in the card: {listed(changes, 8)}."] if changes else []


def _size_table(benchmark: SourcedBenchmark) -> list[str]:
    """`card-mismatch` reads this table back, so it must name subsets as the data does, and call only sums totals."""
    places = {entry.location: (entry.subset, entry.split) for entry in benchmark.items}
    places |= {row.location: (row.subset, row.split) for row in benchmark.rejected}
    rows = Counter(places.values())
    splits = sorted({split for _, split in rows}, key=lambda split: split or "")
    heads = [escape(split) if split else "no split" if splits[1:] else "total" for split in splits]
    lines = [f"| subset | {' | '.join(heads)} |", f"|---|{'--:|' * len(splits)}"]
    subsets = sorted({subset for subset, _ in rows if subset})
    for subset in subsets:
        name = (
            subset if escape(subset) == subset else escape(subset) if {*"`|"} & {*subset} else f"`{printable(subset)}`"
        )
        lines.append(f"| {name} | {' | '.join(str(rows[subset, split]) for split in splits)} |")
    if any(subset is None for subset, _ in rows):
        totals = Counter(split for _, split in places.values())
        lines.append(f"| all | {' | '.join(str(totals[split]) for split in splits)} |")
    return [*lines, ""]


def updated_card(benchmark: SourcedBenchmark, report: Report, stored: Sequence[Stored] = ()) -> tuple[str, list[str]]:
    """True sizes and a fresh section, with notices. The section lists the sizes, where nothing else in the card does."""
    card, sizes = benchmark.sources[0].card, []
    start, end = (card and section_span(card.text)) or (0, 0)
    if not card or all(start < stated.span[0] < end for stated in card.stated):
        sizes = _size_table(benchmark)
    evidence = gather_evidence(benchmark, stored)
    section = integrity_section(report, evidence, [used.remark for used in earlier_filters(benchmark)], sizes)
    return with_section(with_true_sizes(benchmark), section), [*corrected_sizes(benchmark), *evidence.notices]
