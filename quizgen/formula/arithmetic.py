"""What the two evaluators have in common: values, the work each must do, and the operators."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quizgen.formula.limits import MAX_EXPONENT, MAX_PRODUCTS, Refusal, fit

# Every value is an array, with no axes if it is single. It holds truth values, words or numbers;
# numbers are float64 in the NumPy evaluator and SymPy expressions in the exact one.
Value = NDArray[Any]
Floats = NDArray[np.float64]


class Arithmetic(ABC):
    """Work on numbers. What is undefined, or beyond the range of a float, gives NaN."""

    sure_places = 11  # the decimals that the error of its working does not reach

    @abstractmethod
    def number(self, x: Fraction) -> Value: ...

    @abstractmethod
    def integers(self, x: Value) -> Value:
        """Numbers from an array of integers or truth values."""

    @abstractmethod
    def constant(self, name: str) -> Value: ...

    @abstractmethod
    def floats(self, x: Value) -> Floats: ...

    @abstractmethod
    def binary(self, operator: str, a: Value, b: Value) -> Value:
        """One of + - * / **, entry by entry."""

    @abstractmethod
    def unary(self, function: str, x: Value) -> Value:
        """One of exp, log, sqrt, sin, cos, tanh and floor, entry by entry."""

    @abstractmethod
    def matmul(self, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def sum(self, x: Value, axis: int | None) -> Value: ...

    @abstractmethod
    def softmax(self, x: Value) -> Value:
        """Along the last axis."""

    @abstractmethod
    def round(self, x: Value, places: int) -> Value:
        """Halves round away from zero."""

    def same(self, a: Floats, b: Floats) -> Value:
        """Equal but for the error of its working."""
        return same(a, b)

    def settle(self, x: Value) -> Value:
        """The form in which a formula's result is kept."""
        return x

    def exceeds(self, x: Value, limit: float) -> bool:
        return bool(np.count_nonzero(np.abs(self.floats(x)) > limit))

    def numeric(self, x: Value) -> Value:
        """`x` as numbers: true is 1 and false is 0."""
        if (sort := x.dtype.kind) == "U":
            raise Refusal("does arithmetic on a word")
        return self.integers(x) if sort == "b" else x

    def approximate(self, x: Value) -> Floats:
        return self.floats(self.numeric(x))

    def wholes(self, x: Value, what: str) -> NDArray[np.int64]:
        near = self.approximate(x)
        if all(map(_is_whole, near.ravel().tolist())):
            return near.astype(np.int64)
        nearest = np.rint(near)
        if not every(same(near, nearest)):
            raise Refusal(f"needs whole numbers for {what}")
        if not every(np.abs(near) < 2**53):
            raise Refusal(f"needs whole numbers below 2**53 for {what}")
        return np.asarray(nearest, dtype=np.int64)

    def whole(self, x: Value, what: str) -> int:
        if x.ndim:
            raise Refusal(f"needs a single number for {what}, not {described(x)}")
        near = float(self.approximate(x))
        return int(near if _is_whole(near) else self.wholes(x, what))

    def shape(self, x: Value) -> tuple[int, ...]:
        return fit(tuple(self.wholes(x, "a shape").ravel().tolist()))


def _is_whole(x: float) -> bool:
    return x % 1 == 0 and abs(x) < 2**53


def is_truth(x: Value) -> bool:
    return x.dtype.kind == "b"


def is_words(x: Value) -> bool:
    return x.dtype.kind == "U"


def truth(x: Value) -> Value:
    if not is_truth(x):
        raise Refusal('needs true or false where it has something else. Compare, as in "x > 0"')
    return x


def every(conditions: Value) -> bool:
    """Whether all are true. For a few entries, this takes a third of the time of `all`."""
    return 0 not in conditions.tobytes()


def same(
    a: Floats, b: Floats, absolute: float = 1e-12, relative: float = 1e-11
) -> NDArray[np.bool_]:
    """Equal but for the error of floating point. Two whole numbers must be just the same."""
    if not (a.ndim or b.ndim):  # Python is far quicker with single numbers
        x, y = float(a), float(b)
        close = abs(x - y) <= absolute + relative * min(abs(x), abs(y))
        return np.asarray(x == y or (close and (x % 1 > 0 or y % 1 > 0)))
    equal = np.asarray(a == b)
    if every(equal):
        return equal
    with np.errstate(invalid="ignore"):
        near = np.abs(a - b) <= absolute + relative * np.minimum(np.abs(a), np.abs(b))
    if not np.count_nonzero(near):
        return equal
    return np.asarray(equal | (near & ((a != np.rint(a)) | (b != np.rint(b)))))


def described(x: Value) -> str:
    if x.ndim < 2:
        return f"a vector of {len(x)}" if x.ndim else "a single value"
    return f"a {' × '.join(map(str, x.shape))} {'matrix' if x.ndim == 2 else 'array'}"


def broadcast(*values: Value) -> None:
    """Refuse values that cannot be combined entry by entry."""
    if len({value.shape for value in values if value.ndim}) > 1:
        try:
            fit(np.broadcast_shapes(*(value.shape for value in values)))
        except ValueError:
            shapes = " and ".join(described(value) for value in values if value.ndim)
            raise Refusal(
                f"has shapes that do not fit: {shapes} cannot be combined entry by entry. "
                'Write "@" for a matrix product, or "x[:, None]" for a column'
            ) from None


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
