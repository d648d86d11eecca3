"""The expectation suite and the profile that go with an export."""

import glob
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from audit._jobs.export.configs import Config
from audit._profile.writing import toml_value
from audit._sources.assemble import SourcedBenchmark
from audit._sources.discovery.files import has_data_name


def export_suite(benchmark: SourcedBenchmark, configs: list[Config], name: str) -> dict[str, Any]:
    """The profile's expectations, after those that hold of any export."""
    filled = [
        column
        for column in ("question", "answer")
        if all(column in config.features for config in configs if not config.side_by_side)
    ]
    own = [
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": column}, "meta": {}} for column in filled
    ]
    return {"name": name, "expectations": [*own, *benchmark.expectations], "meta": {}}


def export_profile(benchmark: SourcedBenchmark, configs: list[Config], copied: Iterable[str]) -> Iterator[str]:
    """What lets benchlint read the export as it read the source."""
    yield "version = 1\n\n[columns]\nanswer_base = 0"
    if all(config.first.kind == "preference" for config in configs):
        yield 'kind = "preference"'
    reading: dict[str, Any] = {"skip_copies": True} if any(config.side_by_side for config in configs) else {}
    if tables := [glob.escape(name) for name in copied if has_data_name(name)]:
        reading["exclude"] = tables
    if reading:
        yield "\n[reading]"
        yield from (f"{name} = {toml_value(value)}" for name, value in reading.items())
    design = {name: value for name, value in asdict(benchmark.design).items() if value}
    if design and all(config.first.kind == "preference" for config in configs):
        yield "\n[design]"
        layout = benchmark.layouts[benchmark.items[0]]
        standard = {str(column): role for role, column in layout.roles.items() if role in benchmark.items[0].factors}

        def renamed(value: Any) -> Any:
            if isinstance(value, dict):
                return {
                    renamed(key): entry if not isinstance(entry, str) else renamed(entry)
                    for key, entry in value.items()
                }
            return tuple(map(renamed, value)) if isinstance(value, tuple) else standard.get(value, value)

        design |= {"counted_option": "counted_option"} if "counted_option" in design else {}
        yield from (f"{name} = {toml_value(renamed(value))}" for name, value in design.items())
