"""`hf:` models, run here with transformers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from audit._models import packing
from audit._models.backend import Stream, is_surely_whole
from audit._models.cpu import use_onednn
from audit._models.packing import Job, Tokens
from audit._models.weights import quiet_transformers, read_config, revision
from audit._models.writing import Writer, Written
from checks._asking.replies import split_trace
from checks._core import AuditError, Prompt, Reply, grouped

_REPLY_TOKENS = 32
_WORDY_TOKENS = 512
_REASONING_TOKENS = 2048
_PROMPTS_AT_ONCE = 4096


class LocalBackend:
    methods = ("letter", "text", "reply")

    def __init__(self, name: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        half = self._device == "cuda" and torch.cuda.is_bf16_supported()
        self._dtype = torch.bfloat16 if half else torch.float32
        self.budget = 512 if self._device == "cpu" else 2048
        self._name = str(Path(name).expanduser()) if name.startswith("~") else name
        self.identity: Mapping[str, str] = {
            "name": f"hf:{name}",
            "revision": revision(name),
            "dtype": str(self._dtype).removeprefix("torch."),
        }

    @cached_property
    def loaded(self) -> tuple[Any, Any]:
        """Loaded on first use, so that a fully cached run never waits for weights."""
        from transformers import AutoModelForCausalLM, AutoTokenizer

        quiet_transformers()
        # Several GPUs can share a model that is too large for one.
        spread = {"device_map": "auto"} if torch.cuda.device_count() > 1 else {}
        try:
            tokenizer = AutoTokenizer.from_pretrained(self._name, trust_remote_code=False)
            model = AutoModelForCausalLM.from_pretrained(
                self._name, dtype=self._dtype, trust_remote_code=False, **spread
            )
        except (OSError, ValueError, KeyError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise AuditError(
                f"{self.identity['name']} could not be loaded as a causal language model: {cause}"
            ) from None
        if self._device == "cpu":
            use_onednn(model)
        return tokenizer, (model if spread else model.to(self._device)).eval()

    @cached_property
    def _can_pack(self) -> bool:
        return not self._has_window_by_place and packing.can_pack(self.loaded[1])

    @cached_property
    def _has_window_by_place(self) -> bool:
        """GPT-Neo's window counts places in the row and not positions, which a small self-test does not show."""
        return any(map(read_config(self._name).get, ("window_size", "attention_chunk_size")))

    def trusts(self, prompt: Prompt, reply: Reply) -> bool:
        if reply.scores is not None:
            return not self._has_window_by_place
        return is_surely_whole(reply, _rooms(prompt)[0])

    def _setting(self, name: str) -> int:
        return getattr(self.loaded[1].config.get_text_config(), name, None) or 2**31

    def too_long(self, size: int) -> Reply | None:
        most = self._setting("max_position_embeddings")
        return Reply(error=f"a prompt needs {size:,} tokens, and the model takes {most:,}") if size > most else None

    def stream(self, prompts: Sequence[Prompt]) -> Stream:
        scored = sorted(
            (at for at, prompt in enumerate(prompts) if prompt.continuations), key=lambda at: prompts[at].text
        )
        for start in range(0, len(scored), _PROMPTS_AT_ONCE):
            yield from self._score({at: prompts[at] for at in scored[start : start + _PROMPTS_AT_ONCE]})
        written = (at for at, prompt in enumerate(prompts) if not prompt.continuations)
        for rooms, group in grouped(written, lambda at: _rooms(prompts[at])).items():
            yield from self._write_whole({at: prompts[at] for at in group}, rooms)

    def _score(self, prompts: dict[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        tokenizer, model = self.loaded
        jobs: list[Job] = []
        owners: list[tuple[int, int]] = []
        for at, prompt in prompts.items():
            # As in lm-evaluation-harness, a continuation's tokens are what it adds to the prompt's.
            context, *wholes = tokenizer([prompt.text, *(prompt.text + text for text in prompt.continuations)])[
                "input_ids"
            ]
            if refusal := self.too_long(max(map(len, wholes)) - 1):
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
        for index, value in score(model, jobs, self.budget):
            at, place = owners[index]
            (found := known.setdefault(at, {}))[place] = value
            if len(found) == len(prompts[at].continuations):
                yield at, Reply(scores=tuple(found[place] for place in sorted(found)))

    def _chat(self, prompt: Prompt) -> str:
        tokenizer, messages = self.loaded[0], prompt.messages()
        if not tokenizer.chat_template:
            return "\n\n".join(message["content"] for message in messages)
        return str(
            tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=False, enable_thinking=prompt.reasoning
            )
        )

    def chat_tokens(self, prompt: Prompt) -> Tokens:
        tokenizer = self.loaded[0]
        return tuple(tokenizer(self._chat(prompt), add_special_tokens=not tokenizer.chat_template)["input_ids"])

    def _write_whole(self, prompts: dict[int, Prompt], rooms: Sequence[int]) -> Iterator[tuple[int, Reply]]:
        """A reply that was cut is no answer. It is written again with more room, and with much more if it is reasoning."""
        for room in rooms:
            cut = {}
            for at, reply, is_cut in self._write(prompts, room):
                is_worth_more = room == rooms[0] or reply.trace is not None
                if not is_cut:
                    yield at, reply
                elif room < rooms[-1] and is_worth_more:
                    cut[at] = prompts[at]
                else:
                    yield (
                        at,
                        Reply(
                            error=f"the reply was cut off, even with room for {room:,} tokens or the model's whole context"
                        ),
                    )
            prompts = cut

    def _write(self, prompts: dict[int, Prompt], room: int) -> Iterator[tuple[int, Reply, bool]]:
        """Each prompt's index, its reply, and whether that was cut."""
        rows = {}
        for at, prompt in prompts.items():
            tokens = self.chat_tokens(prompt)
            if refusal := self.too_long(len(tokens) + (prompt.max_tokens or _REPLY_TOKENS)):
                yield at, refusal, False
            else:
                rows[at] = tokens
        writer, owners = Writer(*self.loaded, keeps_cache=self._can_pack), list(rows)
        for batch in packing.by_length(list(rows.values()), 16 * self.budget):
            chosen = [owners[row] for row in batch]
            free = self._setting("max_position_embeddings") - len(rows[chosen[0]])
            for row, written in writer.write(
                [rows[at] for at in chosen], [prompts[at] for at in chosen], min(room, free)
            ):
                yield chosen[row], *self._reply(prompts[chosen[row]], written)

    def _reply(self, prompt: Prompt, written: Written) -> tuple[Reply, bool]:
        """The reply, and whether it was cut."""
        # A model without a chat template never stops by itself, but goes on to another paragraph.
        paragraph, blank_line, _ = written.text.lstrip().partition("\n\n")
        is_closed = bool(blank_line) and not self.loaded[0].chat_template
        if written.is_looping and not is_closed:
            return Reply(error="the model kept repeating itself"), False
        opening = "<think>" if self._chat(prompt).rstrip().endswith("<think>") else ""
        answer, trace = split_trace(paragraph if is_closed else opening + written.text)
        return Reply(answer, trace=trace), not (written.has_ended or is_closed)


def _rooms(prompt: Prompt) -> tuple[int, ...]:
    """The most tokens that the model may write, at each attempt."""
    wanted = prompt.max_tokens or 0
    if prompt.reasoning:
        return _REASONING_TOKENS + wanted, 4 * _REASONING_TOKENS + wanted
    return wanted or _REPLY_TOKENS, _WORDY_TOKENS + wanted, 4 * _REASONING_TOKENS + wanted
