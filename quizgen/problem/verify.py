"""No key prints unless SymPy, NumPy and the engine agree."""

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Value, described, every, is_words
from quizgen.formula.syntax import Formula
from quizgen.formula.working import Working
from quizgen.problem.answers import holds, is_exact
from quizgen.problem.findings import Unsound

ABSOLUTE, RELATIVE = 1e-10, 1e-9  # what the error of floating point may come to
_EVALUATORS = "makes SymPy and NumPy disagree"


def verify(question: Question, exact: Working, floats: Working) -> None:
    """Raise `Unsound` at the first value, option or answer on which they differ."""
    keys = {}
    for name, formula in question.formulas.items():
        keys[name] = exact[name] if is_words(exact[name]) else exact.m.approximate(exact[name])
        _compare(formula, _EVALUATORS, keys[name], floats[name])
    for part in question.parts:
        for option in part.options:
            if holds(option.right, exact) != holds(option.right, floats):
                raise _disagreement(option.right, f"{_EVALUATORS} on whether it is true")
        if part.answer:
            _verify_answer(part, question.steps[part.answer], keys[part.answer], floats)
        if part.verify and (part.accept or not part.answer) and not holds(part.verify, floats):
            raise _disagreement(part.verify, "is false, so the key and the engine disagree")


def verify_expression(part: PartSpec, step: Formula, key: Value, point: Working) -> None:
    """`key` is SymPy's formula at one more point, where NumPy and the engine must agree with it."""
    _compare(step, _EVALUATORS, key, point.m.numeric(point[part.answer]))
    _ask_engine(part, key, point, ABSOLUTE, RELATIVE)


def _verify_answer(part: PartSpec, step: Formula, key: Value, floats: Working) -> None:
    """The three must agree to more digits than the key prints, however small or large it is."""
    near, absolute = floats[part.answer], ABSOLUTE
    if part.digits:
        if largest := float(np.abs(key[np.isfinite(key)]).max(initial=0)):
            absolute = min(absolute, largest * 10.0 ** -(part.digits + 1))
        elif 0 < np.abs(near).max() < 1e-40:
            raise step.error("is too small to print. Ask for its logarithm")
        _compare(step, _EVALUATORS, key, near, absolute)
    _ask_engine(part, key, floats, absolute, 1e-13 if is_exact(part, near) else RELATIVE)


def _ask_engine(part: PartSpec, key: Value, floats: Working, *tolerances: float) -> None:
    if part.verify and not part.accept:
        complaint = f'finds that step "{part.answer}" and the engine disagree'
        engine = floats.evaluate(part.verify)
        _compare(part.verify, complaint, key.squeeze(), engine.squeeze(), *tolerances)


def _compare(formula: Formula, complaint: str, a: Value, b: Value, *tolerances: float) -> None:
    if a.shape != b.shape:
        raise _disagreement(formula, f"{complaint}: {described(a)} against {described(b)}")
    if not every(agree := _agreement(a, b, *tolerances)):
        first = np.argmin(agree)
        raise _disagreement(formula, f"{complaint}: {a.flat[first]} against {b.flat[first]}")


def _agreement(a: Value, b: Value, absolute: float = ABSOLUTE, relative: float = RELATIVE) -> Value:
    if is_words(a) or is_words(b):
        return np.asarray(a.astype(str) == b.astype(str))
    equal = np.asarray(a == b)
    return equal if every(equal) else np.asarray(np.isclose(a, b, relative, absolute))


def _disagreement(formula: Formula, complaint: str) -> Unsound:
    return Unsound(formula.error(complaint).message, "engines")
