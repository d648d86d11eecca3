"""What changed between two versions of a benchmark."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from audit._engine.waivers import stem
from audit._jobs.diff.columns import OtherColumns, as_shown
from audit._jobs.diff.matching import match
from audit._reports.report import Report
from audit._sources.records import is_same
from audit._sources.unused import is_media
from checks._core import AuditError, Benchmark, Finding, Item, Remark, count, split_names, suggestion
from checks._measures.matching.pairing import pairing
from checks._text.comparable import Text, texts
from checks._text.pointing import pointer
from checks._text.references import Reference, references

KINDS = (
    "added",
    "removed",
    "reworded",
    "options-reordered",
    "options-changed",
    "answer-changed",
    "moved",
    "id-changed",
    "metadata-changed",
)
_EDITS = ("reworded", "options-reordered", "options-changed", "answer-changed")


@dataclass(frozen=True)
class Change:
    kind: str
    old: Item | None
    new: Item | None
    before: Any = None
    after: Any = None
    column: str | None = None
    """For `metadata-changed`."""

    @property
    def item(self) -> Item:
        found = self.new or self.old
        assert found
        return found


@dataclass(frozen=True, repr=False)
class Diff:
    old: Benchmark
    new: Benchmark
    changes: list[Change]
    unchanged: int
    normalised: int
    """Items that differ only in edge whitespace, Unicode form or option labels."""
    stale: list[tuple[Item, Item]]
    """Edited source items, each with a translation that was left as it was."""
    gained: list[tuple[str, Finding]]
    """Findings that are new, each with its check."""
    lost: list[tuple[str, Finding]]
    fail_on: tuple[str, ...] = ()
    columns_added: tuple[str, ...] = ()
    columns_removed: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Diff from {self.old.name} to {self.new.name}: {count(len(self.changes), 'change')}>"

    @property
    def exit_code(self) -> int:
        """1: a change of a kind in `fail_on`. 2: none, but a row has become invalid and cannot be judged."""
        counts = {**self.counts, "stale-translation": len(self.stale), "any": len(self.changes)}
        if any(counts[kind] for kind in self.fail_on):
            return 1
        return 2 if self.fail_on and self.newly_invalid else 0

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(change.kind for change in self.changes)
        return {kind: found[kind] for kind in KINDS}

    @property
    def newly_invalid(self) -> list[Remark]:
        """Rows that cannot be compared, and were not so before."""
        known = {(row.item_id, row.language) for row in self.old.rejected}
        return [row for row in self.new.rejected if (row.item_id, row.language) not in known]

    @property
    def comparability(self) -> tuple[bool, str]:
        """Whether a score on one version is a score on the other, and why."""
        changes = [change for change in self.changes if _is_seen_by_models(change)]
        scored = [
            change
            for change in changes
            if any(item and item.split not in ("dev", "train") for item in (change.old, change.new))
        ]
        if all(item.split in ("dev", "train") for item in (*self.old.items, *self.new.items)):
            scored = changes
        kinds = {change.kind for change in scored}
        if breaking := {change.item for change in scored if _breaks_scores(change)}:
            return False, f"{count(len(breaking), 'scored item')} changed. Run the models again."
        if self.newly_invalid:
            return False, f"{count(len(self.newly_invalid), 'new invalid row')} could not be compared."
        caveats = [
            caveat
            for applies, caveat in (
                (
                    "options-reordered" in kinds,
                    "options were reordered, which moves the scores of models with a favourite position",
                ),
                ("moved" in kinds, "items moved between subsets or cells, which moves their scores"),
                (len(scored) < len(changes), "few-shot examples changed"),
                (self.normalised, "whitespace, labels or Unicode form changed"),
            )
            if applies
        ]
        return True, "the scored items and their answers are the same" + (
            f", but {'; '.join(caveats)}." if caveats else "."
        )


def _is_seen_by_models(change: Change) -> bool:
    if change.kind == "metadata-changed":
        return is_media(change.column or "") or change.column in dict(change.item.extras)
    return change.kind != "id-changed"


def _breaks_scores(change: Change) -> bool:
    if change.kind == "options-reordered":
        # With no pole declared, a preference is counted by its slot.
        return change.item.kind == "preference" and change.item.counted is None
    return change.kind != "moved" or (change.old and change.old.split) != change.item.split


def failing_kinds(given: str | Iterable[str] | None) -> tuple[str, ...]:
    kinds, known = split_names(given), (*KINDS, "stale-translation", "any")
    for kind in kinds:
        if kind not in known:
            raise AuditError(f"there is no kind of change {kind!r}. {suggestion(kind, known)}")
    return tuple(kinds)


def _require_whole(report: Report) -> None:
    unread = [remark for remark in report.benchmark.remarks if remark.rule == "unread" and remark.severity == "error"]
    if obstacles := report.obstacles + [f"{remark.location}: {remark.message}" for remark in unread]:
        raise AuditError(f"{report.benchmark.name} cannot be compared: {obstacles[0]}")


def compare(old: Report, new: Report, fail_on: tuple[str, ...] = ()) -> Diff:
    _require_whole(old)
    _require_whole(new)
    before, after = old.benchmark, new.benchmark
    pairs = match(before, after)
    origin, survivors = {second: first for first, second in pairs}, {first for first, _ in pairs}
    changes = [Change("removed", item, None, before=item.question) for item in before.items if item not in survivors]
    old_columns, new_columns = OtherColumns(before), OtherColumns(after)
    edited, unchanged, normalised = set(), 0, 0
    for item in after.items:
        if (earlier := origin.get(item)) is None:
            changes.append(Change("added", None, item, after=item.question))
            continue
        found = [*_changes(before, earlier, after, item), *_column_changes(old_columns, earlier, new_columns, item)]
        changes += found
        if any(change.kind in _EDITS for change in found):
            edited.add(item)
        if not found:
            same = all(
                getattr(earlier, name) == getattr(item, name) for name in ("context", "question", "choices", "answers")
            )
            unchanged, normalised = unchanged + same, normalised + (not same)
    stale = [
        (source, target)
        for source, target in pairing(after).pairs
        if source in edited
        and target in origin
        and texts(after)[target][:3] == texts(before)[origin[target]][:3]
        and (target not in edited or texts(after)[source][:3] != texts(before)[origin[source]][:3])
    ]
    was, now = _findings(old), _findings(new)
    gained, lost = (
        [entry for key, entry in own.items() if key not in other] for own, other in ((now, was), (was, now))
    )
    added = tuple(name for key, name in new_columns.names.items() if key not in old_columns.names)
    removed = tuple(name for key, name in old_columns.names.items() if key not in new_columns.names)
    return Diff(before, after, changes, unchanged, normalised, stale, gained, lost, fail_on, added, removed)


def _column_changes(before: OtherColumns, old: Item, after: OtherColumns, new: Item) -> Iterator[Change]:
    """A column that only one version has is named once for the whole set."""
    was, now = before.of(old), after.of(new)
    for key in dict.fromkeys((*now, *was)):
        if key in before.names and key in after.names and not is_same(was.get(key), now.get(key)):
            first, second = as_shown(was.get(key)), as_shown(now.get(key))
            if first != second:
                yield Change("metadata-changed", old, new, first, second, after.names[key])


def _answer(item: Item, text: Text) -> tuple[str, ...]:
    return text.keyed if item.counted is None else (text.options[item.counted],)


def _meaning(item: Item, text: Text, pointers: Mapping[int, Reference]) -> tuple[str, ...]:
    """The keyed texts, with the options that one such as "Both A and B" stands for."""

    def spelled(key: int) -> str:
        places = _pointed_at(text, key, pointers.get(key))
        if places is None:
            return f"{text.options[key]} of {', '.join(text.options)}"
        meant = sorted(text.options[at] for at in places if at < len(text.options))
        return f"{text.options[key]} = {' + '.join(meant)}" if meant else text.options[key]

    return tuple(sorted(map(spelled, item.keys)))


def _pointed_at(text: Text, key: int, known: Reference | None) -> Sequence[int] | None:
    """None for an ordinal. Which options that means is not worked out, so any move counts."""
    if known:
        return {"others": (), "letters": known.places, "above": range(key)}[known.kind]
    found = [pointer(option, len(text.options)) for option in text.options]
    # Where hardly an option has words of its own, labels and ordinals name things in the question.
    if (
        (own := found[key]) is None
        or found.count(None) < 2
        or re.search(r"(?m)^\W?(?:1|I|A)[.)]\s|\(1\)", text.question)
    ):
        return ()
    if own.by_ordinal and not own.places:
        return None
    return own.places or range(key)


def _changes(before: Benchmark, old: Item, after: Benchmark, new: Item) -> Iterator[Change]:
    first, second = texts(before)[old], texts(after)[new]
    if first.question != second.question:
        yield Change("reworded", old, new, first.question, second.question)
    elif first.context != second.context:
        yield Change("reworded", old, new, first.context, second.context)
    if sorted(first.options) != sorted(second.options):
        yield Change("options-changed", old, new, first.options, second.options)
    # A key that moves between two equal options is a swap of them.
    elif (
        old.ordered
        and new.ordered
        and (first.options != second.options or (old.keys != new.keys and first.keyed == second.keyed))
    ):
        yield Change("options-reordered", old, new, first.options, second.options)
    # A pole that one version does not declare is unknown there, not changed.
    if _answer(old, first) != _answer(new, second) and (old.counted is None) == (new.counted is None):
        yield Change("answer-changed", old, new, _answer(old, first), _answer(new, second))
    elif first.options != second.options and old.ordered and new.ordered:
        was = _meaning(old, first, references(before).get(old, {}))
        now = _meaning(new, second, references(after).get(new, {}))
        if was != now:
            yield Change("answer-changed", old, new, was, now)
    places = [(getattr(old, role), getattr(new, role)) for role in ("subset", "split")]
    places += [
        (level, new.factors[name]) for name, level in old.factors.items() if new.factors.get(name, level) != level
    ]
    if any(None not in pair and pair[0] != pair[1] for pair in places):
        yield Change(
            "moved", old, new, *("/".join(filter(None, side)) for side in map(dict.fromkeys, zip(*places, strict=True)))
        )
    if old.own_id and new.own_id and old.id != new.id:
        yield Change("id-changed", old, new, old.id, new.id)


def _findings(report: Report) -> dict[str, tuple[str, Finding]]:
    found = (
        (result.check, part)
        for result in report.results
        for finding in result.findings
        for part in finding.parts or [finding]
    )
    return {stem(finding.fingerprint): (check, finding) for check, finding in found if finding.severity != "note"}
