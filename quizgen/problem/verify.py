"""No key prints unless SymPy, NumPy and the engine agree."""

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Value, described, is_words
from quizgen.formula.syntax import Formula
from quizgen.formula.working import Working
from quizgen.problem.answers import holds, is_exact
from quizgen.problem.findings import Unsound

ABSOLUTE, RELATIVE = 1e-10, 1e-9  # what the error of floating point may come to


def verify(question: Question, exact: Working, floats: Working) -> None:
    for name, formula in question.formulas.items():
        value = exact[name] if is_words(exact[name]) else exact.m.approximate(exact[name])
        if difference := _difference(value, floats[name]):
            raise _disagreement(formula, f"makes SymPy and NumPy disagree: {difference}")
    for part in question.parts:
        for option in part.options:
            if holds(option.right, exact) != holds(option.right, floats):
                raise _disagreement(
                    option.right, "makes SymPy and NumPy disagree on whether it is true"
                )
        if part.answer:
            _verify_answer(part, question, exact, floats)
        if part.verify and (part.accept or not part.answer) and not holds(part.verify, floats):
            raise _disagreement(part.verify, "is false, so the key and the engine disagree")


def verify_expression(part: PartSpec, step: Formula, key: Value, point: Working) -> None:
    """`key` is SymPy's formula at one more point, where NumPy and the engine must agree with it."""
    if difference := _difference(key, point.m.numeric(point[part.answer])):
        raise _disagreement(step, f"makes SymPy and NumPy disagree: {difference}")
    if part.verify and (difference := _difference(key, point.evaluate(part.verify).squeeze())):
        raise _disagreement(
            part.verify, f'finds that step "{part.answer}" and the engine disagree: {difference}'
        )


def _verify_answer(part: PartSpec, question: Question, exact: Working, floats: Working) -> None:
    """The three must agree to more digits than the key prints, however small or large it is."""
    key, near = exact.m.approximate(exact[part.answer]), floats[part.answer]
    largest = float(np.abs(key[np.isfinite(key)]).max(initial=0))
    absolute, relative = ABSOLUTE, 1e-13 if is_exact(part, near) else RELATIVE
    if part.digits and largest:
        absolute = min(absolute, largest * 10.0 ** -(part.digits + 1))
    if part.digits and not largest and 0 < np.abs(near).max() < 1e-40:
        raise question.steps[part.answer].error("is too small to print. Ask for its logarithm")
    if difference := _difference(key, near, absolute):
        raise _disagreement(
            question.steps[part.answer], f"makes SymPy and NumPy disagree: {difference}"
        )
    if part.verify and not part.accept:
        engine = floats.evaluate(part.verify)
        if difference := _difference(key.squeeze(), engine.squeeze(), absolute, relative):
            raise _disagreement(
                part.verify,
                f'finds that step "{part.answer}" and the engine disagree: {difference}',
            )


def _disagreement(formula: Formula, complaint: str) -> Unsound:
    return Unsound(formula.error(complaint).message, "engines")


def _difference(a: Value, b: Value, absolute: float = ABSOLUTE, relative: float = RELATIVE) -> str:
    """Where two values differ, in words; nothing if they agree."""
    if a.shape != b.shape:
        return f"{described(a)} against {described(b)}"
    if is_words(a) or is_words(b):
        agree = a.astype(str) == b.astype(str)
    else:
        agree = a == b
        if np.count_nonzero(agree) < agree.size:
            with np.errstate(invalid="ignore"):
                agree |= (np.abs(a - b) <= absolute + relative * np.abs(b)) & np.isfinite(b)
    if np.count_nonzero(agree) == agree.size:
        return ""
    first = np.argmin(agree)
    return f"{a.flat[first]} against {b.flat[first]}"
