"""Local choices-only scoring beside lm-evaluation-harness's `hf` back end, on the same prompts and model.

Usage: python -m benchmarks.scoring DATA
"""

import sys
import time
from pathlib import Path

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

import audit
from audit._models.local import LocalBackend
from checks._asking.prompts import choice_prompt
from checks._text.comparable import texts

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SUBJECT = "high_school_biology"


def matmul_rate(with_onednn: bool) -> float:
    """Operations a CPU second, on a product of the size of this model's largest."""
    left, right, start = torch.rand(512, 576), torch.rand(1536, 576), time.process_time()
    left = left.to_mkldnn() if with_onednn else left
    for _ in range(200):
        torch.nn.functional.linear(left, right)
    return 200 * 2 * 512 * 576 * 1536 / (time.process_time() - start)


def main() -> None:
    test, dev = (
        list(texts(audit.load(Path(sys.argv[1], "mmlu", split, f"{SUBJECT}_{split}.csv"))).values())
        for split in ("test", "dev")
    )
    ours, theirs = LocalBackend(MODEL), HFLM(MODEL, device="cpu", dtype="float32", batch_size=8)
    list(ours.stream([choice_prompt(dev[0], "en", "letter", 0, False)]))  # Loading is not timed.
    body, tokens = ours.loaded[1].model, []
    body.embed_tokens.register_forward_hook(lambda _, given, __: tokens.append(given[0].numel()))
    weights = sum(weight.numel() for weight in body.layers.parameters())
    for shots, size in ((0, 24), (5, 10)):
        prompts = [
            choice_prompt(text, "en", "letter", turn, False, dev[:shots]) for text in test[:size] for turn in range(4)
        ]
        requests = [
            Instance("loglikelihood", {}, (prompt.text, text), 0) for prompt in prompts for text in prompt.continuations
        ]
        tokens.clear()
        start = time.process_time()
        replies = dict(ours.stream(prompts))
        own = time.process_time() - start
        rate = 2 * weights * sum(tokens) / own
        of_default, of_onednn, start = rate / matmul_rate(False), rate / matmul_rate(True), time.process_time()
        expected = theirs.loglikelihood(requests, disable_tqdm=True)
        other = time.process_time() - start
        scores = [score for at in sorted(replies) for score in replies[at].scores or ()]
        gap = max(abs(score - peer) for score, (peer, _) in zip(scores, expected, strict=True))
        print(
            f"{shots}-shot, {len(prompts)} prompts: {own:.1f} CPU s; lm_eval {other:.1f}; {other / own:.1f} times; scores within {gap:.0e}; "
            f"{of_default:.0%} of torch's default matmul rate, and {of_onednn:.0%} of oneDNN's"
        )


if __name__ == "__main__":
    main()
