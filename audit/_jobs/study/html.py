"""An analysis as one self-contained HTML file."""

from collections.abc import Iterator

from scipy.stats import rankdata

from audit._jobs.study.figures import Study
from audit._jobs.study.sections import cell_name, headline, sections
from audit._reports.charts import Point, Row, dots, plane, slopes
from audit._reports.figures import Chart
from audit._reports.page import render_page
from checks._core import grouped

_MOST_LEVELS = 12


def _models(study: Study) -> Iterator[Chart]:
    points: dict[str, dict[str, Point]] = {}
    for entry in study.scores:
        if entry.score is not None and study.in_main_condition(entry):
            points.setdefault(entry.model, {})[entry.axis or "pooled"] = Point(entry.score, entry.interval)
    ranked, axes = sorted(points, key=lambda model: -points[model]["pooled"].value), study.axes
    caption = "Share of the counted pole in the main condition, with 95% intervals over vignettes."
    both = {
        model: (points[model][axes[0]], points[model][axes[1]])
        for model in ranked
        if len(axes) == 2 and len(points[model]) == 3
    }
    if both:
        yield Chart("Models on the two axes", caption, plane(both, *axes))
    elif ranked:
        rows = [
            Row(model, {axis: point for axis, point in points[model].items() if axis != "pooled" or not axes})
            for model in ranked
        ]
        yield Chart("Models' scores", caption, dots(rows, "share of the counted pole"))


def _concordance(study: Study) -> Iterator[Chart]:
    rows = []
    for entry in study.concordance:
        if entry.w is None or entry.null_mean is None or entry.null_95 is None:
            continue
        points = {"W": Point(entry.w, entry.interval), "null": Point(entry.null_mean, (entry.null_mean, entry.null_95))}
        if entry.ceiling is not None:
            points["ceiling"] = Point(entry.ceiling, entry.ceiling_interval)
        rows.append(Row(cell_name(entry), points))
    if rows:
        caption = (
            "Null: random rankings, up to their 95th percentile. Ceiling: the W to expect if the factor did nothing."
        )
        yield Chart("W against its null and ceiling", caption, dots(rows, "Kendall's W", percent=False))


def _ranks(study: Study) -> Iterator[Chart]:
    cells = grouped(study.level_shifts, lambda entry: (entry.factor, entry.axis))
    for (factor, axis), own in cells.items():
        if factor == "modality" and (axis or not study.axes) and len(own) <= _MOST_LEVELS and len(own[0].models) > 1:
            ranks = rankdata([[-round(score, 12) for score in entry.scores] for entry in own], axis=1)
            lines = dict(zip(own[0].models, ranks.T.tolist(), strict=True))
            yield Chart(
                f"Ranks across modalities: {axis or 'pooled'}",
                "Rank 1 has the highest share. Lines that cross are changes of order.",
                slopes([entry.level for entry in own], lines),
            )


def _moves(study: Study) -> Iterator[Chart]:
    rows = [
        Row(
            model,
            {entry.axis or "pooled": Point(entry.range) for entry in own},
            max((entry.chance_range for entry in own if entry.chance_range is not None), default=None),
        )
        for model, own in grouped(study.role_sensitivity, lambda entry: entry.model).items()
    ]
    if rows:
        caption = "Chance is the range that regrouping the vignettes at random gives, on the noisier axis."
        yield Chart("Role sensitivity", caption, dots(rows, "range of the share across modalities"))
    tested = (entry for entry in study.contrasts if entry.difference is not None)
    for title, entries in list(grouped(tested, lambda entry: f"{entry.factor} {entry.from_} to {entry.to}").items())[
        :_MOST_LEVELS
    ]:
        rows = [
            Row(model, {entry.axis or "pooled": Point(entry.difference or 0.0, entry.interval) for entry in own}, 0)
            for model, own in grouped(entries, lambda entry: entry.model).items()
        ]
        yield Chart(
            f"Paired shifts: {title}",
            "95% intervals, before correction.",
            dots(rows, "change in the share", "no change"),
        )


def render(study: Study) -> str:
    charts = [chart for draw in (_models, _concordance, _ranks, _moves) for chart in draw(study)]
    return render_page(
        "sections.html.j2",
        heading="Stability study",
        title="stability study",
        headline=headline(study),
        cautions=study.cautions,
        charts=charts,
        sections=sections(study),
        seed=study.seed,
    )
