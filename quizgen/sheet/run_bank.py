"""The questions that a run carries with it, as a bank."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from quizgen.bank.files import parse_question
from quizgen.bank.folders import Bank
from quizgen.bank.notes import Mistake, Topic
from quizgen.bank.question import Question
from quizgen.bank.source import Source
from quizgen.sheet.recipe import Recipe, parse_recipe
from quizgen.sheet.run import Run


class RunBank(Bank):
    """A run's questions as they were when it was made, on top of those banks that are there."""

    def __init__(self, run: Run, folders: Iterable[Path] = ()) -> None:
        super().__init__(folder for folder in folders if folder.is_dir())
        self._run = run

    def find(self, id: str) -> str:
        return id if id in self._run.questions else super().find(id)

    def question(self, id: str) -> Question:
        if (id := self.find(id)) not in self._run.questions:
            return super().question(id)
        question = parse_question(id, Source(f"{id}.toml", self._run.questions[id]))
        return question.with_pictures(self._run.sheet.pictures)

    @cached_property
    def topics(self) -> dict[str, Topic]:
        topics = super().topics | self._run.sheet.topics
        return dict(sorted(topics.items(), key=lambda item: item[1].order))

    @cached_property
    def mistakes(self) -> dict[str, Mistake]:
        return super().mistakes | self._run.sheet.mistakes


def recipe_of(run: Run, folder: Path) -> Recipe:
    """Return the recipe from which the run in `folder` was made, whatever sheet.toml says now."""
    return parse_recipe(Source(f"the recipe in {folder / 'run.json'}", run.recipe), folder)
