"""Source documents: a folder of texts named by id, or a table with `id` and `text`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from audit._samples import SAMPLES
from audit._sources.formats import read_bytes
from audit._sources.formats.encoding import decode
from audit._sources.plain_tables import cell, read_records, table_files
from checks._core import AuditError, column_key
from checks._text.normal import tidy

_TEXTS = (".txt", ".md", ".markdown", ".text")
_IDS, _BODIES = ("id", "source_doc_id", "doc_id", "document_id"), ("text", "content")


def read_documents(source: str) -> dict[str, str]:
    """Rows that share an id are the parts of one document."""
    path = SAMPLES / "heritage-documents.jsonl" if source == "sample:heritage-documents" else Path(source).expanduser()
    documents = _from_folder(path) if path.is_dir() else {}
    parts: dict[str, list[str]] = {}
    for table in table_files(source if "://" in source else str(path)):
        try:
            for name, text in _from_table(table):
                parts.setdefault(name, []).append(text)
        except AuditError:
            if not documents.keys() - {"README"}:  # Beside the texts, a table may be a mere index.
                raise
    documents |= {name: "\n\n".join(texts) for name, texts in parts.items()}
    if not documents:
        raise AuditError(
            f"{source} holds no documents. Give a folder of .txt or .md files, or a table with id and text."
        )
    return documents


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
            documents[name] = decode(read_bytes(folder / path)).readable()[0]
        except AuditError as error:
            raise AuditError(f"{folder / path}: {error}") from None
    return documents


def _from_table(path: Path) -> Iterator[tuple[str, str]]:
    for record in read_records(path, ("id", "text")):
        values = {column_key(name): value for name, value in record.values.items()}
        name, body = (next((key for key in map(column_key, names) if key in values), None) for names in (_IDS, _BODIES))
        if record.error or not name or not body or not cell(values[name]):
            raise AuditError(
                f"{path}:{record.line or record.row}: {record.error or 'a document needs an id and a text.'}"
            )
        for part in values[body] if isinstance(values[body], list) and values[body] else [values[body]]:
            yield tidy(cell(values[name])), cell(part)
