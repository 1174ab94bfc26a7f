"""Part marks that guessing does not earn."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain

from quizgen.answers.compare import Cells, is_just, matching_cells
from quizgen.answers.reading import Reading
from quizgen.formula.arithmetic import Floats
from quizgen.problem.model import Part

GUESSABLE = (0, 1, float("-inf"))
GAP = "inf"  # stands for a cell that was left empty, as it is wrong for every ordinary key


@dataclass(frozen=True)
class Earned:
    share: float  # of the part's points
    cells: Cells | None = None  # which boxes are right
    follows: tuple[int, ...] = ()  # the earlier parts whose answers it goes on from


def is_trivial(x: Floats) -> bool:
    """Whether it holds only 0s, 1s and minus infinity, or is a constant matrix."""
    values = set(x.flat)
    return values.issubset(GUESSABLE) or (x.size > 1 and len(values) == 1)


def credit_cells(reading: Reading, printed: str, part: Part) -> Earned:
    """What numbers earn against a printed answer."""
    if part.tolerance and is_just(reading, printed):  # most answers are, and this is quick
        return Earned(1, [[True] * len(row) for row in reading.cells])
    cells = matching_cells(reading, printed, part)
    right = list(chain(*cells))
    if all(right) or not any(right):
        return Earned(float(right[0]), cells)
    filled = [number.near for number in chain(*reading.cells) if number.near != float(GAP)]
    values = set(filled)
    if len(filled) > 1 and len(values) == 1:
        return Earned(0, cells)
    key = [cell if "/" in cell else float(cell) for cell in printed.replace(";", " ").split()]
    worked = [ok for ok, value in zip(right, key, strict=True) if value not in GUESSABLE]
    if not worked:
        return Earned(beyond_guessing(right, key), cells)
    one_slip = right.count(False) == 1 and not values.issubset(GUESSABLE)
    counted = right if one_slip or 2 * sum(worked) >= len(worked) else worked
    return Earned(sum(counted) / len(right), cells)


def beyond_guessing(right: list[bool], key: Sequence[Hashable]) -> float:
    """Return the share earned beyond a guess: for a mask, the 1s found less the 0s missed."""
    groups: dict[Hashable, list[bool]] = {}
    for ok, value in zip(right, key, strict=True):
        groups.setdefault(value, []).append(ok)
    shares = [sum(group) / len(group) for group in groups.values()]
    return shares[0] if len(shares) == 1 else max(0, sum(shares) - 1) / (len(shares) - 1)
