"""Attention and the transformer block in NumPy: small pure functions.

Array-likes go in and float64 arrays come out. Tokens are rows, and leading batch axes broadcast.
A NaN, a row with every key masked, or shapes that do not fit raise `ValueError`.
"""

from quizgen.engine.heads import (
    Attention,
    Gradients,
    MultiHead,
    attention,
    attention_gradients,
    causal_mask,
    mha_parameters,
    multi_head,
)
from quizgen.engine.layers import block, feed_forward, layer_norm, rms_norm
from quizgen.engine.position import rope, sinusoidal
from quizgen.engine.weights import cross_entropy, entropy, softmax, top_k, top_p

__all__ = [
    "Attention",
    "Gradients",
    "MultiHead",
    "attention",
    "attention_gradients",
    "block",
    "causal_mask",
    "cross_entropy",
    "entropy",
    "feed_forward",
    "layer_norm",
    "mha_parameters",
    "multi_head",
    "rms_norm",
    "rope",
    "sinusoidal",
    "softmax",
    "top_k",
    "top_p",
]
