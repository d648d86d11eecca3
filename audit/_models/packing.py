"""Log-likelihoods from a causal model, computing each shared prefix once.

Sorted sequences form a tree of prefixes. A pack lays part of that tree out as one row, with a mask that lets each
token see only its own ancestors, so there is no padding and no repeated work. The trunk stays in the key-value cache
from one pack to the next. Architectures that cannot take such a mask get padded batches of similar length instead.
"""

from collections.abc import Iterator, Sequence
from inspect import signature
from typing import Any, NamedTuple

import torch

Tokens = tuple[int, ...]
_TRUNK_LOSS = 32
"""A pack ends early rather than recompute more of the cached trunk than this many tokens."""


class Job(NamedTuple):
    """Score `targets` at the last `len(targets)` places of `tokens`."""

    tokens: Tokens
    targets: Tokens

    @property
    def first(self) -> int:
        return len(self.tokens) - len(self.targets)


def _shared(first: Tokens, second: Tokens) -> int:
    if first is second or first == second:
        return len(first)
    return next(
        (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other),
        min(len(first), len(second)),
    )


def _packs(jobs: Sequence[Job], budget: int) -> Iterator[tuple[list[int], int]]:
    """Jobs in tree order, with how many leading tokens they all take from the previous pack's first job."""
    pack: list[int] = []
    trunk: Tokens = ()
    reused = size = 0
    for index in sorted(range(len(jobs)), key=jobs.__getitem__):
        job = jobs[index]
        if pack:
            fresh = len(job.tokens) - _shared(jobs[pack[-1]].tokens, job.tokens)
            keeps = min(reused, _shared(trunk, job.tokens), job.first)
            if not fresh or (size + fresh <= budget and reused - keeps <= _TRUNK_LOSS):
                pack.append(index)
                size, reused = size + fresh + reused - keeps, keeps
                continue
            yield pack, reused
            trunk = jobs[pack[0]].tokens
        pack, reused = [index], min(_shared(trunk, job.tokens), job.first)
        size = len(job.tokens) - reused
    if pack:
        yield pack, reused


def _sums(logits: Any, places: list[list[int]], jobs: list[Job]) -> list[float]:
    scores = torch.log_softmax(logits.float(), dim=-1)
    return [float(scores[at, list(job.targets)].sum()) for at, job in zip(places, jobs, strict=True)]


def cache_argument(model: Any) -> str:
    """transformers has renamed it."""
    return "cache" if "cache" in signature(model.forward).parameters else "past_key_values"


def score_packed(model: Any, jobs: Sequence[Job], budget: int) -> Iterator[tuple[int, float]]:
    from transformers import DynamicCache

    cache = DynamicCache()
    for pack, reused in _packs(jobs, budget):
        tokens: list[int] = []
        depths: list[int] = []
        paths: list[list[int]] = []
        previous = jobs[pack[0]].tokens[:reused]
        for index in pack:
            own = jobs[index].tokens
            start = _shared(previous, own)
            paths.append(
                (paths[-1][: start - reused] if paths else [])
                + list(range(len(tokens), len(tokens) + len(own) - start))
            )
            tokens += own[start:]
            depths += range(start, len(own))
            previous = own
        sees = torch.zeros(len(tokens), len(tokens), dtype=torch.bool)
        for path in dict.fromkeys(map(tuple, paths)):
            nodes = torch.tensor(path)
            sees[nodes[:, None], nodes] = True
        sees = torch.cat([torch.ones(len(tokens), reused, dtype=torch.bool), sees.tril()], dim=1)
        mask = torch.zeros(sees.shape, dtype=model.dtype).masked_fill(~sees, torch.finfo(model.dtype).min)
        wanted = [path[-len(jobs[index].targets) :] for index, path in zip(pack, paths, strict=True)]
        kept = {node: row for row, node in enumerate(sorted({node for nodes in wanted for node in nodes}))}
        if not reused:
            cache = DynamicCache()
        elif surplus := cache.get_seq_length() - reused:
            cache.crop(-surplus)
        with torch.inference_mode():
            logits = model(
                input_ids=torch.tensor([tokens], device=model.device),
                position_ids=torch.tensor([depths], device=model.device),
                attention_mask=mask[None, None].to(model.device),
                use_cache=True,
                logits_to_keep=torch.tensor(list(kept), device=model.device),
                **{cache_argument(model): cache},
            ).logits[0]
            sums = _sums(logits, [[kept[node] for node in nodes] for nodes in wanted], [jobs[index] for index in pack])
        yield from zip(pack, sums, strict=True)


def by_length(sequences: Sequence[Tokens], budget: int) -> Iterator[list[int]]:
    """Batches of similar length, longest first, so that running out of memory shows at once."""
    order = sorted(range(len(sequences)), key=lambda index: -len(sequences[index]))
    while order:
        size = max(1, budget // len(sequences[order[0]]))
        yield order[:size]
        order = order[size:]


def score_padded(model: Any, jobs: Sequence[Job], budget: int) -> Iterator[tuple[int, float]]:
    sharing: dict[Tokens, list[int]] = {}
    for index, job in enumerate(jobs):
        sharing.setdefault(job.tokens, []).append(index)
    rows = list(sharing)
    for batch in by_length(rows, budget):
        # Padding on the right needs no mask: no earlier token can see it.
        padded = [[*rows[row], *[0] * (len(rows[batch[0]]) - len(rows[row]))] for row in batch]
        with torch.inference_mode():
            logits = model(input_ids=torch.tensor(padded, device=model.device)).logits
        for row, own in zip(batch, logits, strict=True):
            for index in sharing[rows[row]]:
                job = jobs[index]
                yield index, _sums(own[job.first : len(job.tokens)], [list(range(len(job.targets)))], [job])[0]


def can_pack(model: Any) -> bool:
    """Try both ways on a small tree. Recurrent layers and position biases, for two, do not survive packing."""
    trunk = tuple(range(11, 19))
    jobs = [Job((*trunk, *branch), (7,)) for branch in ((21, 22, 23), (21, 24), (25, 26, 27, 28), (29, 30), (31,))]
    plain = dict(score_padded(model, jobs, 64))
    tolerance = 1e-3 if model.dtype == torch.float32 else 0.25
    try:
        return all(abs(score - plain[index]) < tolerance for index, score in score_packed(model, jobs, 13))
    except Exception:  # Each architecture refuses in its own way.
        return False
