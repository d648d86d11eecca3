"""Scores from the log-probabilities that a server returns."""

import math
import re
from collections.abc import Sequence
from typing import Any

_SPECIAL_TOKEN = re.compile(r"<.+>|\[[A-Z]+\]")


def letter_scores(choice: dict[str, Any], letters: Sequence[str]) -> tuple[float, ...] | None:
    """Each letter's log-probability as the reply's first token. None if that token is no letter."""
    try:
        first = next(entry for entry in choice["logprobs"]["content"] if _bare(entry["token"]))
        chances = [
            sum(math.exp(top["logprob"]) for top in first["top_logprobs"] if _bare(top["token"]) == name)
            for name in letters
        ]
    except (LookupError, TypeError, AttributeError, StopIteration, OverflowError):
        return None
    if _bare(first["token"]) not in letters or not any(chances):
        return None
    return tuple(math.log(chance) if chance else -math.inf for chance in chances)


def _bare(token: str) -> str:
    return token.strip(" \n\t*([.):▁Ġ")


def echoed_score(logprobs: Any, text: str, continuation: str) -> float:
    """The continuation's log-probability. Raises `ValueError` if the prompt was not echoed."""
    starts = logprobs["text_offset"]
    begin = _text_before(logprobs.get("tokens") or [], text) + len(text)
    spans = zip(starts, [*starts[1:], math.inf], logprobs["token_logprobs"], strict=True)
    scores = [float(score) for start, end, score in spans if end > begin and start < begin + len(continuation)]
    if not scores or starts[0] != 0 or len(starts) < 2:
        raise ValueError(starts)
    return sum(scores)


def _text_before(tokens: Sequence[str], text: str) -> int:
    """vLLM's offsets count the text of the token that begins a sequence, and any space that the tokenizer adds."""
    special = 0
    while special < len(tokens) and _SPECIAL_TOKEN.fullmatch(tokens[special]) and not text.startswith(tokens[special]):
        special += 1
    has_space = special < len(tokens) and tokens[special].startswith((" ", "▁")) and not text.startswith(" ")
    return sum(map(len, tokens[:special])) + has_space
