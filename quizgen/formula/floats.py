"""The NumPy evaluator. It is quick, so it searches for draws and works out wrong answers."""

from fractions import Fraction

import numpy as np

from quizgen.formula.arithmetic import Arithmetic, Floats, Value, every, same

BINARY = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power}


class FloatArithmetic(Arithmetic):
    def number(self, x: Fraction) -> Value:
        return np.asarray(float(x))

    def integers(self, x: Value) -> Value:
        return np.asarray(x, dtype=np.float64)

    def constant(self, name: str) -> Value:
        return np.asarray({"inf": np.inf, "pi": np.pi}[name])

    def floats(self, x: Value) -> Floats:
        return x

    def binary(self, operator: str, a: Value, b: Value) -> Value:
        return _without_overflow(BINARY[operator](a, b), a, b)

    def unary(self, function: str, x: Value) -> Value:
        if function == "floor":  # 0.3 / 0.1 lies just under 3
            return np.where(same(x, np.rint(x)), np.rint(x), np.floor(x))
        result = np.asarray(getattr(np, function)(x))
        return result if function == "log" else _without_overflow(result, x)

    def matmul(self, a: Value, b: Value) -> Value:
        return np.asarray(a @ b)

    def sum(self, x: Value, axis: int | None) -> Value:
        return np.asarray(x.sum(axis))

    def softmax(self, x: Value) -> Value:
        powers = np.exp(x - x.max(-1, keepdims=True))
        return np.asarray(powers / powers.sum(-1, keepdims=True))

    def round(self, x: Value, places: int) -> Value:
        return round_half_away(x, places)


@np.errstate(all="ignore")
def round_half_away(x: Floats, places: int | Value) -> Floats:
    """Round as the decimal that a float stands for would be: 2.675 gives 2.68."""
    scale = 10.0**places
    scaled = np.abs(x) * scale
    if every(scaled < 1e5):  # as nearly always, and this is quicker
        return np.asarray(np.copysign(np.floor(scaled + 0.5 + 1e-9), x) / scale + 0.0)
    nudge = np.clip(scaled * 1e-14, 1e-9, 1e-3)
    rounded = np.copysign(np.floor(scaled + 0.5 + nudge), x) / scale + 0.0  # never -0.0
    return np.where(scaled < 2**52, rounded, x)


def _without_overflow(result: Value, *inputs: Value) -> Value:
    """An infinity that comes of finite numbers is an overflow or a division by 0."""
    if every(np.isfinite(result)):
        return np.asarray(result)
    made = np.isinf(result)
    for x in inputs:
        made = made & np.isfinite(x)
    return np.where(made, np.nan, result)


FLOATS = FloatArithmetic()
