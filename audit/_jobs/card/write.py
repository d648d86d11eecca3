"""Auditing a benchmark for its card, and saving the card."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from audit._engine.run import run_checks
from audit._engine.waivers import Accepted
from audit._files import write_file
from audit._jobs.card.update import card_obstacle, updated_card
from audit._reports.report import Report
from audit._reports.stored import Stored
from audit._sources.assemble import SourcedBenchmark
from audit._sources.loading import load_sources
from checks._core import AuditError, Finding, Inputs


@dataclass(frozen=True, repr=False)
class CardResult:
    text: str
    """The whole card, with true sizes and a fresh section of figures."""
    changed: bool
    """Whether that differs from the card as it was."""
    path: Path | None
    """Where it was saved, if it was."""
    report: Report
    remaining: tuple[Finding, ...] = ()
    """What is still wrong in the saved card, and must be mended by hand."""
    notices: tuple[str, ...] = ()
    """Such as that figures of other data were taken out."""

    def __repr__(self) -> str:
        return f"<CardResult for {self.report.benchmark.name}: {'changed' if self.changed else 'up to date'}>"


def make_card(
    benchmark: SourcedBenchmark,
    inputs: Inputs,
    write: bool,
    stored: Sequence[Stored],
    baseline: Sequence[Accepted],
) -> CardResult:
    source = benchmark.sources[0]
    if write and not (source.is_local and source.is_folder):
        raise AuditError("--write needs a local folder, whose README.md is the card.")
    if obstacle := card_obstacle(benchmark):
        raise AuditError(f"the card was left alone, because {obstacle}")
    for earlier in stored:  # Refused before a model is asked anything.
        earlier.require_same_data(benchmark)
    report = run_checks(benchmark, benchmark.profile, inputs, ignore="card-mismatch", baseline=baseline)
    if broken := [f"{result.check}: {result.reason}" for result in report.results if result.status == "error"]:
        raise AuditError(f"the card was left alone, because {broken[0]}")
    text, notices = updated_card(benchmark, report, stored)
    changed = source.card is None or text != source.card.text
    if not write:
        return CardResult(text, changed, None, report, notices=tuple(notices))
    folder = source.card.path.parent if source.card else source.root
    if changed:
        save_card(folder, text)
    saved = load_sources([source.name], benchmark.profile)
    remaining = run_checks(saved, saved.profile, Inputs(), select="card-mismatch").findings
    return CardResult(text, changed, folder / "README.md", report, remaining, tuple(notices))


def save_card(folder: Path, text: str) -> None:
    # Bytes of the card that were not UTF-8 go back as they were.
    write_file(folder / "README.md", text.encode("utf-8", "surrogateescape"))
