"""A part's answer in floats: what it is, how it prints, and whether another differs from it."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Floats, Value, described, is_truth, is_words, same
from quizgen.formula.floats import round_half_away
from quizgen.formula.syntax import Formula
from quizgen.formula.working import Working
from quizgen.problem.model import Data, Part

# A fraction may be typed to two decimals, so two fractions nearer than this can look the same.
EXACT_MARGIN = 0.01


def holds(formula: Formula, working: Working) -> bool:
    value = working.evaluate(formula)
    if not is_truth(value) or value.ndim:
        raise formula.error(
            f"must be true or false, and is {described(value)} that is not. Use a comparison, "
            'and "all" or "any" for several'
        )
    return bool(value)


def answer_of(part: PartSpec, question: Question, working: Working) -> Value:
    """A numeric part's step, or for a choice whether each option is right."""
    if not part.answer:
        return np.array([holds(option.right, working) for option in part.options], dtype=bool)
    value = working[part.answer]
    if is_words(value) or value.ndim > 2 or (is_truth(value) and not value.ndim):
        raise question.steps[part.answer].error(
            'is an answer, so it must be a number, a vector or a matrix. For words, use "options"'
        )
    return value


def is_exact(part: PartSpec, answer: Value) -> bool:
    return part.exact or part.shape or part.symbolic or is_truth(answer)


def places_for(digits: int, x: Floats) -> Value:
    """The decimal places that give each entry `digits` significant digits."""
    size = np.where(np.isfinite(x) & (np.abs(x) > 1e-200), np.abs(x), 1)
    return np.asarray(digits - 1 - np.floor(np.log10(size) + 1e-12)).astype(int)


def places_of(part: PartSpec, x: Floats) -> Value:
    """The decimal places to which each entry is asked for."""
    if part.digits is None:
        return np.full(x.shape, part.decimals)
    return places_for(part.digits, round_half_away(x, places_for(part.digits, x)))  # 9.996 is 10.0


def as_asked(part: PartSpec, x: Value) -> Floats:
    """`x` as a student writes it down."""
    if is_exact(part, x):
        return x.astype(float)
    if part.digits is None:
        return _to_decimals(x, part.decimals)
    return round_half_away(x, places_of(part, x))


def remembered(function: Callable[[Floats, int], Floats]) -> Callable[[Floats, int], Floats]:
    """For a function of floats that meets the same small values many times in one draw."""

    @lru_cache(maxsize=128)
    def by_content(content: bytes, shape: tuple[int, ...], count: int) -> Floats:
        result = function(np.frombuffer(content).reshape(shape), count)
        result.flags.writeable = False  # its callers share it
        return result

    return lambda x, count: by_content(np.asarray(x, float).tobytes(), x.shape, count)


_to_decimals = remembered(round_half_away)


def distance(a: Floats, b: Floats) -> float:
    """The largest difference in any entry: infinite for a NaN or for another shape."""
    if a.shape != b.shape:
        return np.inf
    xs, ys = a.ravel().tolist(), b.ravel().tolist()  # for a few entries, lists are quicker
    largest: float = max(map(abs, map(operator.sub, xs, ys)), default=0.0)
    size = sum(map(abs, xs + ys))
    if math.isfinite(size) and not 0 < largest <= 1e-9 * (1 + size):  # clear of `same`
        return largest
    with np.errstate(invalid="ignore"):
        gaps = np.where(same(a, b), 0, np.abs(a - b))
    return float(np.where(np.isnan(gaps), np.inf, gaps).max(initial=0))


def differ(part: PartSpec, a: Value, b: Value, margin: float) -> bool:
    """Whether two answers to `part` are more than `margin` apart, as they are written down."""
    if part.symbolic:  # at one point
        return a.shape != b.shape or not same(a.astype(float), b.astype(float), 1e-30).all()
    if not part.answer or is_exact(part, a):
        return distance(a.astype(float), b.astype(float)) > EXACT_MARGIN
    return distance(as_asked(part, a), as_asked(part, b)) > margin + 1e-11


def decimal_text(units: int, places: int) -> str:
    """So many units of that decimal place. There is no "-0.00"."""
    return format(Decimal(f"{units}e{-places}"), "f")


def float_text(x: float, places: int) -> str:
    """`x`, which is already rounded, with `places` decimals."""
    return f"{x + 0.0:.{max(places, 0)}f}"


def grouped(number: str) -> str:
    """TeX for a number, with thin spaces between its thousands if it has five digits or more."""
    if len(number) < 5:
        return number
    return re.sub(r"(?<![\d.])\d{5,}", lambda n: f"{int(n[0]):,}".replace(",", r"\,"), number)


def joined(cells: list[str], shape: tuple[int, ...]) -> str:
    """The cells of an answer as it is typed: "1 2; 3 4"."""
    width = shape[-1] if shape else 1
    return "; ".join(" ".join(cells[i : i + width]) for i in range(0, len(cells), width))


def number_in(cell: str) -> float:
    return float(Fraction(cell) if "/" in cell else cell)


def numbers_in(printed: str) -> Floats:
    """A printed answer as a matrix of floats."""
    return np.array([list(map(number_in, row.split())) for row in printed.split(";")])


def accepts(part: Part, written: Floats, key: Floats | None = None) -> bool:
    """Whether `written` is within the part's tolerance of its key, or of another `key`."""
    key = numbers_in(part.printed) if key is None else key
    return distance(np.atleast_2d(written), key) <= part.tolerance * (1 + 1e-6)


def printed_floats(part: PartSpec, x: Value, exact: bool) -> str:
    """How an answer that only NumPy worked out prints."""
    x = x.astype(float)
    if exact:
        return joined([*map(_exact_text, x.ravel().tolist())], x.shape)
    columns = (as_asked(part, x).ravel().tolist(), places_of(part, x).ravel().tolist())
    return joined([*map(float_text, *columns)], x.shape)


def as_fraction(x: float, largest_denominator: int) -> Fraction | None:
    """The fraction that a finite `x` is, but for the error of floating point."""
    near = Fraction(x).limit_denominator(largest_denominator)
    return near if near == x or same(np.asarray(x), np.asarray(float(near))) else None


def _exact_text(x: float) -> str:
    """A fraction where that is what `x` is, and otherwise four decimals or more."""
    if math.isinf(x):
        return str(x)
    if (near := as_fraction(x, 9999)) is not None:
        return str(near)
    places = max(4, int(places_for(2, np.asarray(x))))
    return float_text(float(round_half_away(np.asarray(x), np.asarray(places))), places)


def as_data(x: Value) -> Data:
    """Floats, words or truth values as JSON holds them."""
    if x.dtype == np.float64:
        floats = x.ravel().tolist()
        cells = [int(c) if c.is_integer() else str(c) if math.isinf(c) else c for c in floats]
        x = np.array(cells, dtype=object).reshape(x.shape)
    data: Data = x.tolist()
    return data
