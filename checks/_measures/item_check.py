"""The shape of a check that looks at one item at a time."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from checks._core import Benchmark, Check, CheckResult, Inputs, Item, Severity, count, letter
from checks._measures.findings import Findings, fault_counts
from checks._text.language import UNKNOWN, base_language
from checks._text.words import LANGUAGES


class Fault(NamedTuple):
    """What is wrong with an item."""

    rule: str
    """Tells this kind of fault from the check's others. It is part of the fingerprint."""
    severity: Severity
    message: str
    hint: str
    excerpt: str = ""
    """The faulty stretch as the item has it, for reports to mark."""


@dataclass(frozen=True)
class ItemCheck(Check):
    """A check whose findings are each about one item."""

    needs_words: ClassVar[bool] = False
    """Whether some of its rules rest on the word lists."""
    applies_to: ClassVar[str] = "items"

    def items(self, benchmark: Benchmark) -> Sequence[Item]:
        """Those that it examines."""
        return benchmark.items

    @abstractmethod
    def faults(self, item: Item, benchmark: Benchmark) -> Iterable[Fault]: ...

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        if not (items := self.items(benchmark)):
            return self.not_applicable(f"there are no {self.applies_to}")
        findings, faulty = Findings(self.id, benchmark), set()
        for item in items:
            for fault in self.faults(item, benchmark):
                evidence = {"rule": fault.rule} | ({"excerpt": fault.excerpt} if fault.excerpt else {})
                findings.add(fault.rule, fault.severity, [item], fault.message, fault.hint, evidence=evidence)
                faulty.add(item)
        summary, metrics = f"{len(faulty):,} of {count(len(items), 'item')}", fault_counts(items, faulty)
        if self.needs_words and (
            unlisted := sum(base_language(item.language) not in (*LANGUAGES, UNKNOWN) for item in items)
        ):
            summary += f"; its word lists were skipped for {unlisted:,} in other languages"
            metrics["without_word_list"] = unlisted
        return self.result(len(items), findings.done(), summary, metrics)


def named_texts(item: Item) -> Iterator[tuple[str, str]]:
    """Each text of an item, with what a message calls it."""
    if item.context:
        yield "the passage", item.context
    yield "the question", item.question
    for at, option in enumerate(item.choices):
        yield f"option {letter(at)}", option
    for answer in item.answers:
        yield "the answer", answer
