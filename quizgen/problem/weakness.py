"""Weak draws: the key is right, but points can be had without the work that they are for."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Floats
from quizgen.problem.answers import accepts, numbers_in
from quizgen.problem.findings import Finding
from quizgen.problem.kinds import is_numeric
from quizgen.problem.model import Part, Problem


def in_one_draw(question: Question, problem: Problem) -> Iterator[Finding]:
    """`require` can rule each of these out."""
    numeric = [p for p in problem.parts if is_numeric(p) and not p.accept]
    drawn = _drawn_numbers(question, problem)
    for a, b in combinations(numeric, 2):
        if accepts(b, numbers_in(a.printed)):
            yield Finding(
                "same-answer",
                a.label + b.label,
                f"Parts ({a.label}) and ({b.label}) have the same answer, {a.printed}.",
            )
    for part in numeric:
        for name, value in drawn.items():
            if accepts(part, np.atleast_2d(value)):
                yield Finding(
                    "copied-answer",
                    f"{part.label} {name}",
                    f'The answer to part ({part.label}) is the given "{name}", {part.printed}.',
                )
            elif _constant_columns(value) & _constant_columns(numbers_in(part.printed)):
                yield Finding(
                    "constant-column",
                    name,
                    f'A column of "{name}" holds the same number in every row, and so does a '
                    f"column of the answer to part ({part.label}).",
                )


def in_every_draw(question: Question, problems: Sequence[Problem]) -> Iterator[Finding]:
    """What a student can copy from a neighbour who has other numbers."""
    if not question.chances:
        return
    every = zip(*(problem.parts for problem in problems), strict=True)
    for spec, parts in zip(question.parts, every, strict=True):
        label = parts[0].label
        if spec.options:
            yield from _settled_options(spec, parts)
        elif is_numeric(parts[0]) and not spec.accept and len({p.printed for p in parts}) == 1:
            yield Finding(
                "fixed-answer",
                label,
                f"The answer to part ({label}) is {parts[0].printed} in every draw.",
            )


def _settled_options(spec: PartSpec, parts: Sequence[Part]) -> Iterator[Finding]:
    label = parts[0].label
    right = [[o for o in part.options if o.letter in part.printed.split()] for part in parts]
    if len({frozenset(option.text for option in options) for options in right}) == 1:
        yield Finding(
            "same-option",
            label,
            f'In part ({label}), "{right[0][0].text}" is right in every draw.',
        )
        return
    for option in sorted(parts[0].options, key=lambda option: option.place or 0):
        times = sum(option.place in (each.place for each in options) for options in right)
        if spec.options[option.place or 0].right.names and times in (0, len(parts)):
            yield Finding(
                "idle-option",
                f"{label} {option.place}",
                f'In part ({label}), "{option.text}" is {"always" if times else "never"} right.',
            )


def _drawn_numbers(question: Question, problem: Problem) -> dict[str, Floats]:
    """The givens that the handout prints as they are, and that differ between draws."""
    inserts = [insert for prose in question.handout_prose() for insert in prose.inserts]
    shown = {insert.formula.text.strip() for insert in inserts}
    values = {name: np.array(value) for name, value in problem.given.items() if name in shown}
    return {
        name: value.astype(float)
        for name, value in values.items()
        if value.dtype.kind in "if"
        and not question.behind([question.given[name]]).union([name]).isdisjoint(question.chances)
    }


def _constant_columns(x: Floats) -> set[float]:
    """Their numbers. In a matrix of 0s and 1s, such as a mask, they are usual and do not count."""
    if x.ndim != 2 or len(x) < 2 or np.isin(x, (0, 1)).all():
        return set()
    return set(x[0, (x == x[0]).all(0)].tolist())
