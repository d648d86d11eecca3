import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, per_benchmark, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._measures.matching.pairing import pairing
from checks._text.language import SCRIPTS, UNKNOWN, base_language, detect, script_of

_FEWEST_LETTERS = 12
_FORMULA = re.compile(r"\$[^$]*\$|`[^`]*`|\\\w+")
_ENGLISH = re.compile(
    r"\b(?:the|of|is|are|was|were|which|what|who|how|why|when|where|and|to|that|with|for|by|does|it|from|if|you|can|has|have|be)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{2,}")
_USUAL = 0.2
_LATIN = frozenset("en de fr es it pt nl pl cs sk ro hu tr id ms vi sv da no fi sw".split())


@dataclass(frozen=True)
class WrongLanguage(ItemCheck):
    """An item in another language than its file or its label says.

    ## What it finds
    A question that is wholly in another script than its language's, or an English set's question in another language
    of the Latin script, or the reverse (warning).

    ## Why it matters
    The item counts towards a language that it does not test.

    ## Limits
    Foreign words and quotations inside a question are sound. Where over a fifth of a subset is so, it is taken for
    that subset's subject. A translation that was left as its source is `untranslated-text`'s to report.

    ## Example
    "Какой океан самый большой?" with `"language": "en"`.

    ## Use instead
    "Which ocean is the largest?", or the label `ru`.
    """

    id = "wrong-language"
    family = "text"
    applies_to = "items whose language is known"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if base_language(item.language) != UNKNOWN]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        if language := _strays(benchmark).get(item):
            message = f"the item counts as {item.language}, but its question is in {language}: {quote(item.question)}."
            yield Fault("row", "warning", message, "Translate it, or move it to its own language.")


@per_benchmark
def _strays(benchmark: Benchmark) -> dict[Item, str]:
    found = {item: other for item in benchmark.items if (other := other_language(item))}
    copied = {
        target for source, target in pairing(benchmark).pairs if target in found and source.question == target.question
    }
    sizes = Counter((item.subset, item.language) for item in benchmark.items)
    strays = Counter((item.subset, item.language) for item in found)
    return {
        item: other
        for item, other in found.items()
        if item not in copied
        and strays[item.subset, item.language] <= max(2, _USUAL * sizes[item.subset, item.language])
    }


def other_language(item: Item) -> str | None:
    language, question = base_language(item.language), item.question
    if language == UNKNOWN or (language == "en" and _ENGLISH.search(question)):
        return None
    own = SCRIPTS[script_of(language) or "latin"]
    if script_of(language) and (own.search(question) or (language == "ja" and SCRIPTS["han"].search(question))):
        return None
    prose = _FORMULA.sub(" ", question)
    letters = sum(map(str.isalpha, prose))
    latin = len(SCRIPTS["latin"].findall(prose))
    if letters < _FEWEST_LETTERS / (1 if latin else 2) or not (
        len(_WORD.findall(prose)) > 1 or letters > _FEWEST_LETTERS
    ):
        return None
    if 4 * latin < letters:
        # A language whose script is not listed cannot be told from another.
        is_known = script_of(language) or _is_latin(item)
        return (
            _named(prose, language, sure=True)
            if is_known and not own.search(item.context) and not _options_in(item, own)
            else None
        )
    if language == "en":
        return (
            _named(prose, language) if len(prose.split()) > 4 and not _ENGLISH.search(" ".join(item.choices)) else None
        )
    is_english = (
        len(set(_ENGLISH.findall(prose.lower()))) > (1 if script_of(language) else 2)
        and detect([prose], [language]) == "en"
    )
    return (
        "en"
        if is_english and not (script_of(language) and (own.search(item.context) or _options_in(item, own)))
        else None
    )


def _is_latin(item: Item) -> bool:
    return base_language(item.language) in _LATIN


def _options_in(item: Item, script: re.Pattern[str]) -> bool:
    """A foreign phrase with options in the item's language is a question about that phrase."""
    return bool(item.choices) and all(len(script.findall(option)) > 2 for option in item.choices)


def _named(prose: str, expected: str, sure: bool = False) -> str | None:
    """`sure`: the script alone shows that it is another language."""
    found = detect([prose], [expected])
    if found not in (UNKNOWN, expected) and (sure or found in _LATIN):
        return found
    return "another script" if sure else None
