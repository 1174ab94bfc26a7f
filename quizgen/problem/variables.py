"""A question's variables: the values at which answers are compared, and the working in letters."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from quizgen.bank.question import Question
from quizgen.formula.arithmetic import Value
from quizgen.formula.sampler import key_of
from quizgen.formula.symbolic import letter, name_tex
from quizgen.formula.working import Working
from quizgen.problem.answers import as_fraction, holds
from quizgen.problem.model import Variable

POINTS = 12
FEWEST_VALUES = 5  # of each variable; at fewer, different formulas would agree by chance
TRIES = 400
SMALL = 1e7  # beside a key far above this, a stray term is lost in the rounding of floats


def draw_points(question: Question, floats: Working) -> list[Working]:
    """The working with its givens kept and its variables drawn afresh, about a dozen times."""
    given = {name: floats[name] for name in question.given}
    conditions = [formula for formula in question.require if question.varies(formula)]
    steps = [part.answer for part in question.parts if part.symbolic]
    seen: dict[str, set[float]] = {name: set() for name in question.variables}
    points: dict[tuple[float, ...], Working] = {}
    smallest = np.inf
    for turn in range(TRIES if question.variables else 0):
        short = [name for name in seen if len(seen[name]) < FEWEST_VALUES]
        if len(points) >= POINTS and not short and smallest <= SMALL:
            break
        key = key_of(floats.key, "point", turn)
        point = Working(question.formulas, floats.m, key, floats.clock).replace(given)
        values = {name: float(_as_fraction(name, point, question)) for name in seen}
        wanted = len(points) < POINTS or any(values[name] not in seen[name] for name in short)
        if not (wanted or smallest > SMALL) or not all(holds(each, point) for each in conditions):
            continue
        size = np.max([0, *(np.abs(point.m.numeric(point[step])).max() for step in steps)])
        if np.isfinite(size) and (wanted or size < smallest):
            smallest = min(smallest, size)
            points[tuple(values.values())] = point
            for name, value in values.items():
                seen[name].add(value)
    for name in seen:
        if len(seen[name]) < FEWEST_VALUES:
            raise question.variables[name].error(
                f"takes fewer than {FEWEST_VALUES} values, which is too few to tell formulas "
                'apart. Give it a wide range, as in "integers(2, 500)", or loosen "require"'
            )
    return list(points.values())


def variables_at(question: Question, points: Sequence[Working]) -> tuple[Variable, ...]:
    return tuple(
        Variable(
            name=name,
            tex=name_tex(name),
            values=tuple(str(_as_fraction(name, point, question)) for point in points),
        )
        for name in question.variables
    )


def letters(variables: Sequence[Variable]) -> dict[str, Value]:
    return {
        each.name: letter(index, each.name, positive=min(map(Fraction, each.values)) > 0)
        for index, each in enumerate(variables)
    }


def _as_fraction(name: str, point: Working, question: Question) -> Fraction:
    value = point[name]
    single = value.dtype == np.float64 and not value.ndim and np.isfinite(value)
    if single and (near := as_fraction(float(value), 10_000)) is not None:
        return near
    raise question.variables[name].error("must be one whole number or simple fraction")
