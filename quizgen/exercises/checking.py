"""Checking a student's function against the engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from quizgen.bank.folders import Bank
from quizgen.engine.inputs import Array
from quizgen.errors import QuizgenError
from quizgen.exercises.attempt import Attempt, StudentFunction, agree, attempt
from quizgen.exercises.catalogue import Exercise, find_exercise
from quizgen.exercises.diagnosis import OVERWRITTEN, diagnose
from quizgen.exercises.result import Result
from quizgen.render.text import plain


def check(
    name: str, function: StudentFunction, *, convert: StudentFunction | None = None
) -> Result:
    """Try `function` as the exercise `name`, and say what is wrong with it, if anything.

    `convert` turns each NumPy array into the function's own type: `torch.tensor` for PyTorch.
    """
    exercise = find_exercise(name)
    if not callable(function):
        raise QuizgenError(
            f'Give the function itself, with no brackets after it: check("{name}", {name}).'
        )
    cases = exercise.cases()
    attempts = [attempt(exercise, function, case, convert) for case in cases if not case.law]
    if all(each.right for each in attempts):
        attempts += [attempt(exercise, function, case, convert) for case in cases if case.law]
    if failed := next((each for each in attempts if not each.right), None):
        return _failure(exercise, failed, diagnose(name, attempts))
    if careless := next((each for each in attempts if each.changed), None):
        found = f"The result is right, but your function changed {' and '.join(careless.changed)}."
        return Result(name, False, (found, _explain(OVERWRITTEN)), (OVERWRITTEN,))
    return Result(name, True, (f"It is right on all {len(attempts)} inputs.",))


def _failure(exercise: Exercise, failed: Attempt, mistakes: Sequence[str]) -> Result:
    if isinstance(failed.error, NotImplementedError):
        return Result(exercise.name, False, (failed.problem,))
    findings = [*map(_explain, mistakes), failed.case.law, failed.problem]
    outputs: dict[str, Any] = {}
    for name, came, expected in zip(
        exercise.returns, failed.arrays, failed.case.expected, strict=False
    ):
        if not agree([came], [expected]):
            boolean = expected.dtype == bool and np.isin(came, (0, 1)).all()
            outputs[f"expected {name}"] = expected
            outputs[f"your {name}"] = came.astype(bool) if boolean else came
            if not mistakes:
                findings.append(
                    f"Your {name} {_difference(came, expected, exercise.returns[name])}"
                )
    paragraphs = tuple(filter(None, findings))
    return Result(exercise.name, False, paragraphs, tuple(mistakes), failed.case.arguments, outputs)


def _difference(came: Array, expected: Array, axes: str) -> str:
    if came.shape != expected.shape:
        return f"has shape {came.shape}. It should be ({axes}), which is {expected.shape} here."
    if not np.isfinite(came).all():
        return (
            "holds nan (not a number) or inf (infinity). These come from a division by 0, from "
            "exp of a large number, or from inf - inf or 0 * inf."
        )
    worst = np.unravel_index(np.abs(came - expected).argmax(), came.shape)
    entry = f"Entry {list(map(int, worst))} is {came[worst]:.5g}"
    return f"has the right shape, but other values. {entry}, and should be {expected[worst]:.5g}."


def _explain(id: str) -> str:
    mistake = Bank().mistakes[id]
    return plain(f"You probably {mistake.did} {mistake.next}")
