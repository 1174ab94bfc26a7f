"""What can be wrong with one problem."""

from typing import Literal, NamedTuple

from quizgen.bank.offsets import KeyPath
from quizgen.bank.question import Weakness
from quizgen.errors import QuizgenError

FaultKind = Literal[
    "engines", "draw", "mistake", "tolerance", "options", "picture", "render", "glyph"
]
UNPRINTABLE = "unprintable"  # the code of a typesetter's refusal of a text


class Finding(NamedTuple):
    kind: FaultKind | Weakness
    place: str  # findings of one kind in one place are one fault, however many seeds have it
    message: str
    multiple_choice: bool = False  # whether only that form of the problem has it
    refused: bool = False  # whether a typesetter stops at it
    key: KeyPath = ()  # where in the question's file it is mended, if the message does not say


class Unsound(QuizgenError):
    """A question cannot be drawn, for a reason that `check` has a name for."""

    def __init__(self, message: str, kind: FaultKind = "draw", where: str = "") -> None:
        code = UNPRINTABLE if kind in ("render", "glyph") else ""
        super().__init__(message, code=code, where=where)
        self.kind = kind
