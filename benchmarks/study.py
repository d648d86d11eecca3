"""The time of a whole analysis, the error rates of its tests, and its result on a real panel.

Usage: python -m benchmarks.study DATA
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind

from audit._jobs.study.concordance import concordance
from audit._jobs.study.contrasts import contrasts
from audit._jobs.study.panel import make_grid
from benchmarks.measure import BENCHLINT, measure
from benchmarks.panels import mmlu, simulated


def rejection_rates(panels: int) -> dict[str, float]:
    """How often each test rejects at 5% where models do not differ, and language moves none of them."""
    found: dict[str, list[bool]] = {"permutation test": [], "paired contrasts": [], "runs counted as independent": []}
    for seed in range(panels):
        frame = simulated(seed, models=6, bilingual=6, runs=4, model_spread=0, rewording=2.5).assign(duplicate=False)
        frame = frame[frame["temperature"] == 0].astype({"modality": str})
        roles, languages = make_grid(frame[frame["language"] == "en"], "modality")[0], make_grid(frame, "language")[0]
        assert roles and languages
        found["permutation test"].append(concordance(roles, None, seed).p < 0.05)
        found["paired contrasts"] += [entry.p < 0.05 for entry in contrasts({None: languages}, seed)]
        for _, own in frame.dropna().groupby("model"):
            sides = [side.to_numpy() for _, side in own.groupby("language")["counted"]]
            found["runs counted as independent"].append(ttest_ind(*sides).pvalue < 0.05)
    return {name: float(np.mean(rejected)) for name, rejected in found.items()}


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
        "rejected at a nominal 5%, 300 panels:",
        ", ".join(f"{name} {rate:.1%}" for name, rate in rejection_rates(300).items()),
    )


if __name__ == "__main__":
    main()
