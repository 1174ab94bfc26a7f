"""Tolerances, derived by working the problem the way honest students do."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Floats, Value, same
from quizgen.formula.floats import round_half_away
from quizgen.formula.working import Working
from quizgen.problem.answers import as_asked, distance, is_exact, places_for, places_of, remembered

CARRIED = 4  # decimals or significant digits in a student's working, whichever is more
WIDEST = 0.05  # of the answer's largest entry


def tolerances(question: Question, working: Working) -> list[float]:
    """For each part, how far from the printed key an honest answer may lie; 0 if it is exact."""
    widths = [0.0] * len(question.parts)
    for index, values in honest_values(question, working).items():
        part = question.parts[index]
        key = as_asked(part, working[part.answer])
        widths[index] = _in_whole_units(max(distance(x, key) for x in values), part, key)
    return widths


def honest_values(question: Question, working: Working) -> dict[int, list[Value]]:
    """For each part that is rounded, what honest students get, and what they write for it."""
    parts = {
        index: part
        for index, part in enumerate(question.parts)
        if part.answer and not is_exact(part, working[part.answer])
    }
    found: dict[int, dict[bytes, Value]] = {index: {} for index in parts}
    for reused, honest in _honest_workings(question, working, parts):
        for index, part in parts.items():
            if index > max(reused, default=-1):
                answer = honest[part.answer]
                if answer.tobytes() not in found[index]:
                    found[index] |= {x.tobytes(): x for x in (answer, as_asked(part, answer))}
    return {index: list(values.values()) for index, values in found.items()}


def _honest_workings(
    question: Question, working: Working, parts: dict[int, PartSpec]
) -> Iterator[tuple[tuple[int, ...], Working]]:
    """Each way to round on the way, with the parts whose rounded answers it goes on from."""
    if not parts:
        return
    earlier = list(parts)[:-1]
    sizes = range(len(earlier) + 1 if len(earlier) <= 4 else 2)
    groups = [group for size in sizes for group in combinations(earlier, size)]
    groups += [tuple(earlier[:end]) for end in range(len(sizes), len(earlier) + 1)]
    for start in (working, working.replace(dict.fromkeys(question.steps, _carried))):
        for group in groups:
            yield (
                group,
                start.replace({parts[i].answer: partial(as_asked, parts[i]) for i in group}),
            )
    for end, sign in product(range(1, len(earlier) + 1), (1, -1)):
        tipped = {parts[i].answer: partial(_tipped, parts[i], sign) for i in earlier[:end]}
        yield tuple(earlier[:end]), working.replace(tipped)


def is_too_wide(tolerance: float, answer: Value) -> bool:
    largest = float(np.abs(answer[np.isfinite(answer)]).max(initial=0)) if tolerance else 0
    return largest > 1e-12 and tolerance > WIDEST * largest + 1e-12


def _carried(x: Value) -> Value:
    return _to_carried(x, CARRIED) if x.dtype == np.float64 else x


@remembered
def _to_carried(x: Floats, count: int) -> Floats:
    return round_half_away(x, np.maximum(count, places_for(count, x)))


def _tipped(part: PartSpec, sign: int, x: Value) -> Value:
    """An answer as written by someone whose last carried digit is one too high or low.

    That decides whether 0.18497 is written 0.18 or 0.19, and later parts go on from it.
    """
    if x.tobytes() == _carried(x).tobytes():
        return as_asked(part, x)
    unit = 10.0 ** -np.maximum(CARRIED, places_for(CARRIED, x))
    return as_asked(part, np.where(same(x, _carried(x)), x, x + sign * unit))


def _in_whole_units(gap: float, part: PartSpec, key: Value) -> float:
    """`gap`, rounded up to units in the last place of the key's largest entry; at least one."""
    if math.isinf(gap):
        return gap
    largest = np.abs(key[np.isfinite(key)]).max(initial=0)
    places = int(places_of(part, np.asarray(largest)))
    return round(max(1, math.ceil(gap * 10**places - 1e-6)) * 10.0**-places, places)
