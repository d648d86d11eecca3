"""A model's answers to items under every rotation of their options."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from checks._asking.calls import ask, outcome_of
from checks._asking.prompts import choice_prompt, rotated
from checks._asking.replies import parse_reply
from checks._core import AuditError, Benchmark, Item, Model, Outcome, Prompt, Reply, grouped, keyed_items
from checks._text.comparable import Text, texts
from checks._text.references import references


@dataclass(frozen=True)
class Answers:
    """One item's answers: for each rotation, the position chosen as shown, or None."""

    item: Item
    shown: tuple[int | None, ...]
    replies: tuple[Reply, ...]

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome_of(reply, at is not None) for reply, at in zip(self.replies, self.shown, strict=True)]

    @property
    def hits(self) -> list[bool]:
        size = len(self.item.choices)
        return [(at + turn) % size in self.item.keys for turn, at in enumerate(self.shown) if at is not None]

    @property
    def always_right(self) -> bool:
        return sum(self.hits) == len(self.shown)


def askable(benchmark: Benchmark) -> list[Item]:
    """The items whose options can rotate, without the few-shot examples."""
    items = [item for item in keyed_items(benchmark) if item.answer is not None and len(item.choices) <= 26]
    scored = [item for item in items if item.split != "dev"] or items
    referring = references(benchmark)
    return [item for item in scored if all(found.kind != "letters" for found in referring.get(item, {}).values())]


def pick_method(model: Model, wanted: str) -> str:
    if wanted == "reply":
        return wanted
    methods = list(model.methods)
    if wanted != "auto" and wanted not in methods:
        raise AuditError(f"this model cannot be scored by {wanted!r}. Set method to one of: {', '.join(methods)}.")
    return methods[0] if wanted == "auto" else wanted


def choice_of(prompt: Prompt, reply: Reply, options: Sequence[str], method: str) -> int | None:
    if reply.error is not None or reply.refused:
        return None
    if method == "reply" or reply.scores is None:
        return parse_reply(reply.text, len(options), options)
    scores = list(reply.scores)
    if len(scores) != len(options) or any(map(math.isnan, scores)) or max(scores) == -math.inf:
        return None
    if method == "text":  # By character, or the shortest option would nearly always win.
        scores = [score / len(text) for score, text in zip(scores, prompt.continuations, strict=True)]
    return scores.index(max(scores))


def ask_rotations(
    benchmark: Benchmark, model: Model, items: Sequence[Item], method: str, conditions: Sequence[bool], shots: int = 0
) -> list[list[Answers]]:
    """For each condition (with the question, or without), each item's answers. All go to the model as one job."""
    known, examples = texts(benchmark), examples_for(benchmark, items, shots)
    prompts = [
        choice_prompt(known[item], item.language, method, turn, with_question, examples[item])
        for with_question in conditions
        for item in items
        for turn in range(len(item.choices))
    ]
    exchanges = iter(zip(prompts, ask(model, prompts), strict=True))

    def answers(item: Item) -> Answers:
        turns = [next(exchanges) for _ in item.choices]
        shown = tuple(
            choice_of(*exchange, rotated(known[item].options, turn), method) for turn, exchange in enumerate(turns)
        )
        return Answers(item, shown, tuple(reply for _, reply in turns))

    return [[answers(item) for item in items] for _ in conditions]


def examples_for(benchmark: Benchmark, items: Sequence[Item], shots: int) -> dict[Item, list[Text]]:
    """Few-shot examples from `dev`: the item's own subset first, and never a copy of the item."""
    if not shots:
        return {item: [] for item in items}
    known = texts(benchmark)
    dev = [item for item in benchmark.items if item.split == "dev" and (item.answer is not None or item.answers)]
    kinds = {item.kind for item in items}
    dev = [item for item in dev if item.kind in kinds]
    pools = {
        (subset, language): sorted(
            (known[item] for item in dev if item.language == language and item.subset == subset),
            key=lambda text: text.content,
        )
        + sorted(
            (known[item] for item in dev if item.language == language and item.subset != subset),
            key=lambda text: text.content,
        )
        for subset, language in grouped(items, lambda item: (item.subset, item.language))
    }
    chosen = {
        item: [
            text for text in pools[item.subset, item.language][: 2 * shots + 1] if text.content != known[item].content
        ][:shots]
        for item in items
    }
    if (fewest := min(map(len, chosen.values()), default=shots)) < shots:
        raise AuditError(
            f"shots is {shots}, but the dev split offers some items only {fewest} examples. Lower it, or pass the dev files."
        )
    return chosen


def favourite(answers: Sequence[Answers]) -> tuple[int, float]:
    """The position chosen most, and its share of all choices."""
    chosen = Counter(at for answer in answers for at in answer.shown if at is not None)
    if not chosen:
        return 0, 0.0
    position, times = chosen.most_common(1)[0]
    return position, times / chosen.total()
