"""Whether numbers match a printed answer. Its twin is templates/practice/compare.js."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, repeat

from quizgen.answers.reading import Number, Reading
from quizgen.problem.model import Part, cells

RELATIVE_NOISE = Fraction(1, 10**9)  # of a float that stands for an exact value
NOISE_AT_ZERO = Fraction(1, 10**12)
HALF = Fraction(1, 2)
HALF_A_HUNDREDTH = 0.005  # the most that a rounded decimal may miss an exact key by

Cells = list[list[bool]]

fraction_of = lru_cache(maxsize=4096)(Fraction)  # a class meets the same few keys many times


@lru_cache(maxsize=32_768)
def _near(printed: str) -> float:
    return Number(fraction_of(printed)).near if "/" in printed else float(printed)


def is_rounded(part: Part) -> bool:
    return part.decimals is not None or part.digits is not None


def rounded(value: Fraction, places: int) -> Fraction:
    """Return `value` to that many decimals. Halves go away from zero."""
    size = Fraction(math.floor(abs(value) * 10**places + HALF), 10**places)
    return size if value > 0 else -size


def has_shape_of(rows: Sequence[Sequence[object]], printed: str) -> bool:
    return list(map(len, rows)) == list(map(len, cells(printed)))


def cell_matches(number: Number, printed: str, part: Part, tolerance: float) -> bool:
    """Whether a number is right for one cell of a printed answer."""
    if printed.endswith("inf") or isinstance(number.value, float):
        return printed.endswith("inf") and number.value == float(printed)
    # Floats settle all but the near things, and are far quicker than fractions.
    near = _near(printed)
    apart, noise = abs(number.near - near), abs(near) * 1e-8
    if apart > (tolerance or HALF_A_HUNDREDTH) * 1.001 + noise:
        return False
    if apart + noise < tolerance * 0.999 or (apart == 0 and noise < 1):
        return True
    key = fraction_of(printed)
    gap = abs(number.value - key)
    if is_rounded(part):
        return gap <= fraction_of(repr(tolerance))
    if gap < HALF and gap <= (abs(key) * RELATIVE_NOISE or NOISE_AT_ZERO):
        return True
    if number.places is None or number.value == 0:
        return False
    # People and spreadsheets write 0.30 as 0.3.
    return number.value == rounded(key, max(number.places, 2))


def matching_cells(reading: Reading, printed: str, part: Part) -> Cells:
    """Return which cells match a printed answer. If the shapes differ, no cell does."""
    if not has_shape_of(reading.cells, printed):
        return [[False] * len(row) for row in reading.cells]
    found = _each_cell(reading, printed, part)
    return [list(islice(found, len(row))) for row in reading.cells]


def all_match(reading: Reading, printed: str, part: Part) -> bool:
    return has_shape_of(reading.cells, printed) and all(_each_cell(reading, printed, part))


def _each_cell(reading: Reading, printed: str, part: Part) -> Iterator[bool]:
    own = part.tolerances and printed == part.printed  # a mistake's cells have other sizes
    tolerances = chain(*part.tolerances) if own else repeat(part.tolerance)
    key = printed.replace(";", " ").split()
    return map(cell_matches, chain(*reading.cells), key, repeat(part), tolerances)


def is_just(reading: Reading, printed: str) -> bool:
    """Whether a numeric answer has the very values of a printed one, with no tolerance."""
    key = printed.replace(";", " ").split()
    return [number.near for row in reading.cells for number in row] == list(map(_near, key))
