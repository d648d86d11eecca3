"""Bytes to text, saying which encoding was used."""

import codecs
import re
from dataclasses import dataclass

from audit._sources.records import Note
from checks._core import AuditError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_HINT = "Save the file as UTF-8, or set [reading] encoding."
_STRAY = re.compile("[\udc80-\udcff]")
_COMMON_KOREAN = set("이다는의에을를가은고하지로한기서사도것리자대시인수어나정그으있적무문구들제일전부과와해")


@dataclass(frozen=True)
class DecodedText:
    exact: str
    """Encodes back to the same bytes: a byte that does not decode is kept as a surrogate."""
    encoding: str
    mark: bytes = b""
    guessed: bool = False

    def readable(self) -> tuple[str, list[Note]]:
        """The text, of the same length as `exact`, and what had to be guessed."""
        notes = []
        if self.guessed:
            notes.append(Note("encoding", "note", f"the file is not UTF-8, and was read as {self.encoding}.", _HINT))
        first = None if self.exact.isascii() else _STRAY.search(self.exact)
        if first is None:
            return self.exact, notes
        text, strays = _STRAY.subn(
            lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"), self.exact
        )
        at = first.start()
        message = (
            f"{strays:,} stray byte{'s' * (strays > 1)} in {self.encoding} text, read as cp1252: "
            f"0x{ord(first[0]) - 0xDC00:02x} in {text[max(0, at - 15) : at + 15]!r}."
        )
        return text, [
            *notes,
            Note("stray-bytes", "warning", message, f"Retype the character. {_HINT}", text.count("\n", 0, at) + 1),
        ]

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding, "surrogateescape")


def decode(data: bytes, declared: str | None = None) -> DecodedText:
    mark, encoding = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", declared))
    guessed = False
    if encoding is None and b"\0" in data[:4000]:
        encoding, guessed = _wide(data[:4000]), True
    if encoding is None:
        try:
            return DecodedText(data.decode("utf-8"), "utf-8")
        except UnicodeDecodeError:
            encoding = _legacy(data)
            guessed = encoding != "utf-8"
    try:
        errors = "strict" if declared and not mark else "surrogateescape"
        return DecodedText(data[len(mark) :].decode(encoding, errors), encoding, mark, guessed)
    except UnicodeError as error:
        raise AuditError(f"the file is not {encoding} text ({error}). {_HINT}") from None


def _wide(start: bytes) -> str | None:
    """UTF-16 without a mark has its zero bytes on one side."""
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 20 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    if even + odd > 3:
        raise AuditError("this is not a text file. Check its extension.")
    return None


def _legacy(data: bytes) -> str:
    # Whole runs of high bytes with the byte after them, which a two-byte encoding may need.
    runs = [match[0] for match, _ in zip(re.finditer(rb"[\x80-\xff]+[\x00-\x7f]?", data), range(50_000), strict=False)]
    sample = b" ".join(runs)

    def foreign(encoding: str) -> str:
        return re.sub("[\0-\x7f]", "", sample.decode(encoding, "replace"))

    unicode = foreign("utf-8")
    if unicode.count("\ufffd") <= len(unicode) / 2:
        return "utf-8"
    korean = foreign("cp949")
    hangul = [mark for mark in korean if "가" <= mark <= "힣" and len(mark.encode("euc-kr", "ignore")) == 2]
    usual = len(hangul) < 200 or sum(mark in _COMMON_KOREAN for mark in hangul) > 0.2 * len(hangul)
    if len(hangul) > 0.6 * len(korean) and korean.count("\ufffd") <= 0.02 * len(korean) and usual:
        return "cp949"
    words = re.findall("[А-яЁё]{3,}", sample.decode("cp1251", "replace"))
    letters, high = "".join(words), len(foreign("latin-1"))
    vowels = sum(mark in "аеёиоуыэюя" for mark in letters.lower())
    if (
        len(letters) > 0.5 * high
        and 0.3 * len(letters) < vowels < 0.6 * len(letters)
        and sum(word[1:].islower() or word.isupper() for word in words) > 0.8 * len(words)
    ):
        return "cp1251"
    if high <= 3:
        return "utf-8"
    if high < 1.5 * len(runs):
        return "cp1252"
    raise AuditError(f"the file is not UTF-8, UTF-16, CP949, CP1251 or CP1252 text. {_HINT}")
