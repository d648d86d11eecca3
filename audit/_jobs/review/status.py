"""How far a review has come."""

from dataclasses import asdict, dataclass

from audit._reports.common import printable, to_json
from audit._reports.sections import Section, number, tables
from checks._core import AuditError, Benchmark, count, grouped, listed
from checks._measures.reviews import Standing, person_of

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class PassCoverage:
    name: str
    reviewers: list[str]
    reviewed: int
    agreement: float | None


@dataclass(frozen=True)
class SubsetCoverage:
    subset: str | None
    items: int
    reviewed: int
    by_pass: dict[str, int]


@dataclass(frozen=True)
class ReviewStatus:
    source: str
    items: int
    reviewed: int
    """Items that have a person's current decision."""
    stale: int
    """Items that have changed since they were decided, and were not decided again."""
    conflicts: list[str]
    agreement: float | None
    """Krippendorff's alpha on people's decisions."""
    pending: int
    """Items whose drop or edit is decided and not yet applied."""
    reviewed_by_model: int
    passes: list[PassCoverage]
    subsets: list[SubsetCoverage]


def status_of(benchmark: Benchmark, standing: Standing) -> ReviewStatus:
    passes_of = {item: {one.round for one in standing.of_people(item)} for item in benchmark.items}
    decisions = grouped((one for item in standing.current for one in standing.of_people(item)), lambda one: one.round)
    settled = [standing.deciding(item) for item in standing.current if not standing.is_conflict(item)]
    return ReviewStatus(
        source=benchmark.name,
        items=len(benchmark),
        reviewed=sum(map(bool, passes_of.values())),
        stale=len(standing.stale),
        conflicts=[item.id for item in standing.conflicts],
        agreement=standing.agreement(),
        pending=sum(own[0].decision != "accept" for own in settled if own),
        reviewed_by_model=sum(any(one.by == "model" for one in own) for own in standing.current.values()),
        passes=[
            PassCoverage(
                name,
                sorted({person_of(one): one.reviewer for one in decisions.get(name, ())}.values()),
                sum(name in own for own in passes_of.values()),
                standing.agreement(name),
            )
            for name in standing.passes
        ],
        subsets=[
            SubsetCoverage(
                subset,
                len(items),
                sum(bool(passes_of[item]) for item in items),
                {name: sum(name in passes_of[item] for item in items) for name in standing.passes},
            )
            for subset, items in grouped(benchmark.items, lambda item: item.subset).items()
        ],
    )


def render_status(status: ReviewStatus, format: str) -> str:
    if format not in ("text", "json"):
        raise AuditError(f"a review's status has no format {format!r}. Choose from: json, text.")
    if format == "json":
        return to_json({"schema_version": SCHEMA_VERSION, **asdict(status)})
    lines = [
        f"{status.source}: people have decided {status.reviewed:,} of {count(status.items, 'item')}, and a model {status.reviewed_by_model:,}.",
        f"Stale: {status.stale:,}. To apply with fix --decisions: {status.pending:,}. Agreement (alpha): {number(status.agreement)}.",
        f"Conflicts: {listed(status.conflicts, 10) or 'none'}.",
    ]
    names = [one.name for one in status.passes]
    by_pass = [[one.name, listed(one.reviewers), f"{one.reviewed:,}", number(one.agreement)] for one in status.passes]
    by_subset = [
        [one.subset or "all", *(f"{size:,}" for size in (one.items, one.reviewed, *one.by_pass.values()))]
        for one in status.subsets
    ]
    sections = [
        Section("Passes", ["pass", "reviewers", "items", "alpha"], by_pass),
        Section("Subsets", ["subset", "items", "reviewed", *names], by_subset),
    ]
    return "".join(f"{printable(line)}\n" for line in lines) + tables(sections if names else [])
