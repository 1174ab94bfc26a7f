"""Back through one head of attention."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizgen.engine.heads import attention
from quizgen.engine.inputs import Array, as_array


@dataclass(frozen=True)
class Gradients:
    """The gradient of a loss with respect to each input, in that input's shape."""

    Q: Array
    K: Array
    V: Array


def attention_gradients(
    Q: ArrayLike,
    K: ArrayLike,
    V: ArrayLike,
    upstream: ArrayLike,
    *,
    causal: bool = False,
    scale: float | None = None,
) -> Gradients:
    """`upstream` is the gradient of the loss with respect to the head's output."""
    head = attention(Q, K, V, causal=causal, scale=scale)
    q, k, v, g = map(as_array, (Q, K, V, upstream), ("Q", "K", "V", "upstream"))
    if g.shape != head.output.shape:
        raise ValueError(f"shapes do not fit: upstream {g.shape}, output {head.output.shape}")
    if not q.shape[:-2] == k.shape[:-2] == v.shape[:-2]:
        raise ValueError("shapes do not fit: for gradients, Q, K and V need the same batch axes")
    by_weights = g @ v.mT  # (..., queries, keys)
    by_scores = head.weights * (by_weights - (head.weights * by_weights).sum(-1, keepdims=True))
    by_products = by_scores * (1 / np.sqrt(k.shape[-1]) if scale is None else scale)
    return Gradients(by_products @ k, by_products.mT @ q, head.weights.mT @ g)
