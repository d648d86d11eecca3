"""Drafting a benchmark from documents."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from audit._api.arguments import flattened, from_files
from audit._corpus import open_corpus
from audit._engine.inputs import as_model
from audit._files import PathLike, paths_among, protect, report_format, write_file
from audit._profile import Profile, load_profile
from audit._sources.documents import read_document_set
from checks._core import AuditError, Model, Progress, silent
from checks._text.language import language_code

if TYPE_CHECKING:
    from audit._jobs.draft.result import DraftResult


def draft(
    documents: Any,
    model: Model | str | None = None,
    out: PathLike | None = None,
    *,
    judge: Model | str | None = None,
    base_url: str | None = None,
    judge_base_url: str | None = None,
    items: int | None = None,
    kind: Literal["choice", "open", "both"] = "choice",
    per_passage: int = 2,
    max_calls: int | None = None,
    language: str | None = None,
    existing: Any = None,
    corpus: PathLike | None = None,
    template: PathLike | None = None,
    dry_run: bool = False,
    profile: PathLike | None = None,
    seed: int = 0,
    progress: Progress = silent,
    reports: PathLike | Sequence[PathLike] = (),
) -> DraftResult:
    """Let the teacher `model` draft items from `documents`, and write those that pass every gate to the folder `out`."""
    from audit._jobs.draft import run
    from audit._jobs.draft.formats import render_draft
    from audit._jobs.draft.rounds import Order
    from audit._jobs.draft.teacher import Brief, read_template
    from audit._jobs.draft.write import require_free

    if kind not in ("choice", "open", "both"):
        raise AuditError(f"kind is {kind!r}, but must be choice, open or both.")
    if any(number is not None and number < 1 for number in (items, per_passage, max_calls)):
        raise AuditError("--items, --per-passage and --max-calls must each be 1 or more.")
    if language and not language_code(language):
        raise AuditError(f"--language is {language!r}, but must be a code such as en, ko or ru.")
    if not dry_run and (model is None or out is None):
        raise AuditError("give --model SPEC and --out DIR, or --dry-run.")
    formats = {path: report_format(path) for path in paths_among(*flattened([reports]))}
    earlier = None if existing is None else from_files(existing, None, "--existing")
    protect(formats, [*paths_among(documents, template), *(earlier.paths if earlier else ())])
    protect(paths_among(out), paths_among(documents, existing))
    if out is not None and not dry_run:
        require_free(Path(out))
    brief = Brief(kind, per_passage, read_template(Path(template)) if template else None)
    order = Order(brief, items, max_calls, load_profile(os.fspath(profile)) if profile else Profile(), seed)
    name = str(documents) if paths_among(documents) else "the table"
    training = None if corpus is None else open_corpus(os.fspath(corpus), None, progress)
    code = language_code(language) if language else None
    result, passages = run.prepare(name, read_document_set(documents), training, code, order)
    if dry_run:
        result = replace(result, estimate=run.estimate(passages, order, judge is not None))
    else:
        teacher, judging = _open_models(model, judge, base_url, judge_base_url, progress)
        assert teacher and out
        result = run.draft_to(Path(out), result, passages, order, teacher, judging, earlier)
    for path, format in formats.items():
        write_file(path, render_draft(result, format))
    return result


def _open_models(
    teacher: Model | str | None,
    judge: Model | str | None,
    base_url: str | None,
    judge_url: str | None,
    progress: Progress,
) -> tuple[Model | None, Model | None]:
    """`base_url` serves both, unless the judge has an address of its own."""
    is_served = [isinstance(spec, str) and spec.startswith("openai:") for spec in (teacher, judge)]
    if judge_url and not is_served[1]:
        raise AuditError("--judge-base-url needs --judge openai:NAME.")
    only_the_judges = is_served == [False, True]
    first = as_model(teacher, None if only_the_judges else base_url, progress)
    if judge == teacher and not judge_url:  # Local weights are loaded once.
        return first, first
    return first, as_model(judge, (judge_url or base_url) if is_served[1] else None, progress)
