"""A draw with its exact working, from which each kind of answer builds its part."""

from collections.abc import Callable
from dataclasses import dataclass

from quizgen.bank.prose import Prose
from quizgen.bank.question import Question
from quizgen.formula.arithmetic import Value
from quizgen.formula.working import Working
from quizgen.problem.findings import Unsound
from quizgen.problem.model import Variable
from quizgen.problem.search import Draw


@dataclass(frozen=True)
class Solved:
    question: Question
    draw: Draw
    exact: Working  # with letters for the variables
    points: list[Working]  # in floats, at each set of values of the variables
    variables: tuple[Variable, ...]
    handout: Callable[[Prose], str]  # puts the values into what a student reads
    key: Callable[[Prose], str]  # likewise for the key, where they may be rounded

    def distinct(self, texts: list[str]) -> list[str]:
        """`texts`, which a student must be able to tell apart."""
        if len(set(texts)) < len(texts):
            raise Unsound(
                f"{self.question.file}: two options read the same. "
                'Reword one, or rule out such draws with "require".',
                "options",
            )
        return texts

    def slips(self, index: int) -> dict[str, Value]:
        """The answer that each listed mistake gives to a part."""
        return {mistake: answers[index] for mistake, answers in self.draw.slips.items()}
