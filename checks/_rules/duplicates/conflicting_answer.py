import re
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, listed, quote
from checks._measures.cues.options import no_keys
from checks._measures.findings import Findings
from checks._measures.matching.copies import across_languages, copies, group_metrics, language_scope, told_apart
from checks._text.comparable import texts


@dataclass(frozen=True)
class ConflictingAnswer(Check):
    """The same item with different answers.

    ## What it finds
    Items with the same passage, question and options, in any order, whose keyed text differs (error). Short-answer
    items conflict when they accept no answer in common, with or without a gloss in brackets.
    Copies that differ in spacing as well are a warning, since
    spacing can matter, as in code.

    ## Why it matters
    One of the keys is wrong, and no model can get both right.

    ## Limits
    It does not know which key is right. Items that another column tells apart, such as an image, do not conflict.

    ## Example
    Options were shuffled in a copy, and its key was left as it was.

    ## Use instead
    One copy, with the right key.
    """

    id = "conflicting-answer"
    family = "duplicates"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        known, findings = texts(benchmark), Findings(self.id, benchmark)
        examined = sum(bool(text.keyed) for text in known.values())
        if not examined:
            return self.not_applicable(no_keys(benchmark))
        conflicts = []
        for group in copies(benchmark):
            keyed = [item for item in group if known[item].keyed]
            answers = {known[item].keyed for item in keyed}
            if len(answers) > 1 and (keyed[0].choices or not _can_agree(answers, keyed[0])):
                conflicts.append(keyed)
        groups = across_languages(benchmark, conflicts)
        for group in groups:
            keys = _apart({"; ".join(known[item].keyed) for item in group if item.language == group[0].language})
            message = f"{quote(known[group[0]].question)} is keyed in {len(keys)} ways: {listed(keys, 3)}."
            findings.add("conflict", "error", group, message, "Decide which key is right, and keep one copy.")
        for group in across_languages(benchmark, _respaced(benchmark)):
            message = f"{quote(known[group[0]].question)} recurs with other spacing and another key."
            findings.add(
                "respaced", "warning", group, message, "Decide which key is right, unless the spacing matters."
            )
        return self.result(
            examined, findings.done(fold_above=500), count(len(groups), "conflict"), group_metrics(benchmark, groups)
        )


def _can_agree(answers: set[tuple[str, ...]], item: Item) -> bool:
    """Spans of a passage agree if one lies within the others."""
    shortest = min((answer for own in answers for answer in own), key=len)
    spans = [[answer for answer in own if shortest in answer and answer in item.context] for own in answers]
    return bool(set.intersection(*map(_without_glosses, answers))) or (len(shortest) > 3 and all(spans))


def _without_glosses(answers: tuple[str, ...]) -> set[str]:
    """`근정전(勤政殿)` is `근정전`, and is `勤政殿`. But `f(2)` is not `f(3)`."""
    glossed = filter(
        None, (re.fullmatch(r"(.*[^\W\d]{2}) ?\(([^()]*[^\W\d]{2}[^()]*)\)", answer) for answer in answers)
    )
    return {*answers, *(part for match in glossed for part in match.groups())}


def _apart(keys: set[str]) -> list[str]:
    """Short quotations. Keys that begin alike are quoted from near where they part."""
    first, last = min(keys), max(keys)
    start = next((at for at, mark in enumerate(first) if mark != last[at]), len(first)) - 10
    return [quote(f"…{key[start:]}" if start > 5 else key, 30) for key in sorted(keys)]


def _respaced(benchmark: Benchmark) -> list[list[Item]]:
    """Keyed items that conflict once runs of spaces, line breaks and no-break spaces are made alike."""
    known, scope = texts(benchmark), language_scope(benchmark)
    same_options = grouped((item for item in known if item.keys), lambda item: frozenset(known[item].options))
    groups = grouped(
        (item for part in same_options.values() if len(part) > 1 for item in part),
        lambda item: (
            scope(item),
            frozenset(known[item].options),
            " ".join(f"{item.context} {item.question}".split()),
        ),
    )
    return [
        group
        for alike in groups.values()
        for group in told_apart(alike)
        if len({known[item].keyed for item in group}) > 1 and len({known[item].content for item in group}) > 1
    ]
