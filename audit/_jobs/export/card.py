"""An export's dataset card."""

from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from datasets import DatasetInfo, Features, SplitDict, SplitInfo
from datasets.info import DatasetInfosDict
from huggingface_hub import DatasetCardData

from audit._jobs.card.filters import earlier_filters
from audit._jobs.card.text import with_metadata
from audit._jobs.export.configs import Config, export_names
from audit._jobs.export.manifest import file_hashes
from audit._sources.assemble import SourcedBenchmark
from checks._core import count, digest
from checks._text.language import UNKNOWN


def card_metadata(benchmark: SourcedBenchmark, groups: dict[str, list[Config]], folder: Path) -> dict[str, Any]:
    """The configs, with their files, types and sizes."""
    hashes, default = file_hashes(folder), _default_config(benchmark, groups)
    entries, infos = [], DatasetInfosDict()
    for name, members in groups.items():
        splits = dict.fromkeys(split for config in members for split in config.rows)
        paths = {split: [config.path(split) for config in members if split in config.rows] for split in splits}
        # datasets keys its cache on this entry, not on the files, so the entry must change when they do.
        content = digest(*(hashes[path] for found in paths.values() for path in found))
        data_files = [{"split": split, "path": found if found[1:] else found[0]} for split, found in paths.items()]
        entry = {"config_name": name, "description": f"content hash {content}", "data_files": data_files}
        entries.append(entry | {"default": True} if name == default else entry)
        infos[name] = _info(
            name, members[0].features, {split: [folder / path for path in paths[split]] for split in splits}
        )
    described = DatasetCardData()
    infos.to_dataset_card_data(described)
    dataset_info = described["dataset_info"]
    return {"configs": entries, "dataset_info": dataset_info if isinstance(dataset_info, list) else [dataset_info]}


def _info(name: str, features: Features, files: dict[str, list[Path]]) -> DatasetInfo:
    splits = SplitDict()
    for split, paths in files.items():
        tables = [pq.read_table(path) for path in paths]
        splits.add(SplitInfo(split, sum(table.nbytes for table in tables), sum(map(len, tables))))
    return DatasetInfo(
        config_name=name,
        features=features,
        splits=splits,
        download_size=sum(path.stat().st_size for paths in files.values() for path in paths),
        dataset_size=sum(split.num_bytes for split in splits.values()),
    )


def _default_config(benchmark: SourcedBenchmark, groups: dict[str, list[Config]]) -> str | None:
    """The one with the most items of the source's default config, and the fewest others."""
    source = benchmark.sources[0]
    declared = source.card.metadata.get("configs") or [] if source.card else []
    names = [entry.get("config_name", "default") for entry in declared if _is_default(entry)]
    if not names:
        return None
    files = set(source.configs.get(names[0], ()))
    rows = (*benchmark.items, *benchmark.repeats)
    wanted = {benchmark.repeats.get(item, item) for item in rows if item.location.file.partition("#")[0] in files}

    def difference(name: str) -> int:
        return len(wanted ^ {item for config in groups[name] for items in config.items.values() for item in items})

    return min(groups, key=difference)


def _is_default(entry: dict[str, Any]) -> bool:
    return str(entry.get("default")).lower() in ("true", "yes") or entry.get("config_name") == "default"


def export_card(
    benchmark: SourcedBenchmark, configs: list[Config], metadata: dict[str, Any], version: str | None
) -> str:
    """The source's card, or a new one, with this metadata. Its section of figures is yet to be written."""
    card = benchmark.sources[0].card
    languages = sorted({item.language for item in benchmark.items if item.language and item.language != UNKNOWN})
    if languages and not (card and "language" in card.metadata):
        metadata = {"language": languages, **metadata}
    if version:
        metadata = {"version": version, **metadata}
    if card is None:
        return with_metadata("", _new_body(benchmark, configs), metadata)
    return with_metadata(card.text[: card.body_start], card.text[card.body_start :], metadata)


def export_remarks(benchmark: SourcedBenchmark) -> list[str]:
    left_out = f"{count(len(benchmark.rejected), 'invalid row')} of the source are left out of this export."
    return [*([left_out] if benchmark.rejected else []), *(used.remark for used in earlier_filters(benchmark))]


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
