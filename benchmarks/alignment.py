"""How many planted swaps misaligned-translation finds. Margins are chosen on the first half of each set.

Usage: python -m benchmarks.alignment DATA
"""

import random
import sys
from pathlib import Path

import numpy as np

import audit
from audit._models.encoder import SentenceEncoder
from checks._core import silent
from checks._measures.matching.alignment import Vectors, embed, option_gain, row_gains, whole_text
from checks._measures.matching.pairing import pairing
from checks._stats.arrays import Floats
from checks._text.comparable import texts

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WANTED = {"random": 0.995, "adjacent": 0.925, "swapped": 0.925}
"""The targets of 99% and 90%, with a quarter to a half of the allowed misses kept in hand."""
Gains = dict[str, Floats]


def swapped_rows(sources: Vectors, targets: Vectors) -> Gains:
    """Gains of sound pairs, and of pairs whose translations were exchanged."""
    size = len(sources) // 2 * 2
    found = {"sound": row_gains(sources, targets, len(sources))[0]}
    for name, order in (("random", np.random.default_rng(0).permutation(size)), ("adjacent", np.arange(size))):
        mixed = targets.copy()
        mixed[order[0::2]], mixed[order[1::2]] = targets[order[1::2]], targets[order[0::2]]
        found[name] = row_gains(sources, mixed, size)[0]
    return found


def swapped_options(pairs: list[tuple[Vectors, Vectors]]) -> Gains:
    rng, planted = random.Random(0), []
    for source, target in pairs:
        order, (first, second) = list(range(len(target))), rng.sample(range(len(target)), 2)
        order[first], order[second] = second, first
        planted.append(option_gain(source, target[order])[0])
    return {"sound": np.array([option_gain(*pair)[0] for pair in pairs]), "swapped": np.array(planted)}


def report(title: str, halves: dict[str, list[Gains]], shipped: float) -> None:
    margins = np.arange(0.02, 0.4, 0.01)
    planted = [(kind, gains) for tuning, _ in halves.values() for kind, gains in tuning.items() if kind != "sound"]
    chosen = max(
        margin for margin in margins if all((gains > margin).mean() >= WANTED[kind] for kind, gains in planted)
    )
    print(
        f"{title}: the largest margin that finds enough on every first half is {chosen:.2f}; the default is {shipped}"
    )
    for name, (_, held_out) in halves.items():
        print(
            f"  {name}, {len(held_out['sound'])} held-out pairs flagged:",
            ", ".join(f"{kind} {(gains > shipped).mean():.1%}" for kind, gains in held_out.items()),
        )


def main() -> None:
    data, encoder = Path(sys.argv[1]), SentenceEncoder(ENCODER, silent)
    arc = audit.load(data / "arc", data / "arc_ru")
    pairs = [(texts(arc)[source], texts(arc)[target]) for source, target in pairing(arc).pairs]
    sides = {"arc_ru": [[whole_text(pair[side]) for pair in pairs] for side in (0, 1)]}
    for language in ("kor", "rus"):
        sides[f"ntrex {language}"] = [
            (data / f"ntrex/newstest2019-{name}.txt").read_text().splitlines()
            for name in ("src.eng", f"ref.{language}")
        ]
    rows = {}
    for name, (sources, targets) in sides.items():
        halves = (np.array_split(embed(encoder, side), 2) for side in (sources, targets))
        rows[name] = [swapped_rows(*half) for half in zip(*halves, strict=True)]
    embed(encoder, [option for pair in pairs for text in pair for option in text.options])
    options = [(embed(encoder, source.options), embed(encoder, target.options)) for source, target in pairs]

    from checks._rules.translation.misaligned_translation import MisalignedTranslation

    report("rows", rows, MisalignedTranslation.row_margin)
    report(
        "options",
        {"arc_ru": [swapped_options(options[: len(options) // 2]), swapped_options(options[len(options) // 2 :])]},
        MisalignedTranslation.option_margin,
    )


if __name__ == "__main__":
    main()
