"""A shard as a stream of blocks of text. Whatever cannot be read is recorded, and the rest is still searched."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from checks._core import AuditError, Block, column_key

_BLOCK, _OVERLAP = 2**19, 2**15
"""Characters. A longer text is cut into blocks that overlap, so that no item is cut in all of them."""
_LONGEST_RECORD = 2**28
_IDS = {"id", "source"} | {
    column_key(name + end) for name in ("source_doc", "doc", "document", "source") for end in ("_id", "_ids")
}
_TOKENS = frozenset(map(column_key, ("input_ids", "token_ids", "tokens", "ids")))
_PACKED = re.compile(r"\.(?:gz|bz2|xz|zstd?)$")
_OTHER = re.compile(rb"PK\x03\x04|%PDF|version https://git-lfs|.{257}ustar", re.DOTALL)


@dataclass
class Reader:
    records: int = 0
    characters: int = 0
    with_ids: int = 0
    tokens: int = 0
    fault: str | None = None
    """The first thing that went wrong."""

    def blocks(self, path: Path) -> Iterator[Block]:
        try:
            with ExitStack() as stack:
                yield from self._blocks(path, stack)
        except Exception as error:  # Each decompressor and reader has errors of its own.
            self._spoilt(getattr(error, "strerror", None) or str(error) or type(error).__name__)
        # A token is at least half a character, so this little text is only the records' metadata.
        if self.tokens > 2 * self.characters:
            self._spoilt("it holds token ids in place of text; decode them first")
        if self.records and not self.characters:
            self._spoilt("no record holds any text")

    def _spoilt(self, why: str) -> None:
        self.fault = self.fault or why

    def _blocks(self, path: Path, stack: ExitStack) -> Iterator[Block]:
        stream, name = _unpacked(stack.enter_context(path.open("rb")), stack), Path(_PACKED.sub("", path.name))
        head = stream.peek(512)[:512].removeprefix(codecs.BOM_UTF8)
        if _OTHER.match(head):
            raise AuditError("an archive, a PDF or a Git LFS pointer, not text")
        if head.startswith((b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")) or name.suffix in (".parquet", ".arrow"):
            yield from self._records(enumerate(_arrow_rows(stream, head), 1))
        elif name.suffix.lower() in (".jsonl", ".ndjson", ".json") or head.startswith(b'{"'):
            whole = name.suffix.lower() == ".json" and re.match(rb"\s*(?:\[|\{\s*\n)", head)
            yield from self._records(_json_document(stream) if whole else self._json_lines(stream))
        else:
            yield from self._text(
                stream, name.stem, "utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            )

    def _json_lines(self, stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
        parse = json.JSONDecoder(strict=False).decode
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_RECORD), b""), 1):
            try:
                yield number, parse(line.decode().lstrip("\ufeff"))
            except (ValueError, RecursionError):
                if line.strip():
                    self._spoilt(f"line {number} is not JSON in UTF-8")
                    yield number, line.decode(errors="replace")

    def _records(self, records: Iterable[tuple[int, Any]]) -> Iterator[Block]:
        """Every field is searched, since an item may stand in a chat's messages or in columns of its own."""
        for number, record in records:
            texts: list[str] = []
            ids: list[tuple[str, str]] = []
            self._gather(record, texts, ids)
            self.records += 1
            self.with_ids += bool(ids)
            text = "\n".join(texts)
            for start in range(0, max(1, len(text) - _OVERLAP), _BLOCK - _OVERLAP):
                yield Block(number, text[start : start + _BLOCK], tuple(ids))

    def _text(self, stream: IO[bytes], stem: str, encoding: str) -> Iterator[Block]:
        reader, line, tail = io.TextIOWrapper(stream, encoding, "surrogateescape"), 1, ""
        while fresh := reader.read(_BLOCK):
            if bad := re.search("[\0\udc80-\udcff]", fresh):
                self._spoilt(f"line {line + (tail + fresh[: bad.start()]).count(chr(10))} is not text in UTF-8")
            yield Block(line, text := tail + fresh, (("file name", stem),), by_line=True)
            self.characters += len(fresh)
            self.records = line + text.count("\n") - text.endswith("\n")
            line, tail = line + text.count("\n", 0, -_OVERLAP), text[-_OVERLAP:]

    def _gather(self, value: Any, texts: list[str], ids: list[tuple[str, str]]) -> None:
        """Collect a record's values and ids, and count the characters of its text."""
        if isinstance(value, str):
            texts.append(value)
            self.characters += len(value)
        elif isinstance(value, dict):
            for name, inner in value.items():
                self._field(name, inner, texts, ids)
        elif isinstance(value, list | tuple):
            for inner in value:
                self._gather(inner, texts, ids)
        elif isinstance(value, bytes):
            self._gather(value.decode(errors="ignore"), texts, ids)
        elif value is not None:
            texts.append(str(value))

    def _field(self, name: str, value: Any, texts: list[str], ids: list[tuple[str, str]]) -> None:
        key = column_key(name)
        if key in _TOKENS and isinstance(value, list) and value and isinstance(value[0], int):
            self.tokens += len(value)
        elif key in _IDS:
            for one in value if isinstance(value, list) else [value]:
                if isinstance(one, str | int) or (isinstance(one, float) and one.is_integer()):
                    texts.append(one if isinstance(one, str) else str(int(one)))
                    ids.append(("id" if key == "id" else name, texts[-1].strip()))
                    if " " in texts[-1]:  # Words, and so text as well as an id.
                        self.characters += len(texts[-1])
                else:
                    self._gather(one, texts, ids)
        else:
            if key in ("meta", "metadata") and isinstance(value, str) and value.startswith("{"):
                with suppress(ValueError):  # Tables often keep it as a string of JSON.
                    value = json.loads(value)
            # Options are sometimes the names in a mapping, with a mark as each one's value.
            if " " in name:
                texts.append(name)
            self._gather(value, texts, ids)


def _unpacked(stream: io.BufferedReader, stack: ExitStack) -> Any:
    """Content decides, since extensions are often wrong."""
    head = stream.peek(8)
    for mark, unpack in ((b"\x1f\x8b", gzip.open), (b"BZh", bz2.open), (b"\xfd7zXZ", lzma.open)):
        if head.startswith(mark):
            return stack.enter_context(io.BufferedReader(unpack(stream), 2**16))
    if head.startswith(b"\x28\xb5\x2f\xfd"):
        import pyarrow as pa

        return stack.enter_context(io.BufferedReader(pa.CompressedInputStream(stream, "zstd"), 2**16))
    return stream


def _json_document(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    if len(data := stream.read(_LONGEST_RECORD)) == _LONGEST_RECORD:
        raise AuditError("one JSON value of over 256 MiB cannot be streamed; convert it to JSON Lines")
    document = json.loads(data, strict=False)
    yield from enumerate(document if isinstance(document, list) else [document], 1)


def _arrow_rows(stream: IO[bytes], head: bytes) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if head.startswith(b"ARROW1"):
        file = pa.ipc.open_file(stream)
        batches = map(file.get_batch, range(file.num_record_batches))
    elif head.startswith(b"\xff"):
        batches = pa.ipc.open_stream(stream)
    else:
        batches = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False).iter_batches(256, use_threads=False)
    for batch in batches:
        yield from batch.to_pylist()
