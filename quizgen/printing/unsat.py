"""The papers that nobody has sat yet, whose answers must stay out of all that a class is given."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quizgen.errors import Message, QuizgenError, some_of
from quizgen.markbook.book import MarkBook
from quizgen.sheet.neighbours import is_same_or_replaced, runs_in
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Run, Student, Version
from quizgen.sheet.run_bank import recipe_of
from quizgen.sheet.seen import SeenByQuestion, earlier_run, seen_in, together
from quizgen.sheet.store import REPLACED, RUN_FILE, read_dealt_codes, read_seed_and_kind, run_folder


@dataclass(frozen=True)
class Unsat:
    """What is still to be sat in one run."""

    folder: Path
    run: Run
    students: tuple[Student, ...]  # those with no answers or points for the paper that they hold
    versions: tuple[Version, ...]  # their versions, less any that someone else has sat


def unsat_papers(run: str | Path) -> Unsat:
    """Return the papers of a run that have no marks yet. Spares count only until marking starts."""
    folder = run_folder(run)
    stored = earlier_run(folder)
    with MarkBook.open(folder) as book:
        book.run = stored  # so that it is not read twice
        papers, excused = book.submissions.papers, book.submissions.excused
    sat = {id: paper.version.label for id, paper in papers.items()}
    students = tuple(
        s for s in stored.students if sat.get(s.id) != s.version and s.id not in excused
    )
    labels = {student.version for student in students}.difference(sat.values())
    versions = tuple(v for v in stored.versions if v.label in labels or not sat)
    return Unsat(folder, stored, students, versions)


def whole_run(run: str | Path) -> Unsat:
    """Return all the papers of a run, as if none had been sat."""
    stored = earlier_run(folder := run_folder(run))
    return Unsat(folder, stored, stored.students, stored.versions)


def unsat_exams(place: Path) -> list[Unsat]:
    """Return the exams and quizzes in the folder `place` of which a version is still to be sat."""
    place = place.resolve()
    found, finished = {}, set()
    for folder in runs_in(place.parent if (place / RUN_FILE).is_file() else place):
        with suppress(QuizgenError):  # a run that cannot be read cannot be marked either
            if read_seed_and_kind(folder)[1] == "worksheet":
                continue
            if _is_all_marked(folder):
                finished.add(folder)
            elif not ((run := earlier_run(folder)).mixed or run.is_scanner_trial):
                found[folder] = whole_run(folder)
                found[folder] = unsat_papers(folder)  # if its book cannot be read, all are unsat
    begun = finished.union(f for f, e in found.items() if len(e.versions) < len(e.run.versions))
    # A run that was replaced counts until the marking of its successor has begun.
    return [e for e in found.values() if e.versions and _successor(e.folder) not in begun]


def unsat_exams_beside(folder: Path) -> list[Unsat]:
    """Return the `unsat_exams` around a run's folder, less that run and those that it replaced."""
    return [
        e for e in unsat_exams(folder.resolve().parent) if not is_same_or_replaced(e.folder, folder)
    ]


def keeping_out(recipe: Recipe, exams: Iterable[Unsat]) -> Recipe:
    """Return the recipe with these exams among the runs that it excludes."""
    known = {folder.resolve() for folder in filter(None, (*recipe.exclude, recipe.resit))}
    more = [exam.folder for exam in exams if exam.folder not in known]
    return recipe.changed(exclude=[*recipe.exclude, *more])


def leak_warnings(run: Run, exams: Iterable[Unsat]) -> Iterator[Message]:
    """Yield a warning for each exam to which the run has all the answers of a problem."""
    drawn = [problem for version in run.versions for problem in version.problems]
    for exam in exams:
        seen = seen_in(exam.versions, run.questions)
        same = {p.question for p in drawn if p.question in seen and seen[p.question].repeats(p)}
        if same:
            yield Message(
                f'"{exam.folder.name}" has papers that are not marked yet, with the same answers '
                f"as these to {some_of(sorted(same))}. Give this run to the same class only after "
                "they have sat those.",
                code="same-answers",
            )


def answers_of(exams: Iterable[Unsat]) -> SeenByQuestion:
    """Return the problems of these papers, for `Seen.tells`."""
    return together(*map(_answers_of, exams))


def kept_out_notes(exams: Iterable[Unsat], ids: Iterable[str], what: str) -> Iterator[Message]:
    """Yield a note for each exam that asks any of the questions `ids`."""
    wanted = set(ids)
    for exam in exams:
        if asked := [id for id in exam.run.questions if id in wanted]:
            yield Message(
                f'"{exam.folder.name}" has papers that are not marked yet, so its {what} were '
                f"kept out: {some_of(asked)}.",
                code="kept-out",
            )


def _answers_of(exam: Unsat) -> SeenByQuestion:
    seen = seen_in(exam.versions, exam.run.questions, by_part=True)
    if recipe_of(exam.run, exam.folder).multiple_choice:  # its keys are letters, and not numbers
        for each in seen.values():
            each.traits.add(each.ANY_ANSWER)
    return seen


def _is_all_marked(folder: Path) -> bool:
    """Whether every student's version has marks. This is much quicker than reading the run."""
    with suppress(QuizgenError), MarkBook.open(folder) as book:
        return bool(used := book.used_codes()) and read_dealt_codes(folder) <= used
    return False


def _successor(folder: Path) -> Path | None:
    name, replaced, _ = folder.name.rpartition(REPLACED)
    return folder.parent / name if replaced else None
