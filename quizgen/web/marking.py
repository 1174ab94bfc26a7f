"""Where a run stands on its way from printing to returning, and the frame of its pages."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup
from werkzeug.exceptions import NotFound

from quizgen.errors import QuizgenError, counted
from quizgen.grading.entries import Entries
from quizgen.grading.marks import ClassMarks
from quizgen.jobs.history import BookChange, list_changes
from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import BOOK, BY_HAND, MANIFEST, MARKS, MARKS_JSON
from quizgen.reports.marks_folder import read_manifest
from quizgen.sheet.store import RUN_FILE
from quizgen.web.background import SOLVING
from quizgen.web.messages import on_page
from quizgen.web.routes import page, state

POINTS = f"{MARKS}/{BY_HAND}"
SOURCES = (RUN_FILE, BOOK, POINTS)  # all that the marks follow from
_RECORDED = ("students", "missing", "excused", "waiting", "notices")
STEPS = {
    "make": "Make",
    "print": "Print",
    "scan": "Scan or type",
    "review": "Review",
    "return": "Return",
}
TAKEN = "taken"  # the outcome that says that a handout has been downloaded


class RunStatus(NamedTuple):
    step: str  # a key of STEPS
    todo: str  # a few words


@dataclass(frozen=True)
class Marking:
    name: str  # the run's

    def home(self) -> Path:
        """Return the run's folder, once it is sure that marking would follow no link."""
        self._path(POINTS)
        return self._path(BOOK).parent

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
        return "-".join(map(str, (*map(self._modified_at, SOURCES), self._marked_at)))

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
                return {key: found[key] for key in _RECORDED}
        return None

    @property
    def status(self) -> RunStatus:
        record = self.record
        if self.fault:
            return RunStatus("review", "its mark book needs you")
        if self.is_behind:
            return RunStatus("review", "under way")
        if record and record["waiting"]:
            return RunStatus("review", f"{counted(record['waiting'], 'answer')} to mark")
        if record:
            missing = f", {len(record['missing'])} missing" if record["missing"] else ""
            return RunStatus("return", f"{len(record['students'])} marked{missing}")
        if not (self._modified_at(BOOK) or TAKEN in state().outcomes.of(self.name)):
            return RunStatus("print", "ready to print")
        if not state().runs.summary(self.name).is_scanner_trial:
            return RunStatus("scan", "no answers yet")
        with MarkBook.open(self.home()) as book:
            return RunStatus("scan", "scanned" if book.records("scan_pages") else "no scan yet")

    def current(self) -> ClassMarks:
        """Return the marks as they stand. A job must not call this, as it takes SOLVING."""
        return _current(self.home(), tuple(map(self._modified_at, SOURCES)))

    @property
    def _marked_at(self) -> int:
        with suppress(QuizgenError, OSError):
            return (self._path(MARKS) / MANIFEST).stat().st_mtime_ns
        return self._modified_at(f"{MARKS}/{MARKS_JSON}")

    def _modified_at(self, inside: str) -> int:
        """Return when a file was last written, or 0 if it is not there."""
        with suppress(NotFound, OSError):
            return state().runs.file(self.name, inside).stat().st_mtime_ns
        return 0

    def _path(self, inside: str) -> Path:
        try:
            return state().runs.place(self.name, inside)
        except NotFound:
            raise QuizgenError(
                f"The run has gone, or its {MARKS} is a link or holds one. The page follows no "
                "links, so put the folder or file itself there."
            ) from None


def run_page(template: str, name: str, /, **context: Any) -> Markup:
    """Render a template that extends web/run-frame.html, or that is a panel of a run's page."""
    runs = state().runs
    return page(
        template,
        name=name,
        here=f"runs/{quote(name, safe='')}",  # for a script's requests
        run=runs.read(name),
        summary=runs.summary(name),
        outcomes=state().outcomes.of(name),
        steps=STEPS,
        status=Marking(name).status,
        **context,
    )


@lru_cache(maxsize=1)
def _current(home: Path, _modified_at: tuple[int, ...]) -> ClassMarks:
    with SOLVING, MarkBook.open(home) as book:
        return book.marks()
