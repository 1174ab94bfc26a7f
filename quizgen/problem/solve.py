"""Solving a kept draw exactly, and writing it down as a problem."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from string import ascii_lowercase
from typing import Any

import numpy as np

from quizgen.bank.names import figure_in
from quizgen.bank.prose import Prose
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Value
from quizgen.formula.exact import EXACT
from quizgen.formula.exact_numbers import Expr
from quizgen.formula.syntax import Formula
from quizgen.formula.working import Working
from quizgen.problem.answers import as_data, numbers_in, places_of
from quizgen.problem.expressions import draw_points, letters, variables_at
from quizgen.problem.figures import draw_figure
from quizgen.problem.fill import fill
from quizgen.problem.kinds import module_of
from quizgen.problem.model import CreditStep, Part, Problem
from quizgen.problem.points import guide
from quizgen.problem.rounding_simulation import honest_answers
from quizgen.problem.search import Draw
from quizgen.problem.solved import Solved
from quizgen.problem.tolerance import honest_values
from quizgen.problem.verify import verify


def solve(question: Question, draw: Draw, fixed: Mapping[str, Formula]) -> Problem:
    floats = draw.working
    exact = Working(question.formulas, EXACT, floats.key, floats.clock).replace(fixed)
    verify(question, exact, floats)
    points = draw_points(question, floats)
    variables = variables_at(question, points)
    lettered = exact.replace(letters(variables))
    filled = partial(fill, question=question, working=lettered)
    solved = Solved(
        question, draw, lettered, points, variables, partial(filled, handout=True), filled
    )
    on_handout = _figures_in(question.handout_prose(), question)
    placed = on_handout | _figures_in(question.key_prose(), question)
    problem = Problem(
        question=question.id,
        title=question.title,
        level=question.level,
        minutes=question.minutes,
        calculator=question.calculator,
        source=question.source,
        asks=question.asks,
        prompt=solved.handout(question.prompt),
        given={name: as_data(floats[name]) for name in question.visible if floats[name].ndim <= 2},
        exact_given={name: _as_formula(exact[name]) for name in question.given},
        parts=tuple(_part(index, solved) for index in range(len(question.parts))),
        figures={
            name: draw_figure(spec, floats, handout=name in on_handout)
            for name, spec in question.figures.items()
            if name in placed
        },
        warnings=(*(f"{flaw.text}." for flaw in draw.flaws), *picture_faults(question)),
    )
    return _with_cell_tolerances(question, problem, floats)


def _part(index: int, solved: Solved) -> Part:
    spec = solved.question.parts[index]
    kind = module_of(spec.kind)
    return Part(
        label=ascii_lowercase[index],
        points=spec.points,
        room=spec.room,
        ask=solved.handout(spec.ask),
        hint=solved.handout(spec.hint),
        solution=solved.key(spec.solution),
        **_credit(spec, solved),
        **kind.build(spec, index, solved),
    )


def _credit(spec: PartSpec, solved: Solved) -> dict[str, Any]:
    texts = [solved.key(step.text) for step in spec.credit]
    if len(texts) < 2:
        return {"credit": "".join(texts)}
    whole = sum(step.share for step in spec.credit)
    steps = [
        CreditStep(text=text, share=step.share / whole)
        for text, step in zip(texts, spec.credit, strict=True)
    ]
    return {"credit": guide(steps, spec.points), "credit_steps": steps}


def picture_faults(question: Question) -> Iterator[str]:
    for link in question.picture_links:
        name = link.name(question.topic)
        if name not in question.pictures:
            why = question.unread.get(name, "The run does not hold it.")
            yield link.place.message(f'cannot show "{link.path}". {why}')
        elif not link.alt:
            yield link.place.message(
                f'has no words for those who cannot see "{link.path}". '
                f"Write them as in ![Two heads side by side]({link.path})."
            )


def _figures_in(texts: Iterable[Prose], question: Question) -> set[str | None]:
    return {figure_in(insert, question) for prose in texts for insert in prose.inserts}


def _as_formula(value: Value) -> str:
    """A formula without chance or names that gives `value`."""
    if value.dtype != object:
        return repr(value.tolist())
    return _written(value.tolist())


def _written(x: Expr) -> str:
    if isinstance(x, list):
        return f"[{', '.join(map(_written, x))}]"
    return str(x.p) if x.is_Integer else re.sub(r"\bE\b", "exp(1)", str(x)).replace("oo", "inf")


def _with_cell_tolerances(question: Question, problem: Problem, floats: Working) -> Problem:
    """Give each cell of a matrix that is asked for to significant digits its own tolerance.

    The tolerance of 1230 would pass anything for 0.00456. None is too narrow for an honest student.
    """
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
