import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._text.words import find_words

_LETTER = re.compile(r"([(\[]?)([A-Ea-eА-Да-д①-⑤]|[1-5](?=번))[)\].번]?")
_HAS_A_LIST = re.compile(r"[:：\n]\s*\S|[?.]\s+\S|,.*,|\b(?:or|или)\b|또는|[\"“«(]")
_HINT = "Restore the options, or reword the question so that it can be answered in words."


@dataclass(frozen=True)
class MissingOptions(ItemCheck):
    """A choice item that has lost its options.

    ## What it finds
    A short-answer item whose answer is an option's label, and whose question asks to choose but lists nothing (error).
    Such a question with an answer in words, or a label in brackets after any other question (warnings).

    ## Why it matters
    No model can know what "C" stood for.

    ## Limits
    A letter may be a real answer, as it is for a chemical symbol, so a letter alone is not reported.

    ## Example
    "Which of the following rivers is the longest?", with the answer `C`.

    ## Use instead
    The same question with its options, or "Which river of Europe is the longest?"
    """

    id = "missing-options"
    family = "records"
    needs_words = True
    applies_to = "short answers"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.answers]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        answer, asked = item.answers[0].strip(), f"{item.context}\n{item.question}".strip()
        label, choosing = _LETTER.fullmatch(answer), find_words("choosing", item.question.lower())
        if label and _is_named(label[2], asked):
            return
        has_a_list = bool(item.context) or bool(choosing and _HAS_A_LIST.search(asked.lower(), choosing.end()))
        if label and choosing and not has_a_list:
            yield Fault("label", "error", f"the answer is {quote(answer)}, but the item has no options.", _HINT, answer)
        elif label and (label[1] or not label[2].isalpha()) and "\n" not in asked:
            yield Fault(
                "bracketed",
                "warning",
                f"the answer {quote(answer)} looks like a label, but the item has no options.",
                _HINT,
                answer,
            )
        elif choosing and not has_a_list and not _HAS_A_LIST.search(asked[: choosing.start()]):
            yield Fault(
                "unlisted", "warning", f"the question says {quote(choosing[0])}, but lists nothing.", _HINT, choosing[0]
            )


def _is_named(mark: str, asked: str) -> bool:
    is_also_a_word = mark in "AaАаВв"
    return bool(
        re.search(rf"(?<!\w){mark}(?=[.):])" if is_also_a_word else rf"(?<![^\W가-힣]){mark}(?![^\W가-힣])", asked)
    )
