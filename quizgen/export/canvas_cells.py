"""What Canvas can ask of a numeric part.

It has no item with several numeric boxes. Its blanks compare text, which is fair to whole
numbers alone. Of any other part it is asked for single cells.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain

from quizgen.answers.compare import is_rounded, rounded
from quizgen.export import numbers
from quizgen.export.numbers import NumberBox, Span
from quizgen.problem.model import Part

PLACES = 4  # Canvas rounds a typed number to this many
_GUESSABLE = (0, 1)


def suits_blanks(versions: Sequence[Part]) -> bool:
    whole = not any(is_rounded(part) or "/" in part.printed for part in versions)
    return whole and any(" " in part.printed or "inf" in part.printed for part in versions)


def chosen_cells(versions: Sequence[Part], most: int) -> list[list[NumberBox]]:
    """As many cells for each version of a part as it takes to catch the mistakes in any one.

    That is no cell at all if some version has none that can be typed.
    """
    ranked = [_ranked(part, most) for part in versions]
    needed = max(1, *(telling for _, telling in ranked))
    count = min(needed, *(len(cells) for cells, _ in ranked))
    return [sorted(cells[:count], key=lambda c: (c.row, c.column)) for cells, _ in ranked]


def factor(cell: NumberBox) -> int:
    """What a student multiplies by, so that Canvas's rounding loses no digit that was asked for."""
    places = 0 if cell.tolerance is None else max(map(numbers.places_in, cell.accepted[0]))
    return int(10 ** max(0, places - PLACES))


def ranges(cell: NumberBox) -> list[Span]:
    """What is right, once Canvas has rounded it."""
    if cell.tolerance is not None:
        return [Span(low * factor(cell), high * factor(cell)) for low, high in cell.accepted]
    # The browser rounds the float nearest to what was typed, which decides where a half goes.
    values = {rounded(Fraction(float(value)), PLACES) for value in chain(*cell.accepted)}
    return [Span(value, value) for value in sorted(values)]


def _ranked(part: Part, most: int) -> tuple[list[NumberBox], int]:
    """The best cells that can be typed, in order, and how many of them catch a further mistake."""
    left = list(filter(_can_be_typed, chain(*numbers.grid(part))))
    left.reverse()  # of two that tell as much, the later one tends to need more of the working
    ranked: list[NumberBox] = []
    caught: set[str] = set()
    telling = 0

    def worth(cell: NumberBox) -> tuple[bool, int, bool, int]:
        new = {name: value for name, value in cell.slips.items() if name not in caught}
        worked = Fraction(cell.key) not in _GUESSABLE
        return worked and bool(new), len(new), worked, len(set(new.values()))

    while left and len(ranked) < most:
        ranked.append(best := max(left, key=worth))
        left.remove(best)
        telling += not caught.issuperset(best.slips)
        caught.update(best.slips)
    return ranked, telling


def _can_be_typed(cell: NumberBox) -> bool:
    """Whether it is neither infinite nor a fraction so small that Canvas rounds it to 0."""
    if numbers.is_infinite(cell.key):
        return False
    return cell.tolerance is not None or not 0 < abs(Fraction(cell.key)) < Fraction(1, 10**PLACES)
