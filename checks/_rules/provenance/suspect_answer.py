import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from checks._asking.votes import count_votes
from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, grouped, letter, quote
from checks._measures.cues.options import no_keys
from checks._measures.findings import Findings, fault_counts
from checks._text.comparable import Text, texts

_FEWEST_MODELS = 2


class _Poll(NamedTuple):
    voters: int
    for_key: int
    rival: int
    for_rival: int

    @property
    def lead(self) -> float:
        """The rival's lead as a share of the voters. One more voter is assumed, so that few votes count for less."""
        return (self.for_rival - self.for_key) / (self.voters + 1)

    @property
    def united(self) -> bool:
        return not self.for_key and self.for_rival > 0.9 * self.voters

    @property
    def divided(self) -> bool:
        return 0 < self.for_key < 0.6 * self.voters


@dataclass(frozen=True)
class SuspectAnswer(Check):
    """A key that several models agree is wrong.

    ## What it finds
    With `--responses`: items on which one distractor leads the key by at least `margin` of the models' votes
    (warning), the largest lead first.

    ## Why it matters
    A wrong key punishes exactly the models that know the answer.

    ## Limits
    It is a reading list, not a verdict: models share mistakes. An item needs votes from two models, and a model
    counts once however many runs it has. Blank, junk and unmatched responses are counted and left out.

    ## Example
    Fourteen of fourteen models choose C, and the key is A.

    ## Use instead
    The key C, if a source bears the models out.

    ## Options
    - `margin`: the least lead of a rival option over the key, as a share of the votes.
    - `subset_weight`: how much an item's rank rises in a subset where models more often unite against the key than
      split. It is 0, because no weight helped on subjects that it was not chosen on.
    """

    id = "suspect-answer"
    family = "provenance"
    needs_input = True
    margin: float = 0.5
    subset_weight: float = 0.0

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        keyed = [item for item in benchmark.items if item.keys]
        if not keyed:
            return self.not_applicable(no_keys(benchmark))
        if inputs.responses is None:
            return self.skipped("needs --responses")
        known, (votes, fates) = texts(benchmark), count_votes(benchmark, inputs.responses)
        polls = {item: _poll(known[item], votes[item]) for item in keyed if len(votes.get(item, ())) >= _FEWEST_MODELS}
        models = sorted({model for cast in votes.values() for model in cast})
        metrics = {"responses": dict(fates), "models": models, "coverage": len(polls) / len(keyed)}
        lost = ", ".join(f"{times:,} {fate}" for fate, times in fates.items() if times and fate != "valid")
        if not polls:
            reason = f"no item has valid responses from {_FEWEST_MODELS} models{f' ({lost})' if lost else ''}; item ids look like {keyed[0].id!r}"
            return CheckResult(self.id, "inconclusive", 0, reason, metrics=metrics)

        scores = self._scores(polls)
        suspects = [
            item for item, poll in polls.items() if poll.for_rival - poll.for_key >= max(self.margin * poll.voters, 1)
        ]
        findings = Findings(self.id, benchmark)
        for item in sorted(suspects, key=lambda item: (-scores[item], known[item].identity)):
            poll, text = polls[item], known[item]
            message = (
                f"{poll.for_rival} of {poll.voters} models choose {letter(poll.rival)}, {quote(text.options[poll.rival], 40)}; "
                f"{poll.for_key} the key {','.join(map(letter, item.keys))}, {quote(text.keyed[0], 40)}."
            )
            evidence = {
                "votes": {model: letter(place) for model, place in sorted(votes[item].items())},
                "score": round(scores[item], 4),
            }
            findings.add("outvoted", "warning", [item], message, "Check the key against a source.", evidence=evidence)
        summary = f"{count(len(suspects), 'suspect')} among {count(len(polls), 'item')}, by {count(len(models), 'model')}{f'; responses left out: {lost}' if lost else ''}"
        result = self.result(
            len(polls), findings.done(fold_above=len(suspects)), summary, metrics | fault_counts(polls, suspects)
        )
        if not suspects and 2 * fates["valid"] < fates.total():
            return CheckResult(
                self.id, "inconclusive", len(polls), "most responses could not be used", summary, result.metrics
            )
        return result

    def _scores(self, polls: dict[Item, _Poll]) -> dict[Item, float]:
        scores = {}
        for items in grouped(polls, lambda item: item.subset).values():
            united, divided = sum(polls[item].united for item in items), sum(polls[item].divided for item in items)
            for item in items:
                poll = polls[item]
                odds = (united - poll.united + 1) / (divided - poll.divided + 4)
                scores[item] = poll.lead + self.subset_weight * math.log(odds)
        return scores


def _poll(text: Text, cast: dict[str, int]) -> _Poll:
    against = Counter(place for place in cast.values() if text.options[place] not in text.keyed)
    rival = min(against, key=lambda place: (-against[place], text.options[place]), default=0)
    return _Poll(len(cast), len(cast) - against.total(), rival, against[rival])
