"""The operators of the formula language, on top of either arithmetic."""

import math

import numpy as np

from quizgen.formula.arithmetic import (
    Arithmetic,
    Value,
    broadcast,
    described,
    is_truth,
    is_words,
)
from quizgen.formula.limits import MAX_EXPONENT, MAX_PRODUCTS, Refusal, fit


def binary(m: Arithmetic, operator: str, a: Value, b: Value) -> Value:
    a, b = m.numeric(a), m.numeric(b)
    if operator == "@":
        return _matmul(m, a, b)
    broadcast(a, b)
    if operator == "//":
        return m.unary("floor", m.binary("/", a, b))
    if operator == "%":
        return m.binary("-", a, m.binary("*", b, binary(m, "//", a, b)))
    if operator == "**" and m.exceeds(b, MAX_EXPONENT):
        raise Refusal(f"has an exponent beyond the limit of {MAX_EXPONENT:,}")
    return m.binary(operator, a, b)


def negative(m: Arithmetic, x: Value) -> Value:
    return binary(m, "-", np.asarray(False), x)


def compare(m: Arithmetic, operator: str, a: Value, b: Value) -> Value:
    broadcast(a, b)
    if is_words(a) and is_words(b) and operator in ("==", "!="):
        return np.asarray((a == b) == (operator == "=="))
    x, y = m.approximate(a), m.approximate(b)
    equal = m.same(x, y)
    if operator in ("==", "!="):
        return equal if operator == "==" else np.asarray(~equal)
    beyond = x < y if operator.startswith("<") else x > y
    return np.asarray(beyond | equal if operator.endswith("=") else beyond & ~equal)


def alike(m: Arithmetic, *values: Value) -> list[Value]:
    """`values`, of one sort, so that one array can hold them all."""
    if all(map(is_truth, values)) or all(map(is_words, values)):
        return list(values)
    if any(map(is_words, values)):
        raise Refusal("mixes words and numbers in one value")
    return [m.numeric(value) for value in values]


def stack(m: Arithmetic, items: list[Value]) -> Value:
    """The value of a list: [a, b, c]."""
    if len({item.shape for item in items}) > 1:
        raise Refusal("has a list whose rows differ in length")
    fit((len(items), *(items[0].shape if items else ())))
    return np.concatenate([item[None] for item in alike(m, *items)])


def _matmul(m: Arithmetic, a: Value, b: Value) -> Value:
    if not (a.ndim and b.ndim and a.shape[-1] == b.shape[-min(b.ndim, 2)]):
        raise Refusal(
            f"has shapes that do not fit: {described(a)} cannot multiply {described(b)}. "
            "The left needs as many columns as the right has rows; is a transpose missing?"
        )
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2]) if max(a.ndim, b.ndim) > 2 else ()
    shape = fit((*batch, *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ())))
    if math.prod(shape) * a.shape[-1] > MAX_PRODUCTS:
        raise Refusal(f"has a matrix product of more than {MAX_PRODUCTS:,} multiplications")
    return m.matmul(a, b)
