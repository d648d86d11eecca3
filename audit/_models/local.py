"""`hf:` models, run here with transformers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from audit._models import packing
from audit._models.backend import Stream
from audit._models.packing import Job, Tokens
from audit._models.weights import quiet_transformers, revision
from checks._asking.replies import split_trace
from checks._core import AuditError, Prompt, Reply, digest, grouped

_REPLY_TOKENS = 32
_REASONING_TOKENS = 2048
_PROMPTS_AT_ONCE = 4096


class LocalBackend:
    methods = ("letter", "text", "reply")

    def __init__(self, name: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        half = self._device == "cuda" and torch.cuda.is_bf16_supported()
        self._dtype = torch.bfloat16 if half else torch.float32
        self._budget = 512 if self._device == "cpu" else 2048
        self._name = str(Path(name).expanduser()) if name.startswith("~") else name
        self.identity: Mapping[str, str] = {
            "name": f"hf:{name}",
            "revision": revision(name),
            "dtype": str(self._dtype).removeprefix("torch."),
        }

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        """SourcedBenchmark on first use, so that a fully cached run never waits for weights."""
        from transformers import AutoModelForCausalLM, AutoTokenizer

        quiet_transformers()
        # Several GPUs can share a model that is too large for one.
        spread = {"device_map": "auto"} if torch.cuda.device_count() > 1 else {}
        try:
            tokenizer = AutoTokenizer.from_pretrained(self._name)
            model = AutoModelForCausalLM.from_pretrained(self._name, dtype=self._dtype, **spread)
        except (OSError, ValueError, KeyError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise AuditError(
                f"{self.identity['name']} could not be loaded as a causal language model: {cause}"
            ) from None
        return tokenizer, (model if spread else model.to(self._device)).eval()

    @cached_property
    def _can_pack(self) -> bool:
        return packing.can_pack(self._loaded[1])

    def _setting(self, name: str) -> int:
        return getattr(self._loaded[1].config.get_text_config(), name, None) or 2**31

    def _too_long(self, size: int) -> Reply | None:
        most = self._setting("max_position_embeddings")
        return Reply(error=f"a prompt needs {size:,} tokens, and the model takes {most:,}") if size > most else None

    def stream(self, prompts: Sequence[Prompt]) -> Stream:
        scored = sorted(
            (at for at, prompt in enumerate(prompts) if prompt.continuations), key=lambda at: prompts[at].text
        )
        for start in range(0, len(scored), _PROMPTS_AT_ONCE):
            yield from self._score({at: prompts[at] for at in scored[start : start + _PROMPTS_AT_ONCE]})
        written = (at for at, prompt in enumerate(prompts) if not prompt.continuations)
        for room, group in grouped(written, lambda at: _room(prompts[at])).items():
            yield from self._write({at: prompts[at] for at in group}, room)

    def _score(self, prompts: dict[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        tokenizer, model = self._loaded
        jobs: list[Job] = []
        owners: list[tuple[int, int]] = []
        for at, prompt in prompts.items():
            # As in lm-evaluation-harness, a continuation's tokens are what it adds to the prompt's.
            context, *wholes = tokenizer([prompt.text, *(prompt.text + text for text in prompt.continuations)])[
                "input_ids"
            ]
            if refusal := self._too_long(max(map(len, wholes)) - 1):
                yield at, refusal
                continue
            stem = tuple(context)
            for place, (whole, text) in enumerate(zip(wholes, prompt.continuations, strict=True)):
                targets = tuple(whole[len(stem) :] or tokenizer(text, add_special_tokens=False)["input_ids"])
                jobs.append(Job(stem + targets[:-1], targets))
                owners.append((at, place))
        windowed = any(len(job.tokens) >= self._setting("sliding_window") for job in jobs)
        score = packing.score_packed if self._can_pack and not windowed else packing.score_padded
        known: dict[int, dict[int, float]] = {}
        for index, value in score(model, jobs, self._budget):
            at, place = owners[index]
            (found := known.setdefault(at, {}))[place] = value
            if len(found) == len(prompts[at].continuations):
                yield at, Reply(scores=tuple(found[place] for place in sorted(found)))

    def _chat(self, prompt: Prompt) -> Tokens:
        tokenizer = self._loaded[0]
        messages = prompt.messages()
        if not tokenizer.chat_template:
            return tuple(tokenizer("\n\n".join(message["content"] for message in messages))["input_ids"])
        text = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=False, enable_thinking=prompt.reasoning
        )
        return tuple(tokenizer(text, add_special_tokens=False)["input_ids"])

    def _write(self, prompts: dict[int, Prompt], room: int) -> Iterator[tuple[int, Reply]]:
        tokenizer, model = self._loaded
        rows: list[tuple[int, Tokens]] = []
        for at, prompt in prompts.items():
            tokens = self._chat(prompt)
            if refusal := self._too_long(len(tokens) + (prompt.max_tokens or _REPLY_TOKENS)):
                yield at, refusal
            else:
                rows.append((at, tokens))
        pad = next(token for token in (tokenizer.pad_token_id, tokenizer.eos_token_id, 0) if token is not None)
        for batch in packing.by_length([tokens for _, tokens in rows], 8 * self._budget):
            chosen = [rows[row] for row in batch]
            width = len(chosen[0][1])
            padded = [([pad] * (width - len(tokens)), tokens) for _, tokens in chosen]
            with torch.inference_mode():
                output = model.generate(
                    input_ids=torch.tensor([[*gap, *tokens] for gap, tokens in padded], device=model.device),
                    attention_mask=torch.tensor(
                        [[0] * len(gap) + [1] * len(tokens) for gap, tokens in padded], device=model.device
                    ),
                    max_new_tokens=min(
                        room,
                        self._setting("max_position_embeddings") - width,
                    ),
                    do_sample=False,
                    pad_token_id=pad,
                    logits_processor=[_Sampler([prompts[at] for at, _ in chosen])],
                )
            for (at, _), text in zip(
                chosen, tokenizer.batch_decode(output[:, width:], skip_special_tokens=True), strict=True
            ):
                answer, trace = split_trace(text)
                yield at, Reply(answer, trace=trace)


def _room(prompt: Prompt) -> int:
    """The most tokens that the model may write."""
    if prompt.reasoning:
        return _REASONING_TOKENS + (prompt.max_tokens or 0)
    return prompt.max_tokens or _REPLY_TOKENS


class _Sampler:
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
