"""The gates that need no model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from audit._jobs.draft.drafts import Draft, Rejection, as_benchmark, audited
from audit._profile import Profile
from checks._core import Inputs, Item, grouped, quote
from checks._rules.text.wrong_language import other_language
from checks._text.language import script_of
from checks._text.normal import loose, tidy
from checks._text.references import references

_ABOUT_THE_SET = "cues duplicates translation design waivers review unmet-expectation card-mismatch option-count"
_SHORTEST_QUOTE = 8
_NOT_COMPARED = re.compile(r"""[\s"'“”‘’«»„*_`\u00ad\u200b]+""")
"""Line breaks, quotation marks and Markdown's emphasis, which a faithful copy may change."""
_DASHES = str.maketrans("‐‑‒–—−", "------")


class ItemGates:
    """Each draft by itself, so that its fate does not depend on the others in its batch."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._compared: Callable[[str], str] = cache(_comparable)

    def rejection(self, draft: Draft) -> Rejection | None:
        return next((Rejection(draft, gate, reason) for gate, reason in self._faults(draft)), None)

    def _faults(self, draft: Draft) -> Iterator[tuple[str, str]]:
        document = draft.passage.document
        yield from (("wrong-language", reason) for reason in _foreign_parts(draft))
        cited = _comparable(draft.quote).strip(".…")
        if len(cited) < _SHORTEST_QUOTE:
            yield "quote", f"the quote {quote(draft.quote)} is too short to prove anything."
        if cited not in self._compared(document.text):
            yield "quote", f"the quote does not stand in {document.id!r}: {quote(draft.quote, 160)}"
        alone = as_benchmark([draft], self._profile)
        inputs = Inputs(documents={document.id: f"{draft.passage.text}\n\n{draft.quote}"})
        for result in audited(alone, self._profile, inputs, None, _ABOUT_THE_SET).results:
            yield from ((result.check, one.message) for one in result.findings if one.severity != "note")
        if references(alone):
            yield "order-dependent-option", "an option refers to the others, so the key could not be moved."


def _foreign_parts(draft: Draft) -> Iterator[str]:
    passage = draft.passage

    def language_of(text: str) -> str | None:
        return other_language(replace(draft.item, question=text, choices=()))

    # Names that were taken from the passage can hide that the rest is in another script.
    own_words = language_of(" ".join(word for word in re.findall(r"\w+", draft.question) if word not in passage.text))
    is_another_script = own_words and script_of(own_words) != script_of(passage.language)
    if other := language_of(draft.question) or (is_another_script and own_words):
        yield f"the question is in {other}, and not in {passage.language}."
    # Options may be terms that the document itself gives in another language.
    if draft.answer not in passage.document.text and (other := language_of(" ".join(draft.item.choices))):
        yield f"the options are in {other}, and not in {passage.language}."


def _comparable(text: str) -> str:
    return _NOT_COMPARED.sub("", tidy(text)).translate(_DASHES).casefold()


def duplicates(drafts: Sequence[Draft], earlier: Sequence[Item], profile: Profile) -> Iterator[Rejection]:
    """Of each group of copies the first stays, and `earlier` items come before all drafts."""
    # Without their ids, splits and languages, items of any origin are compared, and none passes for a translation.
    texts = [*earlier, *(draft.item for draft in drafts)]
    plain = [
        Item(str(at), one.kind, one.question, one.choices, one.keys, one.answers, one.context)
        for at, one in enumerate(texts)
    ]
    checks = "duplicate-item conflicting-answer near-duplicate"
    findings = audited(as_benchmark((), profile, plain), profile, Inputs(), checks).findings
    groups = [sorted(map(int, case.item_ids)) for finding in findings for case in finding.cases]
    groups += grouped(range(len(texts)), lambda at: _fact(texts[at]) or at).values()
    first_of = {at: group[0] for group in groups for at in group[1:]}
    for at, draft in enumerate(drafts, len(earlier)):
        if at in first_of:
            first = texts[first_of[at]]
            whose = "another draft" if first.location.row is None else f"the existing item at {first.location}"
            yield Rejection(draft, "duplicate", f"it repeats {whose}: {quote(first.question, 120)}")


def _fact(item: Item) -> tuple[str, ...] | None:
    """Two wordings of one question share their kind, answer and quote."""
    keyed = [*(item.choices[key] for key in item.keys), *item.answers]
    cited = item.value("quote")
    return (item.kind, _comparable(cited), *map(loose, keyed)) if cited else None
