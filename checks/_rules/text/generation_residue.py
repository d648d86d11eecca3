import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import Benchmark, Item, per_benchmark, quote
from checks._measures.item_check import Fault, ItemCheck, named_texts
from checks._text.normal import has_any
from checks._text.words import find_words, may_hold

_TOKENS = re.compile(
    r"<\|(?:im_start|im_end|eot_id|endoftext|end|assistant|user)\|>|</?think>|\[/?INST\]|<(?:start|end)_of_turn>"
    r"|\[(?:insert|your) [a-z ]+ here\]|(?<![{$\w\\])\{(?:question|answer|option_?[a-d1-4]|context|topic)\}"
)
_SHORTEST, _EDGE = 18, 160
_QUOTED = re.compile(r"[\"“«'‘:]\W*$")
_ABOUT_MODELS = re.compile(r"token|template|prompt|chatbot|토큰|템플릿|токен|шаблон")
_KINDS = {
    "preamble": "a model's remark to its user",
    "refusal": "a model's refusal",
    "token": "a token of a chat or a template",
}


@dataclass(frozen=True)
class GenerationResidue(ItemCheck):
    """What a model said around the text that it was asked for.

    ## What it finds
    A preamble such as "Sure! Here is", a closing offer of help, a refusal, or a chat token or an unfilled placeholder,
    in a question, an option or an answer (warning).

    ## Why it matters
    The text was generated or translated and never read. A refusal stands where the real text should be.

    ## Limits
    Such phrases in quotation marks are the item's subject. So are they where options or answers are models' replies,
    as in a preference set, which shows in their length or in how many have them.

    ## Example
    "Sure! Here is a rewritten version of the question: Which bird lays the largest egg?"

    ## Use instead
    "Which bird lays the largest egg?"
    """

    id = "generation-residue"
    family = "text"
    needs_words = True

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        if found := _residues(benchmark).get(item):
            rule, place, excerpt = found
            message = f"{place} holds {_KINDS[rule]}: {quote(excerpt)}."
            yield Fault(rule, "warning", message, "Remove it, and read the rest of the item.", excerpt)


@per_benchmark
def _residues(benchmark: Benchmark) -> dict[Item, tuple[str, str, str]]:
    found = {item: residue for item in benchmark.items if (residue := _residue(item))}
    sizes, lengths = Counter(item.location.file for item in benchmark.items), Counter[str]()
    for item in benchmark.items if found else ():
        lengths[item.location.file] += max(map(len, (*item.choices, *item.answers)), default=0)
    in_replies = Counter(item.location.file for item, (_, place, _) in found.items() if place != "the question")

    def are_replies(file: str) -> bool:
        return lengths[file] > 200 * sizes[file] or in_replies[file] > max(5, sizes[file] / 10)

    return {item: one for item, one in found.items() if one[1] == "the question" or not are_replies(item.location.file)}


def _residue(item: Item) -> tuple[str, str, str] | None:
    whole = " ".join((item.context, item.question, *item.choices, *item.answers))
    may_have_a_token = has_any(whole, "<[{")
    if not may_have_a_token and not any(may_hold(rule, whole.lower()) for rule in ("refusal", "preamble")):
        return None
    for place, text in named_texts(item):
        if may_have_a_token and (token := _TOKENS.search(text)) and not _ABOUT_MODELS.search(item.question.lower()):
            return "token", place, token[0]
        if len(text := text.strip(" \n*")) < _SHORTEST:
            continue
        edges = text if len(text) < 2 * _EDGE else f"{text[:_EDGE]} … {text[-_EDGE:]}"
        for rule in ("refusal", "preamble"):
            if (match := find_words(rule, edges.lower())) and not _is_spoken(edges, match, place):
                return rule, place, edges[match.start() : match.end()]
    return None


def _is_spoken(text: str, match: re.Match[str], place: str) -> bool:
    """Whether somebody in the item says it, as in a dialogue, a quotation, or a passage that is a letter."""
    before = text[: match.start()]
    if before and place == "the passage":
        return True
    return bool(_QUOTED.search(before) or before.count('"') % 2 or re.search(r"(?m)^\w{1,12}: ", before))
