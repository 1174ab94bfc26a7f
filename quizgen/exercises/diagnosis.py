"""Finding the known mistakes that give exactly what a student's function gave."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from quizgen.exercises.attempt import Attempt, agree
from quizgen.exercises.faults import Fault, faults_of, run_with

MOST_AT_ONCE = 2
OVERFLOW, OVERWRITTEN = "exp-out-of-range", "input-overwritten"


def diagnose(exercise: str, attempts: Sequence[Attempt]) -> list[str]:
    """The ids of the fewest mistakes that explain every array that was returned.

    Where several explanations fit equally well, only what they have in common is named.
    """
    first = next(each for each in attempts if not each.right)
    broken = any(not np.isfinite(array).all() for array in first.arrays)
    if first.case.overflows and (broken or isinstance(first.error, ArithmeticError)):
        return [OVERFLOW]
    # A wrong result rules most faults out at once, so those come first.
    returned = sorted((each for each in attempts if each.arrays), key=lambda each: each.right)
    for count in range(1, MOST_AT_ONCE + 1):
        fits = [
            [fault.mistake for fault in faults]
            for faults in combinations(faults_of(exercise), count)
            if _explain(faults, exercise, returned)
        ]
        if fits:
            return [id for id in dict.fromkeys(fits[0]) if all(id in fit for fit in fits)]
    return []


def _explain(faults: Sequence[Fault], exercise: str, attempts: Sequence[Attempt]) -> bool:
    """Whether these faults give all the same arrays, among them a wrong one that has no NaN."""
    if any(a.steps.keys() & b.steps.keys() for a, b in combinations(faults, 2)):
        return False
    shown = False
    for each in attempts:
        try:
            with np.errstate(all="ignore"):
                returned = run_with(faults, exercise, *each.case.arguments.values())
        except ValueError:  # with these faults, the shapes do not fit
            return False
        model = returned if isinstance(returned, tuple) else (returned,)
        if not agree(each.arrays, model):
            return False
        shown |= not each.right and not any(np.isnan(array).any() for array in model)
    return shown
