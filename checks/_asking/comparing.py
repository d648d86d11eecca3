"""Judging by comparison: the options side by side under every rotation, with "none of these" after them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from checks._asking.calls import ask
from checks._asking.controls import Controls
from checks._asking.prompts import lettered, rotated, wording
from checks._asking.rotations import choice_of
from checks._core import Model, Prompt, Reply, letter

NONE = ""
"""In place of an option, where the judge finds that the passage supports none."""
_TIE = 0.01
_CONTROL_MISSES = 2
"""How many of the 10 controls of one kind a judge may get wrong. Guessing passes less than once in 10,000 tries."""


class Contest(NamedTuple):
    passage: str
    question: str
    options: tuple[str, ...]
    language: str | None


class Poll(NamedTuple):
    shares: dict[str, float]
    """Each option's mean probability over the rotations, or from written replies its share of them."""

    @property
    def leader(self) -> str | None:
        """Rotation takes out a liking for one letter, so a judge that has nothing else has no leader."""
        (first, share), (_, second) = sorted(self.shares.items(), key=lambda entry: -entry[1])[:2]
        return first if share - second > _TIE and sum(self.shares.values()) > 0.5 else None


def compare(model: Model, contests: Sequence[Contest]) -> list[Poll]:
    method = "letter" if model.methods[0] == "letter" else "reply"
    turns = [
        (at, [*rotated(contest.options, turn), wording(contest.language).none])
        for at, contest in enumerate(contests)
        for turn in range(len(contest.options))
    ]
    prompts = [_prompt(contests[at], shown, method) for at, shown in turns]
    polls = [Poll(dict.fromkeys((*contest.options, NONE), 0.0)) for contest in contests]
    for (at, shown), prompt, reply in zip(turns, prompts, ask(model, prompts), strict=True):
        for option, weight in zip([*shown[:-1], NONE], _weights(prompt, reply, shown, method), strict=True):
            polls[at].shares[option] += weight / len(contests[at].options)
    return polls


def _weights(prompt: Prompt, reply: Reply, shown: Sequence[str], method: str) -> list[float]:
    place = choice_of(prompt, reply, shown, method)
    if place is None or reply.scores is None:
        return [float(at == place) for at in range(len(shown))]
    odds = [math.exp(score - reply.scores[place]) for score in reply.scores]
    return [one / sum(odds) for one in odds]


def _prompt(contest: Contest, shown: Sequence[str], method: str) -> Prompt:
    words = wording(contest.language)
    text = f"{words.passage} {contest.passage}\n{words.by_the_passage}\n{words.question} {contest.question}\n{lettered(shown)}\n{words.answer}"
    if method == "reply":
        return Prompt(f"{words.instruction}\n\n{text}")
    return Prompt(text, tuple(f" {letter(at)}" for at in range(len(shown))), words.instruction)


def controls(model: Model, cases: Sequence[Sequence[str]], language: str, with_answer: bool) -> Controls:
    """With the right answer among the options the judge must pick it, and without it "none of these"."""
    contests = [
        Contest(passage, question, tuple(sorted(answers if with_answer else answers[1:])), language)
        for passage, question, *answers in cases
    ]
    polls = compare(model, contests)
    right = sum(poll.leader == (case[2] if with_answer else NONE) for poll, case in zip(polls, cases, strict=True))
    return Controls(right, len(cases), _CONTROL_MISSES)
