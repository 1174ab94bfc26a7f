"""Telling a slip from numbers that were made up or copied from the question."""

from collections.abc import Iterable

import numpy as np

from quizgen.formula.arithmetic import Floats
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Working
from quizgen.problem.model import Part, Problem

NEAR = 0.2  # of the key's largest entry
NEAR_A_WHOLE_NUMBER = 2
MAX_SIGNS = 100  # how many entries are tried with the wrong sign


def is_a_given(value: Floats, problem: Problem) -> bool:
    givens = (np.array(given) for given in problem.given.values())
    return any(x.dtype.kind in "if" and np.array_equal(x.flat, value.flat) for x in givens)


def is_one_slip_away(value: Floats, part: Part, working: Working, needs: Iterable[str]) -> bool:
    """Whether it is near the key, in any order, or is what one wrong sign on the way gives."""
    key = working[part.step].astype(float)
    margin = NEAR * np.abs(key[np.isfinite(key)]).max(initial=0)
    if key.size == 1 and not part.tolerance and float(key.flat[0]).is_integer():
        margin = max(margin, NEAR_A_WHOLE_NUMBER)
    if _within(np.sort(value, axis=None), np.sort(key, axis=None), margin):
        return True
    names = [name for name in (part.step, *sorted(needs)) if working[name].dtype == float]
    places = [(name, cell) for name in names for cell in range(working[name].size)]
    for name, cell in places[:MAX_SIGNS]:
        flipped = working[name].copy()
        flipped.flat[cell] *= -1
        with if_workable():
            slipped = working.replace({name: flipped})[part.step]
            if _within(value, slipped, 2 * part.tolerance or 0.005):
                return True
    return False


def _within(value: Floats, other: Floats, margin: float) -> bool:
    return value.size == other.size and np.allclose(value.ravel(), other.ravel(), 0, margin)
