"""An export's dataset card."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from audit._jobs.card.filters import earlier_filters
from audit._jobs.card.text import integrity_section, with_metadata, with_section
from audit._jobs.export.configs import Config, export_names
from audit._jobs.export.manifest import file_hashes
from audit._reports.report import Report
from audit._sources.assemble import SourcedBenchmark
from checks._core import count, digest
from checks._text.language import UNKNOWN


def _features(schema: Any) -> list[dict[str, str]]:
    def name(kind: Any) -> str:
        return "float64" if kind == pa.float64() else str(kind)

    # `sequence` is the spelling that datasets 3.6 and every later version read.
    return [
        {"name": field.name}
        | ({"sequence": name(field.type.value_type)} if pa.types.is_list(field.type) else {"dtype": name(field.type)})
        for field in schema
    ]


def export_card(benchmark: SourcedBenchmark, report: Report, configs: list[Config], combined: str, folder: Path) -> str:
    groups = {config.name: [config] for config in configs}
    keyed = [config for config in configs if config.first.kind == "choice"]
    if len(keyed) > 1 and all(config.schema == keyed[0].schema for config in keyed) and combined not in groups:
        groups[combined] = keyed
    hashes = file_hashes(folder)
    metadata: dict[str, Any] = {"configs": [], "dataset_info": []}
    for name, members in groups.items():
        splits = dict.fromkeys(split for config in members for split in config.rows)
        paths = {split: [config.path(split) for config in members if split in config.rows] for split in splits}
        # datasets keys its cache on this entry, not on the files, so the entry must change when they do.
        content = digest(*(hashes[path] for found in paths.values() for path in found))
        data_files = [{"split": split, "path": found if found[1:] else found[0]} for split, found in paths.items()]
        metadata["configs"].append(
            {"config_name": name, "description": f"content hash {content}", "data_files": data_files}
        )
        sizes = [
            {"name": split, "num_examples": sum(len(config.rows.get(split, ())) for config in members)}
            for split in splits
        ]
        metadata["dataset_info"].append(
            {"config_name": name, "features": _features(members[0].schema), "splits": sizes}
        )
    card = benchmark.sources[0].card
    languages = sorted({item.language for item in benchmark.items if item.language and item.language != UNKNOWN})
    if languages and not (card and "language" in card.metadata):
        metadata = {"language": languages, **metadata}
    front, body = (
        (card.text[: card.body_start], card.text[card.body_start :]) if card else ("", _new_body(benchmark, configs))
    )
    left_out = (
        (f"{count(len(benchmark.rejected), 'invalid row')} of the source are left out of this export.",)
        if benchmark.rejected
        else ()
    )
    return with_section(
        with_metadata(front, body, metadata),
        integrity_section(report, [*left_out, *(used.remark for used in earlier_filters(benchmark))]),
    )


def _new_body(benchmark: SourcedBenchmark, configs: list[Config]) -> str:
    splits = list(dict.fromkeys(split for config in configs for split in config.rows))
    rows = [
        f"| `{config.name}` | {' | '.join(str(len(config.rows.get(split, ()))) for split in splits)} |"
        for config in configs
    ]
    return "\n".join(
        [
            "",
            f"# {export_names(benchmark).name}",
            "",
            f"| subset | {' | '.join(splits)} |",
            f"|---|{'--:|' * len(splits)}",
            *rows,
            "",
        ]
    )
