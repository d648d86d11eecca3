"""The JSON in a written reply."""

import json
import re
from typing import Any

from checks._asking.replies import split_trace
from checks._core import Reply

_MOST_TRIES = 20


def json_in(reply: Reply) -> Any:
    """The first whole object or list, whatever fence or remark stands around it. None if there is none."""
    if reply.error is not None or reply.refused:
        return None
    text = split_trace(reply.text)[0]
    for start in list(re.finditer(r"\{|\[(?=\s*[{\]])", text))[:_MOST_TRIES]:
        try:
            return json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
        except (ValueError, RecursionError):
            continue
    return None
