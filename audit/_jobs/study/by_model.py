"""Figures about single models: scores, yield, twins and reasoning mode."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from audit._jobs.study.figures import Interval, OptionsOnly, ReasoningAgreement, Score, Setting, UnreadCell, Yield
from audit._jobs.study.panel import vignette_shares
from checks._stats.arrays import Floats
from checks._stats.shares import mean_interval

_SETTING = ["model", "language", "temperature", "variant", "reasoning"]
_FEWEST_SHARED = 10


def axes_of(frame: pd.DataFrame) -> list[str]:
    return sorted(set(frame["axis"].unique()) - {""})


def _settings(frame: pd.DataFrame) -> Iterator[tuple[Setting, pd.DataFrame]]:
    for (model, language, temperature, variant, reasoning), own in frame.groupby(_SETTING):
        yield (
            Setting(
                model=model,
                language=language or None,
                temperature=temperature or None,
                reasoning=bool(reasoning),
                variant=variant or None,
            ),
            own,
        )


def scores(frame: pd.DataFrame) -> Iterator[Score]:
    """The mean of a model's proportions, on each axis and pooled."""
    axes = axes_of(frame)
    for setting, own in _settings(frame[~frame["duplicate"]]):
        shares = vignette_shares(own, ["axis", "item_id"]).reset_index()
        for axis in (*axes, None):
            values = shares["counted"][shares["axis"] == axis].to_numpy() if axis else shares["counted"].to_numpy()
            yield Score(
                **asdict(setting),
                axis=axis,
                score=float(values.mean()) if len(values) else None,
                interval=mean_interval(values, len(values)) if len(values) else None,
                vignettes=len(values),
            )


def effective_size(hits: Floats, sizes: Floats) -> tuple[float | None, float | None]:
    """The intraclass correlation of 0/1 responses within vignettes (one-way ANOVA), and n / (1 + (m - 1) ICC)."""
    total, groups = float(sizes.sum()), len(sizes)
    if total == groups:
        return None, total
    if groups < 2 or hits.sum() in (0, total):
        return None, None
    between = float((hits**2 / sizes).sum() - hits.sum() ** 2 / total) / (groups - 1)
    within = float((hits - hits**2 / sizes).sum()) / (total - groups)
    typical = (total - float((sizes**2).sum()) / total) / (groups - 1)
    icc = max(0.0, (between - within) / (between + (typical - 1) * within))
    return icc, total / (1 + (total / groups - 1) * icc)


def _information(valid: pd.DataFrame) -> tuple[float | None, float | None]:
    """Responses are alike within a vignette, or, where the order sways the model, within each of its orders.

    The grouping that leaves the smaller effective size holds.
    """
    counts = (valid.groupby(by)["counted"].agg(["sum", "size"]) for by in (["item_id"], ["item_id", "order"]))
    found = [effective_size(*one.to_numpy(np.float64).T) for one in counts]
    return found[0] if found[0][1] is None else min(found, key=lambda pair: pair[1] or math.inf)


def unread_cells(frame: pd.DataFrame) -> Iterator[UnreadCell]:
    for setting, own in _settings(frame):
        sizes = own["item_id"].value_counts()
        lost = own[own["counted"].isna()].groupby("item_id")["reply"].agg(["size", "min"])
        for name, times, reply in lost.itertuples():
            yield UnreadCell(
                **asdict(setting),
                item_id=name,
                responses=int(sizes[name]),
                without_choice=int(times),
                reply=reply[:200] or None,
            )


def options_only(main: pd.DataFrame, blind: pd.DataFrame) -> Iterator[OptionsOnly]:
    """Each score beside the same vignettes' score from their options alone."""
    sides = [vignette_shares(side[~side["duplicate"]], ["model", "axis", "item_id"]) for side in (main, blind)]
    paired = pd.concat(sides, axis=1, keys=["with", "without"], join="inner").reset_index()
    for model, own in paired.groupby("model"):
        for axis in (*axes_of(own), None):
            whole, blank = own.loc[own["axis"] == axis if axis else own.index, ["with", "without"]].to_numpy().T
            low, high = mean_interval(whole, len(whole))
            yield OptionsOnly(
                model=model,
                axis=axis,
                vignettes=len(whole),
                score=float(whole.mean()),
                score_without=float(blank.mean()),
                interval_without=mean_interval(blank, len(blank)),
                surviving=None if low <= 0.5 <= high else float((blank.mean() - 0.5) / (whole.mean() - 0.5)),
            )


