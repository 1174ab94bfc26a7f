"""A run's questions as pools of problems, with nothing of who had which, and what is lost."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from quizgen.errors import some_of
from quizgen.export.inputs import essay_loss, input_of
from quizgen.export.writer import HtmlWriter
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run
from quizgen.system.pool import Progress

SIGNATURE = "Exported by quizgen"  # by which an earlier export is known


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


class Export:
    """A run on its way to a course system. `folder` stands before a picture's name in the HTML."""

    def __init__(self, run: Run, folder: str, progress: Progress | None) -> None:
        questions = zip(*(version.problems for version in run.versions), strict=True)
        self.pools = [_pool(number, problems) for number, problems in enumerate(questions, 1)]
        self.sheet, self.writer = run.sheet, HtmlWriter(folder, run.sheet.pictures)
        self._progress = progress
        self._lost: dict[str, dict[str, None]] = {}

    def report_progress(self, pool: Pool) -> None:
        if self._progress:
            self._progress(pool.number - 1, len(self.pools))

    def lose(self, loss: str, *where: object) -> None:
        """Note what cannot be held, and the questions or parts it touches, if it is not general."""
        self._lost.setdefault(loss, {}).update(dict.fromkeys(map(str, where)))

    def losses(self) -> list[str]:
        """Return what has been noted, and then what neither course system can hold."""
        for pool in self.pools:
            inputs = list(map(input_of, pool.first.parts))
            if inputs.count("numbers") > 1:
                self.lose("There are no follow-through marks.", pool.number)
            for part in (part for part in pool.first.parts if input_of(part) == "letters"):
                loss = "In an order or a matching, every right place earns its share."
                self.lose(loss, pool.name(part))
            for part in (part for problem in pool.problems for part in problem.parts):
                if loss := essay_loss(part):
                    self.lose(loss, pool.name(part))
            if "numbers" in inputs:
                self.lose("Students type plain decimals, never a fraction or an expression.")
        if self.sheet.notes != "none":
            self.lose("The study notes and further reading stay on the handout.")
        if self.sheet.minutes and self.sheet.kind != "worksheet":
            self.lose(f"The time allowed, {self.sheet.minutes:g} minutes, is for you to set.")
        return [describe_loss(loss, where) for loss, where in self._lost.items()]


def describe_loss(loss: str, where: Collection[str]) -> str:
    noun = "Questions" if len(where) > 1 else "Question"
    return f"{loss} ({noun} {some_of(list(where))}.)" if where else loss


def _pool(number: int, problems: Sequence[Problem]) -> Pool:
    choices = [p for problem in problems for p in problem.parts if input_of(p) == "options"]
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
    key = sorted(right) if input_of(part) == "options" else right
    return frozenset(texts.values()), part.prompts, tuple(key), part.printed.count(";")
