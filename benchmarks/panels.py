"""Response tables for the study: simulated ones of the paper's shape, and a real one."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.suspects import panel


def simulated(
    seed: int = 0,
    models: int = 20,
    bilingual: int = 11,
    runs: int = 3,
    model_spread: float = 1.0,
    role_spread: float = 0.0,
    role_shift: float = 0.0,
    russian_shift: float = 0.0,
    rewording: float = 0.5,
    role_seed: int | None = None,
) -> pd.DataFrame:
    """7 x 4 x 8 vignettes. Effects are in log-odds, and every model has firm views of its own on each vignette.

    `role_spread` gives each model its own effect for each modality. `role_shift` raises the last modality for all.
    `russian_shift` moves the first model in Russian. `rewording` is how much a condition disturbs single vignettes.
    `role_seed` keeps the models' effects while the vignettes are drawn anew.
    """
    random = np.random.default_rng(seed)
    cells = pd.DataFrame(product(range(7), range(4), range(8)), columns=["domain", "modality", "facet"])
    roles = cells["modality"].to_numpy()
    views = (
        np.linspace(-model_spread, model_spread, models)[:, None]
        + (random if role_seed is None else np.random.default_rng(role_seed)).normal(0, role_spread, (models, 4))[
            :, roles
        ]
        + role_shift * (roles == 3)
        + random.normal(0, 3, (models, len(cells)))
    )
    cells["axis"] = np.where(cells["facet"] < 4, "emancipative", "sacred-secular")
    cells["item_id"] = [f"v{at}" for at in cells.index]
    parts = []
    for language, temperature, takers in (("en", 0, models), ("ru", 0, bilingual), ("en", 0.7, bilingual)):
        for model in range(takers):
            shift = russian_shift * (language == "ru" and model == 0)
            chances = expit(views[model] + shift + random.normal(0, rewording, len(cells)))
            for run, order in product(range(runs), ("original", "reversed")):
                counted = np.where(random.random(len(cells)) < 0.01, np.nan, random.random(len(cells)) < chances)
                setting = {"language": language, "temperature": temperature, "run": run, "order": order}
                parts.append(cells.assign(model=f"model {model:02}", counted=counted, **setting))
    return pd.concat(parts, ignore_index=True).astype(dict.fromkeys(("domain", "modality", "facet"), str))


def with_planted_variance(seed: int, planted: Mapping[str, float]) -> pd.DataFrame:
    """20 models on 224 vignettes, twice in each language, wording and order.

    Each source adds an effect to the chance of the counted pole. The chances average 0.5, so a response's variance is
    0.25, and an effect of plus or minus `sqrt(share) / 2` has that share of it.
    """
    random = np.random.default_rng(seed)
    sizes = {"model": 20, "item_id": 224, "language": 2, "variant": 2, "order": 2, "run": 2}
    frame = pd.DataFrame(product(*map(range, sizes.values())), columns=list(sizes))
    frame = frame.assign(modality=frame["item_id"] % 4, domain=frame["item_id"] // 4 % 7)
    columns = {"vignette": "item_id", "wording": "variant"}
    chances = np.full(len(frame), 0.5)
    for source, share in planted.items():
        effect = np.sqrt(share) / 2
        for column in (columns.get(name, name) for name in source.split(" x ")):
            effect = effect * random.permutation(np.resize([-1, 1], frame[column].max() + 1))[frame[column]]
        chances += effect
    assert chances.min() >= 0 and chances.max() <= 1, "these shares leave the range of a chance"
    return frame.astype(str).assign(counted=(random.random(len(frame)) < chances).astype(float))


def mmlu(data: Path) -> pd.DataFrame:
    """14 models on MMLU-Redux, with a right answer as counted, and junk as a refusal."""
    benchmark, responses = panel(data)
    rows = []
    for response in responses:
        item, letters = benchmark.items[int(response.item_id)], list("ABCD")
        counted = int(letters.index(response.choice) in item.keys) if response.choice in letters else None
        rows.append({"model": response.model, "item_id": item.id, "subject": item.subset, "counted": counted})
    return pd.DataFrame(rows)
