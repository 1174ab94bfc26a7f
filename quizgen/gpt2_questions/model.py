"""Finding a GPT-2 checkpoint, and running a sentence through it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from quizgen.bank.source import read_file
from quizgen.engine.gpt2 import Parameters, attention_maps
from quizgen.engine.inputs import Array
from quizgen.errors import QuizgenError, counted

if TYPE_CHECKING:
    from tokenizers import Tokenizer

GPT2 = "openai-community/gpt2"
MIN_TOKENS, MAX_TOKENS = 5, 32
MAX_CHARACTERS = 1000


class Config(BaseModel):
    """What config.json must say for our forward pass to be the model's."""

    model_type: Literal["gpt2"]
    n_layer: int = Field(12, ge=1, le=100)
    n_head: int = Field(12, ge=1, le=100)
    layer_norm_epsilon: float = Field(1e-5, gt=0)
    activation_function: Literal["gelu_new", "gelu_pytorch_tanh"] = "gelu_new"
    scale_attn_weights: Literal[True] = True
    scale_attn_by_inverse_layer_idx: Literal[False] = False


@dataclass(frozen=True)
class Maps:
    model: str  # its name, for the credit
    tokens: tuple[str, ...]  # with the space that starts a word
    ids: tuple[int, ...]
    weights: Array  # (layers, heads, queries, keys)


def run_model(sentence: str, model: str) -> Maps:
    """Return every head's map of a sentence. `model` is a folder, or a name on Hugging Face."""
    if len(sentence) > MAX_CHARACTERS:
        raise _too_long(f"{len(sentence):,} characters")
    config, tokenizer = load_tokenizer(model)
    ids = tokenizer.encode(sentence, add_special_tokens=False).ids
    if len(ids) > MAX_TOKENS:
        raise _too_long(f"{len(ids)} tokens")
    if len(ids) < MIN_TOKENS:
        raise QuizgenError(
            f"The sentence has {counted(len(ids), 'token')}, too few to show a pattern. "
            f"Give one of at least {MIN_TOKENS} words."
        )
    with open_weights(model) as parameter:
        weights = attention_maps(
            ids,
            parameter,
            layers=config.n_layer,
            heads=config.n_head,
            eps=config.layer_norm_epsilon,
        )
    tokens = tuple(tokenizer.decode([id], skip_special_tokens=False) for id in ids)
    name = Path(model).resolve().name if _is_folder(model) else model
    return Maps(name, tokens, tuple(ids), weights)


def load_tokenizer(model: str) -> tuple[Config, "Tokenizer"]:
    """Return the model's settings and its tokenizer, which are quick to download."""
    try:
        import huggingface_hub  # noqa: F401
        import safetensors  # noqa: F401
        from tokenizers import Tokenizer
    except ImportError as error:
        raise QuizgenError(
            f"GPT-2 needs the library {error.name}. In quizgen's folder, run: "
            'pip install ".[heads]"'
        ) from None
    config = _config(_file(model, "config.json"))
    words = _file(model, "tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(words))
    except Exception as error:  # the library has no error class of its own
        raise QuizgenError(f"{words} is not a tokenizer: {error}") from None
    return config, tokenizer


@contextmanager
def open_weights(model: str) -> Iterator[Parameters]:
    """Yield the model's parameters. If their shapes fail in the block, the file is damaged."""
    from safetensors import SafetensorError, safe_open

    path = _file(model, "model.safetensors")
    try:
        with safe_open(path, "numpy") as file:
            prefix = "" if "wte.weight" in set(file.keys()) else "transformer."
            yield lambda name: np.asarray(file.get_tensor(prefix + name))
    except (SafetensorError, OSError, ValueError, IndexError, TypeError) as error:
        raise QuizgenError(f"{path} is damaged, or is not this GPT-2's weights: {error}") from None


def _too_long(size: str) -> QuizgenError:
    return QuizgenError(
        f"The sentence is too long: it has {size}, and the limit is {MAX_TOKENS} tokens, or about "
        "25 words. Shorten it."
    )


def _is_folder(model: str) -> bool:
    return os.path.isdir(model)  # noqa: PTH112 (Path's own can raise)


def _file(model: str, name: str) -> Path:
    if _is_folder(model):
        if not Path(model, name).is_file():
            raise QuizgenError(f'The folder "{model}" is no GPT-2 model: it has no {name}.')
        return Path(model, name)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, name))
    except Exception as error:  # the hub's errors, and its HTTP library's, share no base
        raise QuizgenError(
            f'"{model[:200]}" is not a folder, and its {name} could not be had from huggingface.co '
            f"({type(error).__name__}). Check the name and your connection.",
            code="no-model",
            hint="Or put the model's config.json, tokenizer.json and model.safetensors in a "
            "folder, and give --model.",
        ) from None


def _config(path: Path) -> Config:
    try:
        return Config.model_validate_json(read_file(path))
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = "".join(f"{key}: " for key in first["loc"])
        raise QuizgenError(
            f"{path} does not describe a GPT-2 model ({where}{first['msg']}). "
            "Only models with GPT-2's architecture can be run."
        ) from None
