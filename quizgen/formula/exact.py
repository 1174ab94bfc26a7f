"""The SymPy evaluator. It gives the key.

An expression that grows too long to be worth printing is replaced by its value to 60 digits.
That keeps every operation cheap, whatever a question file asks for.

An entry may hold letters for a question's variables. Whatever needs its size, such as a comparison
or rounding, is then refused by `precise`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain, starmap
from operator import add, mul, sub, truediv
from typing import Any

import numpy as np
import sympy

from quizgen.formula.arithmetic import Arithmetic, Floats, Value, same
from quizgen.formula.exact_numbers import (
    LONGEST,
    MP,
    NO_LETTERS,
    WIDEST,
    Expr,
    as_float,
    fraction,
    from_precise,
    has_letter,
    in_units,
    is_cheap_root,
    is_finite,
    length,
    precise,
)
from quizgen.formula.limits import Refusal, check_time

LARGEST_EXACT = 64  # entries in a value whose irrational entries are kept exact


@lru_cache(maxsize=4096)
def _is_real(x: Expr) -> bool:
    odd = x is sympy.zoo or x is sympy.I or isinstance(x, sympy.AccumBounds)
    return not odd and all(map(_is_real, x.args))


def _bounded(x: Expr, longest: int = LONGEST) -> Expr:
    if not x.is_Rational:
        check_time()
    elif x.p.bit_length() <= WIDEST >= x.q.bit_length():
        return x
    return _shortened(x, longest)


@lru_cache(maxsize=4096, typed=True)
def _shortened(x: Expr, longest: int) -> Expr:
    if has_letter(x):
        if length(x) > LONGEST:
            raise Refusal("makes an expression that is too long to print")
        return x
    if not _is_real(x):
        return sympy.nan
    return x if length(x) <= longest else from_precise(precise(x))


def _settled(x: Expr) -> Expr:
    return x if x.is_Rational or not is_finite(x) or has_letter(x) else _as_rational(x)


@lru_cache(maxsize=4096)
def _as_rational(x: Expr) -> Expr:
    """Find the fraction in sin(1)² + cos(1)² without `simplify`, which is slow."""
    top, bottom = rest = fraction(x).as_integer_ratio()
    p, q, p_before, q_before = 1, 0, 0, 1  # successive steps of its continued fraction
    while rest[1] and (whole := rest[0] // rest[1]) * q + q_before <= 10**9:
        p, q, p_before, q_before = whole * p + p_before, whole * q + q_before, p, q
        rest = rest[1], rest[0] - whole * rest[1]
    return sympy.Rational(p, q) if abs(top * q - p * bottom) * 10**50 < bottom * q else x


def _is_cheap_power(exponent: Expr) -> bool:
    """SymPy turns exp(n log 2) into 2**n at once, however large n is."""
    return all(max(abs(r.p), r.q) <= 1000 for r in exponent.atoms(sympy.Rational))


def _power(base: Expr, exponent: Expr) -> Expr:
    if has_letter(base) or has_letter(exponent):
        return base**exponent
    if base == 0 and precise(exponent) < 0:
        return sympy.nan
    value = from_precise(MP.power(precise(base), precise(exponent)))
    cheap = _is_cheap_power(exponent) and length(base) * abs(precise(exponent)) <= 300
    return base**exponent if cheap and is_cheap_root(base, exponent) and value.is_Float else value


@lru_cache(maxsize=4096)
def _exp(x: Expr) -> Expr:
    if has_letter(x):
        return sympy.exp(x)
    value = from_precise(MP.exp(precise(x)))
    return sympy.exp(x) if value.is_Float and not x.is_Float and _is_cheap_power(x) else value


def _log(x: Expr) -> Expr:
    if has_letter(x):
        return sympy.log(x)
    value = from_precise(MP.log(precise(x)))
    return sympy.log(x) if value.is_Float else value


def _floor(x: Expr) -> Expr:
    return sympy.Integer(math.floor(fraction(_settled(x)))) if is_finite(x) else x


def _round(x: Expr, places: int) -> Expr:
    if not is_finite(x):
        return x
    return in_units(fraction(_settled(x)), places)[0] / sympy.Integer(10) ** places


def _total(terms: Sequence[Expr]) -> Expr:
    """A few terms at a time, or the common denominator of many fractions would grow without end."""
    total = sympy.S.Zero
    for start in range(0, len(terms), LARGEST_EXACT):
        check_time()
        some = [_bounded(total), *terms[start : start + LARGEST_EXACT]]
        total = _added(*(term for term in some if term is not sympy.S.Zero))
    return total


def _dot(row: list[Expr], column: list[Expr]) -> Expr:
    if all(x.is_Integer for x in row + column):
        return _integer(sum([x.p * y.p for x, y in zip(row, column, strict=True)]))
    if any(map(has_letter, row + column)):
        return _total([*map(_times, row, column)])
    if any(x.is_Float for x in row + column):  # no exact form is left, and mpmath is quicker
        check_time()
        return from_precise(MP.fdot(map(precise, row), map(precise, column)))
    # To multiply by 0, SymPy would first prove at length that the other factor is finite.
    finite = math.isfinite(sum(map(as_float, row + column)))
    pairs = zip(row, column, strict=True)
    return _total([_times(x, y) if (x and y) or not finite else sympy.S.Zero for x, y in pairs])


def _softmax(row: list[Expr]) -> list[Expr]:
    finite = sorted(filter(is_finite, row), key=precise)
    if not finite:
        return [sympy.nan] * len(row)
    # Any shift gives the same weights. From the least score the exact form reads best, and from
    # the greatest exp cannot overflow.
    shift = finite[0] if precise(finite[-1]) - precise(finite[0]) < 50 else finite[-1]
    powers = [_bounded(_exp(_minus(score, shift))) for score in row]
    total = _bounded(_total(powers))
    return [_over(power, total) for power in powers]


# A class's problems meet the same few numbers again and again. SymPy's own memory is short.
_remembered = lru_cache(maxsize=4096, typed=True)
_plus, _minus, _times, _over = map(_remembered, (add, sub, mul, truediv))
_added = _remembered(lambda *terms: sympy.Add(*terms))
_integer = _remembered(lambda n: sympy.Integer(int(n)))
BINARY: dict[str, Any] = {"+": _plus, "-": _minus, "*": _times, "/": _over, "**": _power}
UNARY = {name: getattr(sympy, name) for name in ("sqrt", "sin", "cos", "tanh")}
UNARY |= {"exp": _exp, "log": _log, "floor": _floor}


def _kept(cells: Iterable[Expr], shape: tuple[int, ...]) -> Value:
    """`cells` as a value, each kept short."""
    longest = LONGEST if math.prod(shape) <= LARGEST_EXACT else 1
    return np.fromiter([_bounded(x, longest) for x in cells], object).reshape(shape)


def _each(function: Callable[..., Expr], x: Value) -> Value:
    return _kept(map(function, x.ravel().tolist()), x.shape)


def has_letters(x: Value) -> bool:
    return x.dtype == object and any(map(has_letter, x.flat))


def _rows(x: Value) -> Any:
    return x.reshape(-1, x.shape[-1]).tolist()


class ExactArithmetic(Arithmetic):
    # It tells apart what NumPy takes for equal, so that such a comparison stops the key.
    sure_places = 48

    def same(self, a: Floats, b: Floats) -> Value:
        return same(a, b, absolute=1e-48, relative=1e-15)

    def number(self, x: Fraction) -> Value:
        return _kept([sympy.Rational(x)], ())

    def integers(self, x: Value) -> Value:
        return _each(_integer, np.asarray(x))

    def constant(self, name: str) -> Value:
        return _kept([{"inf": sympy.oo, "pi": sympy.pi}[name]], ())

    def floats(self, x: Value) -> Floats:
        return np.fromiter(map(as_float, x.flat), float).reshape(x.shape)

    def exceeds(self, x: Value, limit: float) -> bool:
        return not has_letters(x) and super().exceeds(x, limit)

    def binary(self, operator: str, a: Value, b: Value) -> Value:
        pairs = np.broadcast(a, b)
        return _kept(starmap(BINARY[operator], pairs), pairs.shape)

    def unary(self, function: str, x: Value) -> Value:
        if function == "tanh" and has_letters(x):
            raise Refusal(NO_LETTERS)
        return _each(UNARY[function], x)

    def matmul(self, a: Value, b: Value) -> Value:
        left = a if b.ndim == 1 else a[..., None, :]
        right = b if b.ndim == 1 else b.swapaxes(-1, -2)
        if min(a.ndim, b.ndim) > 1:
            right = right[..., None, :, :]
        rows, columns = np.broadcast_arrays(left, right)
        return _kept(map(_dot, _rows(rows), _rows(columns)), rows.shape[:-1])

    def sum(self, x: Value, axis: int | None) -> Value:
        rows = x.ravel() if axis is None else np.moveaxis(x, axis, -1)
        return _kept(map(_total, _rows(rows)), rows.shape[:-1])

    def softmax(self, x: Value) -> Value:
        if has_letters(x):  # no score is the greatest, so none is subtracted
            powers = self.unary("exp", x)
            return self.binary("/", powers, self.sum(powers, -1)[..., None])
        return _kept(chain.from_iterable(map(_softmax, _rows(x))), x.shape)

    def round(self, x: Value, places: int) -> Value:
        return _each(partial(_round, places=places), x)

    def settle(self, x: Value) -> Value:
        if x.dtype != object or all(cell.is_Rational for cell in x.flat):
            return x
        return _each(_settled, x)


EXACT = ExactArithmetic()
