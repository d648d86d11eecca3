"""Values as a profile writes them."""

import json
from collections.abc import Mapping
from typing import Any


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        return (
            "{ "
            + ", ".join(
                f"{key if key.isidentifier() and key.isascii() else toml_value(key)} = {toml_value(entry)}"
                for key, entry in value.items()
            )
            + " }"
        )
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
