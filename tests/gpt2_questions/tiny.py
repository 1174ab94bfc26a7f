"""A tiny GPT-2 with made-up weights.

Run this where Transformers is installed to write expected.json again: what that library gives for
the tiny model and, in part, for the real one.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

EXPECTED = Path(__file__).with_name("expected.json")
SENTENCE = "The old cat saw a red fox, and the old cat ran."
WORDS = ["?", "The", "old", "cat", "saw", "a", "red", "fox", ",", "and", "the", "ran", "."]
REAL_HEADS = [(0, 1), (4, 11), (5, 5), (11, 8)]


def write_model(folder, prefix=""):
    d, layers = 8, 2
    shapes = {"wte.weight": (len(WORDS), d), "wpe.weight": (32, d)}
    shapes |= {"ln_f.weight": (d,), "ln_f.bias": (d,)}
    block = {"ln_1": (d,), "attn.c_attn": (d, 3 * d), "attn.c_proj": (d, d), "ln_2": (d,)}
    block |= {"mlp.c_fc": (d, 4 * d), "mlp.c_proj": (4 * d, d)}
    for layer in range(layers):
        for name, shape in block.items():
            shapes |= {f"h.{layer}.{name}.weight": shape, f"h.{layer}.{name}.bias": shape[-1:]}
    tensors = {
        prefix + name: np.sin(n + np.arange(np.prod(shape)) ** 2).reshape(shape).astype("float32")
        for n, (name, shape) in enumerate(shapes.items())
    }
    folder.mkdir(exist_ok=True)
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    config = {"model_type": "gpt2", "n_layer": layers, "n_head": 2, "n_embd": d}
    config |= {"n_positions": 32, "vocab_size": len(WORDS)}
    (folder / "config.json").write_text(json.dumps(config))
    model = {"type": "WordLevel", "unk_token": "?", "vocab": {w: n for n, w in enumerate(WORDS)}}
    tokenizer = {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def by_transformers(model):
    from transformers import AutoTokenizer, GPT2Model, PreTrainedTokenizerFast

    if isinstance(model, Path):
        tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(model / "tokenizer.json"))
    else:
        tokenizer = AutoTokenizer.from_pretrained(model)
    network = GPT2Model.from_pretrained(model, attn_implementation="eager")
    ids = tokenizer(SENTENCE, return_tensors="pt")["input_ids"]
    maps = network(ids, output_attentions=True).attentions
    return np.array([layer[0].detach().numpy() for layer in maps], dtype=float)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        tiny = by_transformers(write_model(Path(scratch)))
    real = by_transformers("openai-community/gpt2")
    rows = [real[at][-1].round(6).tolist() for at in REAL_HEADS]
    EXPECTED.write_text(json.dumps({"tiny": tiny.round(6).tolist(), "real last rows": rows}) + "\n")
