import re
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, count, quote
from checks._measures.findings import Findings, fault_counts
from checks._text.words import find_words, word_patterns

_LONGEST_BARE_QUESTION = 300
_SHORTEST_PASSAGE = 15
_NO_PASSAGE = frozenset(("", "-", "n/a", "na", "nan", "none", "null", "없음", "нет"))
_SENTENCE = re.compile(r"[^.?!:\n]+[.?!:]*")
_QUOTATION = re.compile(r"[\"“«「<(‘][^\"”»」>)’]{15,}")
_REQUEST = re.compile(r"\?$|(?:시오|세요|십시오)\.?$|^(?:choose|select|answer|read|выберите|укажите|ответьте)\b")
_SHOWN = re.compile(
    r"!\[|<im(?:g|age)|\[asy\]|\\begin\{(?:tikz|picture|array|tabular)|\[(?:image|figure|그림|사진)|\.(?:png|jpe?g)\b",
    re.IGNORECASE,
)
_PICTURE_COLUMN = re.compile(
    r"image|img|picture|photo|figure|diagram|chart|table|이미지|그림|사진|изображени|рисун", re.IGNORECASE
)
_LACKS = {
    "passage": ("the item has no passage", "Add the passage. If it is in a column, set [columns] context."),
    "figure": ("the item has no picture", "Add the picture, or describe it in the question."),
    "table": ("the item has no table", "Add the table to the question."),
    "other_item": ("a model sees each item alone", "Repeat what it needs from the other item."),
    "document": ("a model never sees that document", "Name the subject in the question, or add the passage."),
    "its_subject": ("never says which", "Name it in the question."),
}
_Found = tuple[str, re.Match[str]] | None


@dataclass(frozen=True)
class MissingContext(Check):
    """A question about a passage, a figure or a document that is not there.

    ## What it finds
    A question that points at a passage ("according to the passage", "윗글", "согласно тексту"), a figure or a table
    that the item lacks. One that leans on another item ("the previous problem"), or on the document that it was drafted
    from ("according to this report", "this site") (warnings).

    ## Why it matters
    The item cannot be answered. Often a column was lost, or a passage was stored on only the first of its questions.

    ## Limits
    A question with a statement or a long quotation of its own is taken to include its passage, and an item with a
    picture to have its figure. Items in a language with no word list are skipped, and the result says so.

    ## Example
    "In the passage above, what does the underlined word describe?" with an empty `passage`.

    ## Use instead
    The same question, with its passage in every row that needs it.
    """

    id = "missing-context"
    family = "text"

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        findings, faulty = Findings(self.id, benchmark), []
        covered = findings.with_words(benchmark.items, "passage")
        if benchmark.items and not covered:
            return self.skipped(findings.no_words(benchmark.items))
        patterns = {
            (language, ascii): word_patterns(benchmark, language, "passage", ascii)
            for language in {item.language for item in covered}
            for ascii in (True, False)
        }
        for item in covered:
            question = item.question.lower()
            if found := _passage(item, question, patterns[item.language, question.isascii()]) or _other(item, question):
                faulty.append(item)
                rule, said = found[0], found[1][0].strip()
                message = f"the question says {quote(said)}, but {_LACKS[rule][0]}."
                findings.add(rule, "warning", [item], message, _LACKS[rule][1], evidence={"excerpt": said})
        return self.result(
            len(covered),
            findings.done(),
            f"{count(len(faulty), 'item')} that point at what is not there",
            fault_counts(covered, faulty),
        )


def _lacks_context(item: Item) -> bool:
    return item.context.strip().casefold() in _NO_PASSAGE


def _passage(item: Item, question: str, patterns: list[re.Pattern[str]]) -> _Found:
    if len(question) > _LONGEST_BARE_QUESTION or not _lacks_context(item):
        return None
    match = next(filter(None, (pattern.search(question) for pattern in patterns)), None)
    return ("passage", match) if match and not _has_passage(question, match.re) else None


def _other(item: Item, question: str) -> _Found:
    if not _lacks_context(item):
        return None
    for rule in ("figure", "table", "other_item", "document", "its_subject"):
        if (match := find_words(rule, question)) and not _is_supplied(rule, item, question, match):
            return rule, match
    return None


def _is_supplied(rule: str, item: Item, question: str, match: re.Match[str]) -> bool:
    before, after = question[: match.start()], question[match.end() :]
    if rule == "other_item":
        # A story about solving problems has its own earlier ones.
        return bool(re.search(r"problem|question|exercise|task|문제|задач|вопрос", before))
    if _SHOWN.search(question) or any(value and _PICTURE_COLUMN.search(name) for name, value in item.fields.items()):
        return True
    if rule in ("figure", "table"):
        if " this " in f" {match[0]}" and len(before) > _LONGEST_BARE_QUESTION / 3:  # A story may have a picture in it.
            return True
        return (
            after.count("\n") > 1
            or before.count("\n") > 1
            or question.count("|") > 3
            or len(re.findall(r"\d+", after)) > 5
        )
    if rule == "its_subject":  # Anything before it may have named the thing.
        has_a_name = any(map(str.isupper, item.question[1 : match.start()])) or len(re.findall("[가-힣]+", before)) > 1
        is_a_riddle = re.match(r"\W*(?:의 이름|[은는]\s*무엇|(?:is|was) (?:called|known|named))", after)
        return bool(has_a_name or is_a_riddle or len(before.split()) > 8 or re.search(r"[.?!]\s+\S|\n", question))
    return len(question) > _LONGEST_BARE_QUESTION or _has_passage(question, match.re)


def _has_passage(question: str, pattern: re.Pattern[str]) -> bool:
    sentences = [sentence.strip() for sentence in _SENTENCE.findall(question)]
    asking = [
        at for at, sentence in enumerate(sentences) if pattern.search(f"{sentence} ") or _REQUEST.search(sentence)
    ]
    rest = sum(len(sentence) for at, sentence in enumerate(sentences) if at not in asking[:2])
    return rest >= _SHORTEST_PASSAGE or _QUOTATION.search(question) is not None
