import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, letter, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._text.combinations import SERIES, combination, is_mentioned, listed_marks
from checks._text.comparable import texts

_HINT = "Correct the option from the source, or restore the statement."
_HAS_A_SECOND = re.compile(r"[IiⅡㄴ㉡②ⓑ2나BbБб](?:(?<=I)I|(?<=i)i|(?<=[Ⅱㄴ㉡②ⓑ])|(?<![Ii])[.):])")
"""`II`, `ii`, a sign for two, or a second label. It opens with one class, since only that is searched for quickly."""


@dataclass(frozen=True)
class BrokenCombination(ItemCheck):
    """An option that combines the question's statements wrongly.

    ## What it finds
    Where the question lists statements as I, II, III or ㄱ, ㄴ, ㄷ and the options combine them: an option that names
    a statement twice, or one that is not listed (warnings).

    ## Why it matters
    A digit was lost or added, so the option, which may be the key, no longer says what its author meant.

    ## Limits
    Numerals that the question does not list, such as chords or kings, are no statements. Where several options repeat
    a mark, they are taken for sequences.

    ## Example
    "I, I and IV"

    ## Use instead
    "I, II and IV"
    """

    id = "broken-combination"
    family = "text"
    applies_to = "items with options"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.choices]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        text = texts(benchmark)[item]
        if not _HAS_A_SECOND.search(asked := f"{text.context}\n{text.question}"):
            return
        combined = {at: marks for at, option in enumerate(text.options) if (marks := combination(option))}
        used = {mark for marks in combined.values() for mark in marks}
        series = next((one for one in SERIES if used <= set(one)), ())
        if (
            2 * len(combined) < len(text.options)
            or max(map(len, combined.values())) < 2
            or len(listed := listed_marks(asked, series)) < 2
        ):
            return
        # Numbers that run well past the list are quantities.
        if series[0] == "1" and int(max(used)) > len(listed) + 1:
            return
        repeating = [at for at, marks in combined.items() if len(set(marks)) < len(marks)]
        for at, marks in combined.items():
            option = f"option {letter(at)}, {quote(text.options[at])},"
            if repeating == [at]:
                yield Fault("repeat", "warning", f"{option} names a statement twice.", _HINT, text.options[at])
                return
            if unlisted := [mark for mark in marks if mark not in listed and not is_mentioned(mark, asked)]:
                message = f"{option} names {unlisted[0]}, but the question lists only {listed[0]} to {listed[-1]}."
                yield Fault("unlisted", "warning", message, _HINT, text.options[at])
                return
