"""One SymPy number: how long it is, its value to 60 digits, and its rounding."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import sympy

from quizgen.formula.limits import Refusal

Expr = Any  # SymPy has no type annotations

DIGITS = 60
LONGEST = 100  # nodes in an expression that is kept exact
WIDEST = 256  # bits in a numerator or denominator that is kept exact

NO_LETTERS = (
    "does to a variable what cannot be done to a letter. With variables, use only + - * / "
    "** @, sum, mean, prod, dot, norm, sqrt, exp, log, log2, sin, cos, sigmoid and softmax"
)

MP = mpmath.MPContext()
MP.dps = DIGITS


@lru_cache(maxsize=4096)
def length(x: Expr) -> int:
    """The nodes in an expression. A float, a very long fraction or a high root has too many."""
    if x.is_Float or (x.is_Rational and max(abs(x.p), x.q).bit_length() > WIDEST):
        return LONGEST + 1
    if x.is_Pow and not is_cheap_root(*x.args):
        return LONGEST + 1
    return 1 + sum(map(length, x.args))


def is_cheap_root(base: Expr, exponent: Expr) -> bool:
    """To simplify an nth root, SymPy factorises a number of up to n times the digits."""
    if not exponent.is_Rational or exponent.q <= 2:
        return True
    return exponent.q <= 16 and all(max(abs(r.p), r.q) < 2**32 for r in base.atoms(sympy.Rational))


@lru_cache(maxsize=4096)
def precise(x: Expr) -> Any:
    """`x` to 60 digits. Unlike `evalf`, this takes time in step with the length of `x`."""
    if x.is_Rational:
        return MP.mpf(x.p) / x.q
    if x.is_Symbol:
        raise Refusal(NO_LETTERS)
    if x.is_Add or x.is_Mul:
        return (MP.fsum if x.is_Add else MP.fprod)(map(precise, x.args))
    if x.is_Pow:
        return MP.power(*map(precise, x.args))
    if x.is_Function and hasattr(MP, x.func.__name__):
        return getattr(MP, x.func.__name__)(*map(precise, x.args))
    number = x.evalf(DIGITS)
    return MP.mpf(number._mpf_) if number.is_Float else MP.mpf(float(number))


@lru_cache(maxsize=4096)
def as_float(x: Expr) -> float:
    return float(precise(x))


@lru_cache(maxsize=4096)
def has_letter(x: Expr) -> bool:
    return bool(x.is_Symbol) or any(map(has_letter, x.args))


def value_at(x: Expr, point: Mapping[Expr, Expr]) -> float:
    """`x` with numbers for its letters; NaN where it has no real value."""

    def value(x: Expr) -> Any:
        if x.is_Symbol or not has_letter(x):
            return precise(point.get(x, x))
        arguments = list(map(value, x.args))
        if x.is_Add or x.is_Mul:
            return (MP.fsum if x.is_Add else MP.fprod)(arguments)
        if abs(arguments[-1]) > 1e18:  # as an exponent or an angle, it would take very long
            return MP.log(*arguments) if x.func is sympy.log else MP.nan
        return (MP.power if x.is_Pow else getattr(MP, x.func.__name__))(*arguments)

    try:
        result = value(x)
    except ZeroDivisionError:
        return math.nan
    return float(result) if isinstance(result, MP.mpf) else math.nan


@lru_cache(maxsize=4096)
def fraction(x: Expr) -> Fraction:
    """A finite `x`: exactly if it is rational, and otherwise to 60 digits."""
    if x.is_Rational:
        return Fraction(x.p, x.q)
    return Fraction(*map(int, mpmath.libmp.to_rational(precise(x)._mpf_)))


def is_finite(x: Expr) -> bool:
    return not (x is sympy.nan or x is sympy.oo or x is sympy.S.NegativeInfinity)


def in_units(x: Fraction, places: int) -> tuple[int, bool]:
    """`x` in units of that decimal place, and whether it was rounded. Halves go away from zero."""
    top, bottom = abs(x.numerator) * 10 ** max(places, 0), x.denominator * 10 ** max(-places, 0)
    units, rest = divmod(top, bottom)
    units += 2 * rest >= bottom
    return -units if x.numerator < 0 else units, rest > 0


def from_precise(value: Any) -> Expr:
    if not isinstance(value, MP.mpf) or MP.isnan(value):
        return sympy.nan
    if MP.isinf(value):
        return sympy.oo if value > 0 else -sympy.oo
    if MP.mag(value) > 1024:
        return sympy.nan
    return sympy.S.Zero if MP.mag(value) < -1100 else sympy.Float(value, DIGITS)
