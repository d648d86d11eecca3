"""The items of a finding as marked pieces of text, for the HTML report."""

import re
from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance import Indel

from checks._core import Item, letter

Pieces = list[str]
"""Plain and marked stretches in turn, starting with a plain one."""
_LONGEST = 1200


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


def _card(item: Item, other: Item | None) -> dict[str, Any]:
    translated = other is not None and other.language != item.language

    def marked(text: str, counterpart: str | None) -> Pieces:
        text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
        if counterpart is None or (not translated and text == counterpart):
            return [text]
        return (_translated if translated else _against)(text, counterpart[:_LONGEST])

    def rival(at: int, choice: str) -> str | None:
        if other is None or (not translated and choice in other.choices):
            return None
        return other.choices[at] if at < len(other.choices) else ""

    options = [
        (letter(at), at in item.keys, marked(choice, rival(at, choice))) for at, choice in enumerate(item.choices)
    ]
    return {
        "head": " · ".join(filter(None, [item.id, item.subset, item.split, item.language])),
        "lang": item.language,
        "context": marked(item.context, other.context if other else None),
        "question": marked(item.question, other.question if other else None),
        "options": options + [("=", True, [answer]) for answer in item.answers[:3]],
    }


def cards(items: Sequence[Item], compare: bool) -> list[dict[str, Any]]:
    if compare and len(items) > 1:
        return [_card(items[0], items[1]), _card(items[1], items[0])]
    return [_card(item, None) for item in items[:1]]
