"""A run's marking, through the same calls as the command line."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from werkzeug.exceptions import NotFound

from quizgen.errors import QuizgenError
from quizgen.grading.entries import Entries
from quizgen.grading.marks import ClassMarks
from quizgen.jobs.history import BookChange, list_changes
from quizgen.jobs.mark import mark
from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import BOOK, BY_HAND, MANIFEST, MARKS, MARKS_JSON
from quizgen.reports.marks_folder import read_manifest
from quizgen.sheet.store import RUN_FILE
from quizgen.system.pool import Progress
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.messages import naming_files, on_page
from quizgen.web.runs import Runs

POINTS = f"{MARKS}/{BY_HAND}"
_SOURCES = (RUN_FILE, BOOK, POINTS)  # all that the marks follow from


@dataclass(frozen=True)
class Marking:
    runs: Runs
    name: str

    def home(self) -> Path:
        """Return the run's folder, once it is sure that marking would follow no link."""
        self._path(POINTS)
        return self._path(BOOK).parent

    @property
    def has_book(self) -> bool:
        return bool(self._modified_at(BOOK))

    @cached_property
    def fault(self) -> str:
        """Why the book cannot be used, if so. The papers can still be had."""
        try:
            with MarkBook.open(self.home()):
                return ""
        except QuizgenError as error:
            return on_page(error)

    @cached_property
    def book(self) -> Entries:
        with suppress(QuizgenError), MarkBook.open(self.home()) as book:
            return book.entries
        return Entries()

    @cached_property
    def changes(self) -> list[BookChange]:
        with suppress(QuizgenError), MarkBook.open(self.home()) as book:
            return list_changes(book)
        return []

    @property
    def stamp(self) -> str:
        """A text that changes with anything that the run's page shows of the marks."""
        return "-".join(map(str, (*map(self._modified_at, _SOURCES), self._marked_at)))

    @cached_property
    def is_behind(self) -> bool:
        """Whether the files in marks/ lack something that has been entered."""
        if max(self._modified_at(BOOK), self._modified_at(POINTS)) <= self._marked_at or self.fault:
            return False
        return bool(self._marked_at or self.book.answers or self.book.points or self.book.sittings)

    @cached_property
    def record(self) -> dict[str, Any] | None:
        """What the last marking found, much as `mark --json` prints it."""
        with suppress(QuizgenError, KeyError):
            found: dict[str, Any] = {"excused": []} | read_manifest(self._path(MARKS))
            if (found["students"] or found["excused"]) and not self.fault:
                return {
                    k: found[k] for k in ("students", "missing", "excused", "waiting", "notices")
                }
        return None

    def current(self) -> ClassMarks:
        """Return the marks as they stand. A job must not call this, as it takes SOLVING."""
        return _current(self.home(), tuple(map(self._modified_at, _SOURCES)))

    def mark(self, place: str, progress: Progress, **options: Any) -> Outcome:
        """Mark with the `options` of `quizgen.mark`, and show the warnings at `place`."""
        with naming_files(self._path(POINTS)):
            marked = mark(self.home(), progress=progress, **options)
        return Outcome(self.name, place, warnings=marked.warnings)

    @property
    def _marked_at(self) -> int:
        with suppress(QuizgenError, OSError):
            return (self._path(MARKS) / MANIFEST).stat().st_mtime_ns
        return self._modified_at(f"{MARKS}/{MARKS_JSON}")

    def _modified_at(self, inside: str) -> int:
        """Return when a file was last written, or 0 if it is not there."""
        with suppress(NotFound, OSError):
            return self.runs.file(self.name, inside).stat().st_mtime_ns
        return 0

    def _path(self, inside: str) -> Path:
        try:
            return self.runs.place(self.name, inside)
        except NotFound:
            raise QuizgenError(
                f"The run has gone, or its {MARKS} is a link or holds one. The page follows no "
                "links, so put the folder or file itself there."
            ) from None


@lru_cache(maxsize=1)
def _current(home: Path, _modified_at: tuple[int, ...]) -> ClassMarks:
    with SOLVING, MarkBook.open(home) as book:
        return book.marks()
