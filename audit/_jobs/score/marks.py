"""Each model's mark on each item."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit._jobs.export.templates.tasks import normalise
from audit._responses.harness_logs import BROKEN
from checks._asking.replies import is_refusal
from checks._asking.votes import Matcher
from checks._core import AuditError, Benchmark, Item, Outcome, Response, grouped, keyed_items, suggestion
from checks._stats.arrays import Floats
from checks._text.comparable import Text, texts


@dataclass(frozen=True)
class Marks:
    models: list[str]
    items: list[Item]
    table: Floats
    """Models by items. 1 is right and 0 is not, repeated runs are averaged, and NaN is no response or a failure."""
    outcomes: dict[str, Counter[str]]
    settings: dict[str, list[str]]
    unmatched: int
    """Responses that fit no item, or several."""


def scorable(benchmark: Benchmark, split: str | None) -> list[Item]:
    """Items with a key. Examples for few-shot prompts count only if they are asked for, or are all that there is."""
    items = [*keyed_items(benchmark), *(item for item in benchmark.items if item.answers)]
    if not items:
        raise AuditError("no item has a key that can be relied on. For preference items, see `benchlint study`.")
    if split is None:
        return [item for item in items if item.split not in ("dev", "train")] or items
    if not (chosen := [item for item in items if item.split == split]):
        raise AuditError(
            f"no keyed item is in the split {split!r}. {suggestion(split, {one.split for one in items if one.split})}"
        )
    return chosen


def mark(benchmark: Benchmark, responses: Sequence[Response], split: str | None) -> Marks:
    known, matcher, wanted = texts(benchmark), Matcher(benchmark), set(scorable(benchmark, split))
    matched = [(response, matcher.items(response)) for response in responses]
    sure = [(response, items) for response, items in matched if items and not matcher.is_ambiguous(response, items)]
    scored = [(response, own) for response, items in sure if (own := [item for item in items if item in wanted])]
    if not scored:
        cause = (
            "are of other splits; name one with --split"
            if sure
            else f"match no item; item ids look like {next(iter(known)).id!r}"
        )
        raise AuditError(f"the {len(responses):,} responses {cause}.")
    names = _evaluations(scored)
    runs: dict[str, dict[Item, list[float]]] = defaultdict(lambda: defaultdict(list))
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for response, items in scored:
        name = names[response.model, response.run]
        is_read = matcher.place(response, items[0]) is not None if items[0].choices else bool(response.choice.strip())
        outcomes[name][outcome := _outcome(response, is_read)] += 1
        for item in items if outcome != "failure" else ():
            runs[name][item].append(_mark(response, item, known[item], matcher))
    answered = {item for own in runs.values() for item in own}
    models, items = sorted(outcomes), [item for item in benchmark.items if item in answered]
    table = np.array([[_mean(runs[model].get(item)) for item in items] for model in models])
    settings = {name: sorted({run for _, run in own if run}) for name, own in grouped(names, names.__getitem__).items()}
    return Marks(models, items, table, dict(outcomes), settings, len(responses) - len(sure))


def _mean(marks: list[float] | None) -> float:
    return sum(marks) / len(marks) if marks else np.nan


def _outcome(response: Response, is_read: bool) -> Outcome:
    if response.outcome or is_read:
        return response.outcome or "answer"
    if response.choice == BROKEN:
        return "failure"
    return "refusal" if is_refusal(response.choice) else "unparsed"


def _mark(response: Response, item: Item, text: Text, matcher: Matcher) -> float:
    if response.verdict and response.verdict[0] == text.identity:
        return response.verdict[1]
    if item.choices:
        return float(matcher.place(response, item) in item.keys)
    return float(bool(response.choice.strip()) and normalise(response.choice) in map(normalise, text.keyed))


def _evaluations(scored: Sequence[tuple[Response, list[Item]]]) -> dict[tuple[str, str], str]:
    """A name for each model and run. Two runs over the same items, such as 0-shot and 5-shot, are never averaged."""
    runs = grouped(scored, lambda entry: (entry[0].model, entry[0].run))
    names: dict[tuple[str, str], str] = {}
    for model, own in grouped(sorted(runs, key=lambda run: (_is_written(runs[run]), run)), lambda run: run[0]).items():
        evaluations: list[tuple[set[Item], list[str]]] = []
        for run in own:
            items = {item for _, found in runs[run] for item in found}
            home = next((one for one in evaluations if 2 * len(one[0] & items) < len(items)), None)
            if home is None:
                evaluations.append(home := (set(), []))
            home[0].update(items)
            home[1].append(run[1])
        for _, labels in evaluations:
            name = model if len(evaluations) == 1 else f"{model} ({labels[0]}{', …' if labels[1:] else ''})"
            names |= {(model, label): name for label in labels}
    return names


def _is_written(run: Sequence[tuple[Response, list[Item]]]) -> bool:
    return run[0][0].verdict is not None
