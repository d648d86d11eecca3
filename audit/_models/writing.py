"""Letting a local model write a batch of replies.

It writes a few tokens at a time. A row that has ended then leaves the batch, so that its reply can be saved at once and
costs nothing while the longer ones go on.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch

from audit._models.packing import Tokens, cache_argument
from checks._core import Prompt, digest

_LOOP_TOKENS = 96
_LOOP_TURNS = 3
_STEPS_BETWEEN_LOOKS = 8


class Written(NamedTuple):
    text: str
    has_ended: bool
    is_looping: bool = False


class Writer:
    def __init__(self, tokenizer: Any, model: Any, keeps_cache: bool) -> None:
        """Not every architecture can go on from a key-value cache that rows were taken out of."""
        self._tokenizer, self._model, self._keeps_cache = tokenizer, model, keeps_cache
        self._pad = next(token for token in (tokenizer.pad_token_id, tokenizer.eos_token_id, 0) if token is not None)
        declared = model.generation_config.eos_token_id
        self._ends = {*(declared if isinstance(declared, list) else [declared]), tokenizer.eos_token_id} - {None}

    def write(self, rows: Sequence[Tokens], prompts: Sequence[Prompt], room: int) -> Iterator[tuple[int, Written]]:
        """Each row's index and its reply of at most `room` tokens, as it ends."""
        width, device = max(map(len, rows)), self._model.device
        tokens = torch.tensor([[*[self._pad] * (width - len(row)), *row] for row in rows], device=device)
        starts = torch.tensor([width - len(row) for row in rows], device=device)
        samplers, live, cache = list(map(_Sampler, prompts)), list(range(len(rows))), None
        while live:
            done = tokens.shape[1] - width
            # Without a cache the rows are read again at every look, so the looks must grow rarer.
            steps = min(room - done, _STEPS_BETWEEN_LOOKS + (done if cache is None else 0))
            tokens, cache = self._go_on(tokens, starts[live], [samplers[row] for row in live], cache, steps)
            going = []
            for place, (row, written) in enumerate(zip(live, tokens[:, width:].tolist(), strict=True)):
                found = self.read(prompts[row], written)
                if found.has_ended or found.is_looping or len(written) >= room:
                    yield row, found
                else:
                    going.append(place)
            if going and len(going) < len(live):
                tokens = tokens[going]
                if cache is not None:
                    cache.reorder_cache(torch.tensor(going, device=device))
            live = [live[place] for place in going]

    def _go_on(self, tokens: Any, starts: Any, samplers: list["_Sampler"], cache: Any, steps: int) -> tuple[Any, Any]:
        """The rows with some more tokens, and their cache."""
        from transformers import Cache

        def sample(_: Any, scores: Any) -> Any:
            return torch.stack([sampler(own) for sampler, own in zip(samplers, scores, strict=True)])

        kept = {} if cache is None else {cache_argument(self._model): cache}
        with torch.inference_mode():
            output = self._model.generate(
                input_ids=tokens,
                attention_mask=(torch.arange(tokens.shape[1], device=tokens.device) >= starts[:, None]).long(),
                max_new_tokens=steps,
                do_sample=False,
                pad_token_id=self._pad,
                eos_token_id=sorted(self._ends) or None,
                logits_processor=[sample],
                cache_implementation=None,
                use_cache=True,
                return_dict_in_generate=True,
                **kept,
            )
        caches = (part for part in output.values() if self._keeps_cache and isinstance(part, Cache))
        return output.sequences, next(caches, None)

    def read(self, prompt: Prompt, tokens: list[int]) -> Written:
        """A reply also ends where its JSON is complete."""
        text = self._tokenizer.decode(tokens, skip_special_tokens=True)
        if not self._ends.isdisjoint(tokens):
            return Written(text, has_ended=True)
        if prompt.reply_schema and (whole := _whole_json(text)):
            return Written(whole, has_ended=True)
        return Written(text, has_ended=False, is_looping=not prompt.temperature and is_looping(tokens))


class _Sampler:
    """Samples by adding Gumbel noise before the greedy pick.

    Each row has its own generator, so a reply depends on its prompt and run number, not on its batch.
    """

    def __init__(self, prompt: Prompt) -> None:
        self._temperature = prompt.temperature
        self._generator = torch.Generator().manual_seed(int(digest(prompt.text, str(prompt.run)), 16) >> 1)

    def __call__(self, scores: Any) -> Any:
        if not self._temperature:
            return scores
        noise = torch.empty(len(scores)).exponential_(generator=self._generator).log()
        return scores / self._temperature - noise.to(scores.device)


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
