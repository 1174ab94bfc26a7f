"""GPT-2's forward pass."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from quizgen.engine.heads import attention
from quizgen.engine.inputs import Array
from quizgen.engine.layers import layer_norm

Parameters = Callable[[str], Array]  # by their names in the checkpoint, such as "h.0.ln_1.bias"
Attend = Callable[[int, Array, Array, Array], Array]  # a layer and its Q, K, V, to the joined heads
Normalise = Callable[[Array, Array, Array], Array]  # x, gain and shift


def embed(tokens: Sequence[int], parameter: Parameters, start: int = 0) -> Array:
    """Each token's vector plus that of its position. The first token stands at `start`."""
    positions = parameter("wpe.weight")[start : start + len(tokens)]
    return np.asarray(parameter("wte.weight")[list(tokens)] + positions)


def run_blocks(
    x: Array, parameter: Parameters, *, layers: int, attend: Attend, normalise: Normalise
) -> Array:
    """The tokens `x` after all the blocks and the final norm."""

    def linear(x: Array, name: str) -> Array:
        return x @ parameter(f"{name}.weight") + parameter(f"{name}.bias")

    def norm(x: Array, name: str) -> Array:
        return normalise(x, parameter(f"{name}.weight"), parameter(f"{name}.bias"))

    for layer in range(layers):
        block = f"h.{layer}"
        q, k, v = np.hsplit(linear(norm(x, f"{block}.ln_1"), f"{block}.attn.c_attn"), 3)
        x = x + linear(attend(layer, q, k, v), f"{block}.attn.c_proj")
        hidden = _gelu(linear(norm(x, f"{block}.ln_2"), f"{block}.mlp.c_fc"))
        x = x + linear(hidden, f"{block}.mlp.c_proj")
    return norm(x, "ln_f")


def attention_maps(
    tokens: Sequence[int], parameter: Parameters, *, layers: int, heads: int, eps: float
) -> Array:
    """The weights of every head, with the axes layer, head, query and key."""
    maps = []

    def attend(_layer: int, q: Array, k: Array, v: Array) -> Array:
        each = attention(*(np.stack(np.hsplit(x, heads)) for x in (q, k, v)), causal=True)
        maps.append(each.weights)
        return np.hstack(list(each.output))

    x = embed(tokens, parameter).astype(np.float64)
    run_blocks(x, parameter, layers=layers, attend=attend, normalise=partial(layer_norm, eps=eps))
    return np.array(maps)


def _gelu(x: Array) -> Array:
    """The approximation by tanh, with which GPT-2 was trained."""
    return np.asarray(x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))))
