"""Checks on what the engine is given."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def as_array(x: ArrayLike, name: str, *, axes: int = 1, minus_inf: bool = False) -> Array:
    """`x` as finite floats with at least `axes` axes, none of them empty."""
    try:
        array = np.asarray(x, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers in a rectangular shape") from error
    if array.ndim < axes or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}, but needs {axes} or more non-empty axes")
    if np.isfinite(array).all():
        return array
    if np.isnan(array).any():
        raise ValueError(f"there is a NaN in {name}")
    if not minus_inf or array.max() == np.inf:
        raise ValueError(f"{name} holds an infinity")
    return array


def as_count(n: float, name: str) -> int:
    """`n` as a whole number of at least 1."""
    if not (np.isfinite(n) and n == int(n) and n >= 1):
        raise ValueError(f"{name} must be a whole number of at least 1, not {n}")
    return int(n)


def broadcast(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    """The shape that all of `shapes` broadcast to."""
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
        raise ValueError(f"shapes do not fit: {listed}") from None


def project(x: Array, W: ArrayLike, name: str) -> Array:
    """x @ W, for a matrix that fits."""
    w = as_array(W, name, axes=2)
    if w.shape[-2] != x.shape[-1]:
        raise ValueError(f"shapes do not fit: {name} {w.shape} needs {x.shape[-1]} rows")
    broadcast(X=x.shape[:-2], **{name: w.shape[:-2]})
    return x @ w
