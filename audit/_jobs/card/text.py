"""Editing a dataset card as text. A round trip through YAML would drop comments and turn `1.10` into `1.1`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from checks._core import AuditError

START, END = "<!-- benchlint:start -->", "<!-- benchlint:end -->"
_CODE_OR_MARKER = re.compile(
    rf"^ {{0,3}}(?P<fence>```|~~~)[^`\n]*\n.*?^ {{0,3}}(?P=fence)|`[^`\n]+`|(?P<marker>{START}|{END})",
    re.DOTALL | re.MULTILINE,
)


def section_span(card: str) -> tuple[int, int] | None:
    """Where the marked section stands. Markers that are quoted as code are the author's own text."""
    marks = [match for match in _CODE_OR_MARKER.finditer(card) if match["marker"]]
    if not marks:
        return None
    if [match["marker"] for match in marks] != [START, END]:
        raise AuditError(f"the card must have one {START} followed by one {END}, or neither.")
    return marks[0].start(), marks[1].end()


def with_section(card: str, section: str) -> str:
    """Replace the marked section, or add it at the end."""
    newline = "\r\n" if "\r\n" in card else "\n"
    section = section.replace("\n", newline)
    if span := section_span(card):
        return card[: span[0]] + section + card[span[1] :]
    return card + (newline * (2 - card.endswith("\n")) if card else "") + section + newline


def with_metadata(front: str, body: str, metadata: Mapping[str, Any]) -> str:
    """A card whose YAML has these top-level keys replaced, and every other line of `front` as it was."""

    def kept() -> Iterator[str]:
        inside = False
        for line in front.lstrip("\ufeff").strip().splitlines()[1:-1]:
            if key := re.match(r"""["']?(\w[\w-]*)["']?\s*:""", line):
                inside = key[1] in metadata
            if not inside or line.startswith("#"):
                yield f"{line}\n"

    return f"---\n{''.join(kept())}{yaml.safe_dump(dict(metadata), allow_unicode=True, sort_keys=False)}---\n{body}"
