"""A tolerance for each cell of a matrix that is asked for to significant digits.

Its cells may differ in size, and the tolerance of 1230 would pass anything for 0.00456.
"""

import numpy as np

from quizgen.bank.question import Question
from quizgen.formula.working import Working
from quizgen.problem.answers import numbers_in, places_of
from quizgen.problem.model import Problem
from quizgen.problem.rounding_simulation import honest_answers
from quizgen.problem.tolerance import honest_values


def with_cell_tolerances(question: Question, problem: Problem, floats: Working) -> Problem:
    """No cell's tolerance is wider than the part's, or too narrow for any honest student."""
    wanted = [i for i, part in enumerate(problem.parts) if part.digits and part.kind == "matrix"]
    if not wanted:
        return problem
    derived, students = honest_values(question, floats), list(honest_answers(problem, floats))
    parts = list(problem.parts)
    for index in wanted:
        part, key = parts[index], numbers_in(parts[index].printed)
        written = [x for _, asked, x in students if asked is part] + derived.get(index, [])
        with np.errstate(invalid="ignore"):
            gaps = [np.abs(x.reshape(key.shape) - key) for x in written if x.size == key.size]
        worst = np.nan_to_num(gaps, nan=0).max(0, initial=0)
        places = places_of(question.parts[index], key)
        units = np.maximum(1, np.ceil(worst * 10.0**places - 1e-6))
        widths = np.minimum(units * 10.0**-places, part.tolerance).tolist()
        rows = tuple(tuple(float(f"{width:.12g}") for width in row) for row in widths)
        if min(map(min, rows)) < part.tolerance:
            parts[index] = part.model_copy(update={"tolerances": rows})
    return problem.model_copy(update={"parts": tuple(parts)})
