"""A run's marking, through the same calls as the command line."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from werkzeug.exceptions import NotFound

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.grading.entries import Book
from quizgen.grading.marks import ClassMarks
from quizgen.grading.submissions import Submissions
from quizgen.jobs.mark import mark
from quizgen.markbook.book import BOOK, read_book
from quizgen.markbook.by_hand import read_rows
from quizgen.markbook.current import Change, change_marks, current_marks
from quizgen.markbook.inputs import BY_HAND, MARKS, RECORD, File
from quizgen.sheet.store import RUN_FILE
from quizgen.system.folders import write_file
from quizgen.system.pool import Progress
from quizgen.tables.table import read_bytes
from quizgen.web.background import SOLVING
from quizgen.web.outcomes import Outcome
from quizgen.web.runs import Runs
from quizgen.web.uploads import Upload

POINTS = f"{MARKS}/{BY_HAND}"
EARLIER_POINTS = f"{MARKS}/earlier-{BY_HAND}"
_SOURCES = (RUN_FILE, BOOK, POINTS)  # all that the marks follow from
_RECORD = f"{MARKS}/{RECORD}"


class Points(Frozen):
    """Points for rows of the by-hand file."""

    seen: str  # the fingerprint of that file
    rows: dict[int, tuple[str, str]]  # points and comment


@dataclass(frozen=True)
class Marking:
    runs: Runs
    name: str

    def home(self) -> Path:
        """The run's folder, once it is sure that marking would follow no link."""
        self._path(POINTS)
        return self._path(BOOK).parent

    @property
    def has_book(self) -> bool:
        return bool(self._changed(BOOK))

    @cached_property
    def book(self) -> Book:
        """Empty if it cannot be read, so that the papers can still be had. Marking says why."""
        with suppress(QuizgenError):
            return read_book(self.home())
        return Book()

    @property
    def stamp(self) -> str:
        """It changes with anything that the run's page shows of the marks."""
        return "-".join(str(self._changed(name)) for name in (*_SOURCES, _RECORD))

    @cached_property
    def is_behind(self) -> bool:
        """Whether the files in marks/ lack something that has been entered."""
        return self._is_older and not self._is_emptied

    @cached_property
    def record(self) -> dict[str, Any] | None:
        """What the last marking found, as `mark --json` prints it."""
        with suppress(QuizgenError, OSError, ValueError, KeyError, TypeError):
            found = json.loads(self._path(_RECORD).read_bytes())
            if not self._is_emptied:
                return {key: found[key] for key in ("students", "missing", "waiting", "notices")}
        return None

    def current(self) -> ClassMarks:
        """The marks as they stand. Not for use inside a job."""
        return _current(self.home(), tuple(map(self._changed, _SOURCES)))

    @property
    def fingerprint(self) -> str:
        with suppress(QuizgenError):
            return sha256(self._points()).hexdigest()
        return ""

    def mark(self, place: str, progress: Progress, **options: Any) -> Outcome:
        """`options` are those of `quizgen.mark`."""
        by_hand, before = self._path(POINTS), self.stamp
        try:
            marked = mark(self.home(), progress=progress, **options)
        except QuizgenError as error:
            if options.get("remove") and self.stamp != before and not self._has_papers():
                return Outcome(self.name, place)  # the only file has been taken back
            raise error.reworded(lambda text: text.replace(str(by_hand), BY_HAND)) from None
        return Outcome(self.name, place, warnings=marked.warnings)

    def with_points(self, points: Points, marker: str, progress: Progress) -> Outcome:
        rows = [row.cells for row in read_rows(self._points(), BY_HAND)] if self._points() else []
        if points.seen != self.fingerprint or not points.rows.keys() <= set(range(len(rows))):
            raise QuizgenError(f"{BY_HAND} has changed since this page was loaded. Reload it.")
        changes = [
            Change(row["id"], row["part"], score, comment=comment, check=row.get("check", ""))
            for row, (score, comment) in ((rows[i], typed) for i, typed in points.rows.items())
        ]
        change_marks(self.home(), changes, marker=marker)
        return self.mark("marking", progress)

    def with_points_file(self, file: Upload, marker: str, progress: Progress) -> Outcome:
        earlier = self._points()
        outcome = self.mark("marking", progress, points=File(file.name, file.data), marker=marker)
        write_file(self._path(EARLIER_POINTS), earlier)
        return outcome

    @property
    def _is_older(self) -> bool:
        return max(self._changed(BOOK), self._changed(POINTS)) > self._changed(_RECORD)

    @cached_property
    def _is_emptied(self) -> bool:
        """Whether the book holds no paper, whatever marks/ may still show."""
        with suppress(QuizgenError):  # marking says what is wrong with a book
            return self._is_older and self.has_book and not self._has_papers()
        return False

    def _has_papers(self) -> bool:
        return bool(Submissions(self.runs.read(self.name), read_book(self.home())).papers)

    def _changed(self, inside: str) -> int:
        """When, or 0 if there is no such file."""
        with suppress(NotFound, OSError):
            return self.runs.file(self.name, inside).stat().st_mtime_ns
        return 0

    def _points(self) -> bytes:
        path = self._path(POINTS)
        return read_bytes(path) if path.is_file() else b""

    def _path(self, inside: str) -> Path:
        try:
            return self.runs.place(self.name, inside)
        except NotFound:
            raise QuizgenError(
                f"The run has gone, or its {MARKS} is a link or holds one. The page follows no "
                "links, so put the folder or file itself there."
            ) from None


@lru_cache(maxsize=1)
def _current(home: Path, _changed: tuple[int, ...]) -> ClassMarks:
    with SOLVING:
        return current_marks(home)
