"""Writing a benchmark as a Hub dataset with harness tasks, and proving that it reads back."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from audit._files import new_folder, write_file
from audit._jobs.card.text import data_hash, integrity_section, with_metadata, with_section
from audit._jobs.card.update import filter_remarks, filters
from audit._jobs.export.configs import Config, divide, export_names
from audit._jobs.export.harness import task_files
from audit._profile import FILE_NAME, Columns, Profile
from audit._profile.writing import toml_value
from audit._reports.common import verdict, version
from audit._reports.report import Report
from audit._sources import SourcedBenchmark, load_sources
from checks._core import AuditError, count, digest
from checks._text.language import UNKNOWN

MANIFEST = "benchlint-manifest.json"
SUITE = "benchlint-expectations.json"
FORMAT_VERSION = 1


def export(benchmark: SourcedBenchmark, report: Report, out: Path) -> dict[str, Any]:
    """Returns the manifest. `out` appears whole or not at all, and replaces only an untouched earlier export."""
    if any(path.resolve().is_relative_to(out.resolve()) for path in benchmark.paths):
        raise AuditError(f"{out} holds the source itself. Choose another --out.")
    configs, names = divide(benchmark), export_names(benchmark)
    with new_folder(out, replacing=_is_export(out)) as folder:
        for config in configs:
            for split, rows in config.rows.items():
                (folder / config.name).mkdir(exist_ok=True)
                try:
                    pq.write_table(pa.Table.from_pylist(rows, config.schema), folder / config.path(split))
                except UnicodeError:
                    raise AuditError(
                        f"{config.name} holds broken Unicode, which Parquet cannot store. See text-damage."
                    ) from None
        tasks = task_files(configs, str(names.name))
        texts = {f"lm_eval/{name}": text for name, text in tasks.items()} | {
            "README.md": _card(benchmark, report, configs, str(names.combined), folder),
            SUITE: json.dumps(_suite(benchmark, configs, str(names.name)), ensure_ascii=False, indent=2) + "\n",
            FILE_NAME: "".join(f"{line}\n" for line in _profile(benchmark, configs)),
        }
        for name, text in texts.items():
            write_file(folder / name, text.encode("utf-8", "surrogateescape"))
        for found in benchmark.sources:
            for path in found.root.iterdir() if found.is_folder else ():
                if path.is_file() and any(
                    word in path.name.upper() for word in ("LICENSE", "LICENCE", "NOTICE", "CITATION")
                ):
                    write_file(folder / path.name, path.read_bytes())
        verify(folder, configs)
        manifest = {
            "schema_version": FORMAT_VERSION,
            "benchlint": version(),
            "audit": verdict(report).lower(),
            "items": len(benchmark.items),
            "rejected": len(benchmark.rejected),
            "data_hash": data_hash(benchmark),
            "group": names.name if tasks else None,
            "configs": {config.name: {split: len(rows) for split, rows in config.rows.items()} for config in configs},
            "sources": [{"name": part.entry.path.name, "sha256": part.sha256} for part in benchmark.parts],
            "files": _hashes(folder),
        }
        write_file(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")
    return manifest


def _hashes(folder: Path) -> dict[str, str]:
    paths = (
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != MANIFEST and "__pycache__" not in path.parts
    )
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def _is_export(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / MANIFEST).read_text(encoding="utf-8"))["files"] == _hashes(folder))
    except (OSError, ValueError, KeyError, TypeError):
        return False


def verify(folder: Path, configs: Sequence[Config]) -> None:
    """Compare every cell with what was meant, and every item, decoded afresh, with the source's."""
    for config in configs:
        for split, rows in config.rows.items():
            path = folder / config.path(split)
            if pq.read_table(path).to_pylist() != rows:
                raise AuditError(f"{config.path(split)} does not read back as it was written. Nothing was exported.")
            if config.side_by_side:
                continue
            kind = config.first.kind
            columns = Columns(
                question="question",
                kind=kind,
                answer_base=0,
                answer=None if kind == "preference" else "answer",
                context="context" if "context" in rows[0] else "",
            )
            decoded = load_sources([path], Profile(columns=columns)).items
            for place, item in enumerate(config.items[split]):
                if place >= len(decoded) or any(
                    getattr(item, name) != getattr(decoded[place], name)
                    for name in ("context", "question", "choices", "keys", "answers")
                ):
                    raise AuditError(
                        f"{item.location} does not read back from {config.path(split)} as the same item. Nothing was exported."
                    )


def _features(schema: Any) -> list[dict[str, str]]:
    def name(kind: Any) -> str:
        return "float64" if kind == pa.float64() else str(kind)

    # `sequence` is the spelling that datasets 3.6 and every later version read.
    return [
        {"name": field.name}
        | ({"sequence": name(field.type.value_type)} if pa.types.is_list(field.type) else {"dtype": name(field.type)})
        for field in schema
    ]


def _card(benchmark: SourcedBenchmark, report: Report, configs: list[Config], combined: str, folder: Path) -> str:
    groups = {config.name: [config] for config in configs}
    keyed = [config for config in configs if config.first.kind == "choice"]
    if len(keyed) > 1 and all(config.schema == keyed[0].schema for config in keyed) and combined not in groups:
        groups[combined] = keyed
    hashes = _hashes(folder)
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
        integrity_section(report, [*left_out, *filter_remarks(filters(benchmark))]),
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


def _suite(benchmark: SourcedBenchmark, configs: list[Config], name: str) -> dict[str, Any]:
    """The profile's expectations, after those that hold of any export."""
    filled = [
        column
        for column in ("question", "answer")
        if all(column in config.schema.names for config in configs if not config.side_by_side)
    ]
    own = [
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": column}, "meta": {}} for column in filled
    ]
    return {"name": name, "expectations": [*own, *benchmark.expectations], "meta": {}}


def _profile(benchmark: SourcedBenchmark, configs: list[Config]) -> Iterator[str]:
    """What lets benchlint read the export as it read the source."""
    yield "version = 1\n\n[columns]\nanswer_base = 0"
    if all(config.first.kind == "preference" for config in configs):
        yield 'kind = "preference"'
    if any(config.side_by_side for config in configs):
        yield "\n[reading]\nskip_copies = true"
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
