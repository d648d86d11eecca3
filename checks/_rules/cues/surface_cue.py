import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from checks._core import Benchmark, CheckResult, Inputs
from checks._measures.cues.options import OptionTable, keyed_options, no_keys
from checks._measures.cues.rule import CueCheck, breakdown, mean, picking
from checks._stats.arrays import Bools
from checks._text.numbers import quantities
from checks._text.references import references

_WORD = re.compile(r"[가-힣]{2}|[^\W_가-힣]{4,}")
"""A Korean word gives its pairs of syllables, so that a particle does not hide a shared stem."""
_ASCII_WORD = re.compile("[a-z0-9]{4,}")
_HINTS = {
    "whitespace": "Trim the options; `benchlint fix` does.",
    "punctuation": "End all options of an item alike.",
    "capital": "Capitalise all options of an item alike.",
    "all-of-the-above": "Use such options as keys no more often than any other.",
    "overlap": "Echo the question as much in distractors as in keys.",
    "middle-number": "Let the key be the smallest or largest number as often as a middle one.",
}


@dataclass(frozen=True)
class SurfaceCue(CueCheck):
    """The look of an option gives the key away.

    ## What it finds
    Picking or avoiding options by one of these beats chance: whitespace at an edge, final punctuation, a capital
    first letter, "all of the above" and its kin, words shared with the question, or being a middle number.

    ## Why it matters
    Keys and distractors often come from different hands or steps, and each leaves its marks.

    ## Limits
    A cue's size is what it earns over all items of a subset, so one that shows on few items stays under the
    threshold however reliable it is.

    ## Example
    Only the keys begin with a space.

    ## Use instead
    The same capitals, punctuation and spacing in every option.
    """

    id = "surface-cue"
    family = "cues"
    repair = "`fix` trims whitespace, and repairs no other cue."

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        table = keyed_options(benchmark)
        if not table.items:
            return self.not_applicable(no_keys(benchmark))
        cues = [
            picking(f"{trait}:{name}", f"{claim} scores", _HINTS[trait], table, picked)
            for trait, name, claim, picked in _strategies(table)
        ]
        credits = {cue.name: cue.credit for cue in cues}
        metrics = breakdown(
            table,
            lambda rows: {
                "chance": mean(table.chance[rows]),
                "accuracy": {name: mean(of[rows]) for name, of in credits.items()},
            },
        )
        best = max(metrics["accuracy"], key=metrics["accuracy"].get)
        summary = f"best cue {metrics['accuracy'][best]:.1%} ({best.partition(':')[0]}), chance {metrics['chance']:.1%}"
        findings = self.judge(cues, lambda cue: cue.name.partition(":")[0])
        return self.with_power(self.result(len(table.items), findings, summary, metrics), cues)


def _strategies(table: OptionTable) -> Iterator[tuple[str, str, str, Bools]]:
    written = [choice for item in table.items for choice in item.choices]
    referring, summing = references(table.benchmark), np.zeros(len(written), dtype=bool)
    middle, overlap = np.zeros(len(written), dtype=bool), np.zeros(len(written))
    for item, text, start in zip(table.items, table.texts, table.starts.tolist(), strict=True):
        for place in referring.get(item, ()):
            summing[start + place] = True
        if len(text.options) > 2 and (values := quantities(text.options)):
            middle[start : start + len(values)] = [min(values) < value < max(values) for value in values]
            continue
        asked = text.question.casefold()
        for place, option in enumerate(text.options, start):
            if words := (_ASCII_WORD if option.isascii() else _WORD).findall(option.casefold()):
                overlap[place] = sum(map(asked.__contains__, words)) / len(words)
    marks = (
        (
            "whitespace",
            "leading",
            "options that begin with whitespace",
            np.array([choice[:1].isspace() for choice in written]),
        ),
        (
            "whitespace",
            "trailing",
            "options that end in whitespace",
            np.array([choice[-1:].isspace() for choice in written]),
        ),
        (
            "punctuation",
            "final",
            "options with final punctuation",
            np.array([option[-1:] in ".!?;,。…" for option in table.options]),
        ),
        (
            "capital",
            "first",
            "options with a capital first letter",
            np.array([option[:1].isupper() for option in table.options]),
        ),
        ("all-of-the-above", "any", 'options like "all of the above"', summing),
        ("middle-number", "any", "a middle number", middle),
    )
    for trait, name, what, marked in marks:
        yield trait, f"pick-{name}", f"picking {what}", marked
        yield trait, f"avoid-{name}", f"avoiding {what}", ~marked
    yield "overlap", "most", "picking the option that most echoes the question", table.highest(overlap)
    yield "overlap", "least", "picking the option that least echoes the question", table.highest(-overlap)
