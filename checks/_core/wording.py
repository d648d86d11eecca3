"""How messages show values, counts and lists."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def quote(text: object, width: int = 60) -> str:
    """A value as a message shows it: on one line, and cut if long."""
    shown = repr(text)
    return shown if len(shown) <= width else f"{shown[: width - 2]}…{shown[-1]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[object], most: int = 5) -> str:
    shown = ", ".join(map(str, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def letter(position: int) -> str:
    return chr(ord("A") + position) if position < 26 else str(position + 1)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Name the nearest of `known`, or list them if none is near."""
    names = sorted(known)
    if nearest := get_close_matches(word, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:40])}{', …' if len(names) > 40 else ''}."


def split_names(given: str | Iterable[str] | None) -> list[str]:
    """Names from a flag that may be repeated, and whose values may each list several."""
    entries = [given] if isinstance(given, str) else given or ()
    return [name for entry in entries for name in entry.replace(",", " ").split()]
