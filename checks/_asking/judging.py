"""A model as the judge of whether a passage supports an answer."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, NamedTuple

from checks._asking.replies import split_trace
from checks._asking.sampling import stratified
from checks._core import AuditError, Benchmark, Inputs, Item, Model, Prompt, Reply
from checks._text.comparable import texts
from checks._text.documents import CitedDocuments
from checks._text.language import base_language
from checks._text.passages import Passages
from checks._text.references import references

_INSTRUCTION = "Reply with Yes or No and nothing else."
_YES, _NO = r"yes|true|да|예|네", r"no|false|нет|아니[요오]|아닙니다"
_CONTROL_MISSES = 2
"""How many of the 14 controls a judge may get wrong.

A judge that guesses passes once in 150 tries. One that always gives the same verdict never passes.
"""
_MOST_LOST = 0.1


class Claim(NamedTuple):
    passage: str
    question: str
    answer: str


@dataclass(frozen=True)
class Verdicts:
    supported: Mapping[tuple[Item, str], tuple[bool, str]] = field(default_factory=dict)
    """For each item and answer that was judged, the verdict and the passage."""
    doubt: str | None = None
    """Why the judge's silence proves nothing."""
    metrics: Mapping[str, Any] = field(default_factory=dict)


def _verdict(reply: Reply) -> bool | None:
    if reply.error is not None:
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
    replies = model.ask(prompts)
    if len(replies) != len(prompts):
        raise AuditError(f"the model gave {len(replies)} replies to {len(prompts)} prompts.")
    return list(map(_verdict, replies))


def control_scores(model: Model, languages: Iterable[str | None]) -> dict[str, tuple[int, int]]:
    """Controls passed and set, by language. A language without controls gets the English ones."""
    controls = tomllib.loads(files("checks._asking").joinpath("controls.toml").read_text(encoding="utf-8"))
    found = {}
    for language in sorted({name if name in controls else "en" for name in map(base_language, languages)}):
        cases = [
            (Claim(passage, question, answer), not at)
            for passage, question, *answers in controls[language]
            for at, answer in enumerate(answers)
        ]
        verdicts = judge(model, [claim for claim, _ in cases])
        found[language] = sum(verdict is right for verdict, (_, right) in zip(verdicts, cases, strict=True)), len(cases)
    return found


def judgeable(benchmark: Benchmark, documents: Mapping[str, str]) -> list[Item]:
    """Keyed choice items that have their document, and whose options each stand alone."""
    referring, sources = references(benchmark), CitedDocuments(benchmark, documents)
    return [item for item in benchmark.items if item.keys and item not in referring and sources.text(sources.of[item])]


def judge_items(benchmark: Benchmark, inputs: Inputs, answers: Callable[[Item], Iterable[str]]) -> Verdicts:
    """Judge these answers of each item in the sample. A judge that fails the controls is asked nothing else."""
    assert inputs.model and inputs.documents is not None
    known, items = (
        texts(benchmark),
        stratified(benchmark, judgeable(benchmark, inputs.documents), inputs.limit, inputs.seed),
    )
    controls = control_scores(inputs.model, {item.language for item in items})
    metrics = {"controls": {language: right / total for language, (right, total) in controls.items()}}
    if failed := [
        f"{right} of {total} in {language}"
        for language, (right, total) in controls.items()
        if total - right > _CONTROL_MISSES
    ]:
        return Verdicts(
            {}, f"the judge got simple controls wrong (right: {', '.join(failed)}); use a stronger model", metrics
        )
    sources = CitedDocuments(benchmark, inputs.documents)
    passages = {names: Passages(sources.text(names)) for names in {sources.of[item] for item in items}}
    claims = {}
    for item in items:
        question = "\n".join(filter(None, (known[item].context, known[item].question)))
        for answer in answers(item):
            claims[item, answer] = Claim(passages[sources.of[item]].about(question, answer), question, answer)
    verdicts = judge(inputs.model, list(claims.values()))
    lost = verdicts.count(None)
    return Verdicts(
        {
            key: (verdict, claim.passage)
            for (key, claim), verdict in zip(claims.items(), verdicts, strict=True)
            if verdict is not None
        },
        f"{lost:,} of {len(claims):,} replies failed or said neither yes nor no"
        if lost > _MOST_LOST * len(claims)
        else None,
        {**metrics, "replies": len(claims), "unparsed": lost / max(len(claims), 1)},
    )
