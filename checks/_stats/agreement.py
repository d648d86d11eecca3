"""Agreement between raters."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence


def nominal_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """Krippendorff's alpha, from each unit's ratings. None without a unit that is rated twice, or with only one value."""
    rated = [Counter(ratings) for ratings in units if len(ratings) > 1]
    totals = sum(rated, Counter[Hashable]())

    def unlike_pairs(counts: Counter[Hashable]) -> int:
        return counts.total() ** 2 - sum(times**2 for times in counts.values())

    if not (expected := unlike_pairs(totals)):
        return None
    observed = sum(unlike_pairs(counts) / (counts.total() - 1) for counts in rated)
    return 1 - (totals.total() - 1) * observed / expected
