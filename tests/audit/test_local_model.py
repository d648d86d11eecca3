"""`hf:` with a real small model."""

import pytest
import torch

import audit
from audit._models import cpu, local, packing
from audit._models.local import LocalBackend
from audit._models.writing import Writer
from checks._core import Prompt
from tests.helpers import SMALL_MODEL, item

SHOTS = "Question: What is ice?\nAnswer: frozen water\n\n" * 6
PROMPTS = [
    Prompt(f"{lead}Question: What colour is {thing}?\nAnswer:", (" green", " a deep blue", " a deep red", " A"))
    for lead in ("", SHOTS)
    for thing in ("grass", "the clear sky", "the clear sea")
]


@pytest.fixture(scope="module")
def backend():
    return LocalBackend(SMALL_MODEL)


def plain_score(backend, prompt, text):
    tokenizer, model = backend.loaded
    start, tokens = len(tokenizer(prompt)["input_ids"]), tokenizer(prompt + text)["input_ids"]
    with torch.inference_mode():
        scores = model(torch.tensor([tokens])).logits[0].log_softmax(-1)
    return sum(float(scores[at - 1, tokens[at]]) for at in range(start, len(tokens)))


@pytest.mark.parametrize(("packed", "budget"), [(True, 512), (True, 12), (False, 512)])
def test_scores_equal_one_plain_pass_each(backend, monkeypatch, packed, budget):
    assert packing.can_pack(backend.loaded[1])
    monkeypatch.setattr(backend, "_can_pack", packed)
    monkeypatch.setattr(backend, "budget", budget)
    replies = dict(backend.stream(PROMPTS))
    for at in (0, 2, 4, 5):
        expected = [plain_score(backend, PROMPTS[at].text, text) for text in PROMPTS[at].continuations]
        assert replies[at].scores == pytest.approx(expected, abs=1e-3)


def test_a_prompt_that_is_too_long_fails_and_is_not_cut(backend):
    ((_, reply),) = backend.stream([Prompt("word " * 9000, (" A", " B"))])
    assert "the model takes 8,192" in reply.error


def test_sampled_replies_follow_the_run_number_and_not_the_batch(backend):
    prompts = [Prompt("Name a fruit.", temperature=1.5, run=run) for run in (0, 1)]
    together = {at: reply.text for at, reply, _ in backend._write(dict(enumerate(prompts)), 8)}
    ((_, alone, _),) = backend._write({1: prompts[1]}, 8)
    assert together[0] != together[1] == alone.text


def test_writing_ends_at_a_loop_or_at_whole_json(backend):
    tokenizer, writer = backend.loaded[0], Writer(*backend.loaded, keeps_cache=True)
    texts = ('{"a": [1]} and so' + " on" * 200, '{"a": [' + '"b", ' * 200, " ".join(map(str, range(200))))
    whole, looping, going = (
        writer.read(Prompt("", reply_schema="{}"), tokenizer(text)["input_ids"][:160]) for text in texts
    )
    assert whole == ('{"a": [1]}', True, False)
    assert (looping.has_ended, looping.is_looping, going.has_ended, going.is_looping) == (False, True, False, False)


LAYERS = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.5}
GROUPED = LAYERS | {"intermediate_size": 32, "num_key_value_heads": 1, "head_dim": 16}
ARCHITECTURES = {
    "llama": GROUPED,
    "gemma2": GROUPED | {"sliding_window": 12, "tie_word_embeddings": False},
    "lfm2": GROUPED | {"layer_types": ["conv", "full_attention"]},
    "gpt2": LAYERS,
    "bloom": LAYERS | {"tie_word_embeddings": False},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.5, "tie_word_embeddings": False},
}


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_rows_that_leave_a_batch_early_change_no_reply(backend, kind):
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    tokenizer, config = backend.loaded[0], AutoConfig.for_model(kind, vocab_size=400, **ARCHITECTURES[kind])
    model = AutoModelForCausalLM.from_config(config).eval()
    cpu.use_onednn(model)
    rows = [tuple(range(start, start + size)) for start, size in ((50, 9), (100, 9), (200, 4))]

    def alone(row, ends):
        settings = {"max_new_tokens": 40, "do_sample": False, "eos_token_id": ends, "pad_token_id": 2}
        return model.generate(torch.tensor([row]), **settings)[0, len(row) :].tolist()

    ends = model.generation_config.eos_token_id = [alone(rows[1], [2])[3], 2]
    written = list(Writer(tokenizer, model, packing.can_pack(model)).write(rows, [Prompt("")] * 3, 40))
    assert (written[0][1].has_ended, written[-1][1].has_ended) == (True, False)
    for row, reply in written:
        assert reply.text == tokenizer.decode(alone(rows[row], ends), skip_special_tokens=True)


def test_the_model_scores_a_few_items(profile):
    facts = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo", "Egypt": "Cairo"}
    records = [item(f"What is the capital of {land}?", facts.values(), at) for at, land in enumerate(facts)]
    by_text = profile('[checks.choices-only-shortcut]\nmethod = "text"')
    report = audit.run(records, profile=by_text, model=f"hf:{SMALL_MODEL}")
    metrics = report["choices-only-shortcut"].metrics
    assert metrics["accuracy"] == 0.25  # The four items look the same without their questions.
    assert metrics["full_accuracy"] > 0.5
    assert metrics["delta"] == pytest.approx(metrics["full_accuracy"] - 0.25)
    assert len(report.settings["model"]["revision"]) == 40


def test_scores_match_the_harness(backend):
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    tokenizer, model = backend.loaded
    prompts = [PROMPTS[0], PROMPTS[4], Prompt("질문: 불국사는 어디에 있는가?\n정답:", (" 경주", " 서울"))]
    requests = [
        Instance("loglikelihood", {}, (prompt.text, text), 0) for prompt in prompts for text in prompt.continuations
    ]
    expected = [score for score, _ in HFLM(model, tokenizer=tokenizer).loglikelihood(requests, disable_tqdm=True)]
    replies = dict(backend.stream(prompts))
    assert [score for at in range(3) for score in replies[at].scores] == pytest.approx(expected, abs=1e-3)


def test_a_reply_that_is_cut_gets_more_room_or_fails(backend, monkeypatch):
    prompt = Prompt("What is the capital of France?", max_tokens=2)
    ((_, reply),) = backend.stream([prompt])
    assert "Paris" in reply.text
    monkeypatch.setattr(local, "_WORDY_TOKENS", 1)
    ((_, reply),) = backend.stream([prompt])
    assert (reply.text, "cut off" in reply.error) == ("", True)


def test_gpt_neo_is_scored_rightly_past_its_window(backend, tmp_path):
    from transformers import GPTNeoConfig, GPTNeoForCausalLM

    tokenizer = backend.loaded[0]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_layers": 2, "num_heads": 2, "window_size": 24, "initializer_range": 0.5}
    GPTNeoForCausalLM(
        GPTNeoConfig(vocab_size=len(tokenizer), attention_types=[[["global", "local"], 1]], **sizes)
    ).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    neo = LocalBackend(str(tmp_path))
    for at, reply in neo.stream(PROMPTS):
        expected = [plain_score(neo, PROMPTS[at].text, text) for text in PROMPTS[at].continuations]
        assert reply.scores == pytest.approx(expected, abs=1e-3)
