"""A run's questions as pools of problems, with nothing of who had which, and what is lost."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from quizgen.errors import some_of
from quizgen.export.inputs import Input, essay_loss, input_of
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run, Sheet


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


class Losses:
    """What a format could not hold, grouped by kind."""

    def __init__(self) -> None:
        self._where: dict[str, dict[str, None]] = {}

    def add(self, loss: str, *where: object) -> None:
        """Note a loss, and the questions or parts that it touches, if it is not general."""
        self._where.setdefault(loss, {}).update(dict.fromkeys(map(str, where)))

    def add_common(self, sheet: Sheet, pools: Sequence[Pool]) -> None:
        """Note what neither course system can hold."""
        for pool in pools:
            inputs = list(map(input_of, pool.first.parts))
            if inputs.count(Input.NUMBERS) > 1:
                self.add("There are no follow-through marks.", pool.number)
            for part, taken in zip(pool.first.parts, inputs, strict=True):
                if taken is Input.LETTERS:
                    loss = "In an order or a matching, every right place earns its share."
                    self.add(loss, pool.name(part))
            for part in (part for problem in pool.problems for part in problem.parts):
                if loss := essay_loss(part):
                    self.add(loss, pool.name(part))
            if Input.NUMBERS in inputs:
                self.add("Students type plain decimals, never a fraction or an expression.")
        if sheet.notes != "none":
            self.add("The study notes and further reading stay on the handout.")
        if sheet.minutes and sheet.kind != "worksheet":
            self.add(f"The time allowed, {sheet.minutes:g} minutes, is for you to set.")

    def lines(self) -> list[str]:
        """Return a sentence for each loss, with the questions that it touches."""
        return [
            f"{loss} (Question{'s' if len(where) > 1 else ''} {some_of(list(where))}.)"
            if where
            else loss
            for loss, where in self._where.items()
        ]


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
