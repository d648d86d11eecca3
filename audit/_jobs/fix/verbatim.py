"""Items whose text `fix` never rewrites, because its whitespace or its look may be what they ask about."""

import re

from audit._sources import SourcedBenchmark
from audit._sources.formats import read_bytes
from audit._sources.formats.packing import archive_members, decompressed
from audit._sources.formats.rewrite_excel import rich_rows
from checks._core import Benchmark, Item, Location, grouped, per_benchmark
from checks._text.normal import tidy

_INDENTED_LINE = re.compile(r"^[ \t]+\S", re.MULTILINE)
_DEEP_INDENT = re.compile(r"\s*?(?:\t| {4})")
_CODE = re.compile(r"[=;{}]|\w\(|\w\[|\b(?:return|pass|yield|break)\b")
_ABOUT_CHARACTERS = re.compile(
    r"""[\w"')\]]\.\w+\(|\b(?:print\w*|len|repr|str|format)\(|\\[tu]\b|"""
    r"(?i:\b(?:white ?space|spaces|indent\w*|padd\w+|unicode|пробел\w*)\b)|공백"
)
_OFFSET = re.compile(r"(?:start|offset|span)\w*': ['\[]*\d", re.IGNORECASE)
_OPEN_BLOCK = re.compile(r"(?:[)\]\w]:|[{;]|\"\"\"|''')[ \t]*\r?\n\s*\Z")


def texts_of(item: Item) -> tuple[str, ...]:
    return (item.context, item.question, *item.choices, *item.answers)


def trimming_merges(item: Item) -> bool:
    """Whether the item may be about the very thing that tidying removes, such as indentation."""
    return len(set(item.choices)) > len(set(map(tidy, item.choices)))


def _edges_may_matter(text: str) -> bool:
    if text == text.strip():
        return False
    if "\n" in text.strip() and _INDENTED_LINE.search(text):
        return True
    if text != text.lstrip() and _DEEP_INDENT.match(text) and not text.endswith(" "):
        return True
    return bool(_CODE.search(text)) and (text.startswith("  ") or bool(_OPEN_BLOCK.search(text)))


@per_benchmark
def rich_text(benchmark: Benchmark) -> dict[Location, str]:
    """The rows of workbooks that have several fonts in a cell, each with a description of those cells."""
    assert isinstance(benchmark, SourcedBenchmark)
    found: dict[Location, str] = {}
    sheets = (part for part in benchmark.parts if part.table.format == "xlsx")
    for (path, member), parts in grouped(sheets, lambda part: (part.entry.path, part.table.member)).items():
        data = dict(archive_members(path, member.__eq__))[member] if member else read_bytes(path)
        for part, rich in zip(parts, rich_rows(decompressed(data or b""), [part.table for part in parts]), strict=True):
            records = (record for record in part.table.records if record.line in rich)
            found |= {Location(part.shown, record.row, record.line): rich[record.line or 0] for record in records}
    return found


def why_verbatim(benchmark: SourcedBenchmark, item: Item) -> str | None:
    if trimming_merges(item):
        return "options differ only in whitespace or Unicode form"
    if any(map(_edges_may_matter, texts_of(item))):
        return "their whitespace may be the indentation of code"
    if _ABOUT_CHARACTERS.search(item.question) and any(text != tidy(text) for text in texts_of(item)):
        return "they may ask about the very characters"
    if item.context != tidy(item.context) and _OFFSET.search(repr(dict(item.fields))):
        return "a column may count the characters of their passage"
    return "they hold rich text, such as superscripts" if item.location in rich_text(benchmark) else None
