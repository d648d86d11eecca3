from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import AuditError, Benchmark, Check, CheckResult, Inputs, Item, Severity, suggestion
from checks._measures.findings import Findings, tally
from checks._measures.language import base_language
from checks._measures.numbers import has_digit, numbers, unmatched
from checks._measures.pairing import pairing
from checks._measures.text import count, letter, quote, texts
from checks._measures.words import LANGUAGES


@dataclass(frozen=True)
class TranslationMismatch(Check):
    """A translation that disagrees with its source.

    ## What it finds
    Another key, counted pole or number of options, a `shared` field that differs, or another number in the keyed
    option (errors). Another number in the question, the passage or a distractor (warning).

    ## Why it matters
    The two languages then test different things. Numbers also expose rows that have slid out of step.

    ## Limits
    Numbers are compared option by option, allowing for separators, for number words in English, Korean and Russian,
    and for 천, 만 and 억. In any other language a number that is merely absent may be spelt out, and passes. Converted
    units are reported. Meaning is not compared; see `misaligned-translation`.

    ## Example
    The key is `1,500 m` in English and `150 м` in Russian.
    """

    id = "translation-mismatch"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        paired = pairing(benchmark)
        if not paired.pairs:
            return self.not_applicable(paired.absent or "no item has a translation")
        for name in benchmark.translation.shared:
            if all(item.value(name) is None for item in benchmark.items):
                raise AuditError(
                    f"[translation] shared names {name!r}, which no item has. {suggestion(name, benchmark.items[0].fields)}"
                )
        findings, faulty = Findings(self.id, benchmark), []
        for source, target in paired.pairs:
            faults = sorted(_faults(benchmark, source, target), key=lambda fault: fault[1])
            if faults:
                faulty.append(target)
                rule, severity, _ = faults[0]
                message = f"{source.id}: {'; '.join(fault[2] for fault in faults[:3])}."
                findings.add(
                    rule, severity, [target, source], message, "Compare the two, and correct the one that is wrong."
                )
        summary = f"{len(faulty):,} of {count(len(paired.pairs), 'pair')} disagree"
        return self.result(len(paired.pairs), findings.done(), summary, tally(benchmark.items, faulty))


def _faults(benchmark: Benchmark, source: Item, target: Item) -> Iterator[tuple[str, Severity, str]]:
    def both(first: object, second: object) -> str:
        return f"{first} in {source.language} but {second} in {target.language}"

    def keys(item: Item) -> str:
        return ",".join(map(letter, item.keys))

    if len(source.choices) != len(target.choices):
        yield "option-count", "error", both(count(len(source.choices), "option"), len(target.choices))
    if source.keys and target.keys and source.keys != target.keys:
        yield "key", "error", f"the key is {both(keys(source), keys(target))}"
    if source.counted is not None and target.counted is not None and source.counted != target.counted:
        yield "pole", "error", f"the counted pole is option {both(source.counted + 1, target.counted + 1)}"
    for name in benchmark.translation.shared:
        if source.value(name) != target.value(name):
            yield f"field-{name}", "error", f"{name} is {both(quote(source.value(name)), quote(target.value(name)))}"
    first, second = texts(benchmark)[source], texts(benchmark)[target]
    parts = [
        ("the question", False, first.question, second.question),
        ("the passage", False, first.context, second.context),
    ]
    if len(first.options) == len(second.options):
        options = enumerate(zip(first.options, second.options, strict=True))
        parts += [(f"option {letter(at)}", at in source.keys, *pair) for at, pair in options]
    if source.answers and target.answers:
        parts.append(("the answer", True, " ; ".join(first.keyed), " ; ".join(second.keyed)))
    for place, keyed, own, other in parts:
        if differing := _numbers(own, base_language(source.language), other, base_language(target.language)):
            text = f"{place} has {both(*(', '.join(side[:4]) or 'no such number' for side in differing))}"
            yield ("keyed-number", "error", text) if keyed else ("number", "warning", text)


def _numbers(first: str, first_language: str, second: str, second_language: str) -> tuple[list[str], list[str]] | None:
    """The figures that each side has alone, if they amount to a mismatch."""
    if first == second or not (has_digit(first) or has_digit(second)):
        return None
    own, other = numbers(first, first_language), numbers(second, second_language)
    lost, gained = unmatched(own, other), unmatched(other, own)
    if (lost and gained) or (lost and second_language in LANGUAGES) or (gained and first_language in LANGUAGES):
        return lost, gained
    return None