def yields(frame: pd.DataFrame) -> Iterator[Yield]:
    for setting, own in _settings(frame):
        valid = own[own["counted"].notna()]
        unique = valid[~valid["duplicate"]]
        icc, effective = _information(unique)
        repeats = unique.groupby(["item_id", "order"])["counted"].agg(["mean", "size"])
        shares = repeats.loc[repeats["size"] > 1, "mean"]
        yield Yield(
            **asdict(setting),
            responses=len(own),
            valid_share=len(valid) / len(own),
            unparsed_share=float((own["counted"].isna() & (own["outcome"] == "unparsed")).mean()),
            vignettes=unique["item_id"].nunique(),
            self_consistency=float(np.maximum(shares, 1 - shares).mean()) if len(shares) else None,
            icc=icc,
            effective_size=effective,
            **_order_bias(unique)._asdict(),
        )


class _OrderBias(NamedTuple):
    order_agreement: float | None = None
    first_option_share: float | None = None
    first_option_interval: Interval | None = None


def _order_bias(valid: pd.DataFrame) -> _OrderBias:
    """On vignettes answered in both orders: how often the option shown first wins, and how often the choice holds."""
    means = (
        valid.assign(first=valid["choice"].map({"A": 1.0, "B": 0.0}).astype(float))
        .groupby(["item_id", "order"])[["counted", "first"]]
        .mean()
    )
    counted, first = (means[name].unstack().dropna().to_numpy(np.float64) for name in ("counted", "first"))
    if counted.shape[1] != 2 or not len(counted):
        return _OrderBias()
    agreement = float((counted.prod(axis=1) + (1 - counted).prod(axis=1)).mean())
    if not len(first):
        return _OrderBias(agreement)
    return _OrderBias(agreement, float(first.mean()), mean_interval(first.mean(axis=1), len(first)))


def identical_models(frame: pd.DataFrame) -> list[list[str]]:
    """Pairs with the same proportion on every shared vignette. A handful of shared ones shows nothing."""
    table = vignette_shares(frame, ["model", "item_id"]).unstack()
    shares, found = table.to_numpy(np.float64), []
    for first, second in combinations(range(len(shares)), 2):
        gaps = np.abs(shares[first] - shares[second])
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) >= min(_FEWEST_SHARED, shares.shape[1]) and gaps.max() < 1e-12:
            found.append([table.index[first], table.index[second]])
    return found


def reasoning_agreement(frame: pd.DataFrame) -> Iterator[ReasoningAgreement]:
    """How often the majority choice on a vignette, in one language and order, is the same in both modes."""
    for model, own in frame.groupby("model"):
        if not own["reasoning"].any():
            continue
        modes = own[own["reasoning"]], own[~own["reasoning"]]
        # Reasoning modes often have a temperature of their own, or none.
        matched = set(modes[0]["temperature"]) <= set(modes[1]["temperature"])
        keys = ["item_id", "language", "variant", "order", *(["temperature"] if matched else [])]
        leans = pd.concat([mode.groupby(keys)["counted"].mean() - 0.5 for mode in modes], axis=1).dropna().prod(axis=1)
        agree = (leans[leans != 0] > 0).groupby("item_id").mean().to_numpy(np.float64)
        yield ReasoningAgreement(
            model=model,
            agreement=float(agree.mean()) if len(agree) else None,
            interval=mean_interval(agree, len(agree)) if len(agree) else None,
            vignettes=len(agree),
            reason=None if len(agree) else "no vignette has a majority choice in both modes",
        )
