"""A model as the judge of whether a passage supports an answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from checks._asking import comparing, yes_no
from checks._asking.comparing import Contest, Poll
from checks._asking.controls import Controls, control_cases
from checks._asking.sampling import stratified
from checks._core import Benchmark, Inputs, Item, Model
from checks._text.comparable import Text, texts
from checks._text.documents import CitedDocuments
from checks._text.passages import Passages
from checks._text.references import references

Method = Literal["auto", "yes-no", "comparison"]
Target = Literal["keys", "distractors"]
Judged = dict[tuple[Item, str], tuple[bool | None, str]]
"""For an item and an answer, whether it is supported, and the passage. None where the judge gave no verdict."""
_MOST_LOST = 0.1
_MOST_UNDECIDED = 0.5
_SURE = 0.8


@dataclass(frozen=True)
class Verdicts:
    supported: Mapping[tuple[Item, str], tuple[bool, str]] = field(default_factory=dict)
    """For each item and answer that was judged, the verdict and the passage."""
    doubt: str | None = None
    """Why the judge's silence proves nothing."""
    metrics: Mapping[str, Any] = field(default_factory=dict)
    caveat: str | None = None
    """What this judge cannot find, although it may be believed."""
    passed_controls: bool = True


def judgeable(benchmark: Benchmark, documents: Mapping[str, str]) -> list[Item]:
    """Keyed choice items that have their document, and whose options each stand alone."""
    referring, sources = references(benchmark), CitedDocuments(benchmark, documents)
    keyed = (item for item in benchmark.items if item.keys and len(item.choices) < 26)
    return [item for item in keyed if item not in referring and sources.text(sources.of[item])]


def judge_items(benchmark: Benchmark, inputs: Inputs, target: Target, method: Method) -> Verdicts:
    """By the first method whose controls the judge passes. One that fails them all is asked nothing else."""
    assert inputs.model and inputs.documents is not None
    items = stratified(benchmark, judgeable(benchmark, inputs.documents), inputs.limit, inputs.seed)
    languages, failures = {item.language for item in items}, []
    metrics: dict[str, Any] = {}
    for name in ("yes-no", "comparison") if method == "auto" else (method,):
        scores = _controls(inputs.model, name, languages, target)
        metrics = {"method": name, "controls": {kind: one.right / one.cases for kind, one in scores.items()}}
        failed = [f"{one.right} of {one.cases} in {kind}" for kind, one in scores.items() if not one.passed]
        if not failed:
            return _verdicts(benchmark, inputs, items, target, metrics)
        failures.append(f"{name}, {', '.join(failed)}")
    doubt = f"the judge got simple controls wrong (right: {'; '.join(failures)}); use a stronger model"
    return Verdicts({}, doubt, metrics, passed_controls=False)


def _controls(model: Model, method: str, languages: set[str | None], target: Target) -> dict[str, Controls]:
    cases = control_cases(method, languages)
    if method == "yes-no":
        return {language: yes_no.controls(model, own) for language, own in cases.items()}
    found = {language: comparing.controls(model, own, language, True) for language, own in cases.items()}
    return found | _none_controls(model, languages) if target == "distractors" else found


def _none_controls(model: Model, languages: set[str | None]) -> dict[str, Controls]:
    return {
        f"{language} with no right answer": comparing.controls(model, own, language, False)
        for language, own in control_cases("comparison", languages).items()
    }


def _verdicts(
    benchmark: Benchmark, inputs: Inputs, items: Sequence[Item], target: Target, metrics: dict[str, Any]
) -> Verdicts:
    assert inputs.model and inputs.documents is not None
    known, sources = texts(benchmark), CitedDocuments(benchmark, inputs.documents)
    documents = {names: Passages(sources.text(names)) for names in {sources.of[item] for item in items}}
    cases = {item: (known[item], documents[sources.of[item]]) for item in items}
    caveat = None
    if metrics["method"] == "yes-no":
        judged, most_lost = by_yes_or_no(inputs.model, cases, target), _MOST_LOST
    else:
        judged, most_lost = by_comparison(inputs.model, cases, target), _MOST_UNDECIDED
        if not all(one.passed for one in _none_controls(inputs.model, {item.language for item in items}).values()):
            caveat = "the judge finds a key that another option beats, but cannot tell when the document supports none."
    supported = {key: (verdict, passage) for key, (verdict, passage) in judged.items() if verdict is not None}
    lost = len(judged) - len(supported)
    doubt = f"{lost:,} of {len(judged):,} answers got no verdict: the replies failed, did not parse or did not agree"
    metrics = {**metrics, "replies": len(judged), "unparsed": lost / max(len(judged), 1)}
    return Verdicts(supported, doubt if lost > most_lost * len(judged) else None, metrics, caveat)


def _question(text: Text) -> str:
    return "\n".join(filter(None, (text.context, text.question)))


def _distractors(text: Text) -> tuple[str, ...]:
    return tuple(option for option in text.options if option not in text.keyed)


def by_yes_or_no(model: Model, cases: Mapping[Item, tuple[Text, Passages]], target: Target) -> Judged:
    claims = {
        (item, answer): yes_no.Claim(document.about(_question(text), answer), _question(text), answer)
        for item, (text, document) in cases.items()
        for answer in (text.keyed if target == "keys" else _distractors(text))
    }
    verdicts = yes_no.judge(model, list(claims.values()))
    return {key: (verdict, claim.passage) for (key, claim), verdict in zip(claims.items(), verdicts, strict=True)}


def by_comparison(model: Model, cases: Mapping[Item, tuple[Text, Passages]], target: Target) -> Judged:
    """To find a second right answer, the keys are taken away, so that "none of these" should win."""
    contests = {}
    for item, (text, document) in cases.items():
        options = tuple(dict.fromkeys(text.options if target == "keys" else _distractors(text)))
        # The passage is sought for all options alike, so that it does not favour the key.
        passage = document.about(_question(text), " ".join(text.options))
        contests[item] = Contest(passage, _question(text), options, item.language)
    judged: Judged = {}
    for (item, contest), poll in zip(contests.items(), comparing.compare(model, list(contests.values())), strict=True):
        keyed = cases[item][0].keyed
        for answer in keyed if target == "keys" else contest.options:
            judged[item, answer] = (
                (_key_stands(poll, keyed) if target == "keys" else _is_right_too(poll, answer)),
                contest.passage,
            )
    return judged


def _key_stands(poll: Poll, keyed: Sequence[str]) -> bool | None:
    """A key falls only if it gets under half of a guess's share, and something else gets most of the vote."""
    if poll.leader in keyed:
        return True
    is_ignored = sum(poll.shares[key] for key in keyed) < 0.5 / (len(poll.shares) - 1)
    return False if is_ignored and max(poll.shares.values()) > 0.5 else None


def _is_right_too(poll: Poll, distractor: str) -> bool | None:
    if poll.shares[distractor] > _SURE:
        return True
    return None if poll.leader in (None, distractor) else False
