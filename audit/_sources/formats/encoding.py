"""Bytes to text, saying which encoding was used."""

import codecs
import json
import re
from typing import NamedTuple

import chardetng_py

from audit._sources.records import Note
from checks._core import AuditError

_HINT = "Save the file as UTF-8, or set [reading] encoding."
_CODE_PAGES = {"EUC-KR": "cp949", "Shift_JIS": "cp932", "Big5": "cp950", "windows-874": "cp874"}
"""The detector uses the web's names, which stand for these code pages."""


class DecodedText(NamedTuple):
    text: str
    encoding: str
    guessed: bool

    @property
    def notes(self) -> list[Note]:
        if not self.guessed:
            return []
        foreign = re.search(r"[^\0-\x7f]", self.text)
        at = foreign.start() if foreign else 0
        message = f"the file is not UTF-8, and was read as {self.encoding}: {self.text[max(0, at - 15) : at + 15]!r}."
        return [Note("encoding", "note", message, f"Check that this is right. {_HINT}")]


def decode(data: bytes, declared: str | None = None) -> DecodedText:
    # A byte-order mark states the encoding. Like a browser, the detector is asked only where nothing does.
    name: str = json.detect_encoding(data)
    if name == "utf-8":
        name = declared or chardetng_py.detect(data, allow_utf8=True)
    encoding = codecs.lookup(_CODE_PAGES.get(name, name)).name
    try:
        return DecodedText(data.decode(encoding), encoding, guessed=not declared and not encoding.startswith("utf"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        what = f"the file is not {encoding} text" if declared else f"the file is neither UTF-8 nor {encoding} text"
        raise AuditError(f"{what} (byte 0x{data[error.start]:02x} on line {line}). {_HINT}") from None
