import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, letter, listed, quote
from checks._measures.findings import Findings, fault_counts
from checks._measures.matching.pairing import pairing
from checks._text.comparable import texts
from checks._text.language import SCRIPTS, base_language, detect, script_of
from checks._text.normal import loose

_WORD = re.compile(r"(?<![\w\\^/.@])(?:[a-zа-яё]{3,}|[가-힣]{2,})(?![\w(^/@])")
_NOTATION = frozenset(
    [
        "sin",
        "cos",
        "tan",
        "cot",
        "sec",
        "log",
        "exp",
        "lim",
        "max",
        "min",
        "mod",
        "mol",
        "rad",
        "deg",
        "kcal",
        "cal",
        "mph",
        "rpm",
        "ppm",
        "kph",
        "km/h",
        "amu",
        "atm",
        "psi",
        "lbs",
        "bar",
        "gal",
        "hrs",
    ]
)


@dataclass(frozen=True)
class UntranslatedText(Check):
    """Source text left standing in a translation.

    ## What it finds
    A translation that is wholly its source (error), and one whose question, passage or some options are (warning).

    ## Why it matters
    The item then measures the source language, or a mixture.

    ## Limits
    Numbers, formulas, units, code in brackets and capitalised names may stay as they are. Between two languages
    in one script, a single shared word may be right, and passes.

    ## Example
    A Korean row whose last two options are `a bellows` and `a ladle`.

    ## Use instead
    The text in its own language.
    """

    id = "untranslated-text"
    family = "translation"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        paired, known = pairing(benchmark), texts(benchmark)
        pairs = [pair for pair in paired.pairs if base_language(pair[0].language) != base_language(pair[1].language)]
        if not pairs:
            return self.not_applicable(paired.absent or "no item has a translation")
        findings, faulty = Findings(self.id, benchmark), []
        for language in _mislabelled(pairs):
            message = f"the items of {language} are in their sources' language, though in other words."
            findings.add(
                "language",
                "warning",
                [],
                message,
                "If they were translated back, declare their real language.",
                about=language,
            )
            pairs = [pair for pair in pairs if pair[1].language != language]
        for source, target in pairs:
            own, other = known[source], known[target]
            script = script_of(target.language)
            same_script = script == script_of(source.language)
            originals = {loose(text) for text in (own.context, own.question, *own.options)}
            parts = {"the passage": other.context, "the question": other.question}
            parts |= {f"option {letter(at)}": option for at, option in enumerate(other.options)}
            left = {
                place: text
                for place, text in parts.items()
                if (loose(text) in originals and _words(text) > same_script)
                or (script and not same_script and not SCRIPTS[script].search(text) and _words(text) > 3)
            }
            if not left:
                continue
            faulty.append(target)
            if all(place in left or loose(text) in originals for place, text in parts.items()):
                message = f"{source.id}: the {target.language} item is wholly untranslated."
                findings.add("whole", "error", [target, source], message, "Translate it.")
            else:
                message = f"{source.id}: {listed(list(left))} not translated into {target.language}: {quote(next(iter(left.values())))}."
                findings.add(
                    "part", "warning", [target, source], message, "Translate it, unless it is a name or a term."
                )
        summary = f"{len(faulty):,} of {count(len(pairs), 'pair')} with source text"
        return self.result(len(pairs), findings.done(), summary, fault_counts(benchmark.items, faulty))


def _words(text: str) -> int:
    """How many ordinary words a text has: lower-case ones, and no notation."""
    return sum(word not in _NOTATION for word in _WORD.findall(re.sub(r"`[^`]*`|\$[^$]*\$", " ", text)))


def _mislabelled(pairs: Sequence[tuple[Item, Item]]) -> Iterator[str]:
    """Languages whose items are all in the source's language, though in other words. That is one cause."""
    for language, own in grouped(pairs, lambda pair: pair[1].language).items():
        sides = [[" ".join((item.context, item.question, *item.choices)) for item in pair] for pair in own[:200]]
        reworded = [target for source, target in sides if source != target]
        is_mostly_reworded = len(reworded) > max(20, len(sides) / 2)
        if language and is_mostly_reworded and detect(reworded) == base_language(own[0][0].language):
            yield language
