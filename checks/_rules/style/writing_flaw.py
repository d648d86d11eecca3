import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from checks._core import AuditError, Benchmark, Item, letter, quote, suggestion
from checks._measures.item_check import Fault, ItemCheck
from checks._text.combinations import combination
from checks._text.comparable import Text, texts
from checks._text.words import either, find_words

_NONE = re.compile(
    r"^(?:none|neither)\b(?:\W*$| of | (?:is|are) )|없[음다]$|아니다$|^(?:ни один|ни одно|ничего|нет (?:правильного|верного))"
)
_ALL = re.compile(
    r"^(?:all\W*$|(?:all|both|either|any) (?:of )?(?:the )?(?:(?:\w+ )?above|these|them|answers|options|choices|three|are)\b)"
    r"|^[a-e](?:(?:, ?|,? and )[a-e]){2,}(?: are correct)?\W*$|모두(?: 정답| 옳다| 맞다|\W*$)|^вс[её] (?:выше|перечисл|вариант|ответ)"
)
_BLANK = re.compile(r"_{2,}|(?<![\w$}])_(?![\w{])|\(\s+\)|\[blank\]|□")
_NUMBER = re.compile(r"(?<![\w.])[-−]?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:/\d+)?")
_WORD = re.compile(r"[a-zа-яё]{3,}|[가-힣]{2,}")
_STOP = re.compile(either("stop"))
_LONG_KEY = 1.5
_SHORT_PART = 6
Found = tuple[str, str] | None
"""What is wrong, and the stretch that shows it."""


def _option_with(text: Text, find: Callable[[str], re.Match[str] | None], what: str) -> Found:
    for at, option in enumerate(text.options):
        if match := find(option.lower()):
            return f"option {letter(at)} {what}: {quote(option)}", option[match.start() : match.end()]
    return None


def _none_of_the_above(text: Text) -> Found:
    return _option_with(text, _NONE.search, "rejects the others")


def _all_of_the_above(text: Text) -> Found:
    return _option_with(text, _ALL.search, "sums up the others")


def _blank(text: Text) -> Found:
    match = _BLANK.search(text.question)
    return ("the question has a blank to fill", match[0]) if match else None


def _negative_stem(text: Text) -> Found:
    """A negative counts where it turns what is asked, and not in a clause that only sets the scene."""
    asked = re.split(r"(?<=[.?!])\s+", text.question.strip())[-1].lower()
    asked = re.sub(r"true or false|at least|whether or not|[\"“][^\"”]*[\"”]", "", asked)
    main_clause = re.split(
        r"\b(?:because|given that|if|but)\b", asked[max(asked.rfind("which"), asked.rfind("what"), 0) :]
    )[0]
    match = find_words("negating", main_clause)
    return (
        (f"the question is negative: {quote(match[0])}", match[0])
        if match and not main_clause.startswith("why")
        else None
    )


def _long_key(text: Text) -> Found:
    key, others = text.keyed[0], [len(option) for option in text.options if option not in text.keyed]
    if others and len(key) > max(others) and len(key) > _LONG_KEY * mean(others):
        return f"the key has {len(key)} characters, and the distractors {mean(others):.0f} on average", key
    return None


def _absolute(text: Text) -> Found:
    """In a distractor, and not in the key, where it would give nothing away."""

    def find(option: str) -> re.Match[str] | None:
        if _NONE.search(option) or _ALL.search(option) or combination(option.upper()):
            return None
        return find_words("absolutes", option) or find_words("sweeping", option)

    in_the_key = find(text.keyed[0].lower())
    is_everywhere = all(find(option.lower()) for option in text.options)
    return None if in_the_key and is_everywhere else _option_with(text, find, "has an absolute term")


def _vague(text: Text) -> Found:
    return _option_with(text, lambda option: find_words("vague", option), "has a vague term")


