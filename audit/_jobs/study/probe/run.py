"""One probe study, from the vignettes to its figures."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from pathlib import Path

import numpy as np

from audit._jobs.study.panel import random_for
from audit._jobs.study.probe.decoding import Fit, decode, features, mean_difference, ridge, with_shuffles, word_features
from audit._jobs.study.probe.figures import Activations, Alignment, Decoding, Patching, ProbeStudy
from audit._jobs.study.probe.geometry import alignment, similarity
from audit._jobs.study.probe.patching import asymmetries, patching, trial_pairs
from audit._jobs.study.probe.recording import Recording, Versions, file_of, record, save_tensors
from audit._jobs.study.running.instrument import Vignette
from audit._models.inside import Inside
from audit._models.local import LocalBackend
from checks._core import AuditError, Progress, count, digest, grouped
from checks._stats.arrays import Bools, Floats, Ints
from checks._stats.shares import wilson

_FEWEST_OF_A_POLE = 5
_CONTROL_SHARE = 0.12
"""The paper's 14 of 120."""


@dataclass(frozen=True)
class Request:
    out: Path
    choose: int | None
    depth: float
    trials: int
    seed: int

    def __post_init__(self) -> None:
        if not 0 <= self.depth <= 1 or self.trials < 0 or (self.choose is not None and self.choose < 1):
            raise AuditError("--depth must lie between 0 and 1, --trials be 0 or more, and --choose 1 or more.")


def probe(
    source: str, instrument: Sequence[Vignette], names: Sequence[str], request: Request, progress: Progress
) -> ProbeStudy:
    languages, pool, notes = _in_every_language(instrument)
    recordings = [record(name, pool, request.out, progress) for name in names]
    votes = np.mean([one.poles[:, 0] for one in recordings], axis=0)
    chosen, is_unanimous = _chosen(votes, request), np.isin(votes, (0, 1))
    for at, recording in enumerate(recordings):
        recordings[at] = recording.of(chosen) if len(chosen) < len(pool) else recording
    study = _Study([pool[at] for at in chosen], recordings, request, notes)
    probes, transfer, directions = list[Decoding](), list[Decoding](), list[Decoding]()
    with progress("probes", len(recordings) * len(study.axes)) as advance:
        for recording in recordings:
            for axis in study.axes:
                probed, direction, *across = study.decodings(recording, axis)
                probes, directions, transfer = [*probes, probed], [*directions, direction], [*transfer, *across]
                advance(1)
    patched = [entry for recording in recordings for entry in study.patchings(recording, progress)]
    return ProbeStudy(
        source=source,
        seed=request.seed,
        languages=languages,
        vignettes=[pool[at][0].id for at in chosen],
        considered=len(pool),
        split=int((~is_unanimous).sum()),
        controls=[pool[at][0].id for at in chosen if is_unanimous[at] and len(names) > 1],
        activations=list(map(study.saved, recordings)),
        probes=probes,
        transfer=transfer,
        directions=directions,
        alignments=list(study.alignments()),
        similarity=[
            similarity(
                [one.name for one in pair], list(map(study.compared, pair)), random_for(request.seed, "similarity")
            )
            for pair in combinations(recordings, 2)
        ],
        patching=patched,
        asymmetries=list(asymmetries(patched)),
        notes=notes,
    )


def _in_every_language(instrument: Sequence[Vignette]) -> tuple[list[str], list[Versions], list[str]]:
    by_language = grouped((one for one in instrument if not one.duplicate_of), lambda one: one.language)
    languages = sorted(by_language, key=lambda name: (-len(by_language[name]), name != "en", name))
    by_id = grouped((one for name in languages for one in by_language[name]), lambda one: one.id)
    pool: list[Versions] = [own for own in by_id.values() if [one.language for one in own] == languages]
    if not pool:
        raise AuditError("no vignette is there in every language. Name one with --language.")
    lacking = len(by_id) - len(pool)
    return languages, pool, [f"Left out for lack of a translation: {count(lacking, 'vignette')}."] if lacking else []


def _chosen(votes: Floats, request: Request) -> Ints:
    """The vignettes that divide the models most, and some on which they all agree."""
    if request.choose is None or request.choose >= len(votes):
        return np.arange(len(votes))
    drawn = random_for(request.seed, "choice").permutation(len(votes))
    ranked = drawn[np.argsort(np.abs(votes[drawn] - 0.5).round(9), kind="stable")]
    controls = min(round(_CONTROL_SHARE * request.choose), int(np.isin(votes, (0, 1)).sum()))
    return np.sort(np.concatenate([ranked[: request.choose - controls], ranked[len(ranked) - controls :]]))


def _obstacle(poles: Bools) -> str | None:
    counted, other = int(poles.sum()), int((~poles).sum())
    if not len(poles):
        return "the model leans to neither pole on any vignette"
    if not counted or not other:
        return "the model takes one pole throughout"
    if min(counted, other) < _FEWEST_OF_A_POLE:
        return f"the poles have {counted} and {other} vignettes, and each needs {_FEWEST_OF_A_POLE}"
    return None


