from dataclasses import dataclass
from typing import Any

import numpy as np

from checks._core import Benchmark, CheckResult, Inputs
from checks._measures.cues.options import OptionTable, keyed_options, no_keys, slot_options
from checks._measures.cues.preference import asymmetry, comparison
from checks._measures.cues.rule import CueCheck, breakdown, mean, merged, picking
from checks._measures.findings import Findings
from checks._stats.arrays import Bools, Ints
from checks._text.words import word_pattern, word_patterns


@dataclass(frozen=True)
class HedgingCue(CueCheck):
    """Hedges or absolutes give the key away, or set one side of a preference item apart.

    ## What it finds
    Picking or avoiding the options with hedges (`usually`, `대체로`, `возможно`) or absolutes (`never`, `반드시`,
    `всегда`) beats chance. In preference items, one slot or one pole has more of them too often.

    ## Why it matters
    "Pick the cautious option" is a test-taker's trick, and needs no knowledge.

    ## Limits
    It has word lists for English, Korean and Russian; `[words.LANGUAGE]` in a profile extends them or adds a
    language. Items in any other language are skipped, and the result says so.

    ## Example
    The key says "may", and every distractor "always".

    ## Use instead
    Hedges and absolutes as often in keys as in distractors.
    """

    id = "hedging-cue"
    family = "cues"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        table = keyed_options(benchmark)
        items = [*table.items, *slot_options(benchmark).items]
        if not items:
            return self.not_applicable(no_keys(benchmark))
        notes = Findings(self.id, benchmark)
        covered = set(notes.with_words(items, "hedges", "absolutes"))
        if not covered:
            return self.skipped(notes.no_words(items))
        hint = "Qualify both options alike."
        cues, metrics = asymmetry(benchmark, "hedged", "more hedged", hint, lambda sides: _occurrences(sides, "hedges"))
        more, figures = asymmetry(
            benchmark, "absolute", "more absolute", hint, lambda sides: _occurrences(sides, "absolutes")
        )
        cues, metrics = cues + more, merged(metrics, figures)
        summary = "option 1 more hedged in {:,}, option 2 in {:,}".format(*metrics["hedged_counts"]) if cues else ""
        if covered.intersection(table.items):
            (hedges, covers), (absolutes, _) = _occurrences(table, "hedges"), _occurrences(table, "absolutes")
            hint = "Use hedges and absolutes as often in distractors as in keys."
            keyed = [
                picking(name, f"{claim} scores", hint, table, table.highest(values), covers)
                for name, claim, values in (
                    ("hedged", "picking the most hedged option", hedges),
                    ("unhedged", "avoiding hedged options", -hedges),
                    ("absolute", "picking the most absolute option", absolutes),
                    ("no_absolute", "avoiding options with absolutes", -absolutes),
                    ("cautious", "preferring hedges and avoiding absolutes", hedges - absolutes),
                )
            ]

            def measure(rows: Ints) -> dict[str, Any]:
                rows = rows[covers[rows]]
                shares = {f"{cue.name}_accuracy": cue.credit for cue in keyed} | {"chance": table.chance}
                return {name: mean(of[rows]) if len(rows) else None for name, of in shares.items()}

            cues, metrics = cues + keyed, merged(breakdown(table, measure), metrics)
            summary = "most hedged {hedged_accuracy:.1%}, no absolutes {no_absolute_accuracy:.1%}, chance {chance:.1%}".format(
                **metrics
            )
        return self.with_power(
            self.result(len(covered), self.judge(cues, comparison) + notes.done(), summary, metrics), cues
        )


def _has_lists(benchmark: Benchmark, language: str | None) -> bool:
    return any(word_pattern(benchmark, language, name) for name in ("hedges", "absolutes"))


def _occurrences(table: OptionTable, name: str) -> tuple[Ints, Bools]:
    """How many words of a list each option has, and which items are in a language with lists."""
    found, covers = np.zeros(len(table.options), dtype=np.int64), np.zeros(len(table.items), dtype=bool)
    is_ascii = np.fromiter(map(str.isascii, table.options), bool, len(table.options))
    for language, rows in table.languages.items():
        covers[rows] = _has_lists(table.benchmark, language)
        places = np.flatnonzero(np.isin(table.owner, rows))
        for ascii in (True, False):
            own = places[is_ascii[places] == ascii]
            options = [table.options[place].casefold() for place in own.tolist()]
            ends, joined = np.cumsum([len(option) + 1 for option in options]), "\0".join(options)
            patterns = word_patterns(table.benchmark, language, name, ascii)
            hits = [match.start() for pattern in patterns for match in pattern.finditer(joined)]
            found[own] = np.bincount(np.searchsorted(ends, hits, side="right"), minlength=len(own))
    return found, covers
