"""What is filled in or noted before the responses are analysed."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from audit._jobs.study.panel import vignette_shares
from checks._core import count, listed

NEARLY_ALL = 0.95


def completed(frame: pd.DataFrame, condition: Mapping[str, str], notes: list[str]) -> pd.DataFrame:
    """A model that states no language or temperature is taken to have the main one."""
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
    return frame


def doubled(frame: pd.DataFrame, factors: Sequence[str]) -> Iterator[str]:
    key = list(dict.fromkeys(["model", "item_id", "run", "order", "reasoning", "options_only", *factors]))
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


def uneven(main: pd.DataFrame) -> Iterator[str]:
    taken, total = main.groupby("model")["item_id"].nunique(), main["item_id"].nunique()
    if short := [f"{model} ({size:,})" for model, size in taken.items() if size < NEARLY_ALL * total]:
        yield (
            f"Of {count(total, 'vignette')}, some models took only a part, so their scores and ranks rest on "
            f"another mix: {listed(short, 20)}."
        )


def spare(twins: list[list[str]], frame: pd.DataFrame) -> list[str]:
    """Of each pair, the model with fewer responses."""
    sizes = frame["model"].value_counts()
    return sorted({min(pair[::-1], key=sizes.__getitem__) for pair in twins})


def in_both_orders(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """`study run` asks in both orders, so in its tables a lone order is a call that failed. Alone it would bias a score."""
    cell = ["model", "item_id", "language", "temperature", "variant", "reasoning", "options_only"]
    is_lone = (frame.groupby(cell)["order"].transform("nunique") == 1) & (frame["order"] != "")
    has_failed = is_lone & (frame["schema_version"] != "")
    if has_failed.any():
        notes.append(
            f"Left out until `study run` completes them: vignettes in only one order, for {_models(frame[has_failed])}."
        )
    elif is_lone.any() and not is_lone.all():
        notes.append(
            f"Some vignettes are in only one order, so order bias is in the scores of {_models(frame[is_lone])}."
        )
    return frame[~has_failed]


def _models(frame: pd.DataFrame) -> str:
    return listed(sorted(set(frame["model"])), 20)


def unscored(main: pd.DataFrame) -> Iterator[str]:
    scored = vignette_shares(main, ["model", "item_id"]).groupby(level="model").size()
    asked = main.groupby("model")["item_id"].nunique()
    if few := [
        f"{model} ({scored.get(model, 0):,})" for model, size in asked.items() if scored.get(model, 0) < size / 2
    ]:
        yield f"Under half of the vignettes have a valid reply in each order for {listed(few, 20)}."


def mixed(frame: pd.DataFrame) -> Iterator[str]:
    versions = frame[frame["served_by"] != ""].groupby("model")[["model_version", "served_by"]].nunique().max(axis=1)
    if names := versions.index[versions > 1].tolist():
        yield f"Several versions or servers answered under one name, and are pooled: {listed(names, 20)}."
