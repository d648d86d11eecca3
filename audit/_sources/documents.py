"""Source documents: files that are named by id, or a table with `id` and `text`."""

import glob
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from audit._samples import SAMPLES
from audit._sources.formats import data_suffix, read_bytes
from audit._sources.formats.encoding import decode
from audit._sources.formats.office import LIBRARIES, office_text
from audit._sources.plain_tables import PlainTable, cell, file_table, memory_table, table_files
from checks._core import AuditError, UnreadFile, column_key, grouped, listed
from checks._text.normal import tidy

_TEXTS = (".txt", ".md", ".markdown", ".text")
_IDS, _BODIES = ("id", "source_doc_id", "doc_id", "document_id"), ("text", "content")
_SUBSETS = ("subset", "category", "topic", "subject")
_OLDER_FORMATS = {".hwp": ".hwpx", ".doc": ".docx", ".rtf": ".docx", ".odt": ".docx"}


class Document(NamedTuple):
    id: str
    text: str
    subset: str | None = None
    """Its topmost folder, or its row's cell."""


@dataclass
class DocumentSet:
    documents: dict[str, Document] = field(default_factory=dict)
    unread: list[UnreadFile] = field(default_factory=list)
    """`holds_data` marks those that are documents, and gave no text."""


def read_documents(source: Any) -> dict[str, str]:
    """`source` is a path, a table in memory, or a mapping from id to text."""
    found = read_document_set(source)
    for one in (one for one in found.unread if one.holds_data):
        logging.getLogger("benchlint").warning("Not read: %r: %s", one.file, one.reason)
    return {name: document.text for name, document in found.documents.items()}


def read_document_set(source: Any) -> DocumentSet:
    if isinstance(source, str | os.PathLike):
        found, name = _from_path(os.fspath(source)), str(source)
    else:
        rows = [{"id": key, "text": text} for key, text in source.items()] if isinstance(source, Mapping) else source
        found, name = DocumentSet(_joined(_from_table(memory_table(rows)))), "the table"
    if not found.documents:
        causes = listed([f"{one.file}: {one.reason}" for one in found.unread], 3)
        advice = "Give a folder of .txt, .md, .pdf, .docx or .hwpx files, or a table with id and text."
        raise AuditError(f"{name} holds no documents. {causes or advice}")
    return found


def _from_path(source: str) -> DocumentSet:
    path = SAMPLES / "heritage-documents.jsonl" if source == "sample:heritage-documents" else Path(source).expanduser()
    files = [file for file in _files(path) if not data_suffix(file.name)]
    found = _from_files(path if path.is_dir() else _common_folder(files), files)
    if not path.is_dir() and any(file.suffix.lower() in (*_TEXTS, *LIBRARIES, *_OLDER_FORMATS) for file in files):
        return found
    parts: list[Document] = []
    for file in table_files(source if "://" in source else path):
        try:
            parts += _from_table(file_table(file, ("id", "text")))
        except AuditError:
            if not found.documents.keys() - {"README"}:  # Beside the texts, a table may be a mere index.
                raise
            found.unread.append(UnreadFile(str(file), "it is no table of documents, with id and text."))
    found.documents |= _joined(parts)
    return found


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        matches = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
        return sorted(filter(Path.is_file, matches))
    files = filter(Path.is_file, path.rglob("*"))
    return sorted(
        file for file in files if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    )


def _common_folder(files: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([file.parent for file in files]) if files else ".")


def _joined(parts: Iterable[Document]) -> dict[str, Document]:
    """Rows that share an id are the parts of one document."""
    return {
        name: own[0]._replace(text="\n\n".join(part.text for part in own))
        for name, own in grouped(parts, lambda part: part.id).items()
    }


def _from_files(folder: Path, files: Sequence[Path]) -> DocumentSet:
    texts = [file for file in files if file.suffix.lower() in _TEXTS]
    others = [file for file in files if file.suffix.lower() in LIBRARIES]
    found = DocumentSet()
    for file, name in _ids(folder, texts, texts).items():
        if name in found.documents:
            raise AuditError(f"{file}: another file has the id {name!r} too. Keep one.")
        try:
            found.documents[name] = Document(name, decode(read_bytes(file)).text, _subset(folder, file))
        except AuditError as error:
            raise AuditError(f"{file}: {error}") from None
    for file, name in _ids(folder, others, [*texts, *others]).items():
        if name in found.documents:
            found.unread.append(UnreadFile(str(file), f"the document {name!r} was read from another file."))
            continue
        try:
            if not (text := office_text(file)).strip():
                raise AuditError("it has no text. If it is a scan, run text recognition on it first.")
            found.documents[name] = Document(name, text, _subset(folder, file))
        except AuditError as error:
            found.unread.append(UnreadFile(str(file), str(error), holds_data=True))
    for file in sorted({*files} - {*texts, *others}):
        newer = _OLDER_FORMATS.get(file.suffix.lower())
        reason = f"its format is not read. Save it as {newer}." if newer else "it is no document."
        found.unread.append(UnreadFile(str(file), reason, holds_data=bool(newer)))
    return found


def _ids(folder: Path, files: Sequence[Path], rivals: Sequence[Path]) -> dict[Path, str]:
    """A file's id is its name without the extension, or its path where a rival has that name too."""
    stems = Counter(file.stem for file in rivals)
    return {
        file: tidy(file.stem if stems[file.stem] == 1 else file.relative_to(folder).with_suffix("").as_posix())
        for file in files
    }


def _subset(folder: Path, file: Path) -> str | None:
    first, *rest = file.relative_to(folder).parts
    return first if rest else None


def _from_table(table: PlainTable) -> Iterator[Document]:
    for record in table.records:
        values = {column_key(name): value for name, value in record.values.items()}
        name, body, subset = (
            next((values[key] for key in map(column_key, names) if key in values), None)
            for names in (_IDS, _BODIES, _SUBSETS)
        )
        if record.error or not cell(name) or values.keys().isdisjoint(_BODIES):
            raise AuditError(f"{table.place(record)}: {record.error or 'a document needs an id and a text.'}")
        for part in body if isinstance(body, list) and body else [body]:
            yield Document(tidy(cell(name)), cell(part), tidy(cell(subset)) or None)
