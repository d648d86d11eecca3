"""A card's section of integrity figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from audit._jobs.card.figures import Figure, balance_figures, figure_of, figures_in, review_figures, score_figures
from audit._jobs.card.text import END, START, section_span
from audit._reports.common import severity_counts, version
from audit._reports.markdown import escape
from audit._reports.report import Report
from audit._reports.stored import Stored, StoredScores, StoredSettings
from audit._sources import SourcedBenchmark
from checks._core import listed
from checks._measures.promises.card_hash import is_outdated
from checks._text.comparable import data_hash


@dataclass(frozen=True)
class Evidence:
    """The figures that were measured earlier, and still hold."""

    figures: list[Figure] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def gather_evidence(benchmark: SourcedBenchmark, reports: Sequence[Stored] = ()) -> Evidence:
    """From the card's own section, then from the reports."""
    card, evidence = benchmark.sources[0].card, Evidence()
    if card and (span := section_span(card.text)):
        measured = [figure for figure in figures_in(card.text[slice(*span)]) if figure.needs_inputs]
        if benchmark.reviews.decisions:  # That row is made afresh from the log.
            measured = [figure for figure in measured if figure.check != "review"]
        if not is_outdated(benchmark):
            evidence.figures.extend(measured)
        elif measured:
            names = listed(list(dict.fromkeys(figure.check for figure in measured)))
            evidence.notices.append(
                f"The card's figures of {names} were of other data, and are gone. Measure them again."
            )
    for report in reports:
        report.require_same_data(benchmark)
        if isinstance(report, StoredScores):
            evidence.figures.extend(score_figures(report))
            continue
        found = (figure_of(result, report.settings) for result in report.results)
        measured = [figure for figure in found if figure and figure.needs_inputs]
        evidence.figures.extend(measured)
        if not measured:
            evidence.notices.append(f"{report.path} has no figure that needs a model, documents or a corpus.")
    return evidence


def integrity_section(
    report: Report, evidence: Evidence, remarks: Sequence[str] = (), sizes: Sequence[str] = (), exported: str = ""
) -> str:
    """It holds no date, so that unchanged data gives an unchanged card. `exported` is the hash of an export."""
    benchmark, settings = report.benchmark, StoredSettings.model_validate(report.settings)
    fresh = [figure for result in report.results if (figure := figure_of(result, settings))]
    measured = {
        one.measurement: one for one in (*evidence.figures, *fresh, *review_figures(benchmark)) if one.needs_inputs
    }
    rows = [*(one for one in fresh if not one.needs_inputs), *measured.values(), *balance_figures(benchmark)]
    as_exported = f" (as exported, `{exported}`)" if exported not in ("", data_hash(benchmark)) else ""
    lines = [
        START,
        "## Integrity",
        "",
        f"Audit: {report.verdict.lower()} ({severity_counts(report.findings)}). Measured by benchlint {version()} with seed "
        f"{settings.seed} on {len(benchmark.items):,} items, data hash `{data_hash(benchmark)}`{as_exported}.",
        "",
        *sizes,
        "| Check | Figure | Sample size | Method |",
        "|---|---|--:|---|",
        *map(str, rows),
        *(line for remark in remarks for line in ("", escape(remark))),
        END,
    ]
    return "\n".join(lines)
