"""Items as marked pieces of text, for the audit's page and the reviewer's."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from rapidfuzz.distance import Indel

from checks._core import Item, letter

Pieces = list[str]
"""Plain and marked stretches in turn, starting with a plain one."""
_LONGEST_COMPARED = 20_000
_QUOTED = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)+'|"(?:[^"\\]|\\.)+")""")


def _against(text: str, other: str) -> Pieces:
    """Mark the words that the other text lacks."""
    own, theirs = (re.findall(r"\w+|\W", side) for side in (text, other))
    pieces, end = [], 0
    for block in Indel.editops(own, theirs).as_matching_blocks():
        pieces += ["".join(own[end : block.a]), "".join(own[block.a : block.a + block.size])]
        end = block.a + block.size
    return ["", *pieces] if pieces[0] else pieces[1:]


def _translated(text: str, other: str) -> Pieces:
    """Across languages every word differs, so mark numbers that the other side lacks, and text left as it was."""
    if text == other and re.search(r"[^\W\d]{3}", text):
        return ["", text]
    theirs, pieces = {re.sub(r"\D", "", number) for number in re.findall(r"\d+(?:[.,]\d+)*", other)}, [""]
    for at, piece in enumerate(re.split(r"(\d+(?:[.,]\d+)*)", text)):
        if at % 2 and re.sub(r"\D", "", piece) not in theirs:
            pieces += [piece, ""]
        else:
            pieces[-1] += piece
    return pieces


def excerpts(message: str, evidence: Mapping[str, Any]) -> list[str]:
    """What to mark for a finding: its own excerpt, or else the character, or the texts, that its message names."""
    if evidence.get("excerpt"):
        return [str(evidence["excerpt"])]
    if code := re.search(r"U\+([0-9A-F]{4,5})\b", message):
        return [chr(int(code[1], 16))]
    found = []
    for quoted in _QUOTED.findall(message):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            found.append(ast.literal_eval(quoted).strip("…"))
    return found


def _showing(text: str, faults: Sequence[str]) -> Pieces:
    # A short excerpt such as `6` is marked only where it stands alone.
    wanted = [
        rf"(?<!\w){re.escape(one)}(?!\w)" if len(one) < 4 and one.isascii() and one.isalnum() else re.escape(one)
        for one in faults
        if one
    ]
    return re.split(f"({'|'.join(wanted)})", text, flags=re.IGNORECASE) if wanted else [text]


def card(item: Item, other: Item | None = None, faults: Sequence[str] = (), remark: str = "") -> dict[str, Any]:
    """The whole item. Beside `other` its differences are marked, and otherwise the `faults`."""
    translated = other is not None and other.language != item.language

    def marked(text: str, counterpart: str | None) -> Pieces:
        if (
            counterpart is None
            or (not translated and text == counterpart)
            or len(text + counterpart) > _LONGEST_COMPARED
        ):
            return _showing(text, faults)
        return (_translated if translated else _against)(text, counterpart)

    def rival(at: int, choice: str) -> str | None:
        if other is None or (not translated and choice in other.choices):
            return None
        return other.choices[at] if at < len(other.choices) else ""

    options = [
        (letter(at), at in item.keys, marked(choice, rival(at, choice))) for at, choice in enumerate(item.choices)
    ]
    return {
        "head": " · ".join(
            filter(None, [str(item.location), item.id if item.own_id else None, item.subset, item.split, item.language])
        ),
        "remark": remark,
        "lang": item.language,
        "context": marked(item.context, other.context if other else None),
        "question": marked(item.question, other.question if other else None),
        "options": options + [("=", True, _showing(answer, faults)) for answer in item.answers],
    }
