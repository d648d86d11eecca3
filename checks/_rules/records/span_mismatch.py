from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from checks._core import Benchmark, Item, column_key, quote
from checks._measures.item_check import Fault, ItemCheck

_STARTS = ("answerstart", "answerstarts", "startchar", "charstart", "answeroffset")


@dataclass(frozen=True)
class SpanMismatch(ItemCheck):
    """An answer's offset that does not point at it.

    ## What it finds
    An `answer_start` at which the passage does not have the answer's text (error).

    ## Why it matters
    Extractive models are trained and scored on the span, which is then another text than the answer.

    ## Limits
    Offsets count characters from 0. An offset of -1, which marks an answer that is not in the passage, is not checked.

    ## Example
    The answer is "1821" with `answer_start` 0, in a passage that begins "The mill".

    ## Use instead
    `answer_start = context.index(answer)`, computed after any cleaning of the passage.
    """

    id = "span-mismatch"
    family = "records"
    applies_to = "answers with an offset"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.context and item.answers and any(_spans(item.fields, item))]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        for start, text in _spans(item.fields, item):
            if (found := item.context[start : start + len(text)]) != text:
                nearest = f"it is at {item.context.index(text):,}" if text in item.context else "the passage lacks it"
                message = (
                    f"answer_start {start:,} points at {quote(found, 30)} and not at {quote(text, 30)}; {nearest}."
                )
                yield Fault("offset", "error", message, "Compute the offset again from the passage as it is now.", text)
                return


@lru_cache(maxsize=4096)
def _is_a_start(name: str) -> bool:
    return column_key(name.rpartition(".")[2]) in _STARTS


def _spans(record: Mapping[str, Any], item: Item) -> Iterator[tuple[int, str]]:
    """From records with `text` and `answer_start`, from such lists in parallel, or from a column beside the answer."""
    for name, value in record.items():
        if _is_a_start(name):
            texts = record.get("text", list(item.answers))
            for start, text in zip(_listed(value), _listed(texts), strict=False):
                if str(start).removesuffix(".0").isdecimal() and isinstance(text, str) and text:
                    yield int(float(start)), text
        elif isinstance(value, dict | list):
            for entry in _listed(value):
                yield from _spans(entry, item) if isinstance(entry, dict) else ()


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
