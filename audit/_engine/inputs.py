"""Opening what the checks are handed besides the benchmark."""

import os
from collections.abc import Sequence
from typing import Any

from audit._corpus import open_corpus
from audit._files import PathLike
from audit._models import open_encoder, open_model
from audit._responses.answers import read_responses
from audit._sources.documents import read_documents
from checks._core import AuditError, Encoder, Inputs, Model, Progress, silent


def as_model(model: Model | str | None, base_url: str | None, progress: Progress) -> Model | None:
    """`model` is a SPEC, or an object of the caller's own."""
    if isinstance(model, str):
        return open_model(model, base_url, progress)
    if base_url:
        raise AuditError("--base-url needs --model openai:NAME.")
    return model


def open_inputs(
    *,
    seed: int = 0,
    limit: int | None = None,
    model: Model | str | None = None,
    base_url: str | None = None,
    encoder: Encoder | str | None = None,
    responses: Any = None,
    documents: Any = None,
    corpus: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Inputs:
    """`responses` and `documents` are paths, or tables in memory."""
    if limit is not None and limit < 1:
        raise AuditError(f"limit is {limit}, but must be 1 or more.")
    if scheduler and corpus is None:
        raise AuditError("--scheduler needs --corpus.")
    return Inputs(
        seed=seed,
        limit=limit,
        responses=None if responses is None else read_responses(responses),
        documents=None if documents is None else read_documents(documents),
        corpus=None if corpus is None else open_corpus(os.fspath(corpus), scheduler, progress),
        model=as_model(model, base_url, progress),
        encoder=open_encoder(encoder, progress) if isinstance(encoder, str) else encoder,
    )


def open_panel(models: Sequence[Model | str], base_url: str | None, progress: Progress) -> list[Model]:
    specs = list(dict.fromkeys(model for model in models if isinstance(model, str)))
    if base_url and not any(spec.startswith("openai:") for spec in specs):
        raise AuditError("--base-url needs --model openai:NAME.")
    opened = [open_model(spec, base_url if spec.startswith("openai:") else None, progress) for spec in specs]
    return [*opened, *(model for model in models if not isinstance(model, str))]
