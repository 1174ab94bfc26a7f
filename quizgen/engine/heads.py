"""Scaled dot-product attention, with one head or several, and the way back through one head."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizgen.engine.inputs import Array, as_array, as_count, broadcast, project
from quizgen.engine.weights import softmax


@dataclass(frozen=True)
class Attention:
    scores: Array  # (..., queries, keys): scaled, and -inf where masked
    weights: Array  # (..., queries, keys)
    output: Array  # (..., queries, d_v)


@dataclass(frozen=True)
class MultiHead:
    weights: Array  # (..., heads, tokens, tokens)
    output: Array  # (..., tokens, columns of W_o)


def causal_mask(n_queries: int, n_keys: int | None = None) -> NDArray[np.bool_]:
    """True where a query may attend. The last query sees every key, as with a KV cache."""
    rows = as_count(n_queries, "n_queries")
    columns = rows if n_keys is None else as_count(n_keys, "n_keys")
    return np.tri(rows, columns, k=columns - rows, dtype=np.bool_)


def attention(
    Q: ArrayLike,
    K: ArrayLike,
    V: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    causal: bool = False,
    scale: float | None = None,
) -> Attention:
    """softmax(scale · Q Kᵀ) V. In `mask`, True may attend. `scale` defaults to 1/√d_k."""
    q, k, v = as_array(Q, "Q", axes=2), as_array(K, "K", axes=2), as_array(V, "V", axes=2)
    if q.shape[-1] != k.shape[-1]:
        raise ValueError(f"shapes do not fit: Q {q.shape} and K {k.shape} differ in width")
    if k.shape[-2] != v.shape[-2]:
        raise ValueError(f"shapes do not fit: K {k.shape} and V {v.shape} differ in rows")
    broadcast(Q=q.shape[:-2], K=k.shape[:-2], V=v.shape[:-2])

    factor = 1 / np.sqrt(k.shape[-1]) if scale is None else as_array(scale, "scale", axes=0)
    scores = q @ k.mT * factor
    if mask is not None:
        scores = np.where(_as_mask(mask, scores.shape), scores, -np.inf)
    if causal:
        scores = np.where(causal_mask(*scores.shape[-2:]), scores, -np.inf)
    weights = softmax(scores)
    return Attention(scores, weights, weights @ v)


def multi_head(
    X: ArrayLike,
    W_q: ArrayLike,
    W_k: ArrayLike,
    W_v: ArrayLike,
    W_o: ArrayLike,
    *,
    heads: int,
    causal: bool = False,
) -> MultiHead:
    """Self-attention in which head h has the h-th block of columns of X @ W."""
    x, count = as_array(X, "X", axes=2), as_count(heads, "heads")
    q, k, v = (
        _split(project(x, W, name), count, name)
        for name, W in (("W_q", W_q), ("W_k", W_k), ("W_v", W_v))
    )
    each = attention(q, k, v, causal=causal)
    by_token = each.output.swapaxes(-2, -3)  # (..., tokens, heads, d_v)
    joined = by_token.reshape(*by_token.shape[:-2], -1)
    return MultiHead(each.weights, project(joined, W_o, "W_o"))


def mha_parameters(
    d_model: int,
    heads: int,
    *,
    key_dim: int | None = None,
    value_dim: int | None = None,
    bias: bool = True,
) -> int:
    """The parameters of one multi-head layer. `key_dim` and `value_dim` are per head."""
    d, h = as_count(d_model, "d_model"), as_count(heads, "heads")
    if key_dim is None and d % h:
        raise ValueError(f"shapes do not fit: {h} heads do not divide d_model = {d}")
    d_k = d // h if key_dim is None else as_count(key_dim, "key_dim")
    d_v = d_k if value_dim is None else as_count(value_dim, "value_dim")
    weights = 2 * d * h * d_k + 2 * d * h * d_v  # W_q and W_k; W_v and W_o
    biases = 2 * h * d_k + h * d_v + d
    return weights + biases if bias else weights


def _as_mask(mask: ArrayLike, scores: tuple[int, ...]) -> NDArray[np.bool_]:
    allowed = as_array(mask, "mask", axes=0, minus_inf=True)
    if not np.isin(allowed, (0, 1)).all():
        raise ValueError("mask must hold only True (may attend) and False")
    if broadcast(mask=allowed.shape, scores=scores)[-2:] != scores[-2:]:
        raise ValueError(f"shapes do not fit: mask {allowed.shape}, scores {scores}")
    return allowed.astype(np.bool_)


def _split(x: Array, heads: int, name: str) -> Array:
    """(..., tokens, heads · d) to (..., heads, tokens, d)."""
    if x.shape[-1] % heads:
        raise ValueError(
            f"shapes do not fit: {heads} heads do not divide the {x.shape[-1]} columns of {name}"
        )
    return x.reshape(*x.shape[:-1], heads, -1).swapaxes(-2, -3)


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
