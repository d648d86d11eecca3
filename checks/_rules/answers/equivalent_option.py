import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, letter, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._text.comparable import texts
from checks._text.language import UNKNOWN, base_language
from checks._text.values import value_of
from checks._text.words import find_words

_DECIMAL_POINT = ("en", "ko", "ja", "zh", "hi", "th", UNKNOWN)
_HARMLESS_SPACE = re.compile(r"(?<!\d)\s+|\s+(?!\d)")
"""Between two digits a space may be all that parts two numbers."""
_BLANK_OR_CODE = re.compile(r"__|\(\s*\)|```|\w\(.*\)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class EquivalentOption(ItemCheck):
    """A distractor that is the key in another form.

    ## What it finds
    A distractor with the key's value, as a fraction, decimal, percentage or power of ten, or in another metric unit or
    unit of time. A distractor that is the key but for its spacing (warnings).

    ## Why it matters
    The item has two right answers, and a model that picks the other is marked wrong.

    ## Limits
    Items that ask about notation, spelling, rounding or a program's output are left alone. Algebra is not simplified.

    ## Example
    `["1/4", "1/2", "0.5", "0.75"]`, keyed at `1/2`.

    ## Use instead
    `["1/4", "1/2", "1/3", "3/4"]`
    """

    id = "equivalent-option"
    family = "answers"
    needs_words = True
    applies_to = "items with one key"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.answer is not None]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        text = texts(benchmark)[item]
        key, has_comma = text.keyed[0], base_language(item.language) not in _DECIMAL_POINT
        others = {at: option for at, option in enumerate(text.options) if option != key}
        if value := value_of(key, has_comma):
            rule, twins = "value", [at for at, option in others.items() if value_of(option, has_comma) == value]
        else:
            twins = []
        if not twins:
            rule, joined = "spacing", "".join(key.split())
            twins = [
                at
                for at, option in others.items()
                if "".join(option.split()) == joined and _unspaced(option) == _unspaced(key)
            ]
        # Where every option is the key in some form, the form is what is asked.
        if not twins or len(twins) == len(others) or _asks_about_form(f"{text.context}\n{text.question}", rule):
            return
        same = "has the value of" if rule == "value" else "is, but for its spacing,"
        message = f"option {letter(twins[0])}, {quote(others[twins[0]], 40)}, {same} the key {quote(key, 40)}."
        yield Fault(rule, "warning", message, "Replace the distractor.", others[twins[0]])


def _unspaced(option: str) -> str:
    return _HARMLESS_SPACE.sub("", option)


def _asks_about_form(asked: str, rule: str) -> bool:
    return bool(find_words("notation", asked.lower()) or (rule == "spacing" and _BLANK_OR_CODE.search(asked)))
