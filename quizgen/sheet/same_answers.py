"""Finding the parts of a sheet that a student could copy from any other paper."""

from dataclasses import dataclass, replace

from quizgen.sheet.seen import answer_meant
from quizgen.sheet.versions import Plan, own_version

PAPERS = 20  # a fair choice of two has one answer on all of them about twice in a million


@dataclass(frozen=True)
class SameAnswers:
    """The parts whose answer is the same on every paper, although each has its own numbers."""

    parts: dict[str, float]  # the points of each, by its name on the paper: "3b"
    total: float  # the points of the whole sheet

    @property
    def points(self) -> float:
        return round(sum(self.parts.values()), 6)

    @property
    def share(self) -> float:
        return self.points / self.total


def find_same_answers(plan: Plan) -> SameAnswers:
    """Draw `PAPERS` papers, and compare their answers part by part."""
    plan = replace(plan, multiple_choice=False)  # other wrong options do not change an answer
    papers = [own_version(plan, str(n), "student").problems for n in range(PAPERS)]
    same = {
        problems[0].part_name(number, parts[0]): parts[0].points
        for number, problems in enumerate(zip(*papers, strict=True), 1)
        for parts in zip(*(problem.parts for problem in problems), strict=True)
        if len(set(map(answer_meant, parts))) == 1
    }
    return SameAnswers(same, round(sum(problem.points for problem in papers[0]), 6))
