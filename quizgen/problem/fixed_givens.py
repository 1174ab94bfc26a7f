"""A teacher's own numbers, in place of some givens."""

from collections.abc import Collection, Iterator, Mapping

from quizgen.bank.question import Question
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.formula.functions import FUNCTIONS
from quizgen.formula.syntax import Formula, parse


def own_numbers(question: Question, own: Mapping[str, str]) -> dict[str, Formula]:
    fixed = {}
    for name, text in own.items():
        if name not in question.given:
            raise QuizgenError(
                f'{question.called} has no given "{name}".{did_you_mean(name, question.given)} '
                f"Its givens are {', '.join(question.given) or 'none'}."
            )
        fixed[name] = parse(text, f'Your value for "{name}"')
        if not is_constant(fixed[name]):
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


def cut_loose(question: Question, fixed: Collection[str]) -> Iterator[str]:
    """A warning for each of the teacher's values that the question derives from other givens."""
    for name in fixed:
        parents = sorted(question.given[name].names.intersection(question.visible))
        if parents and name not in question.chances:
            yield (
                f'{question.called} usually works "{name}" out from {", ".join(parents)}. '
                "Check that the question still holds with your value."
            )


def is_constant(formula: Formula) -> bool:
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
