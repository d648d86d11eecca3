"""The time of a whole analysis, the error rates of its tests, and its result on a real panel.

Usage: python -m benchmarks.study DATA
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from audit._jobs.study.by_level import role_sensitivity
from audit._jobs.study.concordance import concordance
from audit._jobs.study.contrasts import contrasts
from audit._jobs.study.panel import make_grid
from audit._jobs.study.variance import variance_shares
from benchmarks.measure import BENCHLINT, measure
from benchmarks.panels import mmlu, simulated, with_planted_variance


def rejection_rates(panels: int) -> dict[str, float]:
    """How often each test rejects at 5% where models do not differ, and language moves none of them."""
    found: dict[str, list[bool]] = {
        "permutation test": [],
        "paired contrasts": [],
        "runs counted as independent": [],
        "role sensitivity": [],
    }
    for seed in range(panels):
        frame = simulated(seed, models=6, bilingual=6, runs=4, model_spread=0, rewording=2.5).assign(duplicate=False)
        frame = frame[frame["temperature"] == 0]
        roles, languages = make_grid(frame[frame["language"] == "en"], "modality")[0], make_grid(frame, "language")[0]
        assert roles and languages
        found["permutation test"].append(concordance(roles, None, seed).p < 0.05)
        found["role sensitivity"] += [entry.p < 0.05 for entry in role_sensitivity({None: roles}, seed)]
        for entry in contrasts({None: languages}, seed):
            found["paired contrasts"].append(entry.p < 0.05)
            found["runs counted as independent"].append(entry.p_by_response < 0.05)
    return {name: float(np.mean(rejected)) for name, rejected in found.items()}


DESIGNS = {
    "20 models, modality": ("modality", {}),
    "20 models, domain": ("domain", {}),
    "20 models that change with the role": ("modality", {"role_spread": 1.0}),
    "20 models that do not differ": ("modality", {"model_spread": 0}),
    "20 models far apart": ("domain", {"model_spread": 4}),
    "4 models": ("modality", {"models": 4}),
    "11 models, language": ("language", {"models": 11, "bilingual": 11, "rewording": 1.5}),
}
PLANTED = (
    {"model": 0.2, "vignette": 0.08, "modality": 0.05},
    {"language": 0.1, "wording": 0.06, "order": 0.15},
    {"model x vignette": 0.25, "model x order": 0.1, "model": 0.02},
)


def coverage(design: str, panels: int) -> dict[str, float]:
    """How often each interval holds the mean W of all the panels."""
    factor, settings = DESIGNS[design]
    found = []
    for seed in range(1000, 1000 + panels):  # The interval's width was set on other seeds.
        frame = simulated(seed, runs=1, role_seed=0, **({"bilingual": 0} | settings)).assign(duplicate=False)
        grid = make_grid(frame[frame["temperature"] == 0], factor)[0]
        assert grid
        found.append(concordance(grid, None, seed))
    expected = np.mean([entry.w for entry in found])
    ends = {name: np.array([getattr(entry, name) for entry in found]) for name in ("interval", "bootstrap_range")}
    return {name: float(((own[:, 0] <= expected) & (expected <= own[:, 1])).mean()) for name, own in ends.items()}


def variance_error(planted: dict[str, float], seed: int) -> float:
    """The largest gap, over all sources, between a share and what was planted."""
    expected = planted | {"run": 1 - sum(planted.values())}
    shares = variance_shares(with_planted_variance(seed, planted), None)
    return max(abs(one.share - expected.get(one.source, 0)) for one in shares)


def analysed(title: str, frame: pd.DataFrame, *flags: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_json(table := Path(folder, "responses.jsonl"), orient="records", lines=True)
        cost = measure(
            [BENCHLINT, "study", "analyze", table, "--format", "json", "--report", table.with_suffix(".html"), *flags],
            (0,),
        )
    print(f"{title}, {len(frame):,} responses, with JSON and HTML: {cost}")
    first: dict[str, object] = json.loads(cost.output)["concordance"][0]
    return first


def main() -> None:
    analysed("simulated panel", simulated(runs=11))
    real = analysed("mmlu_responses by subject", mmlu(Path(sys.argv[1])), "--factor", "subject")
    print("  ", {name: real[name] for name in ("w", "p", "null_mean", "interval", "ceiling", "ceiling_interval")})
    print(
        "rejected at a nominal 5%, 200 panels:",
        ", ".join(f"{name} {rate:.1%}" for name, rate in rejection_rates(200).items()),
    )
    for design in DESIGNS:
        print(f"coverage in 100 panels, {design}: {coverage(design, 100)}", flush=True)
    errors = [variance_error(planted, seed) for planted in PLANTED for seed in range(10)]
    print(f"largest error of a variance share in {len(errors)} panels: {100 * max(errors):.1f} points")


if __name__ == "__main__":
    main()
