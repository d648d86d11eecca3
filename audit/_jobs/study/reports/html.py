"""An analysis as one self-contained HTML file."""

from collections.abc import Iterator
from statistics import mean

from audit._jobs.study.figures import Study
from audit._jobs.study.reports.conclusions import conclusions
from audit._jobs.study.reports.further_sections import further_sections, rank_tables
from audit._jobs.study.reports.sections import cell_name, headline, sections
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
    for given in study.reference:
        points.setdefault(f"{given.group} (reference)", {})[given.axis or "pooled"] = Point(given.share, given.interval)
    ranked = sorted(points, key=lambda name: -mean(point.value for point in points[name].values()))
    axes = study.axes
    caption = "Share of the counted pole in the main condition, with 95% intervals over vignettes."
    both = {
        model: (points[model][axes[0]], points[model][axes[1]])
        for model in ranked
        if len(axes) == 2 and points[model].keys() >= set(axes)
    }
    if both:
        yield Chart("Models on the two axes", caption, plane(both, *axes))
    if ranked:
        rows = [
            Row(
                model,
                {axis: point for axis, point in points[model].items() if axis != "pooled" or len(points[model]) == 1},
            )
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


def _levels(study: Study) -> Iterator[Chart]:
    for factor in ("modality", "domain"):
        shifts = [one for one in study.level_shifts if one.factor == factor and (one.axis or not study.axes)]
        rows = [
            Row(level, {one.axis or "pooled": Point(one.share, one.interval) for one in own})
            for level, own in grouped(shifts, lambda one: one.level).items()
        ]
        if 0 < len(rows) <= 3 * _MOST_LEVELS:
            caption = "The panel's share, with 95% intervals over vignettes."
            yield Chart(f"Level by {factor}", caption, dots(rows, "share of the counted pole"))


def _ranks(study: Study) -> Iterator[Chart]:
    by_modality = (one for one in study.ranks if one.factor == "modality" and (one.axis or not study.axes))
    for axis, own in grouped(by_modality, lambda one: one.axis).items():
        levels, by_model = list(dict.fromkeys(one.level for one in own)), grouped(own, lambda one: one.model)
        if len(levels) <= _MOST_LEVELS and len(by_model) > 1:
            lines = {study.models.index(model): [one.rank for one in ranks] for model, ranks in by_model.items()}
            caption = "A line for each model, and the one that is picked out in colour. The table below has every rank."
            yield Chart(f"Ranks across modalities: {axis or 'pooled'}", caption, slopes(levels, lines))


def _variance(study: Study) -> Iterator[Chart]:
    shares = (one for one in study.variance if one.axis or not study.axes)
    rows = [
        Row(source, {one.axis or "pooled": Point(one.share) for one in own})
        for source, own in grouped(shares, lambda one: one.source).items()
        if " x " not in source or max(one.share for one in own) >= 0.01
    ]
    if rows:
        yield Chart("Sources of variance", "Interactions under 1% are left out.", dots(rows, "share of the variance"))


def _moves(study: Study) -> Iterator[Chart]:
    rows = [
        Row(
            model,
            {entry.axis or "pooled": Point(entry.range, entry.interval) for entry in own},
            max((entry.chance_range for entry in own if entry.chance_range is not None), default=None),
        )
        for model, own in grouped(
            sorted(study.role_sensitivity, key=lambda one: -one.range), lambda one: one.model
        ).items()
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
    charts = [chart for draw in (_models, _concordance, _levels, _variance, _ranks, _moves) for chart in draw(study)]
    return render_page(
        "sections.html.j2",
        heading="Stability study",
        title="stability study",
        headline=headline(study),
        conclusions=conclusions(study),
        pickable=study.models,
        cautions=study.cautions,
        charts=charts,
        sections=sorted([*rank_tables(study), *sections(study), *further_sections(study)], key=lambda one: one.detail),
        seed=study.seed,
    )
