import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import Benchmark, Item, quote
from checks._measures.item_check import Fault, ItemCheck, named_texts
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
_ABOUT_MARKUP = re.compile(
    r"html|\bxml\b|\bcss\b|\bxss\b|markup|javascript|\btags?\b|entit(?:y|ies)|escap|browser|web ?page|```|<table|태그|엔티티|\bтег|разметк",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TextDamage(ItemCheck):
    """Text that a tool has spoilt.

    ## What it finds
    Spreadsheet formula errors such as `#NAME?` (error). Decomposed Hangul or accents, and compatibility Hanja; mojibake;
    words turned into `???`; HTML tags and entities; LaTeX commands that were read as JSON escapes; Latin letters inside
    Cyrillic words; a date among numeric options; and invisible characters inside a word or an answer (warnings).
    Invisible characters elsewhere are notes.

    ## Why it matters
    Such text may look right and still tokenise differently, or fail an exact match. A spreadsheet's damage may have
    removed the key.

    ## Limits
    It does not use NFKC, which would also change sound text such as `㉠` and `2³`. Error codes pass where the
    question is about spreadsheets and offers several, and tags where it is about markup.

    ## Example
    The options `2-Jan`, `4-Jan`, `0.7` and `5/13`, where 1/2 and 1/4 were typed.

    ## Use instead
    The options `1/2`, `1/4`, `0.7` and `5/13`, in cells that are formatted as text.
    """

    id = "text-damage"
    family = "text"
    repair = "`fix` normalises to NFC, and repairs none of the rest."

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        return _faults(item, texts(benchmark)[item])


def _faults(item: Item, text: Text) -> Iterator[Fault]:
    cells = (item.context, item.question, *item.choices, *item.answers)
    whole = " ".join(cells)
    if "#" in whole or "Err:" in whole:
        errors = [
            cell
            for cell in (text.context, text.question, *(text.options or text.keyed))
            if cell and damage.formula_error(cell)
        ]
        if errors and not (_ABOUT_SPREADSHEETS.search(text.question) and (len(set(errors)) > 1 or not text.options)):
            message = f"{quote(errors[0])} is a spreadsheet's error, not the text that was typed."
            yield Fault("formula", "error", message, _RETYPE, errors[0])
    if date := damage.date_among_numbers(text.options):
        message = f"{quote(date)} stands among numbers; a spreadsheet may have made a date of a fraction or range."
        yield Fault("date", "warning", message, _RETYPE, date)
    if "??" in whole and (lost := next(filter(None, map(damage.lost_letters, cells)), None)):
        hint = "Restore it from the source, and save the file as UTF-8."
        yield Fault("lost-letters", "warning", f"question marks stand where words were: {quote(lost)}.", hint, lost)
    if (tag := damage.html_residue(whole)) and not _ABOUT_MARKUP.search(whole):
        yield Fault(
            "html", "warning", f"{quote(tag)} is left over from HTML.", "Unescape the text, and strip its tags.", tag
        )
    if not whole.isprintable() and (command := next(filter(None, map(damage.eaten_escape, cells)), None)):
        message = f"the LaTeX command {command} was read as an escape, and has lost its start."
        yield Fault(
            "eaten-escape", "warning", message, "Double each backslash in the JSON, and restore the text.", command[2:]
        )
    elif not (whole.isascii() and whole.replace("\n", "").isprintable() and "_x000" not in whole):
        yield from _character_faults(item, whole)


def _character_faults(item: Item, whole: str) -> Iterator[Fault]:
    for rule, find, phrase, hint in _CHARACTER_FAULTS:
        for place, cell in named_texts(item) if find(whole) else ():
            if found := find(cell):
                # Beside a word it is harmless, except in an answer, which must match exactly.
                is_harmless = (
                    rule == "invisible" and not damage.splits_a_word(whole) and not any(map(find, item.answers))
                )
                excerpt = found if found in cell else ""
                yield Fault(
                    rule, "note" if is_harmless else "warning", f"{place} {phrase.format(found)}.", hint, excerpt
                )
                break
