"""Expressions: the points at which they are compared, the key, and wrong answers beside it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
import sympy

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Value, described, is_truth, same
from quizgen.formula.exact import EXACT
from quizgen.formula.exact_numbers import Expr, value_at
from quizgen.formula.limits import Refusal
from quizgen.formula.sampler import Sampler, key_of
from quizgen.formula.symbolic import as_typed, letter, name_tex
from quizgen.formula.syntax import parse
from quizgen.formula.working import Working
from quizgen.problem import display
from quizgen.problem.answers import as_fraction, holds
from quizgen.problem.balance import Candidate
from quizgen.problem.model import Part, Problem, Variable
from quizgen.problem.solved import Solved
from quizgen.problem.verify import verify_expression

POINTS = 12
FEWEST_VALUES = 5  # of each variable; at fewer, different formulas would agree by chance
TRIES = 400
SMALL = 1e7  # beside a key far above this, a stray term is lost in the rounding of floats

MAX_TYPED = 150  # characters in an expression's key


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


@dataclass(frozen=True)
class Form:
    """An expression, as it is typed and printed, and its value at each point."""

    expression: Expr
    printed: str
    tex: str
    values: list[float]

    def equals(self, other: "Form") -> bool:
        return bool(same(np.array(self.values), np.array(other.values), 1e-30).all())


def right_and_wrong(spec: PartSpec, solved: Solved) -> tuple[Form, dict[str, Form]]:
    """The key, and the answer of each mistake that changes it."""
    step, value = solved.question.steps[spec.answer], solved.exact[spec.answer]
    if value.ndim or is_truth(value):
        raise step.error(
            f"depends on a variable, so it must be one expression, and is {described(value)}. "
            "Ask for each entry in a part of its own"
        )
    try:
        key = _form(value.item(), solved.variables)
    except Refusal as refusal:
        raise step.error(refusal) from None
    for number, point in zip(key.values, solved.points, strict=True):
        verify_expression(spec, step, np.asarray(number), point)
    wrong = {}
    for mistake in solved.draw.slips:
        changes = solved.question.mistakes[mistake]
        slip = solved.exact.replace(changes)[spec.answer]
        # A student cannot write what has no value, so such a mistake has no answer here.
        near = [point.replace(changes)[spec.answer] for point in solved.points]
        if slip.ndim or slip.dtype != object or not np.isfinite(near).all():
            continue
        try:
            form = _form(slip.item(), solved.variables)
        except Refusal as refusal:
            raise next(iter(changes.values())).error(refusal) from None
        if not form.equals(key):
            wrong[mistake] = form
    return key, wrong


def _form(x: Expr, variables: tuple[Variable, ...]) -> Form:
    printed = as_typed(x)
    if len(printed) > MAX_TYPED:
        raise Refusal(f"is an expression of more than {MAX_TYPED} characters. Make it simpler")
    values = [value_at(x, point) for point in _points(variables)]
    if not np.isfinite(values).all():
        raise Refusal("has no finite value for some values of its variables")
    return Form(x, printed, display.default(np.asarray(x, dtype=object)).tex, values)


@lru_cache(maxsize=4)  # every form of a problem is tried at the same ones
def _points(variables: tuple[Variable, ...]) -> list[dict[Expr, Expr]]:
    symbols = [symbol.item() for symbol in letters(variables).values()]
    rows = zip(*(map(sympy.Rational, each.values) for each in variables), strict=True)
    return [dict(zip(symbols, row, strict=True)) for row in rows]


def expression_options(
    question: Question, problem: Problem, part: Part, sampler: Sampler
) -> list[Candidate]:
    """The key, and up to three wrong options.

    With fewer than three mistakes, the key and one wrong answer are both changed in the same way.
    Each of the four then has two near neighbours, so that none looks like the source of the rest.
    """
    given = {name: parse(text) for name, text in problem.exact_given.items()}
    symbols = letters(part.variables)
    working = Working(question.formulas | given, EXACT).replace(symbols)
    key = working[part.step].item()
    slips = {
        wrong.mistake: working.replace(question.mistakes[wrong.mistake])[part.step].item()
        for wrong in part.wrong
    }
    forms = [_form(key, part.variables)]

    def offer(*group: Expr) -> None:
        with suppress(Refusal):
            new = [_form(x, part.variables) for x in group]
            rivals = [*forms, *new]
            if len(rivals) <= 4 and all(sum(map(form.equals, rivals)) == 1 for form in new):
                forms.extend(new)

    for slip in sampler.shuffled(list(slips.values())):
        offer(slip)
    if len(forms) == 3:
        del forms[2]
    # Slips of the usual sorts: a factor of 2, or a letter too many or too few.
    every = [symbol.item() for symbol in symbols.values()]
    bases = sympy.Integer(2), *([symbol for symbol in every if key.has(symbol)] or every)
    for factor in sampler.shuffled([base**power for base in bases for power in (1, -1)]):
        if len(forms) < 3:
            offer(*(_times(factor, form.expression) for form in forms))
    known = {mistake: _form(slip, part.variables) for mistake, slip in slips.items()}
    return [
        Candidate(
            form.printed,
            np.array([form.values]),
            1,
            tuple(mistake for mistake in known if known[mistake].equals(form)),
            form.tex,
        )
        for form in forms
    ]


def _times(factor: Expr, x: Expr) -> Expr:
    return sympy.Add(*(factor * term for term in sympy.Add.make_args(x)))
