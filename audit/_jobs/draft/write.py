"""The drafted benchmark as a folder, with its card and its record."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from audit._files import new_folder, write_file
from audit._jobs.card.figures import model_name
from audit._jobs.card.filters import ModelFilter
from audit._jobs.card.text import with_metadata
from audit._jobs.card.write import make_card, save_card
from audit._jobs.draft.drafts import Rejection
from audit._jobs.draft.formats import as_record
from audit._jobs.draft.placing import Place
from audit._jobs.draft.result import DraftResult
from audit._jobs.draft.rounds import Drafting
from audit._profile import FILE_NAME
from audit._reports.common import to_json
from audit._reports.markdown import escape
from audit._sources import SourcedBenchmark
from audit._sources.loading import load_sources
from checks._core import AuditError, Inputs, count, listed
from checks._text.language import UNKNOWN

RECORD, REJECTED = "benchlint-draft.json", "benchlint-rejected.jsonl"
_MOST_NAMED = 3
_PROFILE = '[columns]\nanswer_base = 0\nbookkeeping = ["quote"]\n'


def has_our_layout(benchmark: SourcedBenchmark) -> bool:
    """Whether new rows can be added to its files as they are."""
    source, *others = benchmark.sources
    files = {part.shown: part.entry.path for part in benchmark.parts}
    return (
        source.is_folder
        and not others
        and all(file.encoding == "utf-8" for file in benchmark.files)
        and all(
            files[item.location.file].parts[-2:] == (item.subset or source.root.name, f"{item.split}.jsonl")
            and files[item.location.file].parent.parent == source.root
            and {"question", "answer", "category", "source_doc_id"} <= item.fields.keys()
            and (not item.choices or item.fields["answer"] == item.answer)
            for item in benchmark.items
        )
    )


def _hashes(folder: Path) -> dict[str, str]:
    return {
        file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in sorted(folder.rglob("*"))
        if file.is_file() and file != folder / RECORD
    }


def require_free(out: Path) -> None:
    """An earlier draft is replaced only if nothing in it has changed since."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    try:
        is_untouched = json.loads((out / RECORD).read_bytes())["files"] == _hashes(out)
    except (OSError, ValueError, KeyError, TypeError):
        is_untouched = False
    if not is_untouched:
        raise AuditError(f"{out} exists, and is neither empty nor an unchanged draft. Choose another --out.")


def _kept_earlier(out: Path) -> int:
    return int(json.loads((out / RECORD).read_bytes())["kept"]) if (out / RECORD).exists() else 0


def write_folder(
    out: Path,
    result: DraftResult,
    rows: Mapping[Place, Sequence[Mapping[str, Any]]],
    drafting: Drafting,
    extended: SourcedBenchmark | None,
) -> DraftResult:
    require_free(out)
    if result.obstacle and _kept_earlier(out) > result.kept:
        return replace(result, out=None, notices=[*result.notices, f"The earlier draft in {out} was left as it is."])
    with new_folder(out, replacing=True) as folder:
        if rows:
            if extended:
                ignored = shutil.ignore_patterns(".*", RECORD, REJECTED, out.name)
                shutil.copytree(extended.sources[0].root, folder, ignore=ignored, dirs_exist_ok=True)
            for (subset, split), own in rows.items():
                _append(folder / subset / f"{split}.jsonl", own)
            if not (folder / FILE_NAME).exists():
                write_file(folder / FILE_NAME, _PROFILE)
            save_card(folder, _card(folder, result, drafting, extended))
            report = make_card(load_sources([str(folder)], None), Inputs(seed=result.seed), True, (), ()).report
            left = [
                f"Still open, as the {finding.severity} {one.check}: {finding.message}"
                for one in report.results
                for finding in one.findings
                if finding.severity != "note" and not finding.waiver
            ]
            more = ["`benchlint check` shows the rest."] if len(left) > _MOST_NAMED else []
            result = replace(result, notices=[*result.notices, *left[:_MOST_NAMED], *more])
        _append(folder / REJECTED, map(_rejected_row, drafting.rejected))
        write_file(folder / RECORD, to_json(as_record(replace(result, out=None)) | {"files": _hashes(folder)}))
    return result


def _append(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    before = path.read_bytes() if path.exists() else b""
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode("utf-8", "backslashreplace")
    write_file(path, before + (b"\n" if before and not before.endswith(b"\n") else b"") + lines)


def _rejected_row(rejection: Rejection) -> dict[str, Any]:
    draft = rejection.draft
    return {
        "question": draft.question,
        "gate": rejection.gate,
        "reason": rejection.reason,
        "answer": draft.answer,
        "distractors": draft.distractors,
        "quote": draft.quote,
        "source_doc_id": draft.passage.document.id,
    }


def _card(folder: Path, result: DraftResult, drafting: Drafting, extended: SourcedBenchmark | None) -> str:
    configs = [
        {
            "config_name": subset,
            "data_files": [
                {"split": file.stem, "path": f"{subset}/{file.name}"}
                for file in sorted((folder / subset).glob("*.jsonl"), key=lambda file: (file.stem != "test", file))
            ],
        }
        for subset in sorted({file.parent.name for file in folder.glob("*/*.jsonl")})
    ]
    section = "\n\n".join(_provenance(result, drafting)) + "\n"
    if extended and (card := extended.sources[0].card):
        own = {config["config_name"]: config for config in card.metadata.get("configs", [])}
        joined = own | {config["config_name"]: own.get(config["config_name"], {}) | config for config in configs}
        body = f"{card.text[card.body_start :].rstrip()}\n\n{section}"
        return with_metadata(card.text[: card.body_start], body, {"configs": list(joined.values())})
    languages = sorted({draft.passage.language for draft in drafting.kept} - {UNKNOWN})
    metadata = {"language": languages, "annotations_creators": ["machine-generated"], "configs": configs}
    return with_metadata("", f"\n# A drafted benchmark\n\n{section}", metadata)


def _provenance(result: DraftResult, drafting: Drafting) -> Iterator[str]:
    teacher, judge = (escape(model_name(one)) if one else "" for one in (result.teacher, result.judge))
    documents = count(len({draft.passage.document.id for draft in drafting.kept}), "document")
    gates = listed([f"{times:,} by `{gate}`" for gate, times in result.rejected.items()], 99)
    yield "## Model-written items"
    yield (
        f"The teacher {teacher} wrote {count(result.drafted, 'draft')}, of which {result.kept:,} were kept, from {documents}. "
        "These items are model-written. Each has a `quote` that stands in the document that its `source_doc_id` names."
        + (f" The others were rejected: {gates}." if gates else "")
    )
    if result.unverified:
        yield f"**They are unverified**{f' by the judge {judge}' if judge else ''}: {escape(result.unverified)}"
    else:
        yield f"The judge {judge} passed its controls. It found each key supported by its document, and no distractor."
    if result.judge and drafting.judge and drafting.judge.asked_blind:
        dropped = result.rejected.get("choices-only-shortcut", 0)
        yield escape(ModelFilter(result.judge, "auto", drafting.judge.asked_blind, dropped, 0).remark)
