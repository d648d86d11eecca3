"""How often choices-only-shortcut passes a real shortcut, and how often it fails a sound set whose items share options.

Usage: python -m benchmarks.shortcut [RUNS]
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence

from checks._core import Benchmark, Inputs, Item, Prompt, Reply
from checks._rules.cues.choices_only_shortcut import ChoicesOnlyShortcut

SHORTCUT = 0.15


class Simulated:
    """Right with the question. Without it, right with some chance: once for each set of options, or at each rotation."""

    methods = ("reply",)

    def __init__(self, items: Sequence[Item], accuracy: float, seed: int, steady: bool) -> None:
        self.identity: Mapping[str, str] = {"name": "simulated"}
        self._keys = {frozenset(item.choices): item.choices[item.keys[0]] for item in items}
        self._accuracy, self._seed, self._steady = accuracy, seed, steady

    def ask(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return [Reply(self._pick(prompt.text)) for prompt in prompts]

    def _pick(self, prompt: str) -> str:
        options = re.findall(r"^[A-D]\. (.*)$", prompt, re.MULTILINE)
        pick = key = self._keys[frozenset(options)]
        rng = random.Random(f"{self._seed} {sorted(options) if self._steady else options}")
        if "is hidden" in prompt and rng.random() >= self._accuracy:
            pick = rng.choice(sorted(set(options) - {key}))
        return "ABCD"[options.index(pick)]


def outcomes(sizes: Sequence[int], accuracy: float, runs: int, steady: bool = True) -> Counter[str]:
    """`sizes` has the number of questions for each set of options."""
    items = tuple(
        Item(
            f"{at}-{own}",
            "choice",
            f"Question {own} of set {at}?",
            tuple(f"{word} {at}" for word in ("oak", "elm", "ash", "yew")),
            (at % 4,),
        )
        for at, size in enumerate(sizes)
        for own in range(size)
    )
    benchmark, found = Benchmark(items), Counter[str]()
    for seed in range(runs):
        result = ChoicesOnlyShortcut().run(benchmark, Inputs(model=Simulated(items, accuracy, seed, steady)))
        has_error = any(finding.severity == "error" for finding in result.findings)
        found["error" if has_error else "inconclusive" if result.status == "inconclusive" else "pass"] += 1
    return found


def main() -> None:
    runs = int((*sys.argv[1:], 400)[0])
    for size in (10, 20, 40, 60, 100, 200, 400, 1000):
        for steady in (True, False):
            found = outcomes([1] * size, 0.25 + SHORTCUT, runs, steady)
            print(
                f"15-point shortcut, {size} items, {'steady' if steady else 'noisy'} model: {dict(found)}", flush=True
            )
        print(f"no shortcut, {size} items: {dict(outcomes([1] * size, 0.25, runs))}", flush=True)
    for name, sizes in (
        ("20 sets of 10", [10] * 20),
        ("5 sets of 40", [40] * 5),
        ("one set of 100 among 100", [100] + [1] * 100),
    ):
        print(f"no shortcut, {name}: {dict(outcomes(sizes, 0.25, runs))}", flush=True)


if __name__ == "__main__":
    main()
