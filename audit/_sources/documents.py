"""Source documents: a folder of texts named by id, or a table with `id` and `text`."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from audit._samples import SAMPLES
from audit._sources.formats import read_bytes
from audit._sources.formats.encoding import decode
from audit._sources.plain_tables import PlainTable, cell, file_table, memory_table, table_files
from checks._core import AuditError, column_key, grouped
from checks._text.normal import tidy

_TEXTS = (".txt", ".md", ".markdown", ".text")
_IDS, _BODIES = ("id", "source_doc_id", "doc_id", "document_id"), ("text", "content")


def read_documents(source: Any) -> dict[str, str]:
    """`source` is a path, a table in memory, or a mapping from id to text."""
    if isinstance(source, str | os.PathLike):
        documents, name = _from_path(os.fspath(source)), str(source)
    else:
        rows = [{"id": key, "text": text} for key, text in source.items()] if isinstance(source, Mapping) else source
        documents, name = _joined(_from_table(memory_table(rows))), "the table"
    if not documents:
        raise AuditError(f"{name} holds no documents. Give a folder of .txt or .md files, or a table with id and text.")
    return documents


def _from_path(source: str) -> dict[str, str]:
    path = SAMPLES / "heritage-documents.jsonl" if source == "sample:heritage-documents" else Path(source).expanduser()
    documents = _from_folder(path) if path.is_dir() else {}
    parts: list[tuple[str, str]] = []
    for file in table_files(source if "://" in source else path):
        try:
            parts += _from_table(file_table(file, ("id", "text")))
        except AuditError:
            if not documents.keys() - {"README"}:  # Beside the texts, a table may be a mere index.
                raise
    return documents | _joined(parts)


def _joined(parts: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Rows that share an id are the parts of one document."""
    return {name: "\n\n".join(text for _, text in own) for name, own in grouped(parts, lambda part: part[0]).items()}


def _from_folder(folder: Path) -> dict[str, str]:
    """A file's id is its name without the extension, or its path where several files have that name."""
    paths = [
        path.relative_to(folder)
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _TEXTS
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    documents, stems = {}, Counter(path.stem for path in paths)
    for path in paths:
        name = tidy(path.stem if stems[path.stem] == 1 else path.with_suffix("").as_posix())
        if name in documents:
            raise AuditError(f"{folder / path}: another file has the id {name!r} too. Keep one.")
        try:
            documents[name] = decode(read_bytes(folder / path)).text
        except AuditError as error:
            raise AuditError(f"{folder / path}: {error}") from None
    return documents


def _from_table(table: PlainTable) -> Iterator[tuple[str, str]]:
    for record in table.records:
        values = {column_key(name): value for name, value in record.values.items()}
        name, body = (next((key for key in map(column_key, names) if key in values), None) for names in (_IDS, _BODIES))
        if record.error or not name or not body or not cell(values[name]):
            raise AuditError(f"{table.place(record)}: {record.error or 'a document needs an id and a text.'}")
        for part in values[body] if isinstance(values[body], list) and values[body] else [values[body]]:
            yield tidy(cell(values[name])), cell(part)
