"""What one reviewer is asked to look at."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from audit._reports.report import Report
from audit._reports.side_by_side import excerpts
from audit._reports.stored import StoredReport
from checks._core import AuditError, Benchmark, Decision, Item, Location, digest, grouped
from checks._measures.matching.pairing import pairing
from checks._measures.reviews import Standing, content_keys, has_decided
from checks._text.comparable import texts
from checks._text.documents import CitedDocuments
from checks._text.passages import Passages

_MOST_BESIDE = 3


class Shown(NamedTuple):
    """A finding, as a reviewer sees it."""

    check: str
    severity: str
    message: str
    fingerprint: str
    marks: list[str]
    places: Sequence[Location]


@dataclass(frozen=True)
class Entry:
    item: Item
    findings: list[Shown]
    beside: list[Item]
    """Its duplicates and translations."""
    support: str
    """The passage of its document that bears on it."""
    earlier: list[Decision]
    """What people decided in earlier passes."""


@dataclass(frozen=True)
class Packet:
    benchmark: Benchmark
    reviewer: str
    round: str
    entries: list[Entry]
    blind: bool = False
    decided: Mapping[Item, tuple[str, str]] = field(default_factory=dict)
    """A model's decisions, each with its reason."""


@dataclass(frozen=True)
class Choice:
    """Which items go into a packet."""

    flagged: bool = False
    conflicts: bool = False
    share: str | None = None
    overlap: float = 0.0
    again: bool = False
    """Whether to include what this reviewer has decided in this pass."""
    seed: int = 0


def open_findings(report: Report, stored: Sequence[StoredReport]) -> dict[Location, list[Shown]]:
    """Findings about single items. Of the audit's notes, only those of a stored report were asked for."""
    shown = {
        one.fingerprint + str(one.places): one
        for one in (*_from_the_audit(report), *_from_reports(report.benchmark, stored))
    }
    found = defaultdict(list)
    for one in shown.values():
        for place in one.places:
            found[place].append(one)
    return found


def _from_the_audit(report: Report) -> Iterator[Shown]:
    for result in report.results:
        for case in (case for finding in result.findings for case in finding.cases):
            if case.size is None and case.waiver is None and case.severity != "note":
                yield Shown(
                    result.check,
                    case.severity,
                    case.message,
                    case.fingerprint,
                    excerpts(case.message, case.evidence),
                    case.locations,
                )


def _from_reports(benchmark: Benchmark, reports: Sequence[StoredReport]) -> Iterator[Shown]:
    for report in reports:
        files = report.same_files(benchmark)
        for result in (result for result in report.results if result.check != "unreviewed-item"):
            for finding in (one for one in result.findings if one.size is None and one.waiver is None):
                for case in finding.cases or [finding]:
                    places = tuple(
                        Location(files[one.file], one.row, one.line) for one in case.locations if one.file in files
                    )
                    yield Shown(
                        result.check,
                        finding.severity,
                        case.message,
                        case.fingerprint,
                        excerpts(case.message, case.evidence),
                        places,
                    )


def choose(
    benchmark: Benchmark,
    standing: Standing,
    findings: Mapping[Location, list[Shown]],
    choice: Choice,
    reviewer: str,
    round: str,
) -> list[Item]:
    items = list(benchmark.items)
    if choice.flagged or choice.conflicts:
        disputed = set(standing.conflicts) if choice.conflicts else set()
        items = [item for item in items if item in disputed or (choice.flagged and item.location in findings)]
    if choice.share:
        items = _share(benchmark, items, choice)
    elif choice.overlap:
        raise AuditError("--overlap needs --share K/N.")
    return [item for item in items if choice.again or not has_decided(standing, item, reviewer, round)]


def _share(benchmark: Benchmark, items: Sequence[Item], choice: Choice) -> list[Item]:
    """Shares are of one size. An item stays with its copies and its translations."""
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", choice.share or "")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise AuditError(f"--share is {choice.share!r}, but must be K/N, such as 2/3 for the second of three shares.")
    if not 0 <= choice.overlap <= 1:
        raise AuditError("--overlap is the share of the items that every reviewer gets, from 0 to 1.")
    keys, unit = content_keys(benchmark), pairing(benchmark).unit
    lots = {item: digest(str(choice.seed), keys[unit.get(item, item)]) for item in items}
    drawn = sorted(set(lots.values()))
    common = round(choice.overlap * len(drawn))
    own = {*drawn[:common], *drawn[common:][int(match[1]) - 1 :: int(match[2])]}
    return [item for item in items if lots[item] in own]


def entries(
    benchmark: Benchmark,
    items: Sequence[Item],
    findings: Mapping[Location, list[Shown]],
    standing: Standing,
    round: str,
    documents: Mapping[str, str] | None,
) -> Iterator[Entry]:
    items_at, unit = grouped(benchmark.items, lambda item: item.location), pairing(benchmark).unit
    translations = grouped(unit, unit.__getitem__)
    support = _Support(benchmark, documents)
    for item in items:
        own = findings.get(item.location, [])
        twins = [
            other for one in own if len(one.places) <= 10 for place in one.places for other in items_at.get(place, ())
        ]
        source = unit.get(item, item)
        beside = [
            other for other in dict.fromkeys([source, *translations.get(source, ()), *twins]) if other is not item
        ]
        # Those of one pass decide without seeing each other.
        earlier = [one for one in standing.of_people(item) if one.round != round] if standing.is_conflict(item) else []
        yield Entry(item, own, beside[:_MOST_BESIDE], support.of(item), earlier)


class _Support:
    def __init__(self, benchmark: Benchmark, documents: Mapping[str, str] | None) -> None:
        self._texts = texts(benchmark)
        self._cited = None if documents is None else CitedDocuments(benchmark, documents)
        self._passages: dict[tuple[str, ...], Passages] = {}

    def of(self, item: Item) -> str:
        if self._cited is None or not (document := self._cited.text(names := self._cited.of[item])):
            return ""
        if names not in self._passages:
            self._passages[names] = Passages(document)
        return self._passages[names].about(item.question, " ".join(self._texts[item].keyed))
