"""A draw with its exact working, from which each kind of answer builds its part."""

from dataclasses import dataclass

from quizgen.bank.prose import Prose
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Value
from quizgen.formula.working import Working
from quizgen.problem import answers
from quizgen.problem.fill import fill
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

    def handout(self, prose: Prose) -> str:
        return fill(prose, self.question, self.exact, handout=True)

    def key(self, prose: Prose) -> str:
        return fill(prose, self.question, self.exact)

    def distinct(self, texts: list[str]) -> list[str]:
        """`texts`, which a student must be able to tell apart."""
        if len(set(texts)) < len(texts):
            raise Unsound(
                f"{self.question.file}: two options read the same. "
                'Reword one, or rule out such draws with "require".',
                "options",
            )
        return texts

    def slips(self, spec: PartSpec) -> dict[str, Value]:
        """The answer that each listed mistake gives."""
        return {
            mistake: answers.answer_of(spec, self.question, slip)
            for mistake, slip in self.draw.slips.items()
        }
