"""Judging by a question to which the model says yes or no."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from checks._asking.calls import ask
from checks._asking.controls import Controls
from checks._asking.replies import split_trace
from checks._core import Model, Prompt, Reply

_INSTRUCTION = "Reply with Yes or No and nothing else."
_YES, _NO = r"yes|true|да|예|네", r"no|false|нет|아니[요오]|아닙니다"


_CONTROL_MISSES = 2
"""How many of the 14 controls a judge may get wrong.

A judge that guesses passes once in 150 tries. One that always gives the same verdict never passes.
"""


class Claim(NamedTuple):
    passage: str
    question: str
    answer: str


def _verdict(reply: Reply) -> bool | None:
    if reply.error is not None or reply.refused:
        return None
    if reply.scores is not None:
        yes, no = reply.scores
        return True if yes > no else False if no > yes else None
    said = re.sub(r"</?\w+>|\\\w+|[^\w\s.,!?:;/(—-]|_|\((?=\w+\))", "", split_trace(reply.text)[0].casefold())
    said = said.strip().removeprefix("yes or no:").strip()
    if re.search(rf"\b(?:{_YES})\s*(?:or|and|/|или|또는)\s*(?:{_NO})\b", said):
        return None
    # Only a word that stands apart counts: "no doubt" and "there is no way to tell" are no verdicts.
    verdict = rf"\s*(?:({_YES})|{_NO})(?=[.,!:;\n]|\s[-—(]|\s(?:the|it|this|because)\b|\s*$)"
    # After an opening verdict, the explanation's own "is true" is not another.
    cue = r"\b(?:answer|verdict)(?::|\sis)" if re.match(verdict, said) else r"[:.\n]|\bis"
    found = re.findall(rf"(?:^|{cue}){verdict}", said)
    return bool(found[0]) if len(set(map(bool, found))) == 1 else None


def judge(model: Model, claims: Sequence[Claim]) -> list[bool | None]:
    """None where the call failed, or the reply says neither."""
    scored, prompts = model.methods[0] == "letter", []
    for claim in claims:
        text = (
            f"Passage: {claim.passage}\nQuestion: {claim.question}\nProposed answer: {claim.answer}\n"
            "According to the passage alone, is the proposed answer a correct answer to the question?\nYes or No:"
        )
        prompts.append(Prompt(text, (" Yes", " No"), _INSTRUCTION) if scored else Prompt(f"{_INSTRUCTION}\n\n{text}"))
    return list(map(_verdict, ask(model, prompts)))


def controls(model: Model, cases: Sequence[Sequence[str]]) -> Controls:
    """Each case is a passage, a question, the answer that the passage supports, and answers that it does not."""
    claims = {
        Claim(passage, question, answer): not at
        for passage, question, *answers in cases
        for at, answer in enumerate(answers)
    }
    verdicts = judge(model, list(claims))
    right = sum(verdict is expected for verdict, expected in zip(verdicts, claims.values(), strict=True))
    return Controls(right, len(claims), _CONTROL_MISSES)
