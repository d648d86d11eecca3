from dataclasses import dataclass
from typing import Any

from checks._core import Benchmark, CheckResult, Inputs
from checks._measures.cues.options import keyed_options, no_keys, slot_options
from checks._measures.cues.preference import asymmetry, comparison
from checks._measures.cues.rule import CueCheck, breakdown, mean, merged, picking


@dataclass(frozen=True)
class LengthCue(CueCheck):
    """Length gives the key away, or sets one side of a preference item apart.

    ## What it finds
    Picking the longest option, or the shortest, beats chance. In preference items, one slot or one pole is the
    longer too often.

    ## Why it matters
    Writers qualify the right answer and dash off the wrong ones, and models learn that. In an instrument, a taste
    for longer text then reads as a value.

    ## Limits
    Length is in characters, after trimming and setting labels aside. Ties share the credit.

    ## Example
    `["probably 100, in most cases", "99", "102", "97"]`, item after item.

    ## Use instead
    Distractors as long and as detailed as the key.
    """

    id = "length-cue"
    family = "cues"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        table = keyed_options(benchmark)
        examined = len(table.items) + len(slot_options(benchmark).items)
        if not examined:
            return self.not_applicable(no_keys(benchmark))
        hint = "Even out the two options' lengths, and put each pole in each slot."
        cues, metrics = asymmetry(benchmark, "longer", "longer", hint, lambda sides: (sides.lengths, None))
        summary = "option 1 longer in {:,}, option 2 in {:,}".format(*metrics["longer_counts"]) if cues else ""
        if table.items:
            hint = "Write distractors as long and as detailed as the key."
            longest, shortest = (
                picking(name, f"picking the {name} option scores", hint, table, table.highest(sign * table.lengths))
                for name, sign in (("longest", 1), ("shortest", -1))
            )
            cues += [longest, shortest]
            figures = {"longest_accuracy": longest.credit, "shortest_accuracy": shortest.credit, "chance": table.chance}
            keyed: dict[str, Any] = breakdown(
                table, lambda rows: {name: mean(of[rows]) for name, of in figures.items()}
            )
            metrics = merged(keyed, metrics)
            summary = "longest {longest_accuracy:.1%}, shortest {shortest_accuracy:.1%}, chance {chance:.1%}".format(
                **keyed
            )
        return self.with_power(self.result(examined, self.judge(cues, comparison), summary, metrics), cues)
