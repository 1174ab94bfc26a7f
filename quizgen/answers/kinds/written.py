"""An answer in words, which a person marks."""

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.base import AnswerKind, Earned
from quizgen.answers.reading import Reading
from quizgen.problem.model import Part

OPEN = "It is an open question."


class WrittenAnswer(AnswerKind):
    by_hand = True

    def read(self, text: str, part: Part) -> Reading:
        raise UnreadableError(OPEN)

    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        return Earned(0)
