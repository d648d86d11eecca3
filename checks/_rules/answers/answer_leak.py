import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks._core import Benchmark, Item, letter, quote
from checks._measures.item_check import Fault, ItemCheck
from checks._text.comparable import Text, texts
from checks._text.labels import ALPHABETS
from checks._text.words import either, may_hold

_TAIL = 200
_CUE = re.compile(
    rf"(?:^|(?<=[\s(\[*?.])){either('answer_cue')}[*\s]*(?:[:：=—-]|is\b|это\b|(?<=[은는]))[\s:*]*(?P<said>[^\n]+)\Z"
)
_AROUND = " \t\n.()[]*\"'«»:"
_ENDING = re.compile(r"(?:번)?(?:입니다|이다|임)?$")
_RIGHT_MARK = re.compile(
    rf"[(\[]\s*{either('correct')}[!.]?\s*[)\]]|(?:<-+|←|\s[—–-])\s*{either('correct')}\W*$|^{either('correct')}:\s|[✓✔✅☑]"
)
_WRONG_MARK = re.compile(rf"[(\[]\s*{either('incorrect')}\s*[)\]]|[✗✘❌]")
_STARRED = re.compile(r"\*\*[^*]+\*\*|\* ?[^\W\d][^*]{2,}|[^*]+[^\W\d]{2} ?\*")
_MAY_MARK = re.compile(r"[(\[<←—–:*✓✔✅☑✗✘❌]| - ")


@dataclass(frozen=True)
class AnswerLeak(ItemCheck):
    """An item that gives its own answer away.

    ## What it finds
    The key after a cue such as "Answer:" at the end of the question, and an option that is marked "(correct)" or with a
    tick (errors). The key alone after the question mark, and a key that alone is starred or bold (warnings).

    ## Why it matters
    Any model that can copy gets the item right.

    ## Limits
    A key that merely occurs in the question is not reported, since most such items are sound.

    ## Example
    "Which country has the city of Bergen? Answer: Norway"

    ## Use instead
    "Which country has the city of Bergen?"
    """

    id = "answer-leak"
    family = "answers"
    needs_words = True
    applies_to = "items with a key"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.keys or item.answers]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        text = texts(benchmark)[item]
        yield from _appended(item, text)
        if _MAY_MARK.search("".join(text.options)):
            yield from _marked(item, text)


def _appended(item: Item, text: Text) -> Iterator[Fault]:
    tail = text.question[-_TAIL:]
    if tail.endswith("?"):
        return
    hint, asked, after = "Take it out of the question.", *tail.rpartition("?")[::2]
    cue = may_hold("answer_cue", tail.lower()) and _CUE.search(tail.lower())
    if cue and _is_the_key(cue["said"], item, text):
        said = tail[cue.start() :].strip()
        yield Fault("appended", "error", f"the question ends with its answer: {quote(said)}.", hint, said)
    elif asked and after[:1].isspace() and _is_the_key(after.lower(), item, text, bare=True):
        yield Fault(
            "after", "warning", f"the key follows the question mark: {quote(after.strip())}.", hint, after.strip()
        )


def _is_the_key(said: str, item: Item, text: Text, bare: bool = False) -> bool:
    """By its text, its label, or both. With no cue before it, a label must stand in brackets."""
    plain = _ENDING.sub("", said.strip(_AROUND), count=1).strip(_AROUND)
    keyed = [key.lower().strip(_AROUND) for key in text.keyed]
    if plain and (plain in keyed or said.strip(_AROUND) in keyed):
        return True
    if item.answer is None or not item.ordered or (bare and said.strip()[:1] not in ("(", "[")):
        return False
    labels = [ALPHABETS[name][item.answer : item.answer + 1] for name in ("lower", "circled", "cyrillic-lower")]
    labels += [str(item.answer + 1)] if "번" in said else []
    return any(
        label and plain.startswith(label) and plain[len(label) :].strip(_AROUND) in ("", *keyed) for label in labels
    )


def _marked(item: Item, text: Text) -> Iterator[Fault]:
    def having(mark: re.Pattern[str]) -> dict[int, str]:
        found = ((at, option, mark.search(option.lower())) for at, option in enumerate(text.options))
        return {
            at: option[match.start() : match.end()]
            for at, option, match in found
            if match and match[0] != option.lower()
        }

    hint, right, wrong = "Remove the mark.", having(_RIGHT_MARK), having(_WRONG_MARK)
    if right and len(right) <= len(item.keys):
        at, mark = next(iter(right.items()))
        against = "" if at in item.keys else f", although the key is {letter(item.keys[0])}"
        yield Fault("marked", "error", f"option {letter(at)} is marked {quote(mark)}{against}.", hint, mark)
    elif wrong and len(wrong) == len(text.options) - len(item.keys) and not wrong.keys() & set(item.keys):
        mark = next(iter(wrong.values()))
        yield Fault("marked", "error", f"every distractor is marked {quote(mark)}.", hint, mark)
    elif _STARRED.fullmatch(key := text.keyed[0]) and "".join([text.question, *text.options]).count("*") == key.count(
        "*"
    ):
        yield Fault("starred", "warning", f"only the key is starred: {quote(key)}.", hint, key)