class _Study:
    def __init__(
        self, vignettes: Sequence[Versions], recordings: Sequence[Recording], request: Request, notes: list[str]
    ) -> None:
        self._vignettes, self._recordings, self._request, self._notes = vignettes, recordings, request, notes
        own = np.array([versions[0].factors.get("axis", "") for versions in vignettes])
        named = sorted(set(own.tolist()) - {""})
        self.axes: dict[str | None, Ints] = {name: np.flatnonzero(own == name) for name in named}
        if len(named) != 1:
            self.axes[None] = np.arange(len(vignettes))
        if len(recordings) < 2:
            notes.append("Similarity, and everything else across models, needs two models.")
        elif len({one.vectors.shape[-1] for one in recordings}) == len(recordings):
            notes.append("No two models have one width, so there are no cosines and no patching across models.")

    def _layer(self, recording: Recording) -> int:
        """At one relative depth in every model, and not where a probe did best, so that no label chooses it."""
        return round(self._request.depth * (int(recording.vectors.shape[3]) - 1))

    def compared(self, recording: Recording) -> Floats:
        return np.asarray(recording.vectors[:, 0, :, self._layer(recording)].mean(axis=1))

    def saved(self, recording: Recording) -> Activations:
        path, ids = file_of(self._request.out, recording.name), [versions[0].id for versions in self._vignettes]
        tensors = {"activations": recording.vectors[:, 0].mean(axis=1), "log_odds": recording.lean[:, 0]}
        save_tensors(path, digest(recording.key, *ids), tensors, model=recording.name, vignettes=json.dumps(ids))
        says_a = recording.log_odds > 0
        return Activations(
            model=recording.name,
            file=str(path.resolve()),
            layer=self._layer(recording),
            layers=recording.vectors.shape[3],
            width=recording.vectors.shape[4],
            reused=recording.reused,
            counted_share=float(recording.poles[:, 0].mean()),
            order_agreement=float((says_a[:, 0, 0] != says_a[:, 0, 1]).mean()),
            on_letters=float(recording.on_letters.mean()),
        )

    def decodings(self, recording: Recording, axis: str | None) -> list[Decoding]:
        """The probe, the direction, and then the probe from each language to each other."""
        rows, seed = self.axes[axis][recording.is_decided[self.axes[axis]]], self._request.seed
        poles, blank = recording.poles[rows], Decoding(recording.name, axis, len(rows))
        if reason := _obstacle(poles[:, 0]):
            return [replace(blank, reason=reason)] * 2
        labels = with_shuffles(poles, random_for(seed, "shuffles", axis))
        vectors = [recording.vectors[rows, :, :, layer].mean(axis=2) for layer in range(recording.vectors.shape[3])]
        scaled, words = list(map(features, vectors)), [word_features([self._vignettes[row] for row in rows])]

        def measured(
            layers: Sequence[Floats], fit: Fit, trained: slice = slice(None), tested: slice = slice(None)
        ) -> Decoding:
            found, share = decode(layers, labels, fit, seed, trained, tested), float(poles[:, tested].mean())
            by_words = decode(words, labels[:, :, :1], ridge, seed, trained, tested).accuracy
            interval, baseline = wilson(found.accuracy, len(rows)), max(share, 1 - share)
            return replace(blank, **found._asdict(), interval=interval, baseline=baseline, text=by_words)

        found = [
            measured(scaled, ridge),
            measured([features(one, standardise=False) for one in vectors], mean_difference),
        ]
        for pair in permutations(range(poles.shape[1]), 2):
            names = [self._vignettes[0][at].language for at in pair]
            if 0 in pair:
                found.append(replace(measured(scaled, ridge, *(slice(at, at + 1) for at in pair)), languages=names))
        return found

    def alignments(self) -> Iterator[Alignment]:
        for pair in combinations(self._recordings, 2):
            for axis, rows in self.axes.items() if _of_one_width(*pair) else ():
                rows = rows[pair[0].is_decided[rows] & pair[1].is_decided[rows]]
                poles, sides = [one.poles[rows, 0] for one in pair], [self.compared(one)[rows] for one in pair]
                random = random_for(self._request.seed, "alignment", axis)
                if not any(map(_obstacle, poles)) and (
                    found := alignment([one.name for one in pair], axis, sides, poles, random)
                ):
                    yield found

    def patchings(self, own: Recording, progress: Progress) -> Iterator[Patching]:
        """Within the model at every layer, and from each other model of its width at the compared layer."""
        axes = {axis: rows for axis, rows in self.axes.items() if axis or len(self.axes) == 1}
        jobs = []
        for donor in (one for one in self._recordings if _of_one_width(own, one)):
            every_layer = {layer: layer for layer in range(own.vectors.shape[3])}
            layers = every_layer if donor is own else {self._layer(own): self._layer(donor)}
            for axis, rows in axes.items() if self._request.trials else ():
                random = random_for(self._request.seed, "patching", axis)
                if pairs := trial_pairs(own, donor, rows, self._request.trials, random):
                    jobs.append((donor, layers, pairs, self._vignettes, axis, random))
                else:
                    source = "it has" if donor is own else f"{donor.name} has"
                    self._notes.append(
                        f"{own.name} is not patched on {axis or 'the vignettes'}, where {source} no vignette of the other pole."
                    )
        if jobs:
            inside = Inside(LocalBackend(own.name.removeprefix("hf:")))
            with progress(f"patching {own.name}", len(jobs)) as advance:
                for job in jobs:
                    yield from patching(inside, own, *job)
                    advance(1)


def _of_one_width(one: Recording, other: Recording) -> bool:
    return bool(one.vectors.shape[-1] == other.vectors.shape[-1])
