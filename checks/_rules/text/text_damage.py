import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, Severity, count, letter, quote
from checks._measures.findings import Findings, fault_counts
from checks._text import damage
from checks._text.comparable import Text, texts

_RETYPE = "Restore it from the source, and keep such columns formatted as text."
_CHARACTER_FAULTS = (
    ("mojibake", damage.mojibake, "has garbled text: {!r}", "Read the source again in its own encoding."),
    ("not-nfc", damage.unnormalised, "has {}", "Normalise it to NFC; `benchlint fix` does."),
    ("invisible", damage.invisible, "has an invisible character, {}", "Delete it."),
    ("mixed-script", damage.mixed_word, "has a Latin letter inside the Cyrillic word {!r}", "Retype the word."),
)
_ABOUT_SPREADSHEETS = re.compile(r"excel|spreadsheet|formula|error|엑셀|오류|수식|ошибк|формул", re.IGNORECASE)


@dataclass(frozen=True)
class TextDamage(Check):
    """Text that a tool has spoilt.

    ## What it finds
    Spreadsheet formula errors such as `#NAME?` (error). Text that NFC changes, such as decomposed Hangul and
    compatibility Hanja; mojibake; words turned into `???`; invisible characters; Latin letters inside Cyrillic words; and a date among
    numeric options (warnings).

    ## Why it matters
    Such text may look right and still tokenise differently, or fail an exact match. A spreadsheet's damage may have
    removed the key.

    ## Limits
    It does not use NFKC, which would also change sound text such as `㉠` and `2³`. Error codes pass where the
    question is about spreadsheets and offers several.

    ## Example
    The options `2-Jan`, `4-Jan`, `0.7` and `5/13`, where 1/2 and 1/4 were typed.
    """

    id = "text-damage"
    family = "text"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        findings, faulty = Findings(self.id, benchmark), set()
        for item, text in texts(benchmark).items():
            for rule, severity, message, hint in _faults(item, text):
                findings.add(rule, severity, [item], message, hint)
                faulty.add(item)
        summary = f"{count(len(faulty), 'item')} damaged"
        return self.result(len(benchmark.items), findings.done(), summary, fault_counts(benchmark.items, faulty))


def _faults(item: Item, text: Text) -> Iterator[tuple[str, Severity, str, str]]:
    cells = (item.context, item.question, *item.choices, *item.answers)
    whole = " ".join(cells)
    if "#" in whole or "Err:" in whole:
        errors = [
            cell
            for cell in (text.context, text.question, *(text.options or text.keyed))
            if cell and damage.formula_error(cell)
        ]
        if errors and not (_ABOUT_SPREADSHEETS.search(text.question) and (len(set(errors)) > 1 or not text.options)):
            yield (
                "formula",
                "error",
                f"{quote(errors[0])} is a spreadsheet's error, not the text that was typed.",
                _RETYPE,
            )
    if date := damage.date_among_numbers(text.options):
        yield (
            "date",
            "warning",
            f"{quote(date)} stands among numbers; a spreadsheet may have made a date of a fraction or range.",
            _RETYPE,
        )
    if "??" in whole and (lost := next(filter(None, map(damage.lost_letters, cells)), None)):
        hint = "Restore it from the source, and save the file as UTF-8."
        yield "lost-letters", "warning", f"question marks stand where words were: {quote(lost)}.", hint
    if whole.isascii() and whole.replace("\n", "").isprintable() and "_x000" not in whole:
        return
    for rule, find, phrase, hint in _CHARACTER_FAULTS:
        if find(whole):
            places = (
                "the passage",
                "the question",
                *(f"option {letter(at)}" for at in range(len(item.choices))),
                *["the answer"] * len(item.answers),
            )
            for place, cell in zip(places, cells, strict=True):
                if found := find(cell):
                    yield rule, "warning", f"{place} {phrase.format(found)}.", hint
                    break
