"""The tables that only the page has room for."""

from collections.abc import Iterator

from audit._jobs.study.figures import Study
from audit._jobs.study.reports.sections import setting_cells
from audit._reports.sections import NONE, Section, number
from checks._core import count, grouped, listed

_MOST_ROWS = 300
_MOST_LEVELS = 12


def rank_tables(study: Study) -> Iterator[Section]:
    for (factor, axis), own in grouped(study.ranks, lambda one: (one.factor, one.axis)).items():
        levels, by_model = list(dict.fromkeys(one.level for one in own)), grouped(own, lambda one: one.model)
        if len(levels) > _MOST_LEVELS or len(by_model) < 2:
            continue
        rows = [
            [
                model,
                *(f"{one.rank:g} ({one.share:.2f})" for one in ranks),
                f"{min(one.rank for one in ranks):g} to {max(one.rank for one in ranks):g}",
            ]
            for model, ranks in sorted(by_model.items(), key=lambda entry: -sum(one.share for one in entry[1]))
        ]
        remark = (
            "Each model's rank, with its share. Rank 1 has the highest share, and ties share the mean of their places."
        )
        is_main = factor == "modality" and bool(axis or not study.axes)
        yield Section(
            f"Ranks by {factor}: {axis or 'pooled'}", ["model", *levels, "range"], rows, [remark], not is_main
        )


def _variance(study: Study) -> Iterator[Section]:
    axes = list(dict.fromkeys(one.axis for one in study.variance))
    by_source = grouped(sorted(study.variance, key=lambda one: one.axis is not None), lambda one: one.source)
    rows = [
        [source, *(number(next((one.share for one in own if one.axis == axis), None), ".1%") for axis in axes)]
        for source, own in by_source.items()
    ]
    remark = f"Of single responses at the main temperature, from {listed(study.variance_models, 30)}."
    yield Section("Variance", ["source", *(axis or "pooled" for axis in axes)], rows, [remark])
    aims = list(study.reliability[0].vignettes_needed)
    rows = [
        [
            one.axis or "pooled",
            f"{one.vignettes:,}",
            number(one.alpha),
            *(number(size, ",") for size in one.vignettes_needed.values()),
        ]
        for one in study.reliability
    ]
    yield Section("Internal consistency", ["axis", "vignettes", "alpha", *(f"needed for {aim}" for aim in aims)], rows)
    rows = [
        [facet, f"{own[0].vignettes:,}", number(own[0].share), number(own[0].alpha)]
        + [NONE if one.w is None else f"{one.w:.2f} (p {one.p:.2g})" for one in own]
        for facet, own in grouped(study.facets, lambda one: one.facet).items()
    ]
    yield Section("Within each facet", ["facet", "vignettes", "share", "alpha", "W by modality", "W by domain"], rows)


def _controls(study: Study) -> Iterator[Section]:
    heads = ["change", "axis", "origin", "mean size", "up", "down", "significant", "corrected", "by single responses"]
    rows = [
        [
            f"{one.factor} {one.from_} to {one.to}",
            one.axis or "pooled",
            one.origin or "all",
            number(one.mean_absolute_shift, ".3f"),
        ]
        + [
            str(size)
            for size in (one.up, one.down, one.significant, one.significant_corrected, one.significant_by_response)
        ]
        for one in study.shift_summary
    ]
    remark = "Counts of models. The last column takes each response as independent, which misleads."
    yield Section("Shifts, summed up", heads, rows, [remark])
    rows = [
        [
            one.model,
            one.axis or "pooled",
            number(one.score),
            number(one.score_without, interval=one.interval_without),
            number(one.surviving, ".0%"),
        ]
        for one in study.options_only
    ]
    remark = "What survives is the share of the score's distance from 0.5. n/a: the score cannot be told from 0.5."
    yield Section(
        "From the options alone", ["model", "axis", "score", "without the vignette", "survives"], rows, [remark]
    )
    rows = [
        [one.group, one.axis or "pooled", number(one.share, interval=one.interval), number(one.vignettes, ",")]
        for one in study.reference
    ]
    yield Section("People's shares, as given", ["group", "axis", "share", "vignettes"], rows)


def _traces(study: Study) -> Iterator[Section]:
    heads = [
        "model",
        "traces",
        "median words",
        "hedges in 100 words",
        "names both",
        "states an answer",
        "reply differs",
    ]
    rows = [
        [one.model, f"{one.traces:,}", f"{one.median_words:,.0f}", number(one.hedges, ".1f")]
        + [number(share, ".0%") for share in (one.weighs_both, one.states_answer, one.contradicts)]
        for one in study.traces
    ]
    yield Section("Reasoning traces", heads, rows)
    rows = [
        ["the pole" if one.target == "counted" else "the letter", "answer removed" if one.answer_removed else "whole"]
        + [number(value, ".3f") for value in (one.accuracy, one.baseline, one.balanced_accuracy, one.roc_auc)]
        for one in study.trace_classifier
    ]
    heads = ["predicts", "trace", "accuracy", "majority", "balanced", "ROC-AUC"]
    yield Section("Trace classifier", heads, rows, ["No vignette is in both the training and the test fold."])


def _lists(study: Study) -> Iterator[Section]:
    def cut(title: str, heads: list[str], rows: list[list[str]]) -> Section:
        remarks = [f"The JSON report has all {count(len(rows), 'row')}."] if rows[_MOST_ROWS:] else []
        return Section(title, heads, rows[:_MOST_ROWS], remarks, detail=True)

    rows = [[one.item_id, one.axis or "", number(one.share), number(one.disagreement)] for one in study.items]
    yield cut("Disagreement on each vignette", ["vignette", "axis", "share", "two models differ"], rows)
    worst = sorted(study.unparsed, key=lambda one: -one.without_choice / one.responses)
    rows = [
        [*setting_cells(one), one.item_id, f"{one.without_choice} of {one.responses}", one.reply or ""] for one in worst
    ]
    yield cut(
        "Cells with replies that were neither A nor B", ["model", "condition", "vignette", "replies", "example"], rows
    )


def further_sections(study: Study) -> list[Section]:
    return [section for part in (_variance, _controls, _traces, _lists) for section in part(study) if section.rows]
