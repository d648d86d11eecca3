"""The text of PDF, DOCX and HWPX files."""

import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from audit._sources.formats.limits import check_file, check_unpacked
from checks._core import AuditError, missing_extra

LIBRARIES = {".pdf": "pypdfium2", ".docx": "docx", ".hwpx": "hwpx"}


def require_library(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in LIBRARIES and not find_spec(LIBRARIES[suffix]):
        raise missing_extra(f"Reading a {suffix} file", "documents")


def office_text(path: Path) -> str:
    require_library(path)
    check_file(path)
    suffix = path.suffix.lower()
    try:
        if suffix == ".pdf":
            return _pdf_text(path)
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        return _docx_text(path) if suffix == ".docx" else _hwpx_text(path)
    except AuditError:
        raise
    except Exception as error:  # Each library has errors of its own, and lets those of its XML parser through.
        raise AuditError(f"it could not be opened as a {suffix} file: {error}") from None


def _pdf_text(path: Path) -> str:
    import pypdfium2

    with pypdfium2.PdfDocument(path) as document:
        text = "\n".join(page.get_textpage().get_text_bounded() for page in document)
    # PDFium marks a word that was hyphenated at the end of a line.
    return text.replace("\x02", "").replace("\ufffe", "").replace("\r\n", "\n")


def _docx_text(path: Path) -> str:
    import docx

    return "\n\n".join(filter(str.strip, _blocks(docx.Document(str(path)))))


def _blocks(container: Any) -> Iterator[str]:
    for block in container.iter_inner_content():
        if hasattr(block, "rows"):
            yield from (" | ".join(" ".join(_blocks(cell)) for cell in row.cells) for row in block.rows)
        else:
            yield block.text


def _hwpx_text(path: Path) -> str:
    from hwpx import TextExtractor

    with TextExtractor(path) as extractor:
        return str(extractor.extract_text(paragraph_separator="\n\n"))
