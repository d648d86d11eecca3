"""What steers a local model while it writes."""

import json
from collections.abc import Sequence
from typing import Any

import torch

from checks._core import Prompt, digest

_LOOP_TOKENS = 96
_LOOP_TURNS = 3
_STEPS_BETWEEN_LOOKS = 8


class Sampler:
    """Samples by adding Gumbel noise before the greedy pick.

    Each row has its own generator, so a reply depends on its prompt and run number, not on its batch.
    """

    def __init__(self, prompts: list[Prompt]) -> None:
        self._rows = [
            (row, prompt.temperature, torch.Generator().manual_seed(int(digest(prompt.text, str(prompt.run)), 16) >> 1))
            for row, prompt in enumerate(prompts)
            if prompt.temperature > 0
        ]

    def __call__(self, _: Any, scores: Any) -> Any:
        for row, temperature, generator in self._rows:
            noise = torch.empty(scores.shape[1]).exponential_(generator=generator).log()
            scores[row] = scores[row] / temperature - noise.to(scores.device)
        return scores


class EarlyEnd:
    """Ends a row whose JSON is complete, or that is caught in a loop. Either would hold up its whole batch."""

    def __init__(self, prompts: Sequence[Prompt], tokenizer: Any, start: int, ends: set[int]) -> None:
        self._prompts, self._tokenizer, self._start, self._ends = prompts, tokenizer, start, ends
        self.complete: dict[int, str] = {}
        self.looping: set[int] = set()

    def __call__(self, tokens: Any, _: Any, **__: Any) -> Any:
        if (tokens.shape[1] - self._start) % _STEPS_BETWEEN_LOOKS == 0:
            for row, written in enumerate(tokens[:, self._start :].tolist()):
                if row not in self.complete and row not in self.looping and self._ends.isdisjoint(written):
                    self._look(row, written)
        rows = range(len(self._prompts))
        return torch.tensor([row in self.complete or row in self.looping for row in rows], device=tokens.device)

    def _look(self, row: int, written: list[int]) -> None:
        prompt = self._prompts[row]
        if prompt.reply_schema and (text := _whole_json(self._tokenizer.decode(written, skip_special_tokens=True))):
            self.complete[row] = text
        elif not prompt.temperature and is_looping(written):
            self.looping.add(row)


def _whole_json(text: str) -> str | None:
    """The value that the text opens with, if that is closed."""
    text = text.lstrip().removeprefix("```json").lstrip()
    try:
        return text[: json.JSONDecoder().raw_decode(text)[1]] if text.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def is_looping(tokens: Sequence[int]) -> bool:
    """Whether it ends in one stretch, said over and over."""
    for period in range(1, len(tokens) // _LOOP_TURNS + 1):
        tail = tokens[-max(_LOOP_TOKENS, _LOOP_TURNS * period) :]
        if len(tail) >= _LOOP_TOKENS and tail[period:] == tail[:-period]:
            return True
    return False
