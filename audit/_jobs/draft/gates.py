"""The gates that need no model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from audit._jobs.draft.drafts import Draft, Rejection, as_benchmark, audited
from audit._jobs.draft.passages import Passage
from audit._profile import Profile
from checks._core import Inputs, Item, grouped, quote
from checks._rules.text.wrong_language import other_language
from checks._stats.similarity import ratios
from checks._text.language import SCRIPTS, script_of
from checks._text.mentions import mentions, plain
from checks._text.normal import loose
from checks._text.references import references
from checks._text.words import LANGUAGES

_ABOUT_THE_SET = (
    "cues duplicates translation design waivers review unmet-expectation card-mismatch option-count missing-options"
)
_SHORTEST_QUOTE = 8
_NOT_COMPARED = re.compile(r"\]\([^()\s]*\)|(?!(?<=\d)[.,/:]\d)[\W_ᆞ]")
"""Spacing, punctuation outside numbers, and Markdown, which a faithful copy may change."""
_FORM_LEFT_IN = re.compile(r"(?:distractor|option|wrong answer|오답|보기|вариант) ?\d", re.IGNORECASE)
_NUMBERED = re.compile(r"\W*(?:question|q|문제|문항|вопрос) ?\d*\W{0,2}[:.)]\s", re.IGNORECASE)
_ARTICLE = re.compile("^(?:the|an?) ")
_SAME_QUESTION = 85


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
        cited = _comparable(draft.quote)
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
        yield from _teachers_slips(draft)


def _foreign_parts(draft: Draft) -> Iterator[str]:
    passage = draft.passage

    def language_of(text: str) -> str | None:
        return other_language(replace(draft.item, question=text, choices=()))

    # Names that were taken from the passage can hide that the rest is in another script.
    own_words = language_of(" ".join(word for word in re.findall(r"\w+", draft.question) if word not in passage.text))
    is_another_script = own_words and script_of(own_words) != script_of(passage.language)
    if other := language_of(draft.question) or (is_another_script and own_words):
        yield f"the question is in {other}, and not in {passage.language}."
    elif letters := _stray_letters(draft.question, passage):
        yield f"the question has {quote(letters)}, which is neither {passage.language} nor in the document."
    # Options may be terms that the document itself gives in another language.
    if draft.answer not in passage.document.text:
        options, script = " ".join(draft.item.choices), script_of(passage.language)
        lacks_script = script and len(re.findall("[a-z]{4}", options)) > 2 and not SCRIPTS[script].search(options)
        if language_of(options) or lacks_script or _stray_letters(options, passage):
            yield f"the options are not in {passage.language}."


def _stray_letters(text: str, passage: Passage) -> str:
    """Those that a text in the passage's language would not have. Latin letters occur in every language."""
    own = script_of(passage.language)
    if passage.language not in LANGUAGES:
        return ""
    allowed = ("latin", own, "han" if own == "hangul" and SCRIPTS["hangul"].search(text) else None)
    found = [mark for name, script in SCRIPTS.items() if name not in allowed for mark in script.findall(text)]
    found += re.findall("[ђ-џґЂ-ЏҐ]", text)  # Other Cyrillic languages have these, and Russian does not.
    return "".join(mark for mark in found if mark not in passage.document.text)


def _teachers_slips(draft: Draft) -> Iterator[tuple[str, str]]:
    """In a published set these may be meant, so no check reports them. In a draft they never are."""
    document, options = draft.passage.document.text, (draft.answer, *draft.distractors)
    if _NUMBERED.match(draft.question):
        yield "generation-residue", f"the question begins with a heading: {quote(draft.question)}."
    if any(_FORM_LEFT_IN.fullmatch(text) for text in options) or set(options) == set("ABCD"):
        yield "generation-residue", "the options are labels or placeholders, and not answers."
    if re.match(r"\(?[A-D][.)] ", draft.answer) and draft.answer not in document:
        yield "embedded-label", f"the key has a label: {quote(draft.answer)}."
    bare_key, *others = (_ARTICLE.sub("", loose(text)).strip(" .") for text in options)
    if bare_key in others:
        yield "duplicate-option", f"a distractor is the key {quote(draft.answer)} in another form."
    is_named = [mentions(plain(draft.question), text) for text in options]
    if is_named[0] and not any(is_named[1:]) and len(draft.answer) > 1:
        yield "answer-leak", f"the question names the key {quote(draft.answer)}, and no distractor."


def _comparable(text: str) -> str:
    return _NOT_COMPARED.sub("", plain(text))


def duplicates(drafts: Sequence[Draft], earlier: Sequence[Item], profile: Profile) -> Iterator[Rejection]:
    """Of each group of copies the first stays, and `earlier` items come before all drafts."""
    # Without their ids, splits and languages, items of any origin are compared, and none passes for a translation.
    texts = [*earlier, *(draft.item for draft in drafts)]
    bare = [
        Item(str(at), one.kind, one.question, one.choices, one.keys, one.answers, one.context)
        for at, one in enumerate(texts)
    ]
    checks = "duplicate-item conflicting-answer near-duplicate"
    findings = audited(as_benchmark((), profile, bare), profile, Inputs(), checks).findings
    groups = [sorted(map(int, case.item_ids)) for finding in findings for case in finding.cases]
    groups += grouped(range(len(texts)), lambda at: _fact(texts[at]) or at).values()
    for alike in grouped(range(len(texts)), lambda at: (texts[at].document, _keyed(texts[at]))).values():
        groups += [
            list(pair)
            for pair in pairwise(alike)
            if texts[pair[0]].document and _ask_alike(*(texts[at] for at in pair))
        ]
    first_of = {at: group[0] for group in groups for at in group[1:]}
    for at, draft in enumerate(drafts, len(earlier)):
        if at in first_of:
            first = texts[first_of[at]]
            whose = "another draft" if first.location.row is None else f"the existing item at {first.location}"
            yield Rejection(draft, "duplicate", f"it repeats {whose}: {quote(first.question, 120)}")


def _keyed(item: Item) -> tuple[str, ...]:
    return tuple(map(loose, (*(item.choices[key] for key in item.keys), *item.answers)))


def _ask_alike(one: Item, other: Item) -> bool:
    return bool(ratios([loose(one.question)], [loose(other.question)])[0] >= _SAME_QUESTION)


def _fact(item: Item) -> tuple[str, ...] | None:
    """Two wordings of one question share their kind, answer and quote."""
    return (item.kind, _comparable(cited), *_keyed(item)) if (cited := item.value("quote")) else None
