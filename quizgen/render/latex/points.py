"""Points as the exam class counts them, so that the totals follow a colleague's changes."""

from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.render.latex.templates import Tex
from quizgen.render.maths.latex_characters import escaped
from quizgen.render.page import blocks


@dataclass(frozen=True)
class ExamPoints:
    questions: Sequence[blocks.Question]
    words: tuple[str, str]  # for one, and for more

    @property
    def added_up(self) -> bool:
        """Whether the class adds up the points. It can for whole and half points only."""
        parts = [part for question in self.questions for part in question.parts]
        return bool(parts) and all(part.points % 0.5 == 0 for part in parts)

    def of(self, part: blocks.Part) -> Tex:
        whole, rest = divmod(part.points, 1)
        if rest and self.added_up:
            return Tex(rf"{int(whole) or ''}\half")
        return Tex(f"{part.points:g}")

    def counted(self, fact: str) -> str:
        """Return a fact from the heading, with the class's own total if that is what it states."""
        total = sum(part.points for question in self.questions for part in question.parts)
        number, _, word = fact.partition(" ")
        if self.added_up and number.replace(",", ".") == f"{total:g}" and word in self.words:
            return Tex(rf"\numpoints\ {escaped(word)}")
        return fact

    def in_cell(self, cell: blocks.Cell) -> Tex | None:
        """Return the class's own count, for a cell of the cover that states a sum of points."""
        if cell.sum_of is None or not self.added_up:
            return None
        return Tex(
            r"\numpoints" if cell.sum_of == "all" else rf"\pointsofquestion{{{cell.sum_of}}}"
        )
