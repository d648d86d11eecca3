"""Compressed files and archives."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple

from audit._sources.formats import limits
from checks._core import AuditError

COMPRESSED = re.compile(r"\.(?:gz|gzip|bz2|xz|zstd?|lz4)$", re.IGNORECASE)
ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz))?)$", re.IGNORECASE)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, RuntimeError)


class Codec(NamedTuple):
    name: str
    magic: bytes
    open: Callable[[IO[bytes]], Any]
    compress: Callable[[bytes], bytes]


def _arrow_codec(name: str, magic: bytes) -> Codec:
    def opened(stream: IO[bytes]) -> Any:
        import pyarrow as pa

        return pa.CompressedInputStream(stream, name)

    def compress(data: bytes) -> bytes:
        import pyarrow as pa

        return bytes(pa.compress(data, name, asbytes=True))

    return Codec(name, magic, opened, compress)


_CODECS = (
    Codec("gzip", b"\x1f\x8b", gzip.open, lambda data: gzip.compress(data, mtime=0)),
    Codec("bzip2", b"BZh", bz2.open, bz2.compress),
    Codec("xz", b"\xfd7zXZ\0", lzma.open, lzma.compress),
    _arrow_codec("zstd", b"\x28\xb5\x2f\xfd"),
    _arrow_codec("lz4", b"\x04\x22\x4d\x18"),
)


def codec_of(data: bytes) -> Codec | None:
    return next((codec for codec in _CODECS if data.startswith(codec.magic)), None)


def decompressed(data: bytes) -> bytes:
    """The data itself, if it is not compressed."""
    if (codec := codec_of(data)) is None:
        return data
    chunks, size = [], 0
    try:
        with codec.open(BytesIO(data)) as stream:
            while chunk := stream.read(2**23):
                size += len(chunk)
                limits.check_unpacked(len(data), size)
                chunks.append(chunk)
    except _DAMAGE as error:
        raise AuditError(f"the {codec.name} data is damaged ({error}). Copy or download it again.") from None
    return b"".join(chunks)


def archive_members(path: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes | None]]:
    """Each file in a zip or tar archive, with its content if it is wanted."""
    packed, unpacked = path.stat().st_size, 0
    try:
        for name, size, read in _zipped(path) if path.suffix.lower() == ".zip" else _tarred(path):
            if wanted(name):
                unpacked += size
                limits.check_unpacked(packed, unpacked)
                yield name, read()
            else:
                yield name, None
    except _DAMAGE as error:
        raise AuditError(f"the archive cannot be opened ({error}). Unpack it, or download it again.") from None


_Entries = Iterator[tuple[str, int, Callable[[], bytes]]]


def _zipped(path: Path) -> _Entries:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                yield entry.filename, entry.file_size, partial(archive.read, entry)


def _tarred(path: Path) -> _Entries:
    with tarfile.open(path) as archive:
        for entry in archive:
            if entry.isfile() and (stream := archive.extractfile(entry)):
                yield entry.name.removeprefix("./"), entry.size, stream.read


def rezipped(data: bytes, changes: Mapping[str, Callable[[bytes], bytes]]) -> bytes:
    """A zip archive with some of its files changed."""
    if not data.startswith(b"PK"):
        raise AuditError("a tar archive cannot be rewritten. Unpack it first.")
    out = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        for entry in old.infolist():
            content = old.read(entry)
            new.writestr(entry, changes[entry.filename](content) if entry.filename in changes else content)
    return out.getvalue()
