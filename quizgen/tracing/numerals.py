"""Choosing how a number is written: as it is, as a fraction, or rounded."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from quizgen.tracing.terms import Term, apply, is_close

PI = Term(math.pi, "pi")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class Style(NamedTuple):
    places: int = 4  # of a number that is rounded
    fractions: bool = False  # whether a third is 1/3


def rounded(value: float, places: int) -> Term:
    """Return `value` with that many decimals. Halves go away from zero, as on the key."""
    if not math.isfinite(value):
        return Term(value, digits=str(value))
    unit = Decimal(1).scaleb(-places)
    meant = Decimal(f"{value:.15g}" if value % 1 else repr(value))  # without the float's error
    decimal = _ROUNDING.plus(_ROUNDING.quantize(meant, unit))
    return Term(float(decimal), digits=f"{decimal:f}")


def typed(text: str) -> Term:
    """Return the number in a cell of a key, such as "0.50", "-2/7" or "-inf"."""
    if "/" in text:
        return apply("fraction", *map(typed, text.split("/")))
    return Term(float(text), digits=text)


@lru_cache(maxsize=4096)
def numeral(value: float, style: Style, *, given: bool = False) -> Term:
    """Return `value` as it is written. A given keeps a form such as 1/3 or ln 2."""
    if not math.isfinite(value) or is_close(value, round(value)):
        return rounded(value, 0)
    small = max(0, -2 - math.floor(math.log10(abs(value))))
    places = style.places + min(small, 8)
    for count in range(1, places + (3 if given else 1)):
        if is_close(value, round(value, count)):
            return rounded(value, count)
    if (given or style.fractions) and (ratio := _fraction(value, 9999)):
        return typed(str(ratio))
    if ratio := _fraction(value / math.pi, 12):
        top = PI if ratio.numerator == 1 else apply("product", typed(str(ratio.numerator)), PI)
        return top if ratio.denominator == 1 else apply("/", top, typed(str(ratio.denominator)))
    if given and abs(value) < 7 and (ratio := _fraction(math.exp(value), 12)):
        return apply("log", typed(str(ratio)))
    return rounded(value, places)


def _fraction(value: float, largest_denominator: int) -> Fraction | None:
    near = Fraction(value).limit_denominator(largest_denominator)
    return near if abs(near.numerator) < 100_000 and is_close(value, float(near)) else None
