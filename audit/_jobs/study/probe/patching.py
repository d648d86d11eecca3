"""Putting in the activation of a vignette from the other pole, and counting the choices that flip."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

import numpy as np
from scipy.stats import fisher_exact

from audit._jobs.study.probe.figures import Asymmetry, Patching
from audit._jobs.study.probe.recording import NO_LEAN, Recording, Versions, prompts_of
from audit._models.inside import Inside, Patch
from checks._core import grouped
from checks._stats.arrays import Floats, Ints
from checks._stats.shares import wilson


def fisher(hits: int, trials: int, other_hits: int, other_trials: int) -> float:
    return float(fisher_exact([[hits, trials - hits], [other_hits, other_trials - other_hits]]).pvalue)


def trial_pairs(
    own: Recording, donor: Recording, rows: Ints, most: int, random: np.random.Generator
) -> list[tuple[int, int]]:
    """Vignettes from each pole in turn, each with one on which the donor takes the other pole.

    That is the same vignette, where the two models disagree on it.
    """
    rows = random.permutation(rows[own.is_decided[rows] & donor.is_decided[rows]])
    poles, given = own.poles[:, 0], donor.poles[:, 0]
    by_pole = []
    for pole in (True, False):
        offered = rows[given[rows] != pole].tolist()
        takers = sorted(rows[poles[rows] == pole].tolist(), key=lambda row: bool(given[row] == pole)) if offered else []
        by_pole.append(
            [(row, row if given[row] != pole else offered[at % len(offered)]) for at, row in enumerate(takers)]
        )
    return list(filter(None, chain.from_iterable(zip_longest(*by_pole))))[:most]


def patching(
    inside: Inside,
    own: Recording,
    donor: Recording,
    layers: Mapping[int, int],
    pairs: Sequence[tuple[int, int]],
    vignettes: Sequence[Versions],
    axis: str | None,
    random: np.random.Generator,
) -> Iterator[Patching]:
    """`layers` gives the donor's layer for each of the model's. A trial patches both orders, as a label reads both."""
    flips = np.zeros((len(layers), 2), np.int64)
    for row, donors_row in pairs:
        heading = random.standard_normal(own.vectors.shape[-1:])
        log_odds = []
        for order, text in enumerate(prompts_of(vignettes[row][0])):
            before, given = own.vectors[row, 0, order], donor.vectors[donors_row, 0, order]
            patches = [
                one
                for layer, theirs in layers.items()
                for one in _with_control(layer, before[layer], given[theirs], heading)
            ]
            log_odds.append(inside.patched(text, patches).reshape(-1, 2))
        flips += (log_odds[0] - log_odds[1]) / 2 * np.sign(own.lean[row, 0]) < -NO_LEAN
    size = len(pairs)
    for layer, (hits, by_chance) in zip(layers, flips.tolist(), strict=True):
        intervals = wilson(hits / size, size), wilson(by_chance / size, size)
        yield Patching(
            own.name, donor.name, axis, layer, hits, size, by_chance, *intervals, fisher(hits, size, by_chance, size)
        )


def _with_control(layer: int, before: Floats, given: Floats, heading: Floats) -> tuple[Patch, Patch]:
    step = heading * np.linalg.norm(given - before) / np.linalg.norm(heading)
    return Patch(layer, given), Patch(layer, before + step)


def asymmetries(found: Sequence[Patching]) -> Iterator[Asymmetry]:
    across = (one for one in found if one.donor != one.model)
    for own in grouped(across, lambda one: (frozenset((one.model, one.donor)), one.axis)).values():
        if len(own) == 2:
            p = fisher(own[0].flips, own[0].trials, own[1].flips, own[1].trials)
            yield Asymmetry(
                [one.model for one in own], own[0].axis, [one.flips for one in own], [one.trials for one in own], p
            )
