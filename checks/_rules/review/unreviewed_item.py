from collections.abc import Iterator
from dataclasses import dataclass

from checks._core import AuditError, Benchmark, Item, count, listed
from checks._measures.item_check import Fault, ItemCheck
from checks._measures.reviews import standing_of


@dataclass(frozen=True)
class UnreviewedItem(ItemCheck):
    """An item that too few people have reviewed. It runs where a profile has `[checks.unreviewed-item]`.

    ## What it finds
    By `benchlint-review.jsonl` in the source's folder: an item that fewer than `reviewers` people have decided as it
    now stands, one on which they conflict, and one whose drop or edit has not been applied (errors).

    ## Why it matters
    A release can then promise that people have read every item, and not an earlier form of it.

    ## Limits
    A model's pass and `unsure` do not count. Whoever wrote an edit has reviewed its result, and nobody else has.

    ## Example
    Two people accepted an item, and then its key was changed.

    ## Use instead
    A new packet from `benchlint review start`, which holds only what changed.

    ## Options
    - `reviewers`: how many people each item needs.
    """

    id = "unreviewed-item"
    family = "review"
    on_request = True
    repair = "`fix --decisions` applies drops and edits."
    reviewers: int = 1

    def __post_init__(self) -> None:
        if self.reviewers < 1:
            raise AuditError("reviewers must be 1 or more.")

    def faults(self, item: Item, benchmark: Benchmark) -> Iterator[Fault]:
        standing = standing_of(benchmark)
        deciding, people = standing.deciding(item), len(standing.people(item))
        said = listed([f"{one.reviewer}: {one.decision}" for one in deciding])
        if standing.is_conflict(item):
            yield Fault("conflict", "error", f"the reviewers disagree ({said}).", "Settle it in a later pass.")
        elif deciding and deciding[0].decision != "accept":
            yield Fault(
                "pending",
                "error",
                f"a decision has not been applied ({said}).",
                "Give the log to fix, with --decisions.",
            )
        elif people < self.reviewers:
            message = f"it has {count(people, 'reviewer')} as it now stands, and needs {self.reviewers}."
            yield Fault("few", "error", message, "Send it out for review.")
