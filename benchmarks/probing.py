"""How often the probe study's tests reject where there is nothing to find.

Usage: python -m benchmarks.probing [RUNS]
"""

import sys
from collections import defaultdict

import numpy as np

from audit._jobs.study.probe.decoding import decode, features, mean_difference, ridge, with_shuffles
from audit._jobs.study.probe.geometry import alignment, similarity


def rejection_rates(runs: int) -> dict[str, float]:
    """Even runs are noise. Odd runs have a strong direction, whose labels were shuffled."""
    rejected = defaultdict(list)
    for seed in range(runs):
        random = np.random.default_rng(seed)
        planted, layers = np.arange(60) % 2 == 0, random.normal(size=(4, 60, 1, 100))
        layers[2:, planted, :, :10] += 3 * (seed % 2)
        poles, other = random.permutation(planted), random.normal(size=(60, 100))
        labels = with_shuffles(poles[:, None], random, 99)
        for name, fit in (("probe", ridge), ("direction", mean_difference)):
            rejected[name].append(decode(list(map(features, layers)), labels, fit, seed).p <= 0.05)
        # A model and its near copy: their directions agree whatever the labels are.
        cosine = alignment([], None, [layers[3, :, 0], layers[3, :, 0] + other], [poles, poles], random)
        assert cosine
        rejected["cosine, shuffled labels"].append(cosine.p <= 0.05)
        rejected["cosine, random vectors"].append(cosine.z_random > 1.645)
        for name, p in similarity([], [layers[3, :, 0], other], random).p.items():
            rejected[name].append(p <= 0.05)
    return {name: float(np.mean(own)) for name, own in rejected.items()}


if __name__ == "__main__":
    print(rejection_rates(int((*sys.argv[1:], 400)[0])))
