import re
from dataclasses import dataclass

from checks._core import Benchmark, Check, CheckResult, Inputs, count, quote
from checks._measures.findings import Findings, fault_counts
from checks._text.words import word_patterns

_LONGEST_BARE_QUESTION = 300
_SHORTEST_PASSAGE = 15
_NO_PASSAGE = frozenset(("", "-", "n/a", "na", "nan", "none", "null", "없음", "нет"))
_SENTENCE = re.compile(r"[^.?!:\n]+[.?!:]*")
_QUOTATION = re.compile(r"[\"“«「<(‘][^\"”»」>)’]{15,}")
_REQUEST = re.compile(r"\?$|(?:시오|세요|십시오)\.?$|^(?:choose|select|answer|read|выберите|укажите|ответьте)\b")


@dataclass(frozen=True)
class MissingContext(Check):
    """A question about a passage that is not there.

    ## What it finds
    A question that points at a passage ("according to the passage", "윗글", "согласно тексту") when the item has
    none, either in a column or in the question itself (warning).

    ## Why it matters
    The item cannot be answered. Often a column was lost, or a passage was stored on only the first of its questions.

    ## Limits
    A question with a statement or a long quotation of its own is taken to include its passage. Figures and tables
    are not covered. Items in a language with no word list are skipped, and the result says so.

    ## Example
    "In the passage above, what does the underlined word describe?" with an empty `passage`.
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
            if len(item.question) <= _LONGEST_BARE_QUESTION and item.context.strip().casefold() in _NO_PASSAGE:
                question = item.question.casefold()
                match = next(
                    filter(None, (pattern.search(question) for pattern in patterns[item.language, question.isascii()])),
                    None,
                )
                if match and not _has_passage(question, match.re):
                    faulty.append(item)
                    hint = "Add the passage. If it is in a column, set [columns] context."
                    findings.add(
                        "passage",
                        "warning",
                        [item],
                        f"the question says {quote(match[0].strip())}, but the item has no passage.",
                        hint,
                    )
        return self.result(
            len(covered),
            findings.done(),
            f"{count(len(faulty), 'item')} with no passage",
            fault_counts(covered, faulty),
        )


def _has_passage(question: str, pattern: re.Pattern[str]) -> bool:
    sentences = [sentence.strip() for sentence in _SENTENCE.findall(question)]
    asking = [
        at for at, sentence in enumerate(sentences) if pattern.search(f"{sentence} ") or _REQUEST.search(sentence)
    ]
    rest = sum(len(sentence) for at, sentence in enumerate(sentences) if at not in asking[:2])
    return rest >= _SHORTEST_PASSAGE or _QUOTATION.search(question) is not None
