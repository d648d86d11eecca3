"""The sizes that a card states, beside the data's."""

from collections import Counter
from dataclasses import replace

from checks._core import Benchmark, SizeClaim, column_key, per_benchmark
from checks._core.benchmark import Card

_SPLITS = {"val": "validation", "valid": "validation"}
_REPEATED = "\0"
"""In place of a subset, for the rows of an umbrella config, which count only for that config."""
_TWINS = {"dev": "validation", "validation": "dev"}


@per_benchmark
def actual_sizes(benchmark: Benchmark) -> dict[SizeClaim, int | None]:
    """Rows for each claim that is about this data; None for a subset that the data lacks."""
    if (card := benchmark.card) is None:
        return {}
    # Rows, not items: a row may hold two languages, and a rejected row is still a row of the file.
    places = {(entry.location, entry.subset, entry.split) for entry in benchmark.items}
    places |= {(entry.location, entry.subset, entry.split) for entry in benchmark.rejected}
    rows = Counter(
        (place.file, column_key(subset or ""), _SPLITS.get(split or "", split)) for place, subset, split in places
    )
    rows.update((place.file, _REPEATED, _SPLITS.get(split or "", split)) for place, split in set(card.repeated))
    read, subsets = (
        {name for file, _, _ in rows for name in (file, file.partition("#")[0])},
        {subset for _, subset, _ in rows},
    )
    splits = {split for _, _, split in rows}
    claimed = {_SPLITS.get(claim.split or "", claim.split) for claim in card.claims}

    def size(claim: SizeClaim) -> int | None:
        if (loaded := _loaded_size(card, claim)) is not None:
            return loaded
        files = card.configs.get(claim.subset or "")
        if claim.subset and not files and column_key(claim.subset) not in subsets:
            return None
        wanted = _SPLITS.get(claim.split or "", claim.split)
        # Prose may call the one held-out split by its other name; the YAML may not.
        if claim.table is not None and wanted not in splits and _TWINS.get(wanted or "") not in claimed:
            wanted = _TWINS.get(wanted or "", wanted)
        return sum(
            times
            for (file, subset, split), times in rows.items()
            if (file.partition("#")[0] in files or file in files if files else _is_of(claim, subset))
            and (wanted is None or splits == {None} or split == wanted)
        )

    sizes = {claim: size(claim) for claim in card.claims if read.issuperset(card.configs.get(claim.subset or "", ()))}
    if card.is_part:
        sizes = {claim: found for claim, found in sizes.items() if found is not None}
    # A column such as "Questions" may count the test split alone.
    for table in {claim.table for claim in sizes if claim.split is None} if "test" in splits else ():
        tests = {
            claim: size(replace(claim, split="test")) for claim in sizes if (claim.table, claim.split) == (table, None)
        }
        if sum(found == claim.size for claim, found in tests.items()) > sum(
            sizes[claim] == claim.size for claim in tests
        ):
            sizes |= tests
    # A table none of whose rows is a subset is about something else; and one config may go by any name.
    strange = {
        table
        for table in {claim.table for claim in sizes}
        if all(found is None for claim, found in sizes.items() if claim.table == table and claim.subset)
        and any(claim.subset for claim in sizes if claim.table == table)
    }
    if None in strange and len({claim.subset for claim in sizes if claim.table is None}) == 1 and not card.configs:
        sizes |= {
            claim: size(SizeClaim(None, claim.split, 0, claim.location)) for claim in sizes if claim.table is None
        }
    return {claim: found for claim, found in sizes.items() if claim.table is None or claim.table not in strange}


def _is_of(claim: SizeClaim, subset: str) -> bool:
    return subset != _REPEATED if claim.subset is None else subset == column_key(claim.subset)


def _loaded_size(card: Card, claim: SizeClaim) -> int | None:
    """A size in the YAML is a promise to `datasets`, so its files and its names for splits decide."""
    if claim.table is not None:
        return None
    configs = {config for config, _ in card.loaded}
    config = configs.pop() if len(configs) == 1 and not (claim.subset and card.configs) else claim.subset or "default"
    return card.loaded.get((config, claim.split or "")) if card.configs or not claim.subset else None
