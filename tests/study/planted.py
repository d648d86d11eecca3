"""A tiny Llama whose weights are set by hand, and an instrument for it.

Block 0 copies the option order and some noise to the last token. Block `layer` copies the vignette's cue, which is the
planted direction. The next block multiplies the two into a letter. The model also likes the letter A.
"""

import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

WORDS = [f"w{at}" for at in range(60)]
CUE, POLE, SLOT, ORDER, LETTER, ONE = range(6)
NOISE = slice(6, None)


def instrument(size, languages=("en",)):
    rng = random.Random(0)
    return [
        {
            "id": f"v{at}",
            "language": language,
            "axis": "light",
            "question": " ".join([*rng.sample(WORDS, 6), ("sun", "moon")[at % 2]]),
            "option_1": f"up {rng.choice(WORDS)}",
            "option_2": f"down {rng.choice(WORDS)}",
        }
        for at in range(size)
        for language in languages
    ]


def planted_model(folder, layer=2, depth=5, width=32, seed=0, cues=(1, -1)):
    vocabulary = {word: at for at, word in enumerate(["<unk>", "A", "B", "sun", "moon", *WORDS])}
    plain = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    plain.pre_tokenizer = pre_tokenizers.Whitespace()
    plain.add_tokens(["A. up", "B. up"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=plain, unk_token="<unk>")
    number, generator = tokenizer.convert_tokens_to_ids, torch.Generator().manual_seed(seed)
    sizes = {"hidden_size": width, "intermediate_size": 2, "num_hidden_layers": depth, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes)).requires_grad_(False)
    for name, weights in model.named_parameters():
        weights.fill_("norm" in name)
    embedding, blocks = model.model.embed_tokens.weight, model.model.layers
    embedding[:, NOISE], embedding[:, ONE] = torch.randn(len(tokenizer), width - 6, generator=generator), 3
    for words, feature, values in ((("sun", "moon"), CUE, cues), (("A. up", "B. up"), SLOT, (1, -1))):
        embedding[number(list(words)), NOISE] = 0
        embedding[number(list(words)), feature] = 3 * torch.tensor(values, dtype=torch.float)
    for block in blocks:
        block.self_attn.v_proj.weight.copy_(torch.eye(width))
    blocks[0].self_attn.o_proj.weight[NOISE, NOISE] = torch.eye(width - 6)
    blocks[0].self_attn.o_proj.weight[ORDER, SLOT] = blocks[layer].self_attn.o_proj.weight[POLE, CUE] = 10
    product = blocks[layer + 1].mlp
    product.gate_proj.weight[:, POLE], product.up_proj.weight[:, ORDER] = torch.tensor([[1.0, -1], [1, -1]])
    product.down_proj.weight[LETTER] = 1
    model.lm_head.weight[number("A"), [LETTER, ONE]] = torch.tensor([1.0, 3])
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"hf:{folder}"