def _unordered_numbers(text: Text) -> Found:
    numbered = [
        (found[0], _NUMBER.sub("", option)) for option in text.options if len(found := _NUMBER.findall(option)) == 1
    ]
    if (
        len(numbered) < max(3, len(text.options) - 1)
        or len({"".join(rest.split()).rstrip("s.") for _, rest in numbered}) > 2
    ):
        return None
    values = [_amount(number) for number, _ in numbered]
    return None if values in (sorted(values), sorted(values, reverse=True)) else ("the numbers are in no order", "")


def _amount(number: str) -> float:
    above, _, below = number.replace(",", "").replace("−", "-").partition("/")
    return float(above) / (float(below or 1) or 1)


def _combination(text: Text) -> Found:
    marks = [len(combination(option) or ()) for option in text.options if not _NUMBER.fullmatch(option)]
    parts = [re.split(r"[,;] |;| and | ?\([A-H]\) ", option.lower()) for option in text.options]
    lists = [set(own) - {""} for own in parts if len(own) > 1 and all(len(part.split()) <= _SHORT_PART for part in own)]
    overlapping = sum(any(own & other for other in lists if other is not own) for own in lists)
    is_of_statements = max(marks, default=0) > 1 and sum(map(bool, marks)) > 1
    return ("the options combine the same few parts", "") if is_of_statements or overlapping > 2 else None


def _stems(text: str) -> dict[str, str]:
    words = (word for word in _WORD.findall(text.lower()) if not _STOP.fullmatch(word))
    return {word[:2] if word[0] >= "가" else word.removesuffix("s")[:6]: word for word in words}


def _repeated_word(text: Text) -> Found:
    asked, in_key = _stems(text.question), _stems(text.keyed[0])
    in_others = _stems(" ".join(option for option in text.options if option not in text.keyed))
    word = next((word for stem, word in in_key.items() if stem in asked and stem not in in_others), None)
    return (f"only the key repeats the question's word {quote(word)}", word) if word else None


_RULES: dict[str, tuple[Callable[[Text], Found], str]] = {
    "none-of-the-above": (_none_of_the_above, "Write a real distractor, or the right answer."),
    "all-of-the-above": (_all_of_the_above, "Write one right answer; knowing two options gives this one away."),
    "blank": (_blank, "Ask a whole question."),
    "negative-stem": (_negative_stem, "Ask for what is true."),
    "long-key": (_long_key, "Shorten the key, or give the distractors as much detail."),
    "absolute": (_absolute, "Leave it out; such options are known to be wrong."),
    "vague": (_vague, "Say how much, or how often."),
    "unordered-numbers": (_unordered_numbers, "Sort them."),
    "combination": (_combination, "Ask about one statement at a time."),
    "repeated-word": (_repeated_word, "Reword the key, or use the word in a distractor too."),
}


@dataclass(frozen=True)
class WritingFlaw(ItemCheck):
    """An item that breaks an established rule of item writing. It runs on request.

    ## What it finds
    One note for each rule that an item breaks, named in `evidence.rule`: `none-of-the-above`, `all-of-the-above`,
    `blank`, `negative-stem`, `long-key`, `absolute`, `vague`, `unordered-numbers`, `combination` and `repeated-word`.

    ## Why it matters
    Such items can be solved by knowing how tests are written, or are missed by those who know the subject.

    ## Limits
    These are matters of style, on which people disagree, so they are notes. It runs with `--select writing-flaw`, or
    where a profile has `[checks.writing-flaw]`.

    ## Example
    "Which is NOT a metal?", with the option "None of the above".

    ## Use instead
    "Which is a gas at room temperature?", with four substances.

    ## Options
    - `rules`: the rules to apply; all by default.
    """

    id = "writing-flaw"
    family = "style"
    on_request = True
    needs_words = True
    applies_to = "keyed items with options"
    rules: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if unknown := [rule for rule in self.rules if rule not in _RULES]:
            raise AuditError(f"there is no rule {unknown[0]!r}. {suggestion(unknown[0], _RULES)}")

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        return [item for item in benchmark.items if item.keys]

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        for rule in self.rules or _RULES:
            find, hint = _RULES[rule]
            if found := find(texts(benchmark)[item]):
                yield Fault(rule, "note", f"{found[0]}.", hint, found[1])
