"""From a question to a problem, with any numbers of the teacher's own, and back to its working."""

import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from quizgen.bank.question import Question
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.formula.floats import FLOATS
from quizgen.formula.functions import FUNCTIONS
from quizgen.formula.limits import MAX_SECONDS, Clock
from quizgen.formula.sampler import key_of
from quizgen.formula.syntax import Formula, parse
from quizgen.formula.working import Working
from quizgen.problem.model import Problem
from quizgen.problem.search import Draw, search


@dataclass(frozen=True)
class DrawKey:
    """With the question's id, this settles every number of a problem."""

    seed: str
    version: str = "A"
    repeat: int = 0  # how often the question came earlier in this version
    reroll: int = 0

    def for_roll(self, question: Question, roll: int) -> str:
        return key_of(self.seed, self.version, question.id, self.repeat, roll)


def new_seed() -> str:
    """Too long for a student to find by trying seeds until the numbers match their paper."""
    return secrets.token_hex(8)


def draw(
    question: Question,
    key: DrawKey,
    *,
    own: Mapping[str, str] | None = None,
    avoid: Collection[str] = (),
) -> Problem:
    """A solved and verified problem.

    `own` holds a teacher's numbers, as a formula for each given that they replace. `avoid` holds
    the variants (see `variant_of`) that the problem should not repeat.
    """
    from quizgen.problem.solve import solve  # SymPy is slow to import

    fixed = own_numbers(question, own or {})
    found = find(question, key, fixed, avoid)
    with _naming(question, key, fixed):
        problem = solve(question, found, fixed)
    if loose := tuple(_cut_loose(question, fixed)):
        return problem.model_copy(update={"warnings": problem.warnings + loose})
    return problem


def find(
    question: Question, key: DrawKey, fixed: Mapping[str, Formula], avoid: Collection[str] = ()
) -> Draw:
    """The numbers alone. A reroll differs from the rolls just before it."""
    earlier: list[str] = []
    clock = Clock()
    with _naming(question, key, fixed):
        for roll in range(key.reroll + 1):
            if clock.spent() > 1:
                raise QuizgenError(
                    f"reroll = {key.reroll} takes more than {MAX_SECONDS} seconds, because each "
                    "roll is drawn in turn. Use a lower number, or another seed."
                )
            found = search(question, key.for_roll(question, roll), fixed, {*avoid, *earlier[-2:]})
            earlier.append(found.variant)
    return found


def resume(question: Question, problem: Problem) -> Working:
    """The working of a stored problem, in floats. It needs neither the seed nor SymPy."""
    # Taking the stored numbers as they are is much quicker than working out their formulas.
    stored = {name: np.array(value) for name, value in problem.given.items()}
    numbers = {name: x.astype(float) for name, x in stored.items() if x.dtype.kind in "if"}
    others = {
        name: parse(text, f'given "{name}"')
        for name, text in problem.exact_given.items()
        if name not in numbers
    }
    belongs = problem.exact_given.keys() == question.given.keys()
    if not (belongs and all(map(_is_constant, others.values()))):
        raise QuizgenError(f"The stored numbers of {question.id} do not belong to that question.")
    return Working(question.formulas | others, FLOATS).replace(numbers)


@contextmanager
def _naming(question: Question, key: DrawKey, fixed: Collection[str]) -> Iterator[None]:
    try:
        yield
    except QuizgenError as error:
        version = "" if key.version == "A" else f", version {key.version}"
        own = (
            f" Check that your own {', '.join(fixed)} can stand in this question." if fixed else ""
        )
        raise QuizgenError(
            f'{error}{own} (Question "{question.title}", {question.id}, seed {key.seed}{version}.)'
        ) from None


def own_numbers(question: Question, own: Mapping[str, str]) -> dict[str, Formula]:
    """Return a formula for each given that the teacher sets, if it can stand in the question."""
    fixed = {}
    for name, text in own.items():
        if name not in question.given:
            raise QuizgenError(
                f'{question.called} has no given "{name}".{did_you_mean(name, question.given)} '
                f"Its givens are {', '.join(question.given) or 'none'}."
            )
        fixed[name] = parse(text, f'Your value for "{name}"')
        if not _is_constant(fixed[name]):
            raise fixed[name].error(
                "may hold only numbers, and words in quotes, as in [[1, 0], [0, 1]]"
            )
    for name in fixed:
        for helper in sorted(
            _sources(question, {name}, ()) & _sources(question, _used(question), fixed)
        ):
            if helper.startswith("_") and helper not in fixed and name in question.visible:
                raise QuizgenError(
                    f'In {question.called}, "{name}" is built from the hidden "{helper}", and the '
                    f'key uses that too. Set "{helper}" in its place.'
                )
    return fixed


def _cut_loose(question: Question, fixed: Collection[str]) -> Iterator[str]:
    """A warning for each of the teacher's values that the question derives from other givens."""
    for name in fixed:
        parents = sorted(question.given[name].names.intersection(question.visible))
        if parents and name not in question.chances:
            yield (
                f'{question.called} usually works "{name}" out from {", ".join(parents)}. '
                "Check that the question still holds with your value."
            )


def _is_constant(formula: Formula) -> bool:
    return not formula.names and formula.calls <= FUNCTIONS.keys()


def _used(question: Question) -> set[str]:
    """The hidden givens that the key uses directly, and not through a visible one."""
    formulas = [*question.steps.values()]
    formulas += [formula for changes in question.mistakes.values() for formula in changes.values()]
    formulas += [option.right for part in question.parts for option in part.options]
    formulas += [formula for part in question.parts for formula in part.mistakes.values()]
    formulas += [insert.formula for prose in question.key_prose() for insert in prose.inserts]
    return {name for formula in formulas for name in formula.names if name.startswith("_")}


def _sources(question: Question, names: set[str], stop: Collection[str]) -> set[str]:
    """`names`, and the hidden givens from which they are built."""
    found = set(names)
    for name, formula in reversed(question.given.items()):
        if name in found and name not in stop:
            found |= {used for used in formula.names if used.startswith("_")}
    return found
