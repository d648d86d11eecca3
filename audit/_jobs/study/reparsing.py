"""Reading the stored replies again, with today's parser."""

import re

import numpy as np
import pandas as pd

from checks._asking.replies import is_refusal, parse_reply
from checks._core import AuditError, count, letter

_OTHER = {"A": "B", "B": "A"}
_HAS_A_LABEL = re.compile(r"(?<![^\W_])[ABАБВ](?![a-zа-я])")


def reparsed(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The frame with fresh readings, and what changed."""
    if (frame["reply"] == "").all():
        raise AuditError("--reparse needs a `reply` column, which these responses lack.")
    readings = {text: _reading(text) for text in set(frame["reply"])}
    choice, counted = frame["reply"].map(readings), _counted_choices(frame)
    # The table lacks the options, so a reply that quoted one keeps its reading. So does a provider's refusal.
    is_quoting = (choice == "") & ~frame["reply"].map(lambda text: bool(_HAS_A_LABEL.search(text) or is_refusal(text)))
    by_provider = (frame["outcome"] == "refusal") & frame["reply"].str.match("HTTP |the provider ")
    unplaced = (choice != "") & (counted == "")
    fresh = ~(is_quoting | by_provider | unplaced)
    declined = np.where(frame["reply"].map(is_refusal), "refusal", "unparsed")
    new = frame.assign(
        choice=choice.where(fresh, frame["choice"]),
        counted=(choice == counted).astype(float).where(choice != "").where(fresh, frame["counted"]),
        outcome=frame["outcome"].where(~fresh, np.where(choice != "", "answer", declined)),
    )
    changed = int((new["counted"].fillna(-1) != frame["counted"].fillna(-1)).sum())
    note = f"Reading the replies again changed {count(changed, 'response')}; the table itself is as it was."
    if lost := int(unplaced.sum()):
        note += f" {lost:,} kept their reading, since no row shows which option of their vignette is counted."
    return new, note


def _reading(reply: str) -> str:
    return "" if (place := parse_reply(reply, 2)) is None else letter(place)


def _counted_choices(frame: pd.DataFrame) -> pd.Series:
    """The letter of the counted pole. Where a table lacks it, any scored row of the vignette shows it."""
    shown = frame["choice"].where(frame["counted"] == 1, frame["choice"].map(_OTHER)).where(frame["counted"].notna())
    shown = frame["counted_choice"].where(frame["counted_choice"] != "", shown.where(shown.isin(list(_OTHER))))
    is_reversed = frame["order"] == "reversed"
    as_original = shown.where(~is_reversed, shown.map(_OTHER))
    order = frame["order"].replace("reversed", "original")
    alike = as_original.groupby([frame["item_id"], frame["language"], order])
    inferred = alike.transform("first").where(alike.transform("nunique") == 1)
    return shown.fillna(inferred.where(~is_reversed, inferred.map(_OTHER))).fillna("")
