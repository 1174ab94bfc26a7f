"""The functions that every formula may call. Each takes the arithmetic first."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate

import numpy as np

from quizgen.formula.arithmetic import (
    Arithmetic,
    Value,
    alike,
    binary,
    broadcast,
    compare,
    described,
    negative,
    truth,
)
from quizgen.formula.limits import Refusal, fit

Function = Callable[..., Value]


def _unary(name: str, m: Arithmetic, x: Value) -> Value:
    return m.unary(name, m.numeric(x))


def _count(m: Arithmetic, n: int) -> Value:
    return m.integers(np.asarray(n))


def _axis(m: Arithmetic, x: Value, axis: Value | None) -> int | None:
    if axis is None:
        return None
    index = m.whole(axis, "axis")
    if not -x.ndim <= index < x.ndim:
        raise Refusal(f"asks for axis {index} of {described(x)}")
    return index


def _rows(x: Value, axes: int = 1) -> Value:
    if x.ndim < axes:
        raise Refusal(
            f"needs {'a matrix' if axes == 2 else 'a vector'} where it has {described(x)}"
        )
    return x


def _abs(m: Arithmetic, x: Value) -> Value:
    return _where(m, np.asarray(m.approximate(x) < 0), negative(m, x), x)


def _round(m: Arithmetic, x: Value, places: Value | None = None) -> Value:
    count = 0 if places is None else m.whole(places, "places")
    if abs(count) > 15:
        raise Refusal("rounds to more than 15 places")
    return m.round(m.numeric(x), count)


def _entropy(m: Arithmetic, p: Value) -> Value:
    logs = _unary("log", m, _where(m, np.asarray(m.approximate(p) == 0), _count(m, 1), p))
    return negative(m, m.sum(_rows(binary(m, "*", p, logs)), -1))


def _sum(m: Arithmetic, x: Value, axis: Value | None = None) -> Value:
    return m.sum(m.numeric(x), _axis(m, x, axis))


def _mean(m: Arithmetic, x: Value, axis: Value | None = None) -> Value:
    total = _sum(m, x, axis)
    return binary(m, "/", total, _count(m, x.size // total.size))


def _prod(m: Arithmetic, x: Value, axis: Value | None = None) -> Value:
    return reduce(partial(binary, m, "*"), _slices(m.numeric(x), _axis(m, x, axis)))


def _cumsum(m: Arithmetic, x: Value, axis: Value | None = None) -> Value:
    along = -1 if axis is None else _axis(m, x, axis) or 0
    totals = accumulate(_slices(m.numeric(_rows(x)), along), partial(binary, m, "+"))
    return np.stack(list(totals), along)


def _slices(x: Value, axis: int | None) -> list[Value]:
    """Cut `x` across an axis, or into single entries if that is None."""
    moved = x.ravel() if axis is None else np.moveaxis(x, axis, 0)
    return [moved[i, ...] for i in range(len(moved))]


def _norm(m: Arithmetic, x: Value, *, axis: Value | None = None) -> Value:
    return _unary("sqrt", m, _sum(m, binary(m, "*", x, x), axis))


def _dot(m: Arithmetic, a: Value, b: Value) -> Value:
    if a.ndim != 1 or a.shape != b.shape:
        raise Refusal(f"needs two vectors of one length, not {described(a)} and {described(b)}")
    return binary(m, "@", a, b)


def _sigmoid(m: Arithmetic, x: Value) -> Value:
    """The softmax of x against 0, which cannot overflow as 1 / (1 + exp(-x)) can."""
    return m.softmax(np.stack(np.broadcast_arrays(m.numeric(x), _count(m, 0)), -1))[..., 0]


def _either(loses: str, m: Arithmetic, a: Value, b: Value) -> Value:
    """Take `a`, or `b` where `a` loses by that comparison. A NaN wins."""
    return _where(m, compare(m, loses, a, b) | np.isnan(m.approximate(b)), b, m.numeric(a))


def _place(sign: int, m: Arithmetic, x: Value, axis: int | None) -> Value:
    """Where the first greatest (sign 1) or least (sign -1) entry is. A NaN wins."""
    near = sign * m.approximate(x)
    return np.asarray((m.same(near, near.max(axis, keepdims=True)) | np.isnan(near)).argmax(axis))


def _arg_extreme(sign: int, m: Arithmetic, x: Value, axis: Value | None = None) -> Value:
    return m.integers(_place(sign, m, x, _axis(m, x, axis)))


def _extreme(sign: int, m: Arithmetic, x: Value, *, axis: Value | None = None) -> Value:
    along = _axis(m, x, axis)
    place = _place(sign, m, x, along)
    if along is None:
        return x.reshape(-1)[place.reshape(1)].reshape(())
    return np.take_along_axis(x, np.expand_dims(place, along), along).squeeze(along)


def _logical(join: Function, m: Arithmetic, x: Value, axis: Value | None = None) -> Value:
    return np.asarray(join(truth(x), _axis(m, x, axis)))


def _order(m: Arithmetic, x: Value) -> Value:
    return m.approximate(_rows(x)).round(m.sure_places).argsort(kind="stable")


def _distinct(m: Arithmetic, x: Value) -> Value:
    """Whether the entries of a vector, or the rows of a matrix, all differ."""
    places = m.sure_places - 2
    near = _rows(x) if x.dtype.kind == "U" else m.approximate(_rows(x)).round(places) + 0.0
    return np.asarray(len({row.tobytes() for row in near.reshape(len(x), -1)}) == len(x))


def _close(m: Arithmetic, a: Value, b: Value, within: Value | None = None) -> Value:
    near = compare(m, "==", a, b)
    if within is not None:
        near = near | compare(m, "<=", _abs(m, binary(m, "-", a, b)), within)
    return np.asarray(near.all())


def _transpose(m: Arithmetic, x: Value, axes: Value | None = None) -> Value:
    if axes is None:
        return _rows(x, 2).swapaxes(-1, -2)
    return x.transpose(m.wholes(axes, "axes").tolist())


def _arange(
    m: Arithmetic, start: Value, stop: Value | None = None, step: Value | None = None
) -> Value:
    numbers = range(*(m.whole(n, "arange") for n in (start, stop, step) if n is not None))
    fit((len(numbers),))
    return m.integers(np.asarray(numbers))


def _eye(m: Arithmetic, n: Value) -> Value:
    size = m.whole(n, "eye")
    return m.integers(np.eye(*fit((size, size)), dtype=bool))


def _diag(m: Arithmetic, x: Value) -> Value:
    if _rows(x).ndim > 1:
        return x.diagonal(axis1=-2, axis2=-1)
    return _where(m, np.eye(*fit((len(x), len(x))), dtype=bool), x, _count(m, 0))


def _concat(m: Arithmetic, first: Value, *rest: Value, axis: Value | None = None) -> Value:
    pieces = [np.atleast_1d(piece) for piece in alike(m, first, *rest)]
    fit((sum(piece.size for piece in pieces),))
    along = _axis(m, pieces[0], axis)
    return np.concatenate(pieces, -1 if along is None else along)


def _interleave(m: Arithmetic, a: Value, b: Value) -> Value:
    return np.stack(alike(m, _rows(a), b), -1).reshape(*a.shape[:-1], -1)


def _where(m: Arithmetic, condition: Value, a: Value, b: Value) -> Value:
    broadcast(condition, a, b)
    a, b = alike(m, a, b)
    return np.where(truth(condition), a, b)


def _causal_mask(m: Arithmetic, n_queries: Value, n_keys: Value | None = None) -> Value:
    rows = m.whole(n_queries, "n_queries")
    columns = rows if n_keys is None else m.whole(n_keys, "n_keys")
    fit((rows, columns))
    return np.arange(columns) <= np.arange(columns - rows, columns)[:, None]


FUNCTIONS: dict[str, Function] = {
    **{
        name: partial(_unary, name)
        for name in ("exp", "log", "sqrt", "sin", "cos", "tanh", "floor")
    },
    "ceil": lambda m, x: negative(m, _unary("floor", m, negative(m, x))),
    "log2": lambda m, x: binary(m, "/", _unary("log", m, x), _unary("log", m, _count(m, 2))),
    "relu": lambda m, x: _either("<", m, x, _count(m, 0)),
    "sigmoid": _sigmoid,
    "maximum": partial(_either, "<"),
    "minimum": partial(_either, ">"),
    "abs": _abs,
    "round": _round,
    "softmax": lambda m, x: m.softmax(m.numeric(_rows(x))),
    "entropy": _entropy,
    "sum": _sum,
    "mean": _mean,
    "prod": _prod,
    "cumsum": _cumsum,
    "norm": _norm,
    "dot": _dot,
    "max": partial(_extreme, 1),
    "min": partial(_extreme, -1),
    "argmax": partial(_arg_extreme, 1),
    "argmin": partial(_arg_extreme, -1),
    "any": partial(_logical, np.any),
    "all": partial(_logical, np.all),
    "sort": lambda m, x: np.take_along_axis(x, _order(m, x), -1),
    "argsort": lambda m, x: m.integers(_order(m, x)),
    "distinct": _distinct,
    "close": _close,
    "len": lambda m, x: _count(m, len(_rows(x))),
    "width": lambda m, x: _count(m, _rows(x).shape[-1]),
    "shape": lambda m, x: m.integers(np.asarray(_rows(x).shape)),
    "transpose": _transpose,
    "reshape": lambda m, x, shape: x.reshape(m.shape(shape)),
    "arange": _arange,
    "zeros": lambda m, shape: m.integers(np.zeros(m.shape(shape), dtype=bool)),
    "ones": lambda m, shape: m.integers(np.ones(m.shape(shape), dtype=bool)),
    "eye": _eye,
    "diag": _diag,
    "outer": lambda m, a, b: binary(m, "*", a.reshape(-1, 1), b.reshape(1, -1)),
    "concat": _concat,
    "interleave": _interleave,
    "where": _where,
    "causal_mask": _causal_mask,
}
