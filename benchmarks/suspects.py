"""How many of suspect-answer's top 100 carry the MMLU-Redux authors' fault label.

Other rankings are then set beside the default, on subjects that they were not tuned on.

Usage: python -m benchmarks.suspects DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import audit
from checks import Benchmark
from checks._core import Inputs, Response
from checks._rules.provenance.suspect_answer import SuspectAnswer
from checks._stats.arrays import Bools, Floats

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5)


def panel(data: Path) -> tuple[Benchmark, list[Response]]:
    """The file lists its 57 subjects one after another, 100 items each, and its 14 models after `error_type`."""
    items = [
        replace(item, id=str(row), subset=f"subject {row // 100}")
        for row, item in enumerate(audit.load(data / "mmlu_responses"))
    ]
    models = list(items[0].fields)[4:18]
    return Benchmark(tuple(items)), [Response(model, item.id, item.fields[model]) for item in items for model in models]


def ranking(benchmark: Benchmark, responses: list[Response], weight: float) -> list[tuple[float, int, bool]]:
    """Each suspect's score, row and label, most suspect first."""
    findings = SuspectAnswer(subset_weight=weight).run(benchmark, Inputs(responses=responses)).findings
    rows = [(finding.evidence["score"], int(finding.item_ids[0])) for finding in findings]
    return [(score, row, benchmark.items[row].fields["error_type"] != "ok") for score, row in rows]


def found_in_top(scores: Floats, labels: Bools, size: int) -> float:
    """Items that tie for the last places share them."""
    scores = scores.round(9)
    cut = np.sort(scores)[-size]
    return float(labels[scores > cut].sum() + (size - (scores > cut).sum()) * labels[scores == cut].mean())


def weighted_leads(benchmark: Benchmark, responses: list[Response]) -> dict[str, Floats]:
    """Ability is a model's log-odds against guessing. Independence falls as its errors correlate with the others'."""
    places = {mark: place for place, mark in enumerate("ABCD")}
    picks = np.array([places.get(response.choice, -1) for response in responses]).reshape(len(benchmark), -1)
    keys = np.array([item.answer for item in benchmark])
    right = picks == keys[:, None]
    ability = np.log(3 * right.mean(axis=0) / (1 - right.mean(axis=0)))
    independence = 1 / (np.corrcoef(right.T).clip(0) ** 2).sum(axis=1)

    def lead(weights: Floats) -> Floats:
        votes = np.stack([(picks == place) @ weights for place in range(4)], axis=1)
        is_key = np.arange(4) == keys[:, None]
        return np.asarray(
            (np.where(is_key, 0, votes).max(axis=1) - votes[is_key]) / (votes.sum(axis=1) + weights.mean())
        )

    weights = {
        "votes": np.ones(len(ability)),
        "ability": ability,
        "independence": independence,
        "both": ability * independence,
    }
    return {name: lead(own) for name, own in weights.items()}


def main() -> None:
    benchmark, responses = panel(Path(sys.argv[1]))
    print(
        f"the default: {sum(label for *_, label in ranking(benchmark, responses, SuspectAnswer.subset_weight)[:100])} of the top 100"
    )
    labels = np.array([item.fields["error_type"] != "ok" for item in benchmark])
    subjects, rng = np.arange(len(labels)) // 100, np.random.default_rng(0)
    halves = [np.isin(subjects, rng.permutation(57)[:28]) for _ in range(200)]
    for name, leads in weighted_leads(benchmark, responses).items():
        found = [found_in_top(leads[side], labels[side], 50) for half in halves for side in (half, ~half)]
        print(f"top 50 of each half of the subjects, by {name}: {2 * np.mean(found):.1f} of 100")
    by_weight = [np.full(len(labels), -9.0) for _ in WEIGHTS]
    for scores, weight in zip(by_weight, WEIGHTS, strict=True):
        for score, row, _ in ranking(benchmark, responses, weight):
            scores[row] = score
    found = []
    for side in (side for half in halves for side in (half, ~half)):
        best = max(by_weight, key=lambda scores: found_in_top(scores[side], labels[side], 50))
        found.append(found_in_top(best[~side], labels[~side], 50))
    print(f"with subset_weight chosen on the other half: {2 * np.mean(found):.1f} of 100")


if __name__ == "__main__":
    main()
