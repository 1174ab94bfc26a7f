"""A make-up paper: one more version of a run, for the students who are named."""

import re
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from itertools import count
from pathlib import Path

from quizgen.errors import QuizgenError, counted
from quizgen.jobs.arguments import as_list
from quizgen.jobs.make import Made
from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import MARKS, RESPONSES
from quizgen.printing.file_names import held_back
from quizgen.printing.publish import INPUTS, publish, with_files, with_working_engine
from quizgen.printing.replacing import locked, updating
from quizgen.sheet.plan import find_students, plan_of
from quizgen.sheet.run import Run, Version
from quizgen.sheet.run_bank import RunBank, recipe_of
from quizgen.sheet.seen import FEW_VERSIONS, seen_in
from quizgen.sheet.store import read_run, run_folder
from quizgen.sheet.versions import added_version, letter
from quizgen.system.folders import write_file
from quizgen.system.pool import Progress, workers


def makeup(
    run: str | Path,
    ids: str | Iterable[str],
    *,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Made:
    """Add a version to the run in the folder `run`, and move the students with these `ids` to it.

    Nobody else's paper changes, and the bank is not needed.
    """
    folder = run_folder(run)
    with locked(folder):
        stored = read_run(folder)
        if stored.mixed:
            raise QuizgenError(
                "Each remedial sheet has its own questions, so there can be no make-up paper. "
                "Hand the student their sheet."
            )
        moved = find_students([*map(str, as_list(ids))], stored.students)
        if not moved:
            raise QuizgenError("Give the id of each student who is to sit the make-up paper.")
        if (folder / MARKS).is_dir():  # old marks are upgraded while the roster still fits them
            with MarkBook.open(folder, "write"):
                pass
        version = _new_version(stored, folder, moved)
        students = tuple(
            student.model_copy(update={"version": version.label})
            if student.id in moved
            else student
            for student in stored.students
        )
        shared = _shared_answers(stored, version)
        grown = stored.model_copy(
            update={
                "students": students,
                "versions": (*stored.versions, version),
                "solutions_held": stored.solutions_held or bool(shared),
            }
        )
        held = [name for name in stored.files if shared and held_back(name) != name]
        grown = with_files(grown, {held_back(n) if n in held else n for n in stored.files})
        grown, warnings = with_working_engine(grown)
        with (
            updating(folder, stored, warnings, leaving=INPUTS, adding=True, removing=held) as new,
            workers(jobs, executor, 2) as pool,
        ):
            for name in held:
                if (folder / name).is_file():
                    write_file(new / held_back(name), (folder / name).read_bytes())
            grown, said = publish(grown, new, pool, progress, earlier=folder, only=version.label)
        warnings += said + _recode_responses(stored, folder, moved, version.code)
    notes = [
        f"Version {version.label} ({version.code}) is the make-up paper, for "
        f"{counted(len(moved), 'student')}: {', '.join(sorted(moved))}."
    ]
    if shared:
        notes.append(
            f"It shares answers with the class's papers, in question {', '.join(shared)}. So the "
            "class's solutions are held in keys/. Print the run again when this paper is marked."
        )
    return Made(folder, grown, tuple(notes), tuple(dict.fromkeys([*version.warnings(), *warnings])))


def _new_version(run: Run, folder: Path, moved: set[str]) -> Version:
    """Draw a version that has the others' points, and avoids their numbers in any order."""
    recipe = recipe_of(run, folder).model_copy(update={"exclude": (), "resit": None})
    taken = {name.upper() for name in (*(v.label for v in run.versions), *moved)}
    label = next(name for name in map(letter, count()) if name not in taken)
    theirs = {student.version for student in run.students if student.id in moved}
    few = len(run.versions) <= FEW_VERSIONS
    earlier = [v for v in run.versions if few or v.makeup or v.label in theirs]
    plan = replace(
        plan_of(recipe, RunBank(run)),
        points=tuple(tuple(part.points for part in p.parts) for p in run.versions[0].problems),
        seen=seen_in(earlier, run.questions, by_part=True),
    )
    return added_version(plan, label).model_copy(update={"makeup": True})


def _shared_answers(run: Run, makeup: Version) -> list[str]:
    """Return the numbers of the questions in which the make-up has the class's answers.

    A concept question, or a part that does not depend on the numbers, has only one answer.
    """
    seen = seen_in(run.versions, run.questions, by_part=True)
    return [str(n) for n, p in enumerate(makeup.problems, 1) if seen[p.question].tells(p)]


def _recode_responses(stored: Run, folder: Path, moved: set[str], code: str) -> list[str]:
    """Put the new code in the moved students' empty rows, since a row's code decides its key.

    The teacher may have filled in the other rows, so no other byte of the file changes.
    """
    if not (path := folder / RESPONSES).is_file():
        return []
    before = text = path.read_bytes()
    codes, unchanged = {version.label: version.code for version in stored.versions}, []
    for student in (student for student in stored.students if student.id in moved):
        row = rf'(?m)^("?0*{re.escape(student.id.lstrip("0"))}"?[,;\t].*)'
        empty = rf'{row}(?:{codes[student.version]}|{code})(?=[",;\t\r]*$)'
        text, found = re.subn(empty.encode(), lambda m: m[1] + code.encode(), text)
        unchanged += [] if found else [student.id]
    if text != before:
        write_file(path, text)
    return [
        f"In {path}, the row of {id} is not empty or not there, and was left alone. "
        f"Type the make-up answers in a new row, with the code {code}."
        for id in unchanged
    ]
