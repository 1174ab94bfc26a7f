"""The bank as the page shows it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from quizgen.bank.folders import Bank
from quizgen.bank.notes import LEVELS, Topic
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.problem.draw import DrawKey, draw
from quizgen.render.html.problem import problem_html
from quizgen.sheet.store import RUN_FILE
from quizgen.web.background import SOLVING
from quizgen.web.messages import on_page


class Catalogue:
    def __init__(self, runs: Path, banks: Sequence[Path]) -> None:
        is_run = (runs / "questions" / RUN_FILE).exists()
        self._beside_runs = runs / ("own-questions" if is_run else "questions")
        self._named = tuple(folder.resolve() for folder in banks)
        self.home = (self._beside_runs, *self._named)[-1]  # where new questions go
        self._stamps = self._stamps_now()
        self._bank = Bank(self.folders)

    @property
    def folders(self) -> tuple[Path, ...]:
        """The teacher's banks. The one beside the runs is made for its first question."""
        return (self._beside_runs, *self._named) if self._beside_runs.is_dir() else self._named

    @property
    def bank(self) -> Bank:
        """Read again after the teacher edits a file, as `make` would read it."""
        if (stamps := self._stamps_now()) != self._stamps:
            self._bank, self._stamps = Bank(self.folders), stamps
        return self._bank

    def questions(self) -> tuple[list[Question], list[str]]:
        """Those that can be read, easy to hard, and what is wrong with the others."""
        bank, questions, faults = self.bank, [], []
        for id in bank.ids():
            try:
                questions.append(bank.question(id))
            except QuizgenError as error:
                faults.append(on_page(error))
        return sorted(questions, key=lambda q: LEVELS.index(q.level)), list(dict.fromkeys(faults))

    def _stamps_now(self) -> dict[Path, int]:
        stamps = {}
        for folder in self.folders:
            for path in (*folder.glob("*.*"), *folder.glob("*/*.*")):
                with suppress(OSError):
                    stamps[path] = path.stat().st_mtime_ns
        return stamps


def wording(question: Question) -> str:
    """The words that a search looks through: those on the handout."""
    return _words(
        p for prose in question.handout_prose() for p in prose.pieces if isinstance(p, str)
    )


def notes_wording(topic: Topic) -> str:
    """Where a search looks if no question has the words: a topic has many names."""
    return _words([topic.title, topic.recap, topic.notes, *topic.reading])


def _words(texts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(re.findall(r"\w{3,}", " ".join(texts).lower())))


@lru_cache(maxsize=512)
def example_html(bank: Bank, id: str, key: bool) -> Markup:
    question = bank.question(id)
    with SOLVING:
        problem = draw(question, DrawKey("example"))
    return problem_html(problem, bank.mistakes, key=key, pictures=question.pictures)
