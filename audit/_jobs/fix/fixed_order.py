"""Why an item's options must stay where they are. In doubt they stay: that costs a little balance, never an answer."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from audit._jobs.fix.companions import find_companions
from audit._jobs.fix.frozen import frozen_files
from audit._jobs.fix.verbatim import rich_text, trimming_merges, why_verbatim
from audit._sources import SourcedBenchmark
from audit._sources.layouts.keys import INDEXES
from audit._sources.records import is_blank
from checks._core import Item
from checks._text.comparable import Text, texts
from checks._text.labels import ALPHABETS, label_of, option_labels
from checks._text.normal import tidy
from checks._text.numbers import quantities
from checks._text.pointing import has_pointing_words, may_point
from checks._text.references import references

Unit = tuple[Item, ...]
"""An item in all its languages, the source first."""
_NAMES_AN_OPTION = re.compile(
    r"\b(?i:option|choice|answer|вариант\w*|ответ\w*)s?(?: is)?:? (?:\(?[A-EА-Д]\b|\([a-eа-д]\))"
    r"|(?:보기|선택지|정답[은:]) ?[A-E①-⑤]|[①-⑤]번|(?i:\b(?:of|the) above\b)|[选選][项項] ?[A-E]"
    r"|(?i:\b(?:first|second|third|fourth|last)(?: two| three)? (?:option|choice)s?\b)"
)
_STOCK = 3
"""An option that stands in so many items, among other options each time, may be a phrase such as "none of these"."""
_LEADING_NUMBER = re.compile(
    r"(?:(?:about|around|approximately|under|over|up to|(?:less|fewer|more|greater) than|около|примерно|менее|более|до|약) )?"
    r"[^\w\-−.]{0,3}([-−]?\.?\d(?:[\d.,]| (?=\d{3}\b))*)",
    re.IGNORECASE,
)
_SHORT = 40


class FixedOrder:
    def __init__(self, benchmark: SourcedBenchmark, leave_unchecked: bool) -> None:
        self._benchmark, self._leave_unchecked = benchmark, leave_unchecked
        self.companions = find_companions(benchmark)
        self._stock = _stock_options(benchmark)
        self._typed_files = {file.path for file in benchmark.files if file.format in ("parquet", "arrow")}
        self._frozen = frozen_files(benchmark)
        self._siblings = {part.shown: part.layouts for part in benchmark.parts}
        self._invalid = {(row.pair or row.item_id, row.language) for row in benchmark.rejected if row.language}
        self._languages = {language for _, language in self._invalid}
        guessed = {remark.location.file for remark in benchmark.remarks if remark.rule == "either-base"}
        # A file that holds a key of 0 settles the matter for its neighbours.
        settled = any(
            layout.keys and layout.keys.encoding == INDEXES[0]
            for part in benchmark.parts
            if part.shown not in guessed
            for layout in part.layouts
        )
        self._guessed = set() if settled else guessed

    def has_invalid_translation(self, unit: Unit) -> bool:
        missing = self._languages - {item.language for item in unit}
        return any((unit[0].pair or unit[0].id, language) in self._invalid for language in missing)

    def is_frozen(self, unit: Unit) -> bool:
        return any(item.location.file in self._frozen for item in unit)

    def reason(self, unit: Unit) -> str | None:
        if len({(len(item.choices), item.keys) for item in unit}) > 1:
            return "translations that disagree"
        if self.has_invalid_translation(unit) or self._options_without_question(unit[0]):
            return "an invalid translation"
        if self._leave_unchecked and is_unchecked(unit):
            return "a language that has no word list"
        return next(filter(None, map(self._own_reason, unit)), None)

    def means_its_order(self, item: Item) -> str | None:
        """Why the same options in another order might be another item."""
        text = texts(self._benchmark)[item]
        if item in references(self._benchmark) or _NAMES_AN_OPTION.search(text.question):
            return "options that refer to others"
        if _in_order(text.options):
            return "ordered numbers or marks"
        if may_point(text.options):
            return "options that may refer to others"
        if not has_pointing_words(item.language) and self._stock.intersection(text.options):
            return "a stock option in a language that has no word list"
        if _listed_in_question(text):
            return "options that the question also lists"
        if _meaningful_labels(item, text):
            return "labels that carry meaning"
        companions = self.companions.get(self._benchmark.layouts[item])
        return companions.pin(item) if companions else None

    def _options_without_question(self, item: Item) -> bool:
        """A language whose question is blank gives no item, so its options would not move with the shared key."""
        values = dict(item.fields)
        return any(
            layout.shape
            and layout.question
            and is_blank(layout.question.get(values))
            and not all(is_blank(cell := column.get(values)) or cell in ([], "[]") for column in layout.shape.columns)
            for layout in self._siblings[item.location.file]
        )

    def _own_reason(self, item: Item) -> str | None:
        text, layout = texts(self._benchmark)[item], self._benchmark.layouts[item]
        if item.location.file in self._frozen:
            return self._frozen[item.location.file]
        if item.location.file in self._guessed:
            return "keys that may count from 0 or from 1, until [columns] answer_base says which"
        if reason := self.means_its_order(item):
            return reason
        if item.answer is None or text.options.count(text.keyed[0]) > 1:
            return "several keys"
        if trimming_merges(item):
            return "options that differ only in whitespace or Unicode form"
        if layout.keys and not layout.keys.can_move(dict(item.fields)):
            return "keys in a form that cannot be rewritten"
        if why_verbatim(self._benchmark, item) and not self._moves_whole(item, text):
            return "options that cannot move exactly as they are written"
        if item.location.file in self._typed_files and layout.shape and layout.shape.names_fields(dict(item.fields)):
            return "options that are the fields of a typed column"
        return None

    def _moves_whole(self, item: Item, text: Text) -> bool:
        """Labels would have to be cut off, and rich text moves only with its cell."""
        shape = self._benchmark.layouts[item].shape
        has_own_cells = shape is not None and len(shape.columns) >= len(item.choices) == len(set(text.options))
        is_unlabelled = text.options == tuple(map(tidy, item.choices))
        return is_unlabelled and (has_own_cells or item.location not in rich_text(self._benchmark))


def is_unchecked(unit: Unit) -> bool:
    """Translations point alike, so a word list for one language serves them all."""
    return not any(has_pointing_words(item.language) for item in unit)


def _stock_options(benchmark: SourcedBenchmark) -> set[str]:
    unlisted = (text for item, text in texts(benchmark).items() if not has_pointing_words(item.language))
    option_sets = {frozenset(text.options) for text in unlisted}
    times = Counter(option for options in option_sets for option in options)
    # In a small set, a phrase has few chances to recur.
    enough = 2 if len(option_sets) < 100 else _STOCK
    return {option for option, seen in times.items() if seen >= enough and any(map(str.isalpha, option))}


def _in_order(options: tuple[str, ...]) -> bool:
    marks = "".join(option.strip("().") or "?" for option in options)
    if len(marks) == len(options) and any(alphabet.startswith(marks) for alphabet in ALPHABETS.values()):
        return True
    values = quantities(options) or ([float(ord(mark)) for mark in options] if {*map(len, options)} == {1} else None)
    if values:
        return len(values) > 2 and values in (sorted(values), sorted(values, reverse=True))
    # Units inflect, ranges hold two numbers, and a scale may end in "cannot be determined".
    found = [_LEADING_NUMBER.match(option) if len(option) < _SHORT else None for option in options]
    numbers = [match[1].replace(" ", "").replace("−", "-").rstrip(".,") for match in found if match]
    return len(numbers) > 2 and all(found[:-1]) and any(_monotonic(numbers, comma) for comma in ("", "."))


def _monotonic(numbers: Sequence[str], comma: str) -> bool:
    """`comma` is what a comma stands for: nothing between thousands, or the decimal point."""
    try:
        steps = list(pairwise(float(number.replace(",", comma)) for number in numbers))
    except ValueError:
        return False
    # "Under 50" and "50 to 60" begin with one number, so one tie is allowed.
    rises, falls = sum(low < high for low, high in steps), sum(low > high for low, high in steps)
    return not (rises and falls) and rises + falls >= max(2, len(steps) - 1)


def _listed_in_question(text: Text) -> bool:
    """A model reads the letters there, so moving the key would make it name another text."""
    asked, listed = f"{text.context}\n{text.question}", 0
    for place, option in enumerate(text.options):
        if option and option in asked:
            marks = "".join(alphabet[place : place + 1] for alphabet in ALPHABETS.values()) or "?"
            labels = re.finditer(rf"(?<!\w)(?:[{marks}][.):\]]+|(?=[①-⑮])[{marks}])\s*", asked)
            listed += any(asked.startswith(option, label.end()) for label in labels)
    return listed > 1


def _meaningful_labels(item: Item, text: Text) -> bool:
    written = [tidy(choice) for choice in item.choices]
    if not any(labels := option_labels(written)):
        return sum(bool(label_of(option)) and option[0] in "(①②③④⑤" for option in written) == 1
    marks = [option.removesuffix(bare).strip(" :.") for option, bare in zip(written, text.options, strict=True)]
    in_order = all(label and label.place == place and label.alphabet != "jamo" for place, label in enumerate(labels))
    return not in_order or all(mark in text.context + text.question for mark in marks)
