import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, grouped, letter, per_benchmark, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._text.comparable import Text, texts
from checks._text.labels import ALPHABETS

_LABEL = re.compile(
    r"(?P<before>\S+)\s+(?P<label>\((?P<a>[B-Fb-fБ-Еб-е])\)|(?P<b>[B-Fb-fБ-Еб-е])(?P<sign>[.):])|(?P<bare>[B-F]))\s+(?P<after>\S+)|\S\s*(?P<circled>[②-⑥])\s*\S"
)
_HAS_A_LETTER = re.compile(r"\s\(?[B-Fb-fБ-Еб-е][.):]?\s|[②-⑥]")
_TAKES_A_LETTER = re.compile(
    r"(?:vitamins?|hepatitis|type|group|class|point|plan|part|model|series|phase|factor|protein|option|choice|grade|line|figure|"
    r"company|firm|country|site|species|and|or|to|of|in|is|than|from|with|degrees?|비타민|витамин\w*|групп\w+|точк\w+|и|или|[^\w]|.*[,=°])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class MergedOptions(ItemCheck):
    """An option that has swallowed the next one.

    ## What it finds
    An option with the next option's label inside it (warning). A bare letter counts only where the item also has
    fewer options than is usual in its file.

    ## Why it matters
    The item has lost an option, and every later key is off by one.

    ## Limits
    Initials, vitamins and letters that the question defines are no labels. Options that were joined without their
    label show only in `option-count`.

    ## Example
    `["a saw", "a file", "a hammer D. a chisel"]`

    ## Use instead
    `["a saw", "a file", "a hammer", "a chisel"]`
    """

    id = "merged-options"
    family = "text"
    applies_to = "items with options"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.choices]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        text = texts(benchmark)[item]
        lettered = [at for at, option in enumerate(text.options) if _HAS_A_LETTER.search(option)]
        # Where several options have letters, those are what the options are about.
        if len(lettered) != 1:
            return
        at, is_short = lettered[0], len(text.options) < _usual_counts(benchmark)[item.location.file]
        for match in _LABEL.finditer(text.options[at]):
            if _is_the_next_label(match, at, text, is_short):
                message = f"option {letter(at)} holds the next option's label: {quote(text.options[at], 80)}."
                yield Fault(
                    "label",
                    "warning",
                    message,
                    "Split it in two, and check the key.",
                    match["label"] or match["circled"],
                )
                return


def _is_the_next_label(match: re.Match[str], at: int, text: Text, is_short: bool) -> bool:
    mark = match["a"] or match["b"] or match["bare"] or match["circled"]
    place = next(marks.index(mark) for marks in ALPHABETS.values() if mark in marks)
    is_defined = re.search(rf"(?<![^\W가-힣]){mark}(?![^\W가-힣])", f"{text.context} {text.question}")
    if place != at + 1 or (is_defined and mark != "в"):
        return False
    if match["circled"]:
        return not re.search("[①-⑥]", text.options[at][: match.start("circled")])
    before, after = match["before"], match["after"]
    if _TAKES_A_LETTER.fullmatch(before) or re.search(
        r"(?<!\w)\(?[AaАа][.)]", text.options[at][: match.start("label")]
    ):
        return False
    is_an_initial = (
        match["sign"] == "."
        and mark.isupper()
        and after[0].isupper()
        and before[0].isupper()
        and not before.endswith(".")
    )
    is_abbreviated = match["sign"] == "." and (mark.islower() or before[-1].isdigit() or re.fullmatch(r"\w\.", before))
    return is_short if match["bare"] or is_an_initial or is_abbreviated else True


@per_benchmark
def _usual_counts(benchmark: Benchmark) -> dict[str, int]:
    """Zero for a file whose items have no usual number of options."""
    usual = {}
    for file, items in grouped(benchmark.items, lambda item: item.location.file).items():
        ((size, times),) = Counter(len(item.choices) for item in items).most_common(1)
        usual[file] = size if 2 * times > len(items) else 0
    return usual
