"""The runs in the output folder. Every path that a request names is found here."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from werkzeug.exceptions import NotFound

from quizgen.errors import QuizgenError, counted
from quizgen.printing.publish import INPUTS
from quizgen.sheet.run import Run
from quizgen.sheet.store import RUN_FILE, read_run, run_folder


@dataclass(frozen=True)
class RunSummary:
    name: str  # of its folder
    made: datetime
    title: str
    facts: tuple[str, ...]
    code: str = ""  # of its first version
    questions: tuple[str, ...] = ()
    seed: str = ""
    mixed: bool = False  # whether it holds remedial sheets
    is_scanner_trial: bool = False


class Runs:
    """The output folder. Nothing hidden and no link is followed, so nothing outside is reached."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder  # resolved

    def place(self, name: str, inside: str = "") -> Path:
        """Return a run's folder, or a path in it that need not exist yet."""
        parts = [name, *inside.split("/")] if inside else [name]
        path = self.folder.joinpath(*parts)
        with suppress(OSError, RuntimeError, ValueError, QuizgenError):
            record = self.folder / name / RUN_FILE
            plain = all(part[:1] not in ("", ".") and Path(part).name == part for part in parts)
            unlinked = plain and path.resolve() == path and record.resolve() == record
            if unlinked and run_folder(record) == record.parent:  # a reprint is no run of its own
                return path
        raise NotFound

    def file(self, name: str, inside: str) -> Path:
        path = self.place(name, inside)
        with suppress(OSError):
            if path.is_file():
                return path
        raise NotFound

    def files(self, name: str, inside: str = "") -> list[str]:
        """Return the files in a run, or in one of its folders, by their paths in the run."""
        home = self.place(name)
        found = _walk(self.place(name, inside))
        return sorted(path.relative_to(home).as_posix() for path in found)

    def read(self, name: str) -> Run:
        path = self.file(name, RUN_FILE)
        return _read(path, path.stat().st_mtime_ns)

    def summary(self, name: str) -> RunSummary:
        path = self.file(name, RUN_FILE)
        return _summary(path, path.stat().st_mtime_ns)

    def newest_first(self) -> list[RunSummary]:
        summaries = []
        for folder in self.folder.glob("*"):
            with suppress(NotFound):
                summaries.append(self.summary(folder.name))
        return sorted(summaries, key=lambda summary: summary.made, reverse=True)

    def where_used(self) -> dict[str, list[str]]:
        """Return, for each question, the runs that have it, newest first."""
        runs, used = self.newest_first(), defaultdict(list)
        titles = Counter(run.title for run in runs)
        for run in runs:
            for id in run.questions:
                used[id].append(run.title if titles[run.title] == 1 else run.name)
        return dict(used)


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.glob("[!.]*"):
        if not path.is_symlink() and path.resolve() == path:  # a Windows junction is a link too
            yield from [path] if path.is_file() else _walk(path)


@lru_cache(maxsize=1)
def _read(path: Path, _stamp: int) -> Run:
    return read_run(path)


@lru_cache(maxsize=4096)
def _summary(path: Path, stamp: int) -> RunSummary:
    # A reprint or a make-up writes run.json again, and leaves these as they are.
    times = [file.stat().st_mtime for file in map(path.with_name, INPUTS) if file.is_file()]
    name, made = path.parent.name, datetime.fromtimestamp(min([*times, stamp / 1e9]))
    try:
        run = _read(path, stamp)
    except QuizgenError:
        return RunSummary(name, made, name, (f"its {RUN_FILE} cannot be read",))
    problems = run.versions[0].problems
    alike = [
        counted(len(problems), "question"),
        counted(sum(problem.points for problem in problems), "point"),
        counted(len(run.versions), "version") if len(run.versions) > 1 else "",
    ]
    facts = [
        run.sheet.course,
        *(["a sheet for each student"] if run.mixed else alike),
        counted(len(run.students), "student") if run.students else "",
    ]
    about = tuple(filter(None, facts))
    code, ids, is_trial = run.versions[0].code, tuple(run.questions), run.is_scanner_trial
    return RunSummary(name, made, run.sheet.title, about, code, ids, run.seed, run.mixed, is_trial)
