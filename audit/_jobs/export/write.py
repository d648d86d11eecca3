"""Writing a benchmark as a Hub dataset with harness tasks, and proving that it reads back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from audit._files import new_folder, write_file
from audit._jobs.card.text import data_hash
from audit._jobs.export.card import export_card
from audit._jobs.export.configs import Config, divide, export_names
from audit._jobs.export.harness import task_files
from audit._jobs.export.manifest import MANIFEST, Manifest, file_hashes, is_untouched_export
from audit._jobs.export.settings import export_profile, export_suite
from audit._profile import FILE_NAME, Columns, Profile
from audit._reports.common import severity_counts, version
from audit._reports.report import Report
from audit._sources import SourcedBenchmark, load_sources
from checks._core import AuditError

SUITE = "benchlint-expectations.json"


@dataclass(frozen=True)
class ExportResult:
    out: Path
    manifest: Manifest
    report: Report
    """The audit of the source."""


class FailedAuditError(AuditError):
    """Nothing was exported, because the audit in `report` did not pass."""

    def __init__(self, report: Report) -> None:
        super().__init__(
            f"nothing was exported, because the audit did not pass ({severity_counts(report.findings)}). "
            "Mend the findings, or force the export."
        )
        self.report = report


def write_export(benchmark: SourcedBenchmark, report: Report, out: Path, force: bool) -> ExportResult:
    """`out` appears whole or not at all, and replaces only an untouched earlier export."""
    if not report.ok and not (force and benchmark.items):
        raise FailedAuditError(report)
    if any(path.resolve().is_relative_to(out.resolve()) for path in benchmark.paths):
        raise AuditError(f"{out} holds the source itself. Choose another --out.")
    configs, names = divide(benchmark), export_names(benchmark)
    with new_folder(out, replacing=is_untouched_export(out)) as folder:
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
            "README.md": export_card(benchmark, report, configs, str(names.combined), folder),
            SUITE: json.dumps(export_suite(benchmark, configs, str(names.name)), ensure_ascii=False, indent=2) + "\n",
            FILE_NAME: "".join(f"{line}\n" for line in export_profile(benchmark, configs)),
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
        manifest = Manifest(
            benchlint=version(),
            audit=report.verdict.lower(),
            items=len(benchmark.items),
            rejected=len(benchmark.rejected),
            data_hash=data_hash(benchmark),
            group=names.name if tasks else None,
            configs={config.name: {split: len(rows) for split, rows in config.rows.items()} for config in configs},
            sources=[{"name": part.entry.path.name, "sha256": part.sha256} for part in benchmark.parts],
            files=file_hashes(folder),
        )
        write_file(folder / MANIFEST, manifest.as_json())
    return ExportResult(out, manifest, report)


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
