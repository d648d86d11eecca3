import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import Benchmark, Item, grouped, letter, per_benchmark, quote
from checks._measures.item_check import Fault, ItemCheck, named_texts
from checks._text.comparable import Text, texts
from checks._text.words import either, find_words

_ENDED = (".", "?", "!", "。", "？", "…")
_DANGLING = re.compile(rf"(?:(?<![^\W가-힣])(?<![-'’]){either('dangling')}|(?<=[a-z] )(?:a|of)|[^\W\d],)$")
_OPEN_BRACKET = re.compile(r"\s\([^\W\d]{2}[^()\n]*$")
_SAID = re.compile(r"[\[(<]\.{0,3} ?truncated ?\.{0,3}[\])>]\W*$", re.IGNORECASE)
_CELL_LIMITS = frozenset((255, 256, 512, 1024, 2048, 4096, 32767))
_HINT = "Restore the rest from the source."


@dataclass(frozen=True)
class TruncatedText(ItemCheck):
    """A question or an option that stops in mid-phrase.

    ## What it finds
    A question that ends inside a bracket, or a direct question that ends in a word such as "the" or "and". An option
    that ends in such a word while the others end as sentences do. A text that stops at a usual limit of length, such
    as 255 characters, or that says it was truncated (warnings).

    ## Why it matters
    What is missing may be what decides the answer.

    ## Limits
    A stem that its options complete is sound, whatever its last word. A text that is cut after a whole word of
    substance is not found.

    ## Example
    "It is less dense than the", among options that end in a full stop.

    ## Use instead
    "It is less dense than the water."
    """

    id = "truncated-text"
    family = "text"
    needs_words = True

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        text = texts(benchmark)[item]
        if not text.question.endswith(_ENDED) and _stops_short(text, item.location.file in _asks_in_full(benchmark)):
            yield _cut("question", "the question", text.question)
        elif (at := _cut_option(text)) is not None:
            yield _cut("option", f"option {letter(at)}", text.options[at])
        elif len(item.context) + len(item.question) + sum(map(len, item.choices)) >= 255 or "runcated" in item.question:
            for place, own in named_texts(item):
                if _SAID.search(own[-30:]) or (
                    len(own) in _CELL_LIMITS and own[-1].isalpha() and _ends_otherwise(item, text, place, benchmark)
                ):
                    yield _cut("limit", place, own)


def _cut(rule: str, place: str, text: str) -> Fault:
    return Fault(
        rule,
        "warning",
        f"{place} stops short: {quote(('…' if len(text) > 45 else '') + text[-45:])}.",
        _HINT,
        text[-20:],
    )


def _stops_short(text: Text, usually_ends: bool) -> bool:
    question = text.question
    if _OPEN_BRACKET.search(question[-80:]) and not any(
        option.count(")") > option.count("(") for option in text.options
    ):
        return True
    if not usually_ends or not _DANGLING.search(question[-20:]) or len(question.split()) < 4:
        return False
    if not text.options:
        return not question.endswith(",")
    last_sentence = re.split(r"[.?!]\s+", question)[-1].lower()
    # Korean puts its verb last, so no option can complete a stem that lacks one, unless the options are predicates.
    is_korean = "가" <= question[-1] <= "힣" and not any(option.rstrip(".").endswith("다") for option in text.options)
    return is_korean or bool(find_words("asking", last_sentence))


def _cut_option(text: Text) -> int | None:
    unended = [at for at, option in enumerate(text.options) if not option.endswith(_ENDED)]
    if len(text.options) < 3 or "_" in text.question:
        return None
    for at in unended if len(unended) == 1 else (at for at in unended if text.options[at].endswith((" the", " and"))):
        option = text.options[at]
        if (
            len(option.split()) > 2
            and _DANGLING.search(option[-20:])
            and not option.endswith(",")
            and "," not in option[-6:]
        ):
            others = (other for other in text.options if other != option)
            if not any(_DANGLING.search(other[-20:]) for other in others):
                return at
    return None


def _ends_otherwise(item: Item, text: Text, place: str, benchmark: Benchmark) -> bool:
    """Some texts have just that length by chance, so it counts only where such texts end in punctuation."""
    if place.startswith("option"):
        return sum(option.endswith(_ENDED) for option in text.options) == len(text.options) - 1
    is_a_whole_question = item.location.file in _asks_in_full(benchmark) and not text.options
    return place == "the passage" or (is_a_whole_question and "?" not in text.question)


@per_benchmark
def _asks_in_full(benchmark: Benchmark) -> set[str]:
    """The files in which most questions end in a question mark or a full stop."""
    files = grouped(benchmark.items, lambda item: item.location.file)
    return {
        file
        for file, items in files.items()
        if 3 * sum(item.question.rstrip().endswith(_ENDED) for item in items) >= 2 * len(items)
    }
