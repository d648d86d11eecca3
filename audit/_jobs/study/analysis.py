"""The whole stability analysis."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from audit._jobs.study import by_model
from audit._jobs.study.concordance import RANKINGS, RESAMPLES, SPLITS, concordance, level_shifts, role_sensitivity
from audit._jobs.study.contrasts import contrasts
from audit._jobs.study.figures import CommonPanel, Concordance, Study
from audit._jobs.study.panel import CONDITIONS, Grid, at_condition, main_condition, make_grid
from audit._jobs.study.specifications import specifications, with_spread
from audit._responses.frame import FACTORS
from checks._core import AuditError, count, listed

CAUTIONS = (
    "Stable ranks are not stable levels: a factor can move every score and leave the order as it was.",
    "A score means little without the mix of domains and modalities that it was measured on.",
    "Models with neighbouring ranks in the middle of the panel cannot be told apart.",
    "Scores describe these models on these vignettes. They say nothing of countries or people.",
)
_MOST = 0.95
Grids = dict[tuple[str, str | None], Grid]


def analyze(frame: pd.DataFrame, extra: Sequence[str] = (), seed: int = 0, drop_identical: bool = False) -> Study:
    factors = list(dict.fromkeys([*FACTORS, *extra]))
    if frame["reasoning"].all() or frame.loc[~frame["reasoning"], "counted"].isna().all():
        raise AuditError(
            "no response outside reasoning mode has a choice in `counted`, so there is nothing to analyse."
        )
    condition, notes = main_condition(frame[~frame["reasoning"]]), list(_doubled(frame, factors))
    for name, level in condition.items():
        if level and (blank := frame[name] == "").any():
            stating = frame["model"].isin(frame.loc[~blank, "model"])
            frame = frame.assign(**{name: frame[name].where(stating, level)})
            if not stating.all():
                notes.append(
                    f"No {name} is given for {listed(sorted(set(frame.loc[~stating, 'model'])))}; {level} is assumed."
                )
    for name in ("domain", "modality"):
        frame = _labelled(frame, name, notes)
    main = at_condition(frame[~frame["reasoning"]], condition)
    twins = by_model.identical_models(main)
    dropped = _spare(twins, frame) if drop_identical else []
    frame = frame[~frame["model"].isin(dropped)]
    ordinary, panel = frame[~frame["reasoning"]], sorted(frame["model"].unique())
    if absent := sorted(set(panel) - set(main["model"])):
        notes.append(f"Not run in the main condition, and so in no concordance: {listed(absent, 20)}.")

    notes += _uneven(main[~main["model"].isin(dropped) & ~main["duplicate"]])

    axes = by_model.axes_of(ordinary)
    grids = _grids(ordinary, factors, axes, condition, notes)
    complete = {key: _paired(grid, key[1], notes) for key, grid in grids.items()}
    scored = {key: grid.without_duplicates() for key, grid in complete.items()}
    found = {key: concordance(grid, key[1], seed) for key, grid in scored.items()}
    computed = [key for key in found if found[key].w is not None]
    specified = specifications({key: complete[key] for key in computed})
    for at, key in enumerate(computed):
        found[key] = with_spread(found[key], specified, at)
    separately: Sequence[str | None] = axes or [None]
    return Study(
        seed=seed,
        draws={"rankings": RANKINGS, "resamples": RESAMPLES, "splits": SPLITS},
        responses=len(frame),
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
        level_shifts=[shift for (_, axis), grid in scored.items() for shift in level_shifts(grid, axis)],
        role_sensitivity=[
            entry
            for axis in separately
            if ("modality", axis) in scored
            for entry in role_sensitivity(scored["modality", axis], axis, seed)
        ],
        contrasts=[
            entry
            for factor in factors
            for entry in contrasts(
                {axis: grids[factor, axis].without_duplicates() for axis in separately if (factor, axis) in grids}, seed
            )
        ],
        specifications=specified,
        reasoning=list(by_model.reasoning_agreement(frame)),
        notes=list(dict.fromkeys(notes)),
        cautions=CAUTIONS,
    )


def _doubled(frame: pd.DataFrame, factors: Sequence[str]) -> Iterator[str]:
    key = list(dict.fromkeys(["model", "item_id", "run", "order", "reasoning", *factors]))
    if doubled := int((frame.duplicated(key) & (frame["run"] != "")).sum()):
        yield (
            f"{count(doubled, 'response')} repeat another's model, item, condition and run, and count as further runs. "
            "Look for tables that overlap, or for ids that are not unique."
        )


def _labelled(frame: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """A domain or modality is the vignette's, whichever rows give it, unless one model took a vignette at two."""
    given = frame.loc[frame[name] != "", ["language", "item_id", "model", name]].drop_duplicates()
    if given.empty or given.duplicated(["language", "item_id", "model"]).any():
        return frame
    votes = given.groupby(["language", "item_id", name]).size().sort_values(ascending=False, kind="stable")
    ranked = votes.index.to_frame(index=False)
    outvoted = ranked.duplicated(["language", "item_id"])
    if torn := sorted(set(ranked.loc[outvoted, "item_id"])):
        notes.append(f"The models' rows disagree on the {name} of {listed(torn)}; the commonest is used.")
    labels = frame[["language", "item_id"]].merge(ranked[~outvoted], how="left")[name]
    return frame.assign(**{name: labels.fillna("").to_numpy()})


def _uneven(main: pd.DataFrame) -> Iterator[str]:
    taken, total = main.groupby("model")["item_id"].nunique(), main["item_id"].nunique()
    if short := [f"{model} ({size:,})" for model, size in taken.items() if size < _MOST * total]:
        yield (
            f"Of {count(total, 'vignette')}, some models took only a part, so their scores and ranks rest on "
            f"another mix: {listed(short, 20)}."
        )


def _spare(twins: list[list[str]], frame: pd.DataFrame) -> list[str]:
    """Of each pair, the model with fewer responses."""
    sizes = frame["model"].value_counts()
    return sorted({min(pair[::-1], key=sizes.__getitem__) for pair in twins})


def _grids(
    frame: pd.DataFrame, factors: Sequence[str], axes: Sequence[str], condition: Mapping[str, str], notes: list[str]
) -> Grids:
    """Language varies at the main temperature, temperature in the main language, and the rest in both."""
    found: Grids = {}
    if absent := [factor for factor in factors if (frame[factor] == "").all()]:
        notes.append(f"The responses give no {listed(absent)}, so the figures for that are not computed.")
    for factor in (factor for factor in factors if factor not in absent):
        own = at_condition(frame, condition, free=factor)
        if factor in CONDITIONS and (unmatched := sorted(set(frame[factor]) - set(own[factor]) - {""})):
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
    short = [f"{model} ({size:,})" for model, size in zip(grid.models, sizes, strict=True) if size < _MOST * total]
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
