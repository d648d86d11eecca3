"""The one error that users see, and the phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class AuditError(Exception):
    """The job could not be done. The message gives the place, the cause and a next step."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """Name the nearest of `known`, or list them if none is near."""
    names = sorted(known)
    if nearest := get_close_matches(word, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:40])}{', …' if len(names) > 40 else ''}."


def missing_extra(purpose: str, extra: str) -> AuditError:
    return AuditError(f"{purpose} needs the '{extra}' extra. In a clone of benchlint, run: pip install '.[{extra}]'")
