"""Keeping the card true after a repair."""

from collections.abc import Callable

from audit._engine.run import audit_of
from audit._jobs.card.text import section_span
from audit._jobs.card.update import card_obstacle, updated_card, with_true_sizes
from audit._jobs.card.write import save_card
from audit._jobs.fix.card_entries import without_emptied
from audit._jobs.fix.log import FixLog
from audit._sources import SourcedBenchmark


def update_card(
    benchmark: SourcedBenchmark, fixed: SourcedBenchmark, log: FixLog, reread: Callable[[], SourcedBenchmark]
) -> list[str]:
    """Returns notes for the log."""
    card = fixed.sources[0].card
    folder = card.path.parent if card else fixed.sources[0].root
    original = card.text if card else ""
    if obstacle := card_obstacle(fixed):
        return [f"The card was left alone, because {obstacle}"] if card else []
    if not card and (folder / "README.md").exists():
        return ["The card was left alone, because SOURCE names files and not their folder."]
    if card and (text := without_emptied(benchmark, fixed)) != original:
        save_card(folder, text)
        fixed = reread()
    notes: list[str] = []
    if log.filters or (card and section_span(card.text)):
        text, notes = updated_card(fixed, audit_of(fixed, log.seed, ignore="card-mismatch"))
    else:
        text = with_true_sizes(fixed)
    if text == original:
        return []
    save_card(folder, text)
    return ["The card was brought up to date.", *notes]
