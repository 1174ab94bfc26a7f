"""The rules of answers/compare.py as intervals and spellings, which a course system can store."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from quizgen.answers.compare import RELATIVE_NOISE, is_rounded, rounded
from quizgen.problem import kinds
from quizgen.problem.kinds.shapes import Boxes
from quizgen.problem.model import Part, cells

# A mistake's fraction is recognised when it is typed to two places or more.
_TWO_PLACES = Fraction(1, 200)


class Span(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class NumberBox:
    """One box of a numeric part."""

    row: int
    column: int
    key: str  # as printed: "0.25", "2/7" or "-inf"
    tolerance: float | None  # None if the answer is exact
    slips: dict[str, str]  # by mistake, the value that it puts here, if that is not accepted

    @property
    def accepted(self) -> tuple[Span, ...]:
        """The decimals that are right, if the key is finite."""
        return _accepted(self.key, self.tolerance)


def boxes(part: Part) -> Boxes:
    room = kinds.room(part)
    assert isinstance(room, Boxes)
    return room


def grid(part: Part) -> list[list[NumberBox]]:
    wrong = {wrong.mistake: cells(wrong.printed) for wrong in part.wrong}

    def cell(row: int, column: int, key: str) -> NumberBox:
        values = {mistake: rows[row][column] for mistake, rows in wrong.items()}
        margin = part.tolerance_at(row, column) if is_rounded(part) else None
        slips = {name: value for name, value in values.items() if not _passes(value, key, margin)}
        return NumberBox(row, column, key, margin, slips)

    return [
        [cell(row, column, key) for column, key in enumerate(keys)]
        for row, keys in enumerate(cells(part.printed))
    ]


def is_infinite(printed: str) -> bool:
    return printed.endswith("inf")


def slip_spans(cell: NumberBox) -> Iterator[tuple[Span, list[str]]]:
    """Where a decimal is put down to mistakes, and to which. Where two meet, the nearer counts."""
    mistakes: dict[Fraction, list[str]] = {}
    for name, printed in cell.slips.items():
        if not is_infinite(printed):
            mistakes.setdefault(Fraction(printed), []).append(name)
    spans = {value: _around(value, cell.tolerance) for value in mistakes}
    centres = [(span.low + span.high) / 2 for span in spans.values()]
    for value, (low, high) in spans.items():
        centre = (low + high) / 2
        low = max([low, *((centre + other) / 2 for other in centres if other < centre)])
        high = min([high, *((centre + other) / 2 for other in centres if other > centre)])
        yield Span(low, high), mistakes[value]


def spellings(key: str) -> list[str]:
    """The ways to type a whole number or an infinity, for a box that compares text."""
    if is_infinite(key):
        sign = key.removesuffix("inf")
        plain = [sign + word for word in ("inf", "infinity", "∞")]
    else:
        plain = [key, f"{key}.0", f"{key}.00"]
    return plain + [text.replace("-", "−") for text in plain if "-" in text]


def decimal_spellings(printed: str) -> list[str]:
    """The ways to type a fraction with up to six decimals, for a box that compares text."""
    if "/" not in printed:
        return []
    value = Fraction(printed)
    padded = [f"{float(rounded(value, places)):.{places}f}" for places in range(2, 7)]
    return list(dict.fromkeys([decimal(rounded(value, 6)), *padded]))


def places_in(value: Fraction) -> int:
    """How many decimal places a number that ends has."""
    return next(places for places in count() if 10**places % value.denominator == 0)


@lru_cache(maxsize=4096)
def decimal(value: Fraction) -> str:
    """A number that ends, in plain ASCII digits."""
    places = places_in(value)
    return f"{Decimal(f'{int(value * 10**places)}e-{places}'):f}"


@lru_cache(maxsize=4096)
def _accepted(key: str, tolerance: float | None) -> tuple[Span, ...]:
    value = Fraction(key)
    if tolerance is not None:
        margin = Fraction(repr(tolerance))
        return (Span(value - margin, value + margin),)
    if value.denominator == 1:
        return (Span(value, value),)
    last = next(places for places in count(2) if abs(value) * RELATIVE_NOISE * 10**places > 1)
    roundings = [rounded(value, places) for places in range(2, last + 1)]
    spans = [Span(near, near) for near in roundings if near]
    if value == roundings[-1]:
        spans.reverse()  # the first is shown as the right answer
    else:
        unit = Fraction(1, 10**last)  # every longer rounding lies within it
        spans[-1] = Span(roundings[-1] - unit, roundings[-1] + unit)
    return tuple(dict.fromkeys(spans))


def _around(value: Fraction, tolerance: float | None) -> Span:
    if tolerance is not None:
        return _accepted(str(value), tolerance)[0]
    if value.denominator == 1:
        return Span(value, value)
    return Span(rounded(value, 6) - _TWO_PLACES, rounded(value, 6) + _TWO_PLACES)


def _passes(printed: str, key: str, tolerance: float | None) -> bool:
    """Whether a mistake's value would be marked right."""
    if printed == key or is_infinite(printed) or is_infinite(key):
        return printed == key
    value = Fraction(printed)
    return any(low <= value <= high for low, high in _accepted(key, tolerance))
