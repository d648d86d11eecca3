"""What a review's log asks of `fix`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from audit._jobs.fix.companions import Companions, find_companions
from audit._jobs.fix.frozen import frozen_files
from audit._jobs.fix.log import Decider, RewordedRow, as_json_value
from audit._jobs.fix.rewording import UnwritableError, reworded
from audit._profile import Waiver
from audit._sources import SourcedBenchmark
from audit._sources.records import is_same
from audit._sources.review_log import read_log
from checks._core import AuditError, Decision, Item, Location, count, grouped, listed
from checks._measures.matching.pairing import pairing
from checks._measures.reviews import Standing


@dataclass
class Decided:
    log: Path | None = None
    drops: dict[Location, list[Decider]] = field(default_factory=dict)
    edits: list[RewordedRow] = field(default_factory=list)
    waivers: dict[str, Waiver] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def with_decisions(benchmark: SourcedBenchmark, log: Path) -> tuple[SourcedBenchmark, Decided]:
    """The benchmark with its edited items in place of the old ones. Its files are as they were."""
    if not log.is_file():
        raise AuditError(f"{log}: no such log. `benchlint review merge` writes one.")
    standing, decided, frozen = Standing(benchmark, read_log(log)), Decided(log), frozen_files(benchmark)
    editor = _Editor(benchmark, decided)
    for item in (item for item in benchmark.items if not standing.is_conflict(item)):
        if not (deciding := standing.deciding(item)):
            continue
        if deciding[0].decision == "accept":
            decided.waivers |= {one.fingerprint: one for one in _waivers(deciding)}
        elif item.location.file in frozen:
            decided.notes.append(f"Not applied to {item.location}: it stands in {frozen[item.location.file]}.")
        elif deciding[0].decision == "drop":
            decided.drops[item.location] = _deciders(deciding)
        else:
            editor.apply(item, deciding)
    if translated := [
        one.location for pair in pairing(benchmark).pairs for one in pair if one.location in decided.drops
    ]:
        places = listed(list(dict.fromkeys(translated)))
        decided.notes.append(f"A drop takes the item in every language, whatever was decided in the others: {places}.")
    if conflicts := standing.conflicts:
        places = listed([item.location for item in conflicts])
        decided.notes.append(
            f"Left as they are, until a later pass settles them: {count(len(conflicts), 'conflict')}, at {places}."
        )
    if standing.stale:
        decided.notes.append(f"Not applied, since their items have changed: decisions on {listed(standing.stale)}.")
    return editor.result(), decided


def _deciders(decisions: Sequence[Decision]) -> list[Decider]:
    return [{"reviewer": one.reviewer, "pass": one.round, "reason": one.reason} for one in decisions]


def _waivers(accepting: Sequence[Decision]) -> Iterator[Waiver]:
    for one in (one for one in accepting if one.reason.strip()):
        yield from (Waiver(fingerprint, f"{one.reviewer}: {one.reason}") for fingerprint in one.findings)


class _Editor:
    def __init__(self, benchmark: SourcedBenchmark, decided: Decided) -> None:
        self._benchmark, self._decided = benchmark, decided
        self._companions = find_companions(benchmark)
        self._translated = {item for pair in pairing(benchmark).pairs for item in pair}
        self._rows = grouped((*benchmark.items, *benchmark.repeats), lambda item: item.location)
        self._repeats = grouped(benchmark.repeats, benchmark.repeats.__getitem__)
        self._now: dict[Item, Item] = {}

    def apply(self, item: Item, deciding: Sequence[Decision]) -> None:
        try:
            changed = {own: self._edited(own, deciding[0]) for own in (item, *self._repeats.get(item, ()))}
        except UnwritableError as error:
            self._decided.notes.append(
                f"Not applied to {item.location}: the edit by {deciding[0].reviewer}, since {error}."
            )
            return
        for own, new in changed.items():
            old = self._now.get(own, own).fields
            before = {
                name: as_json_value(old.get(name))
                for name, value in new.fields.items()
                if not is_same(value, old.get(name))
            }
            self._decided.edits.append(
                RewordedRow("edit", own.id, own.location, list(before), before, _deciders(deciding))
            )
            # The other languages of the row are read from the same record.
            self._now |= {
                other: replace(self._now.get(other, other), fields=new.fields) for other in self._rows[own.location]
            }
            self._now[own] = new

    def _edited(self, item: Item, decision: Decision) -> Item:
        assert decision.edit
        layout = self._benchmark.layouts[item]
        twins = self._companions.get(layout, Companions()).keys
        new = reworded(self._now.get(item, item), layout, decision.edit, twins, item in self._translated)
        if len(self._rows[item.location]) > 1 and new.keys != item.keys:
            raise UnwritableError("its key is also that of the other languages in its row")
        return new

    def result(self) -> SourcedBenchmark:
        benchmark = self._benchmark

        def now(item: Item) -> Item:
            return self._now.get(item, item)

        return replace(
            benchmark,
            items=tuple(map(now, benchmark.items)),
            layouts={now(item): layout for item, layout in benchmark.layouts.items()},
            repeats={now(repeat): now(item) for repeat, item in benchmark.repeats.items()},
        )
