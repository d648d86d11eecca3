"""Dividing a benchmark into the configs and splits of an export."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from datasets import Features

from audit._jobs.export.columns import Row, Rows, export_rows
from audit._jobs.export.features import SourceTypes, stored
from audit._profile import load_profile
from audit._profile.model import Export
from audit._sources import SourcedBenchmark
from audit._sources.standard_rows import paired_rows
from checks._core import AuditError, Item, grouped
from checks._measures.matching.pairing import pairing


@dataclass(frozen=True)
class Config:
    name: str
    items: dict[str, list[Item]]
    rows: dict[str, list[Row]]
    features: Features
    json_columns: list[str]
    """Those that no one type could hold, and that are stored as JSON text."""
    side_by_side: bool = False

    @property
    def first(self) -> Item:
        return next(iter(self.items.values()))[0]

    def path(self, split: str) -> str:
        return f"{self.name}/{split}.parquet"


def slug(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_") or "unnamed"


def export_names(benchmark: SourcedBenchmark) -> Export:
    """What the profile says; else heritage-ko-bench's names for its seven subsets; else the source's own name."""
    declared, heritage = benchmark.profile.export, load_profile("heritage-ko-bench")
    known = {
        name
        for entry in heritage.expectations
        if entry["kwargs"].get("column") == "item.subset"
        for name in entry["kwargs"].get("value_set", ())
    }
    if declared == Export() and {item.subset for item in benchmark.items} == known:
        return heritage.export
    found = benchmark.sources[0]
    own = (
        found.name.partition("@")[0].rpartition("/")[2].rpartition(":")[2]
        if ":" in found.name and not found.name.startswith("git:")
        else (
            found.entries[0].path if len(found.entries) == 1 and not found.is_folder else found.root.resolve()
        ).name.partition(".")[0]
    )
    return Export(slug(declared.name or own).lower(), slug(declared.combined or "all"))


def with_combined(configs: list[Config], combined: str) -> dict[str, list[Config]]:
    """Each config of the card with its members. Choice subsets that have the same columns also load as one."""
    groups = {config.name: [config] for config in configs}
    keyed = [config for config in configs if config.first.kind == "choice"]
    if len(keyed) > 1 and all(config.features == keyed[0].features for config in keyed) and combined not in groups:
        groups[combined] = keyed
    return groups


def divide(benchmark: SourcedBenchmark) -> list[Config]:
    """A config for each subset and language. An instrument stays whole, and its languages also go side by side."""
    several = len({item.language for item in benchmark.items}) > 1
    kinds = len({item.kind for item in benchmark.items}) > 1

    def home(item: Item) -> tuple[str | None, ...]:
        subset = None if item.subset == item.factors.get("axis") else item.subset
        return subset, item.language if several else None, item.kind

    groups = grouped(benchmark.items, home)
    configs, types = [], SourceTypes(benchmark)
    for (subset, language, kind), items in groups.items():
        clash = kinds and sum(other[:2] == (subset, language) for other in groups) > 1
        name = slug("_".join(filter(None, [subset, language, kind if clash else None])) or "default")
        configs.append(_config(name, items, export_rows(benchmark, types, items, several and kind != "preference")))
    paired = pairing(benchmark)
    whole = paired.groups and all(len(group) == len(paired.languages) for group in paired.groups)
    if whole and all(item.kind == "preference" and len(item.choices) == 2 for item in benchmark.items):
        languages = sorted(paired.languages, key=lambda language: language != paired.source)
        sides = {
            language: export_rows(benchmark, types, [group[language] for group in paired.groups], False)
            for language in languages
        }
        both = Rows(paired_rows({name: side.rows for name, side in sides.items()}), sides[languages[0]].features)
        configs.append(_config("paired", [group[paired.source] for group in paired.groups], both, True))
    if len({config.name.lower() for config in configs}) < len(configs):
        raise AuditError("two subsets differ only in case or punctuation, so they would share a folder. Rename one.")
    return configs


def _config(name: str, items: Sequence[Item], made: Rows, side_by_side: bool = False) -> Config:
    names = dict.fromkeys(column for row in made.rows for column in row)
    columns = {name: stored([row.get(name) for row in made.rows], made.features.get(name)) for name in names}
    splits = grouped(range(len(items)), lambda at: slug(items[at].split or "test"))
    splits = dict(sorted(splits.items(), key=lambda entry: entry[0] != "test"))
    return Config(
        name,
        {split: [items[at] for at in places] for split, places in splits.items()},
        {
            split: [{name: column.values[at] for name, column in columns.items()} for at in places]
            for split, places in splits.items()
        },
        Features({name: column.feature for name, column in columns.items()}),
        [name for name, column in columns.items() if column.as_json],
        side_by_side,
    )
