"""Honest students with a calculator, against whom `check` tries each tolerance.

They share no code with the derivation in tolerance.py, which rounds whole steps. These students
round the result of every operation, as someone does who writes each number down.
"""

from collections.abc import Iterator

import numpy as np

from quizgen.formula.arithmetic import Floats, Value
from quizgen.formula.floats import FloatArithmetic, round_half_away
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Working
from quizgen.problem.model import Part, Problem


def to_digits(x: Floats, digits: int, least_places: int = -300) -> Floats:
    """`x` to so many significant digits, or to `least_places` decimals if that keeps more."""
    size = np.where(np.isfinite(x) & (np.abs(x) > 1e-200), np.abs(x), 1)
    return round_half_away(x, np.maximum(least_places, digits - 1 - np.floor(np.log10(size))))


def _noted(x: Value) -> Value:
    return to_digits(x, 4, least_places=4)


class Calculator(FloatArithmetic):
    """Keeps four decimals or four significant digits of each result, whichever is more."""

    def binary(self, operator: str, a: Value, b: Value) -> Value:
        return _noted(super().binary(operator, a, b))

    def unary(self, function: str, x: Value) -> Value:
        return _noted(super().unary(function, x))

    def matmul(self, a: Value, b: Value) -> Value:
        return _noted(super().matmul(a, b))

    def sum(self, x: Value, axis: int | None) -> Value:
        return _noted(super().sum(x, axis))

    def softmax(self, x: Value) -> Value:
        largest = x.max(-1, keepdims=True)
        powers = self.unary("exp", x - np.where(np.abs(largest) > 200, largest, 0))
        return _noted(powers / _noted(powers.sum(-1, keepdims=True)))


_CALCULATOR = Calculator()


def honest_answers(problem: Problem, working: Working) -> Iterator[tuple[str, Part, Floats]]:
    """Who answers, which part, and what they write. `working` is the problem's own, in floats."""
    parts = [p for p in problem.parts if p.decimals is not None or p.digits is not None]
    parts = [part for part in parts if not part.accept]
    told = {name: working[name] for name in problem.exact_given}
    careful = Working(working.formulas, _CALCULATOR, working.key, working.clock).replace(told)
    for who, student, goes_on in (
        ("carries four decimals", careful, False),
        ("carries four decimals and goes on from their rounded answers", careful, True),
        ("goes on from their rounded answers", working, True),
    ):
        with if_workable():  # a rounded value may serve as an index, which no student would do
            for part in parts if len(parts) > 1 or not goes_on else ():
                written = _written(part, student[part.step])
                yield who, part, written
                if goes_on:
                    student = student.replace({part.step: written})


def _written(part: Part, x: Floats) -> Floats:
    return to_digits(x, part.digits) if part.digits else round_half_away(x, part.decimals or 0)
