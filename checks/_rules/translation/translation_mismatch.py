import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from checks._core import (
    AuditError,
    Benchmark,
    Check,
    CheckResult,
    Inputs,
    Item,
    Severity,
    count,
    grouped,
    letter,
    quote,
    suggestion,
)
from checks._measures.findings import Findings, fault_counts
from checks._measures.matching.pairing import pairing
from checks._text.comparable import texts
from checks._text.language import base_language
from checks._text.numbers import has_digit, numbers, unmatched
from checks._text.units import are_converted
from checks._text.words import LANGUAGES

_IN_NAME = re.compile(r"(?<=[A-Z])\d(?![\d.,]?\d)|\b\d(?=D\b)")
_Glossary = Mapping[tuple[str, str | None, str | None], str | None]
"""The usual translation of a label, by field, language and the source's label."""


@dataclass(frozen=True)
class TranslationMismatch(Check):
    """A translation that disagrees with its source.

    ## What it finds
    Another key, counted pole or number of options, a `shared` field that differs, or another number in the keyed
    option (errors). Another number in the question, the passage or a distractor (warning).

    ## Why it matters
    The two languages then test different things. Numbers also expose rows that have slid out of step.

    ## Limits
    Numbers are compared option by option, allowing for separators, Roman numerals, number words in English, Korean
    and Russian, and 천, 만 and 억. In any other language a number that is merely absent may be spelt out, and passes.
    Imperial measures may be converted to metric ones. A `shared` field whose labels are translated throughout must be translated the same
    way each time. Meaning is not compared; see `misaligned-translation`.

    ## Example
    The key is `1,500 m` in English and `150 м` in Russian.

    ## Use instead
    `1,500 m` and `1500 м`.
    """

    id = "translation-mismatch"
    family = "translation"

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
        glossary = _glossary(paired.pairs, benchmark.translation.shared)
        for source, target in paired.pairs:
            faults = sorted(_faults(benchmark, source, target, glossary), key=lambda fault: fault[1])
            if faults:
                faulty.append(target)
                rule, severity, _ = faults[0]
                message = f"{source.id}: {'; '.join(fault[2] for fault in faults[:3])}."
                findings.add(
                    rule, severity, [target, source], message, "Compare the two, and correct the one that is wrong."
                )
        summary = f"{len(faulty):,} of {count(len(paired.pairs), 'pair')} disagree"
        return self.result(len(paired.pairs), findings.done(), summary, fault_counts(benchmark.items, faulty))


def _glossary(pairs: Sequence[tuple[Item, Item]], shared: Sequence[str]) -> _Glossary:
    """Labels count as translated if each recurs, has its own rendering, and is in another script."""
    glossary: dict[tuple[str, str | None, str | None], str | None] = {}
    for language, part in grouped(pairs, lambda pair: pair[1].language).items():
        for name in shared:
            seen = Counter((source.value(name), target.value(name)) for source, target in part)
            usual = dict(labels for labels, _ in reversed(seen.most_common()))
            if len(set(usual.values())) == len(usual) and all(
                own and other and own.isascii() != other.isascii() and seen[own, other] > 1
                for own, other in usual.items()
            ):
                glossary |= {(name, language, own): other for own, other in usual.items()}
    return glossary


def _faults(
    benchmark: Benchmark, source: Item, target: Item, glossary: _Glossary
) -> Iterator[tuple[str, Severity, str]]:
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
        label = source.value(name)
        if target.value(name) not in (label, glossary.get((name, target.language, label), label)):
            yield f"field-{name}", "error", f"{name} is {both(quote(label), quote(target.value(name)))}"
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
    if (own.scaled or other.scaled) and not (first_language in LANGUAGES and second_language in LANGUAGES):
        # The other language's scale words are unknown, so only the digits can be compared.
        same = set(map(_digits, lost)) & set(map(_digits, gained))
        lost, gained = ([figure for figure in side if _digits(figure) not in same] for side in (lost, gained))
    if lost and gained:
        return None if are_converted(first, lost, gained) or are_converted(second, gained, lost) else (lost, gained)
    alone, text, language = (lost, first, second_language) if lost else (gained, second, first_language)
    # A digit in a name such as CO2 or 3D goes when the name is spelt out.
    if language in LANGUAGES and set(alone) - set(_IN_NAME.findall(text)):
        return lost, gained
    return None


def _digits(figure: str) -> str:
    return re.sub(r"\D", "", figure).strip("0")
