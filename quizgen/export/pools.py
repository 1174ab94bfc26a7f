"""Each question of a run as a pool of its different problems, with nothing of who had which."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from quizgen.export.inputs import Input, input_of
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run


@dataclass(frozen=True)
class Pool:
    number: int  # the question's, on the sheet
    problems: tuple[Problem, ...]
    drawn: tuple[int, ...]  # for each version of the run, which of `problems` it has
    ordered: frozenset[str]  # the labels of the choices whose options keep their order

    @property
    def first(self) -> Problem:
        """A problem to stand for all, which share its title and its parts' labels and points."""
        return self.problems[0]

    def name(self, part: Part) -> str:
        return self.first.part_name(self.number, part)


def pools(run: Run) -> list[Pool]:
    questions = zip(*(version.problems for version in run.versions), strict=True)
    return [_pool(number, problems) for number, problems in enumerate(questions, 1)]


def _pool(number: int, problems: Sequence[Problem]) -> Pool:
    choices = [p for problem in problems for p in problem.parts if input_of(p) is Input.OPTIONS]
    shuffled = {part.label for part in choices if not _in_written_order(part)}
    ordered = frozenset(part.label for part in choices) - shuffled

    places: dict[Hashable, int] = {}
    drawn = tuple(places.setdefault(_content(problem), len(places)) for problem in problems)
    different = tuple(problems[drawn.index(place)] for place in range(len(places)))
    return Pool(number, different, drawn, ordered)


def _in_written_order(part: Part) -> bool:
    return all(option.place == index for index, option in enumerate(part.options))


def _content(problem: Problem) -> Hashable:
    """Return a key that is equal for problems that differ only in their options' order."""
    return (
        problem.prompt,
        tuple(figure.model_dump_json() for figure in problem.figures.values()),
        tuple((part.ask, _answers(part)) for part in problem.parts),
    )


def _answers(part: Part) -> Hashable:
    texts = {option.letter: option.text for option in part.options}
    right = [texts.get(word, word) for word in part.printed.split()]
    key = sorted(right) if input_of(part) is Input.OPTIONS else right
    return frozenset(texts.values()), part.prompts, tuple(key), part.printed.count(";")
