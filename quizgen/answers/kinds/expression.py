"""A formula in the question's variables. Its twin is templates/practice/kinds/expression.js.

It is compared with the key at the part's points, exactly where that can be done.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

import numpy as np

from quizgen.answers.arithmetic import (
    NO_VALUE,
    Tree,
    UnreadableError,
    other_readings,
    parse,
    value_of,
)
from quizgen.answers.compare import NOISE_AT_ZERO, RELATIVE_NOISE, fraction_of
from quizgen.answers.kinds.base import AnswerKind, CarriedForward, Earned
from quizgen.answers.reading import MAX_CELL_LENGTH, Expression, Reading, bare, unit_of
from quizgen.answers.tokenizer import spellings, tokens_of
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Change, Working
from quizgen.problem.model import Part, Problem, Variable

NOT_AN_EXPRESSION = "This is not an expression that can be read. Check its brackets and signs."
SHORTEST_UNIT = 4  # letters; a shorter one could be a product of variables
FLOAT_NOISE = Fraction(1, 10**13)  # of sums and products that were worked out in floats

Values = Sequence[Fraction | None]


class TypedExpression(AnswerKind):
    def read(self, text: str, part: Part) -> Reading:
        names = tuple(spellings(part.variables).items())

        def reading_of(text: str) -> Reading:
            return Reading(expression=_worked_out(_tokens(text, names), part.variables))

        def is_right(text: str) -> bool:
            with suppress(UnreadableError):
                return self.matches(reading_of(text), part.printed, part)
            return False

        text = bare(text, unit_of(part), SHORTEST_UNIT)
        reading = reading_of(text)
        for other, reason in other_readings(text):
            if is_right(other) and not is_right(text):
                raise UnreadableError(reason)
        return reading

    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        theirs = _expression_in(reading)
        if _differs_at_first_point(theirs, printed, part.variables):
            return Earned(0)
        try:
            key = _key_expression(printed, part.variables)
        except UnreadableError:  # a mistake's answer may be too large to work out
            return Earned(0)
        noise = 0 if key.exact and theirs.exact else RELATIVE_NOISE
        return Earned(float(_agree(theirs.values, key.values, noise)))

    def printed(self, reading: Reading) -> str:
        return _expression_in(reading).text

    def feeds(self, later: Part) -> bool:
        return bool(later.variables)

    def allows_follow_through(self, reading: Reading, part: Part, chosen: bool) -> bool:
        return chosen or not (
            _expression_in(reading).bare or self.matches(reading, part.printed, part)
        )

    def is_guessable(self, reading: Reading, part: Part, problem: Problem) -> bool:
        return _expression_in(reading).bare

    def is_slip(self, reading: Reading, part: Part, working: Working, needs: Iterable[str]) -> bool:
        """Whether it is within a factor of 4 of the key at every point."""
        pairs = zip(
            _expression_in(reading).values,
            _key_expression(part.printed, part.variables).values,
            strict=True,
        )
        return all(1 / 4 <= abs(x / key) <= 4 for x, key in pairs if x is not None and key)

    def going_on(self, reading: Reading, carried: CarriedForward, to_beat: float) -> Earned:
        theirs = _expression_in(reading)
        values = [_recomputed(carried, at) for at in range(len(theirs.values))]
        noise = FLOAT_NOISE if theirs.exact else RELATIVE_NOISE
        return Earned(float(any(values) and _agree(theirs.values, values, noise)))

    def repeats(self, reading: Reading, earlier: Reading) -> bool:
        return (
            earlier.expression is not None
            and earlier.expression.values == _expression_in(reading).values
        )


def _expression_in(reading: Reading) -> Expression:
    assert reading.expression is not None
    return reading.expression


@lru_cache(maxsize=4096)  # a class writes the same few answers
def _tokens(
    text: str, names: tuple[tuple[str, str], ...], limit: int | None = MAX_CELL_LENGTH
) -> tuple[str, ...]:
    return tuple(tokens_of(text, dict(names), limit))


def _key_tokens(printed: str, names: Iterable[str]) -> tuple[str, ...]:
    return _tokens(printed, tuple((name, name) for name in names), limit=None)


@lru_cache(maxsize=4096)
def _tree(tokens: tuple[str, ...], names: tuple[str, ...]) -> Tree:
    return parse(list(tokens), names, NOT_AN_EXPRESSION)


def _differs_at_first_point(
    theirs: Expression, printed: str, variables: tuple[Variable, ...]
) -> bool:
    """Whether one point shows that the two differ, which saves working out the others."""
    first, key = theirs.values[0], _key_at(printed, *((v.name, v.values[0]) for v in variables))
    return first is not None and key is not None and not _agree([first], [key], RELATIVE_NOISE)


@lru_cache(maxsize=16_384)
def _key_at(printed: str, *point: tuple[str, str]) -> Fraction | None:
    values = {name: fraction_of(value) for name, value in point}
    with suppress(UnreadableError):
        return value_of(_tree(_key_tokens(printed, values), tuple(values)), values)[0]
    return None


def _key_expression(printed: str, variables: tuple[Variable, ...]) -> Expression:
    return _worked_out(_key_tokens(printed, (each.name for each in variables)), variables)


@lru_cache(maxsize=4096)
def _worked_out(tokens: tuple[str, ...], variables: tuple[Variable, ...]) -> Expression:
    names = tuple(variable.name for variable in variables)
    tree = _tree(tokens, names)
    values: list[Fraction | None] = []
    failure, exact = UnreadableError(NO_VALUE), True
    for point in zip(*(map(fraction_of, each.values) for each in variables), strict=True):
        try:
            value, is_exact = value_of(tree, dict(zip(names, point, strict=True)))
            values.append(value)
            exact &= is_exact
        except UnreadableError as error:  # (n^2-4)/(n-2) is n+2, though it has no value at 2
            values.append(None)
            failure = error
    if 2 * sum(value is None for value in values) > len(values):
        raise failure
    is_bare = isinstance(tree, str) or set(tokens).isdisjoint(names)
    return Expression(" ".join(tokens), tuple(values), exact, is_bare)


def _agree(theirs: Values, key: Values, noise: Fraction | int) -> bool:
    pairs = [(a, b) for a, b in zip(theirs, key, strict=True) if a is not None and b is not None]
    return 2 * len(pairs) >= len(key) and all(
        a == b or abs(a - b) <= (abs(b) * noise or (noise and NOISE_AT_ZERO)) for a, b in pairs
    )


def _recomputed(carried: CarriedForward, at: int) -> Fraction | None:
    """The part's step at one point, going on from the earlier answers."""
    point = {variable.name: Fraction(variable.values[at]) for variable in carried.part.variables}
    for index, reading in carried.earlier.items():
        if reading.expression:
            if (value := reading.expression.values[at]) is None:
                return None
            point[carried.problem.parts[index].step] = value
    with if_workable(), suppress(OverflowError):
        changes: dict[str, Change] = {name: np.asarray(float(x)) for name, x in point.items()}
        result = float(carried.working.replace(changes)[carried.part.step])
        return Fraction(result) if math.isfinite(result) else None
    return None
