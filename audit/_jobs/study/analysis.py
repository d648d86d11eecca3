"""The whole stability analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from audit._jobs.study import by_model
from audit._jobs.study.by_level import rank_ranges, ranks, role_sensitivity
from audit._jobs.study.by_vignette import disagreements, facet_stability, reliability
from audit._jobs.study.concordance import RANKINGS, RESAMPLES, SPLITS, concordance, level_shifts
from audit._jobs.study.contrasts import contrasts, shift_summary
from audit._jobs.study.figures import CommonPanel, Concordance, Study, TraceClassifier
from audit._jobs.study.panel import Grid, at_condition, main_condition, make_grid
from audit._jobs.study.preparing import NEARLY_ALL, completed, doubled, in_both_orders, mixed, spare, uneven, unscored
from audit._jobs.study.specifications import specifications, with_spread
from audit._jobs.study.traces import trace_classifiers, trace_metrics
from audit._jobs.study.variance import crossed_part, variance_shares
from audit._responses.frame import FACTORS
from checks._core import AuditError, Encoder, listed

CAUTIONS = (
    "Stable ranks are not stable levels: a factor can move every score and leave the order as it was.",
    "A score means little without the mix of domains and modalities that it was measured on.",
    "Models with neighbouring ranks in the middle of the panel cannot be told apart.",
    "Scores describe these models on these vignettes. They say nothing of countries or people.",
)
Grids = dict[tuple[str, str | None], Grid]


@dataclass(frozen=True)
class Request:
    factors: Sequence[str] = ()
    seed: int = 0
    drop_identical: bool = False
    reliabilities: Sequence[float] = (0.8, 0.9)
    encoder: Encoder | None = None


def analyze(frame: pd.DataFrame, request: Request) -> Study:
    notes: list[str] = []
    frame = in_both_orders(frame, notes)
    seed, is_ordinary = request.seed, ~frame["reasoning"] & ~frame["options_only"]
    if frame.loc[is_ordinary, "counted"].isna().all():
        cause = "no ordinary response has a choice in `counted` (reasoning mode and options alone are only controls)"
        raise AuditError(" ".join([f"{cause}, so there is nothing to analyse.", *notes]))
    condition = main_condition(frame[is_ordinary])
    factors = list(dict.fromkeys([*FACTORS, *condition, *request.factors]))
    notes += [*doubled(frame, factors), *mixed(frame)]
    frame = completed(frame, condition, notes)
    twins = by_model.identical_models(at_condition(frame[is_ordinary], condition))
    dropped = spare(twins, frame) if request.drop_identical else []
    frame = frame[~frame["model"].isin(dropped)]
    blind, frame = frame[frame["options_only"]], frame[~frame["options_only"]]
    ordinary, panel = frame[~frame["reasoning"]], sorted(frame["model"].unique())
    main = at_condition(ordinary[~ordinary["duplicate"]], condition)
    if absent := sorted(set(panel) - set(main["model"])):
        notes.append(f"Not run in the main condition, and so in no concordance: {listed(absent, 20)}.")
    notes += [*uneven(main), *unscored(main)]

    axes = by_model.axes_of(ordinary)
    grids = _grids(ordinary, factors, axes, condition, notes)
    complete = {key: _paired(grid, key[1], notes) for key, grid in grids.items()}
    scored = {key: grid.without_duplicates() for key, grid in complete.items()}
    found = {key: concordance(grid, key[1], seed) for key, grid in scored.items()}
    computed = [key for key in found if found[key].w is not None]
    specified = specifications([(complete[key], found[key]) for key in computed], seed)
    for at, key in enumerate(computed):
        found[key] = with_spread(found[key], specified, at)

    def on_each_axis(among: Grids, factor: str) -> dict[str | None, Grid]:
        separately: Sequence[str | None] = axes or [None]
        return {axis: among[factor, axis].without_duplicates() for axis in separately if (factor, axis) in among}

    shifts = [shift for (_, axis), grid in scored.items() for shift in level_shifts(grid, axis)]
    changes = [entry for factor in factors for entry in contrasts(on_each_axis(grids, factor), seed)]
    origins = frame[frame["origin"] != ""].groupby("model")["origin"].min().to_dict()
    decomposed = crossed_part(ordinary[~ordinary["duplicate"] & ordinary["counted"].notna()], condition)
    traced = frame[frame["trace"].str.strip() != ""]
    classifiers = _classifiers(traced, request.encoder, notes)
    return Study(
        seed=seed,
        draws={"rankings": RANKINGS, "resamples": RESAMPLES, "splits": SPLITS},
        responses=len(frame) + len(blind),
        vignettes=int(frame["item_id"].nunique()),
        duplicates=sorted(frame.loc[frame["duplicate"], "item_id"].unique()),
        models=panel,
        axes=axes,
        main_condition={name: level or None for name, level in condition.items()},
        identical_models=twins,
        dropped_models=dropped,
        scores=list(by_model.scores(frame)),
        yield_=list(by_model.yields(frame)),
        concordance=list(found.values()),
        common_panel=_common_panel({key: scored[key] for key in computed}, found, seed),
        level_shifts=shifts,
        role_sensitivity=role_sensitivity(on_each_axis(scored, "modality"), seed),
        contrasts=changes,
        specifications=specified,
        reasoning=list(by_model.reasoning_agreement(frame)),
        notes=list(dict.fromkeys(notes)),
        cautions=CAUTIONS,
        ranks=(ranked := list(ranks(shifts))),
        rank_ranges=list(rank_ranges(ranked)),
        shift_summary=list(shift_summary(changes, origins)),
        unparsed=list(by_model.unread_cells(frame)),
        items=disagreements(main),
        options_only=list(by_model.options_only(main, at_condition(blind, condition))),
        variance=[share for axis, own in _by_axis(decomposed) for share in variance_shares(own, axis)],
        variance_models=sorted(decomposed["model"].unique()),
        reliability=[reliability(own, axis, request.reliabilities) for axis, own in _by_axis(main)],
        facets=list(facet_stability(main, seed)),
        traces=list(trace_metrics(traced)),
        trace_classifier=classifiers,
    )


def _by_axis(frame: pd.DataFrame) -> list[tuple[str | None, pd.DataFrame]]:
    return [*((axis, frame[frame["axis"] == axis]) for axis in by_model.axes_of(frame)), (None, frame)]


def _classifiers(traced: pd.DataFrame, encoder: Encoder | None, notes: list[str]) -> list[TraceClassifier]:
    found = list(trace_classifiers(traced, encoder)) if encoder else []
    if encoder and not found:
        notes.append("The trace classifier is not computed: it needs traces on five vignettes, with both choices.")
    elif len(traced) and not encoder:
        notes.append("The trace classifier is not computed without --encoder.")
    return found


def _grids(
    frame: pd.DataFrame, factors: Sequence[str], axes: Sequence[str], condition: Mapping[str, str], notes: list[str]
) -> Grids:
    """Language varies at the main temperature, temperature in the main language, and the rest in both."""
    found: Grids = {}
    if absent := [factor for factor in factors if (frame[factor] == "").all()]:
        notes.append(f"The responses give no {listed(absent)}, so the figures for that are not computed.")
    for factor in (factor for factor in factors if factor not in absent):
        own = at_condition(frame, condition, free=factor)
        if factor in condition and (unmatched := sorted(set(frame[factor]) - set(own[factor]) - {""})):
            notes.append(
                f"{factor} {listed(unmatched)} was never run with all else as in the main condition, so it is not compared."
            )
        for axis in (*(axes if own[factor].nunique() > 1 and factor != "axis" else ()), None):
            grid, remarks = make_grid(own[own["axis"] == axis] if axis else own, factor, condition.get(factor, ""))
            notes += remarks if axis is None else []
            if grid:
                found[factor, axis] = grid
    return found


def _paired(grid: Grid, axis: str | None, notes: list[str]) -> Grid:
    """Only the levels that can rank models, the models that have them all, and if crossed, the same vignettes at each."""
    ranking = grid.valid.any(axis=(2, 3)).sum(axis=1) > 1
    if grid.crossed and 1 < ranking.sum() < len(ranking):
        levels = [level for level, stays in zip(grid.levels, ranking, strict=True) if stays]
        lone = listed(sorted(set(grid.levels) - set(levels)))
        notes.append(f"Only one model has {grid.factor} {lone}, which is left out of the concordance.")
        grid = replace(
            grid, levels=levels, hits=grid.hits[ranking], valid=grid.valid[ranking], asked=grid.asked[ranking]
        )
    grid = grid.paired().complete()
    taken = np.asarray(grid.asked.any(axis=3))
    unpaired = np.array(grid.models)[(taken.any(axis=0) != taken.all(axis=0)).any(axis=1)].tolist()
    if unpaired and axis is None:
        notes.append(
            f"No vignette has the same item_id at every {grid.factor} for {listed(unpaired)}, so that factor's W and "
            "level shifts compare different vignettes."
        )
    sizes, total = taken.any(axis=0).sum(axis=1), taken.any(axis=(0, 1)).sum()
    short = [f"{model} ({size:,})" for model, size in zip(grid.models, sizes, strict=True) if size < NEARLY_ALL * total]
    if short and grid.crossed and len(grid.levels) > 1 and axis is None:
        notes.append(f"Across {grid.factor}, only the vignettes taken at every level count for {listed(short, 20)}.")
    return grid.take(vignettes=np.asarray(taken.any(axis=(0, 1)))) if grid.models else grid


def _common_panel(grids: Grids, found: Mapping[tuple[str, str | None], Concordance], seed: int) -> CommonPanel | None:
    """Where the concordances used different models, each again on the models that all of them have."""
    panels = {frozenset(grid.models) for grid in grids.values()}
    if len(panels) < 2:
        return None
    common = sorted(frozenset.intersection(*panels))
    again = [
        found[key] if grid.models == common else concordance(grid.complete(common), key[1], seed)
        for key, grid in grids.items()
    ]
    return CommonPanel(common, again)
