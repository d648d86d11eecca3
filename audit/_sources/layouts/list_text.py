"""Lists and mappings that stand inside a string."""

import ast
import json
import re
import warnings
from typing import Any

from audit._sources.records import Written, dump_json

_NUMBERS = re.compile(r"\[\s*-?\d[\d.]*(?:\s+-?\d[\d.]*)+\s*\]")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)


def parse_list(text: str) -> Any:
    """A list or mapping inside a string, as JSON, Python or numpy prints it; None if it is not one."""
    text = text.strip()
    if text[:1] + text[-1:] not in ("[]", "{}", "()"):
        return None
    try:
        return json.loads(text, parse_float=Written, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            # numpy prints no commas, and Python would join its neighbouring strings into one.
            if text[0] == "[" and not _STRING.sub("", text[1:-1]).strip():
                return [ast.literal_eval(piece) for piece in _STRING.findall(text)]
            if _NUMBERS.fullmatch(text):
                return text[1:-1].split()
            value = ast.literal_eval(re.sub(r"array\((\[.*?\]),\s*dtype=[^)]+\)", r"\1", text, flags=re.DOTALL))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return list(value) if isinstance(value, list | tuple) else value if isinstance(value, dict) else None


def list_text(value: Any, model: str) -> str:
    """A list or mapping, printed in the manner of `model`."""
    try:
        json.loads(model, strict=False)
    except ValueError:
        as_numpy = isinstance(value, list) and not re.search(r"""['"\d]\s*,\s*['"\d-]""", model)
        return (
            f"[{' '.join(map(repr, value))}]" if as_numpy else repr(dict(value) if isinstance(value, dict) else value)
        )
    return dump_json(value, model)
