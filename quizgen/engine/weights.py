"""From scores to weights, and how spread out weights are."""

import numpy as np
from numpy.typing import ArrayLike

from quizgen.engine.inputs import Array, as_array


def softmax(x: ArrayLike, axis: int = -1) -> Array:
    """Weights that sum to 1 along `axis`. A score of -inf gets weight 0."""
    scores = as_array(x, "the scores", minus_inf=True)
    top = scores.max(axis, keepdims=True)
    if top.min() == -np.inf:
        raise ValueError("a row has every key masked, so its weights cannot sum to 1")
    powers = np.exp(scores - top)  # the same weights, and exp cannot overflow
    weights: Array = powers / powers.sum(axis, keepdims=True)
    return weights


def entropy(p: ArrayLike, axis: int = -1) -> Array:
    """-sum(p log p) along `axis`, in nats, with 0 log 0 = 0."""
    weights = as_array(p, "p")
    if (weights < 0).any():
        raise ValueError("p holds a negative weight")
    logs = np.log(np.where(weights > 0, weights, 1))
    nats: Array = 0.0 - (weights * logs).sum(axis)  # "0.0 -" never gives -0.0
    return nats
