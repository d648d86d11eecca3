"""Scores as one self-contained HTML file."""

from collections.abc import Iterator

from audit._jobs.score.figures import Scores
from audit._reports.charts import COLOURS, Point, Row, dots, histogram
from audit._reports.figures import Chart
from audit._reports.page import render_page
from audit._reports.sections import Section
from checks._core import grouped


def _charts(found: Scores) -> Iterator[Chart]:
    for kind, scores in grouped(found.scores, lambda entry: entry.kind).items():
        name = "choice items" if kind == "choice" else "short answers"
        wholes = sorted((entry for entry in scores if entry.subset is None), key=lambda entry: -entry.accuracy)
        rows = [Row(entry.model, {"accuracy": Point(entry.accuracy, entry.interval)}, entry.chance) for entry in wholes]
        yield Chart(f"Accuracy on {name}", "With 95% intervals.", dots(rows, "accuracy"))
        best = [entry.model for entry in wholes[: len(COLOURS) // 2]]
        subsets = grouped(
            (entry for entry in scores if entry.subset and entry.model in best), lambda entry: entry.subset or ""
        )
        rows = [
            Row(subset, {entry.model: Point(entry.accuracy, entry.interval) for entry in own}, own[0].chance)
            for subset, own in subsets.items()
        ]
        if len(rows) > 1:
            caption = f"The best {len(best)} models." if len(wholes) > len(best) else "With 95% intervals."
            yield Chart(f"Subsets of {name}", caption, dots(rows, "accuracy"))
    if len(found.calls) > 1:
        shares = [one.difficulty for one in found.items]
        caption = "An item at either end tells no two of these models apart."
        yield Chart(
            "Difficulty",
            caption,
            histogram(shares, (0, 1), min(len(found.calls) + 1, 20), "share of models that are right"),
        )
    if correlations := [one.discrimination for one in found.items if one.discrimination is not None]:
        caption = "Below zero, weaker models are right more often, as they are where a key is wrong."
        yield Chart("Discrimination", caption, histogram(correlations, (-1, 1), 20, "correlation with the other items"))


def render(found: Scores, headline: list[str], sections: list[Section]) -> str:
    return render_page(
        "sections.html.j2",
        title=f"scores on {found.source}",
        heading="Scores",
        headline=headline,
        cautions=found.cautions,
        charts=list(_charts(found)),
        sections=sections,
        seed=found.seed,
    )
