"""The sections of a profile. A field's name is its TOML key."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from checks._catalog import BUILT_IN, Catalog
from checks._core import AuditError, Check, Design, Expectation, Kind, Severity, Translation

FILE_NAME = "benchlint.toml"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Columns:
    question: str | None = None
    context: str | None = None
    choices: str | tuple[str, ...] | None = None
    distractors: str | tuple[str, ...] | None = None
    answer: str | None = None
    id: str | None = None
    subset: str | None = None
    split: str | None = None
    language: str | None = None
    document: str | None = None
    domain: str | None = None
    modality: str | None = None
    facet: str | None = None
    axis: str | None = None
    answer_base: Literal[0, 1] | None = None
    answer_encoding: Literal["index", "letter", "label", "text"] | None = None
    kind: Kind | None = None
    ragged: bool | None = None
    bookkeeping: tuple[str, ...] | None = None


@dataclass(frozen=True)
class ReadingOptions:
    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    skip_copies: bool | None = None
    copies: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise AuditError("delimiter must be one character, and no quote or line break.")
        try:
            codecs.lookup(self.encoding or "utf-8")
            b"    ".decode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise AuditError(f"{self.encoding!r} is no text encoding. Try utf-8, utf-16, cp949 or cp1251.") from None


@dataclass(frozen=True)
class SourceSpec:
    path: str
    language: str | None = None
    subset: str | None = None
    split: str | None = None
    id_pattern: str | None = None
    columns: Columns = Columns()
    reading: ReadingOptions = ReadingOptions()
    keys: str | None = None

    def __post_init__(self) -> None:
        try:
            re.compile(self.id_pattern or "")
        except re.error as error:
            raise AuditError(f"id_pattern is no regular expression: {error}.") from None


@dataclass(frozen=True)
class Waiver:
    fingerprint: str
    reason: str

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise AuditError("a waiver needs a reason.")


@dataclass(frozen=True)
class Export:
    name: str | None = None
    combined: str | None = None


@dataclass(frozen=True)
class Profile:
    origin: str | None = None
    catalog: Catalog = BUILT_IN
    columns: Columns = Columns()
    reading: ReadingOptions = ReadingOptions()
    sources: tuple[SourceSpec, ...] = ()
    design: Design = field(default_factory=Design)
    translation: Translation = field(default_factory=Translation)
    words: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    checks: Mapping[str, Check] = field(default_factory=dict)
    severities: Mapping[str, Severity] = field(default_factory=dict)
    waivers: tuple[Waiver, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    export: Export = Export()


Section = TypeVar("Section", Columns, ReadingOptions)


def overlay(base: Section, top: Section) -> Section:
    """`base`, with whatever `top` sets."""
    changes: dict[str, Any] = {name: value for name, value in vars(top).items() if value is not None}
    return replace(base, **changes)
