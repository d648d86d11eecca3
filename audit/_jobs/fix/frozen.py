"""Files whose rows `fix` cannot write back, and so leaves as they are."""

from collections import Counter

from audit._sources import SourcedBenchmark


def frozen_files(benchmark: SourcedBenchmark) -> dict[str, str]:
    """Each with the reason."""
    times = Counter(part.shown for part in benchmark.parts)
    found = {}
    for part in benchmark.parts:
        if part.table.unfolded:
            found[part.shown] = f"a file with {part.table.unfolded}"
        elif part.side_keys:
            found[part.shown] = "a file whose keys are in another"
        elif times[part.shown] > 1:
            found[part.shown] = "a file that is read more than once, as under two splits"
    return found
