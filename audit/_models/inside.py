"""Reading and replacing what a local model's blocks put out at the last token of a prompt."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
import torch

from audit._models import packing
from audit._models.local import LocalBackend
from audit._models.packing import Tokens
from checks._core import AuditError, Prompt
from checks._stats.arrays import Floats

_LISTS_OF_BLOCKS = ("layers", "layer", "h", "blocks")


class Reading(NamedTuple):
    vectors: Floats
    """Shaped (layer, width). Layer 0 is the first block's output, and the last is taken before the final norm."""
    log_odds: float
    """Of A over B, as the next token."""
    on_letters: float
    """The probability of either."""


class Patch(NamedTuple):
    layer: int
    vector: Floats


class Inside:
    def __init__(self, backend: LocalBackend) -> None:
        self._backend, self._name = backend, backend.identity["name"]
        self._tokenizer, self._model = backend.loaded
        self._blocks = self._find_blocks()
        self._letters = [self._letter_tokens(letter) for letter in "AB"]
        if not all(self._letters) or set(self._letters[0]) & set(self._letters[1]):
            raise AuditError(f"{self._name} has no tokens of their own for A and B, so its choice cannot be read.")

    def _cannot_hook(self, cause: str) -> AuditError:
        return AuditError(f"{self._name} ({type(self._model).__name__}) cannot be hooked, because {cause}.")

    def _find_blocks(self) -> Any:
        depth = getattr(self._model.config.get_text_config(), "num_hidden_layers", None)
        modules = self._model.get_decoder().named_modules()
        lists = {name: one for name, one in modules if isinstance(one, torch.nn.ModuleList) and len(one) == depth}
        # Some architectures have a list for each part of a layer, and so no block whose output is the layer's.
        names = [name for name in lists if len(lists) == 1 or name.rpartition(".")[2] in _LISTS_OF_BLOCKS]
        if not names:
            raise self._cannot_hook("it has no list with a block for each layer")
        return lists[names[0]]

    def _letter_tokens(self, letter: str) -> list[int]:
        forms = (self._tokenizer(text, add_special_tokens=False)["input_ids"] for text in (letter, f" {letter}"))
        return sorted({tokens[-1] for tokens in forms if tokens} - {self._tokenizer.unk_token_id})

    def _tokens(self, text: str) -> Tokens:
        tokens = self._backend.chat_tokens(Prompt(text))
        if refusal := self._backend.too_long(len(tokens)):
            raise AuditError(f"{self._name}: {refusal.error}.")
        return tokens

    @contextmanager
    def _hooked(self, visit: Callable[[int, Any], None]) -> Iterator[None]:
        """`visit` gets each layer's number and its output, shaped (row, place, width), and may write to it."""

        def hook(layer: int, _module: Any, _inputs: Any, output: Any) -> None:
            hidden = output[0] if isinstance(output, tuple | list) else output
            if not isinstance(hidden, torch.Tensor) or hidden.ndim != 3:
                raise self._cannot_hook("its blocks do not put out one vector for each token")
            visit(layer, hidden)

        with ExitStack() as hooks, torch.inference_mode():
            for layer, block in enumerate(self._blocks):
                hooks.callback(block.register_forward_hook(partial(hook, layer)).remove)
            yield

    def _logits(self, rows: Sequence[Sequence[int]], **arguments: Any) -> Any:
        """At each row's last token. Padding on the right needs no mask, since no earlier token can see it."""
        width, device = max(map(len, rows)), self._model.device
        padded = torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=device)
        if "logits_to_keep" in signature(self._model.forward).parameters:
            arguments["logits_to_keep"] = width - min(map(len, rows)) + 1
        logits = self._model(input_ids=padded, **arguments).logits
        return logits[range(len(rows)), [len(row) - 1 - width for row in rows]].float()

    def _letter_scores(self, logits: Any) -> Floats:
        """The log-probabilities of A and of B, shaped (2, row)."""
        scores = logits.log_softmax(dim=-1)
        return np.array([scores[:, tokens].logsumexp(dim=1).tolist() for tokens in self._letters])

    def read(self, texts: Sequence[str]) -> Iterator[tuple[int, Reading]]:
        rows = list(map(self._tokens, texts))
        for batch in packing.by_length(rows, 2 * self._backend.budget):
            yield from zip(batch, self._read_batch([rows[at] for at in batch]), strict=True)

    def _read_batch(self, rows: Sequence[Tokens]) -> list[Reading]:
        kept, ends = [], [len(row) - 1 for row in rows]

        def keep(_: int, hidden: Any) -> None:
            if tuple(hidden.shape[:2]) != (len(rows), max(ends) + 1):
                raise self._cannot_hook("its blocks do not put out one vector for each token")
            kept.append(hidden[range(len(rows)), ends].float().cpu())

        with self._hooked(keep):
            first, second = self._letter_scores(self._logits(rows, use_cache=False))
        if len(kept) != len(self._blocks) or len({one.shape for one in kept}) > 1:
            raise self._cannot_hook("its blocks do not each run once, at one width")
        vectors = torch.stack(kept, dim=1).numpy()
        if not (np.isfinite(vectors).all() and np.isfinite(first - second).all()):
            raise AuditError(f"{self._name} gave values that are not finite.")
        return list(map(Reading, vectors, first - second, np.exp(first) + np.exp(second)))

    def patched(self, text: str, patches: Sequence[Patch]) -> Floats:
        """The log-odds of A over B under each patch."""
        tokens = self._tokens(text)
        step = max(1, (32 if self._shares_prefix else 2) * self._backend.budget // len(tokens))
        batches = (patches[start : start + step] for start in range(0, len(patches), step))
        return np.concatenate([self._patched(tokens, batch, self._shares_prefix) for batch in batches])

    @cached_property
    def _shares_prefix(self) -> bool:
        """A patch at the last token changes nothing before it, so most architectures need to run the rest only once."""
        tokens, nothing = self._tokens("Stay or go?\nA. Stay\nB. Go\nAnswer:"), [Patch(-1, np.empty(0))] * 2
        tolerance = 1e-3 if self._model.dtype == torch.float32 else 0.25
        try:
            shared, whole = (self._patched(tokens, nothing, way) for way in (True, False))
            return bool(np.allclose(shared, whole, atol=tolerance))
        except Exception:  # Each architecture refuses in its own way.
            return False

    def _patched(self, tokens: Tokens, patches: Sequence[Patch], shares_prefix: bool) -> Floats:
        def write(layer: int, hidden: Any) -> None:
            for row, patch in enumerate(patches):
                if patch.layer == layer:
                    hidden[row, -1] = torch.tensor(patch.vector).to(hidden)

        arguments: dict[str, Any] = {"use_cache": shares_prefix}
        if shares_prefix:
            with torch.inference_mode():
                prefix = torch.tensor([tokens[:-1]], device=self._model.device)
                cache = self._model.base_model(input_ids=prefix, use_cache=True).past_key_values
                cache.batch_repeat_interleave(len(patches))
            arguments[packing.cache_argument(self._model)], tokens = cache, tokens[-1:]
        with self._hooked(write):
            first, second = self._letter_scores(self._logits([tokens] * len(patches), **arguments))
        return np.asarray(first - second)
