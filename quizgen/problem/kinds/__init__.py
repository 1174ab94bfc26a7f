"""One module for each kind of answer. The rest of the code sees only the shapes that they give."""

from typing import Any, Protocol, assert_never

from quizgen.bank.question import PartSpec
from quizgen.problem.kinds import choice, expression, matching, numeric, order, written
from quizgen.problem.kinds.shapes import Final, Room, Sign
from quizgen.problem.model import Kind, Part, Wrong
from quizgen.problem.solved import Solved


class AnswerKind(Protocol):
    def build(self, spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
        """The fields of `Part` that are this kind's own."""

    def room(self, part: Part) -> Room:
        """Where the student answers."""

    def final(self, part: Part) -> Final:
        """The right answer, for a key."""

    def sign(self, part: Part, wrong: Wrong) -> Sign:
        """How to spot one of `part.wrong` on a paper."""


def module_of(kind: Kind) -> AnswerKind:
    """The table of kinds. It is a `match`, so that mypy names a kind that is missing from it."""
    match kind:
        case "number" | "matrix":
            return numeric
        case "choice":
            return choice
        case "open":
            return written
        case "expression":
            return expression
        case "order":
            return order
        case "match":
            return matching
    assert_never(kind)


def room(part: Part) -> Room:
    return module_of(part.kind).room(part)


def final(part: Part) -> Final:
    return module_of(part.kind).final(part)


def sign(part: Part, wrong: Wrong) -> Sign:
    return module_of(part.kind).sign(part, wrong)


def is_numeric(part: Part) -> bool:
    """Whether `part.printed` is a number or rows of numbers."""
    return module_of(part.kind) is numeric
