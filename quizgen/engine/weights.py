"""From scores to weights: their spread, the loss, and the tokens that may be drawn."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizgen.engine.inputs import Array, as_array, as_count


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


def cross_entropy(logits: ArrayLike, targets: ArrayLike, *, ignore: int | None = None) -> float:
    """The mean of -ln p(target) over the rows of `logits`, but for targets equal to `ignore`."""
    scores, wanted = as_array(logits, "logits"), as_array(targets, "targets", axes=0)
    if wanted.shape != scores.shape[:-1]:
        raise ValueError(f"shapes do not fit: logits {scores.shape}, targets {wanted.shape}")
    counted = np.asarray(wanted != ignore)
    scores, wanted = scores[counted], wanted[counted]  # (rows, vocabulary) and (rows,)
    if not wanted.size:
        raise ValueError("every target is ignored, so there is no mean")
    if not np.isin(wanted, np.arange(scores.shape[-1])).all():
        raise ValueError(f"targets must be whole numbers from 0 to {scores.shape[-1] - 1}")
    chosen = scores[np.arange(len(wanted)), wanted.astype(int)]
    return float((np.logaddexp.reduce(scores, -1) - chosen).mean())


def top_k(p: ArrayLike, k: int) -> Array:
    """`p` with only its `k` likeliest tokens, renormalised. In a tie the earlier token stays."""
    chances = _as_probabilities(p)
    return _keeping(chances, _likeliest_first(chances).argsort() < as_count(k, "k"))


def top_p(p: ArrayLike, mass: float) -> Array:
    """`p` with the fewest likeliest tokens that hold at least `mass`, renormalised."""
    if not 0 < mass <= 1:
        raise ValueError(f"mass must be above 0 and at most 1, not {mass}")
    chances = _as_probabilities(p)
    order = _likeliest_first(chances)
    falling = np.take_along_axis(chances, order, -1)
    before = falling.cumsum(-1) - falling
    needed = before < mass * (1 - 1e-12)  # 0.6 + 0.3 reaches 0.9, though not in floating point
    return _keeping(chances, np.take_along_axis(needed, order.argsort(), -1))


def _as_probabilities(p: ArrayLike) -> Array:
    chances = as_array(p, "p")
    if (chances < 0).any() or not np.allclose(chances.sum(-1), 1):
        raise ValueError("p must hold probabilities that add up to 1 in each row")
    return chances


def _likeliest_first(p: Array) -> NDArray[np.intp]:
    return (-p).argsort(kind="stable")


def _keeping(p: Array, kept: NDArray[np.bool_]) -> Array:
    left: Array = p * kept / (p * kept).sum(-1, keepdims=True)
    return left
