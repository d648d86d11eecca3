"""Writing a benchmark as a Hub dataset with harness tasks, and proving that it reads back."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from audit._files import new_folder, write_file
from audit._jobs.card.section import gather_evidence, integrity_section
from audit._jobs.card.text import with_section
from audit._jobs.card.write import save_card
from audit._jobs.export.card import card_metadata, export_card, export_remarks
from audit._jobs.export.companion_files import CompanionFiles, companion_files
from audit._jobs.export.configs import Config, divide, export_names, with_combined
from audit._jobs.export.features import arrow_schema, is_stored
from audit._jobs.export.harness import task_files
from audit._jobs.export.manifest import Manifest, file_hashes, is_untouched_export
from audit._jobs.export.settings import export_profile, export_suite
from audit._profile import FILE_NAME, Columns, Profile
from audit._reports.common import severity_counts, version
from audit._reports.report import Report
from audit._sources import SourcedBenchmark, load_sources
from audit._sources.discovery.source import MANIFEST
from checks._core import AuditError, listed
from checks._text.comparable import data_hash

SUITE = "benchlint-expectations.json"


@dataclass(frozen=True)
class ExportResult:
    out: Path
    manifest: Manifest
    report: Report
    """The audit of the source."""
    notices: tuple[str, ...] = ()


class FailedAuditError(AuditError):
    """Nothing was exported, because the audit in `report` did not pass."""

    def __init__(self, report: Report) -> None:
        super().__init__(
            f"nothing was exported, because the audit did not pass ({severity_counts(report.findings)}). "
            "Mend the findings, or force the export."
        )
        self.report = report


def write_export(
    benchmark: SourcedBenchmark, report: Report, out: Path, force: bool, release: str | None
) -> ExportResult:
    """`out` appears whole or not at all, and replaces only an untouched earlier export."""
    if release is not None and not (release.strip() and release.isprintable()):
        raise AuditError("--version must be a line of text, such as 1.2.")
    if not report.ok and not (force and benchmark.items):
        raise FailedAuditError(report)
    if any(path.resolve().is_relative_to(out.resolve()) for path in benchmark.paths):
        raise AuditError(f"{out} holds the source itself. Choose another --out.")
    configs, names = divide(benchmark), export_names(benchmark)
    evidence, companions = gather_evidence(benchmark), companion_files(benchmark)
    with new_folder(out, replacing=is_untouched_export(out)) as folder:
        _write_tables(folder, configs)
        verify(folder, configs)
        metadata = card_metadata(benchmark, with_combined(configs, str(names.combined)), folder)
        card = export_card(benchmark, configs, metadata, release)
        tasks = task_files(configs, str(names.name), release or 1)
        suite = export_suite(benchmark, configs, str(names.name))
        for name, text in tasks.items():
            write_file(folder / "lm_eval" / name, text)
        write_file(folder / SUITE, json.dumps(suite, ensure_ascii=False, indent=2) + "\n")
        save_card(folder, card)
        copied = _copy(companions, folder, configs)
        write_file(folder / FILE_NAME, "".join(f"{line}\n" for line in export_profile(benchmark, configs, copied)))
        exported = data_hash(load_sources([folder], None))
        section = integrity_section(report, evidence, export_remarks(benchmark), exported=exported)
        save_card(folder, with_section(card, section))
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
            version=release,
            json_columns={config.name: config.json_columns for config in configs if config.json_columns},
        )
        write_file(folder / MANIFEST, manifest.as_json())
    return ExportResult(out, manifest, report, (*evidence.notices, *_notices(manifest, companions)))


def _write_tables(folder: Path, configs: Sequence[Config]) -> None:
    for config in configs:
        (folder / config.name).mkdir()
        for split, rows in config.rows.items():
            try:
                pq.write_table(pa.Table.from_pylist(rows, arrow_schema(config.features)), folder / config.path(split))
            except UnicodeError:
                raise AuditError(
                    f"{config.name} holds broken Unicode, which Parquet cannot store. See text-damage."
                ) from None


def _copy(companions: CompanionFiles, folder: Path, configs: Sequence[Config]) -> list[str]:
    """Returns what was copied. The export's own files win, and a task reads every Parquet file in its folder."""
    copied, subsets = [], {config.name for config in configs}
    for name, path in companions.files.items():
        is_split = name.endswith(".parquet") and name.rpartition("/")[0] in subsets
        if not ((folder / name).exists() or is_split or name in (FILE_NAME, MANIFEST)):
            write_file(folder / name, path.read_bytes())
            copied.append(name)
    return copied


def _notices(manifest: Manifest, companions: CompanionFiles) -> Iterator[str]:
    if columns := sorted({column for own in manifest.json_columns.values() for column in own}):
        yield f"Stored as JSON text, since no one type holds all their values: {listed(columns, 12)}."
    if companions.not_copied:
        yield f"Named, but missing, hidden or outside the source's folder, and so not copied: {listed(companions.not_copied)}."


def verify(folder: Path, configs: Sequence[Config]) -> None:
    """Compare every cell with what was meant, and every item, decoded afresh, with the source's."""
    for config in configs:
        for split, rows in config.rows.items():
            path = folder / config.path(split)
            if not is_stored(pq.read_table(path), rows):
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
