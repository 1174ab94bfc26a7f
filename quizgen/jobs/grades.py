"""Adding up a term: course.toml and the runs' mark books to one table of grades."""

from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizgen.course.files import TERM_FILES, term_files
from quizgen.course.plan import COURSE_FILE, course_in
from quizgen.course.term import TermGrade, results_of, term_grades
from quizgen.errors import QuizgenError, as_message, some_of
from quizgen.markbook.files import BOOK
from quizgen.sheet.neighbours import runs_in
from quizgen.system.folders import staged
from quizgen.system.pool import Progress, run_all

GRADES = "grades"


@dataclass(frozen=True)
class Graded:
    """What `grades` found and wrote."""

    folder: Path
    students: tuple[TermGrade, ...]
    files: tuple[str, ...]  # inside the folder
    warnings: tuple[str, ...] = ()

    def as_data(self) -> dict[str, Any]:
        """What `grades --json` prints."""
        students = [student.as_data() for student in self.students]
        return {"students": students, "warnings": list(self.warnings)}


def grades(
    folder: str | Path = ".",
    *,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Graded:
    """Add up the runs in `folder` as its course.toml says, and write the results to grades/.

    The runs are shared between `jobs` processes (None: one for each core), or given to `executor`.
    """
    place = Path(folder).parent if Path(folder).name == COURSE_FILE else Path(folder)
    course = course_in(place)
    if course is None or not course.plan.assessments:
        lack = (
            f"{course.source.name} has no assessments"
            if course
            else f'"{place}" has no {COURSE_FILE}'
        )
        raise QuizgenError(
            f"{lack}, so nothing says how the runs add up.",
            code="no-course",
            hint='Write there, each on a line of its own: [[assessments]], name = "Homework", '
            'runs = ["week1", "week2"], weight = 30.',
        )
    folders = course.run_folders()
    found = run_all(
        results_of, [*folders.values()], jobs=jobs, executor=executor, progress=progress
    )
    runs = dict(zip(folders, found, strict=True))
    students, warnings = term_grades(course.plan, runs)
    others = (run for run in runs_in(course.folder) if run not in folders.values())
    if names := some_of([run.name for run in others if (run / BOOK).is_file()]):
        warnings.append(f"These runs have marks, but are in no assessment: {names}.")
    files = term_files(course.plan, students, runs, [as_message(each).what for each in warnings])
    with staged(course.folder / GRADES, replacing=TERM_FILES, keep_edits=warnings) as scratch:
        for name, data in files.items():
            (scratch / name).write_bytes(data)
    return Graded(course.folder / GRADES, tuple(students), tuple(files), tuple(warnings))
