"""What a card says outside its metadata and its tables: headline counts, and the hash of its figures."""

import re
from collections.abc import Iterator

from checks._core import Headline, Location, Stamp

_NOT_PROSE = re.compile(
    r"^ {0,3}(```|~~~).*?^ {0,3}\1|<!-- benchlint:start -->.*?<!-- benchlint:end -->", re.DOTALL | re.MULTILINE
)
_STAMP = re.compile(r"^Audit: .* data hash `([0-9a-f]+)`(?: \(as exported, `([0-9a-f]+)`\))?", re.MULTILINE)
_NUMBER = r"(?<![\w.,~≈<>+-])(?:\d{1,3}(?:[, \xa0\u202f]\d{3})+|\d{1,9})(?![\d%+]|[.,]\d)"
_UNITS = r"(?:items|questions|examples|rows|samples|problems|vignettes|pairs|MCQs)\b|문항|문제|вопрос(?:а|ов)?\b|задани[ейя]\b"
_COUNT = re.compile(
    rf"({_NUMBER})\**(?:개의?)? ?(?:(?!(?:of|per|to|and|with|in)\b)[^\W\d][\w-]* ){{0,3}}?(?:{_UNITS})\**",
    re.IGNORECASE,
)
_SPLIT = r"(?:test|dev|train|validation|valid|val)\b"
_SPLIT_SIZE = re.compile(
    rf"\b({_SPLIT})[`*]*(?: set| split)?[ :=]+\**({_NUMBER})|({_NUMBER})\** (?:in |for )?`?({_SPLIT})", re.IGNORECASE
)
_BRACKETS = re.compile(r"(?: in total)?\s*(?:\(([^()]*)\)|[:—–]([^\n.]*))")
_OF_THE_WHOLE = re.compile(
    r"(?:^[\s>*#-]*|\b(?:contains|comprises|consists of|has|holds|includes|(?:benchmark|dataset|total|set|collection) (?:of|with)"
    r"|size:|total:|содержит|состоит из|всего)\s+|총 ?)\**$",
    re.IGNORECASE,
)
_OF_A_PART = re.compile(
    r"\b(?:each|every|per|were|was|original\w*|previous\w*|v\d|version|subset|кажд\w+)\b|각 |마다|당 ", re.IGNORECASE
)
_OF_ANOTHER = re.compile(r"\b(?:from|based on|than|like|unlike|derived|inspired)\b", re.IGNORECASE)
_SOME_OF_THEM = re.compile(r",? (?:with|without|that|which|whose|of which|in which)\b")
_NAMED_SUBJECT = re.compile(r"([^\s*]+)\**\s+(?:contains|comprises|consists of|has|holds|includes)\s+\**$")
_ITSELF = (
    "it",
    "benchmark",
    "dataset",
    "set",
    "collection",
    "suite",
    "repository",
    "release",
    "corpus",
    "and",
    "which",
)
_ELSEWHERE = re.compile(
    r"change ?log|history|release notes|related|compar|original|upstream|previous|earlier|removed|dropped|excluded|\badded\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")


def read_stamp(text: str, shown: str) -> Stamp | None:
    for section in _NOT_PROSE.finditer(text):
        if not section[1] and (stamp := _STAMP.search(text, *section.span())):
            return Stamp(tuple(filter(None, stamp.groups())), _place(text, stamp.start(), shown))
    return None


def is_of_other_data(text: str, at: int) -> bool:
    """Whether a place stands under a heading such as "Original sizes" or "Removed in v2"."""
    start = text.rfind("\n##", 0, at)
    return start >= 0 and bool(_ELSEWHERE.search(text[start + 1 : at].partition("\n")[0]))


def read_headlines(text: str, body_start: int, shown: str) -> Iterator[Headline]:
    """Counts that are broken down by split, and the first that the introduction gives for the whole set."""
    prose = _NOT_PROSE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    headings = [match.start() for match in re.compile(r"^#{2,} ", re.MULTILINE).finditer(prose, body_start)]
    first_count = _COUNT.search(prose, body_start)
    title = " ".join(re.findall(r"^(?:# |pretty_name:)(.*)", prose, re.MULTILINE)).lower()
    for match in _COUNT.finditer(prose, body_start):
        before = _SENTENCE_END.split(prose[prose.rfind("\n", 0, match.start()) + 1 : match.start()])[-1]
        after = _SENTENCE_END.split(prose[match.end() : match.end() + 200].partition("\n")[0])[0]
        if before.lstrip().startswith("|") or _OF_A_PART.search(f"{before} {after[:20]}"):
            continue
        if is_of_other_data(prose, match.start()) or _OF_ANOTHER.search(before):
            continue
        brackets = _BRACKETS.match(prose, match.end())
        splits = _splits(brackets[1] or brackets[2] or "") if brackets else ()
        opens = first_count is not None and match.start() == first_count.start()
        is_introduction = sum(start < match.start() for start in headings) <= 1
        if splits or (opens and is_introduction and _is_of_the_whole(match, before, after, title)):
            said = prose[match.start() : brackets.end() if brackets and splits else match.end()].replace("*", "")
            yield Headline(said, _number(match[1]), splits, _place(text, match.start(), shown))


def _is_of_the_whole(match: re.Match[str], before: str, after: str, title: str) -> bool:
    subject = _NAMED_SUBJECT.search(before)
    is_another_subject = subject is not None and subject[1].lower() not in _ITSELF and subject[1].lower() not in title
    is_a_year = re.match(r"(?:19|20)\d\d \S+ \S", match[0])
    return bool(_OF_THE_WHOLE.search(before)) and not (is_another_subject or is_a_year or _SOME_OF_THEM.match(after))


def _splits(text: str) -> tuple[tuple[str, int], ...]:
    return tuple(
        ((found[1] or found[4]).lower(), _number(found[2] or found[3])) for found in _SPLIT_SIZE.finditer(text)
    )


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text))


def _place(text: str, at: int, shown: str) -> Location:
    return Location(shown, None, text.count("\n", 0, at) + 1)
