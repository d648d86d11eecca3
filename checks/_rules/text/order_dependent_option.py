import re
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, letter, quote
from checks._measures.findings import Findings, fault_counts
from checks._text.comparable import texts
from checks._text.references import Reference, references

_OPT_OUT = re.compile(
    r".*above|not (?:enough|sure|known|given|stated)|insufficient|can(?:no|['’])t (?:be|tell|say)|(?:i )?do(?: no|n['’])t know"
    r"|none|neither|unknown$|unsure|other$|no answer|알 수 없|(?:잘 )?모[르름]|невозможно|недостаточно|не знаю|затрудняюсь|другое$",
    re.IGNORECASE,
)
_LOOK_ALIKES = {"в": 1, "с": 2, "е": 4}


@dataclass(frozen=True)
class OrderDependentOption(Check):
    """An option that speaks of other options, in a place where that makes no sense.

    ## What it finds
    "All of the above" with ordinary options below it, and "A and B" that names itself or an option that is not
    there (errors). It knows the English, Korean and Russian forms.

    ## Why it matters
    It is the mark of a shuffle that ignored such options, and the key may no longer be right.

    ## Limits
    "A and B" in a place where it still parses cannot be told from the original. Letters that the question itself
    defines are not references. "All of these" and "all of the options given" make sense anywhere, and pass.
    Items in a language with no word list are skipped, and the result says so.

    ## Example
    `["All of the above", "thatch", "slate", "tile"]`.

    ## Use instead
    The option in its place after those that it speaks of, or spelt out.
    """

    id = "order-dependent-option"
    family = "text"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        items = [item for item in benchmark.items if item.choices and item.ordered]
        if not items:
            return self.not_applicable("no item has options in an order")
        findings = Findings(self.id, benchmark)
        faulty, referring = [], references(benchmark)
        # An option such as "A and B" is known without a word list.
        covered = [*referring, *findings.with_words([item for item in items if item not in referring], "all_above")]
        if not covered:
            return self.skipped(findings.no_words(items))
        for item in covered:
            options, found = texts(benchmark)[item].options, referring.get(item, {})
            for place in found:
                if fault := _fault(place, found, options):
                    faulty.append(item)
                    message = f"option {letter(place)}, {quote(options[place])}, {fault}."
                    findings.add(
                        found[place].kind,
                        "error",
                        [item],
                        message,
                        "Restore the original order, or spell the option out.",
                    )
                    break
        return self.result(
            len(covered),
            findings.done(),
            f"{count(len(faulty), 'item')} with a misplaced reference",
            fault_counts(covered, faulty),
        )


def _fault(place: int, found: dict[int, Reference], options: tuple[str, ...]) -> str | None:
    own = found[place]
    if own.kind == "above":
        if place == 2 and options[place].casefold().startswith(("both", "neither", "either", "оба")):
            return None  # It speaks of just the two above it.
        below = [at for at in range(place + 1, len(options)) if at not in found and not _OPT_OUT.match(options[at])]
        if below:
            return f"has {count(len(below), 'ordinary option')} below it"
        return "has nothing above it" if place == 0 else None
    if own.kind == "letters":
        readings = [own.places]
        if _LOOK_ALIKES.keys() & own.marks:  # Cyrillic В may be the third letter, or stand for the Latin B.
            readings.append([_LOOK_ALIKES.get(mark, at) for mark, at in zip(own.marks, own.places, strict=True)])
        if all(place in places for places in readings):
            return "names itself"
        if all(max(places) >= len(options) for places in readings):
            return "names an option that is not there"
        if all(any(at in found and found[at].kind != "letters" for at in places) for places in readings):
            return "names an option that itself speaks of the others"
    return None
