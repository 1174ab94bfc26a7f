"""Making a run again: what it takes over from the first, and how it differs."""

from collections import Counter
from collections.abc import Iterator

from quizgen.errors import Message, counted, some_of
from quizgen.sheet.people import name_key
from quizgen.sheet.run import Run, Student, Version


def dealt_like(first: Run, again: Run, *, own_numbers: bool) -> Run:
    """Return `again` with everyone on the version that they had, if its problems are the same.

    A newcomer gets the version that the fewest have. The versions keep their order, since the
    code on every page is made from the first.
    """
    old = {version.label: version for version in first.versions if not version.makeup}
    new = {version.label: version for version in again.versions}
    shared = [label for label in old if label in new]
    if not shared or not (own_numbers or old.keys() == new.keys()):
        return again
    if any(_as_sat(old[label]) != _as_sat(new[label]) for label in shared):
        return again
    held = _versions_held(first, again)
    makeups = [v for v in first.versions if v.makeup and held and v.label not in new]
    takers = Counter(held.values())
    for student in (student for student in again.students if student.id not in held):
        held[student.id] = student.version if own_numbers else min(new, key=takers.__getitem__)
        takers[held[student.id]] += 1
    students = tuple(s.model_copy(update={"version": held[s.id]}) for s in again.students)
    spares = (*first.spares, *again.spares[len(first.spares) :])[: len(again.spares)]
    versions = (*({label: new[label] for label in shared} | new).values(), *makeups)
    return again.model_copy(update={"students": students, "spares": spares, "versions": versions})


def continues(first: Run, again: Run) -> bool:
    """Whether `again` has every paper of `first`, so that it can take over its scans and marks."""
    papers = {version.label: _as_sat(version) for version in again.versions}
    held = {student.id: student.version for student in first.students}
    return (
        all(papers.get(version.label) == _as_sat(version) for version in first.versions)
        and len(_versions_held(first, again)) == len(held)
        and all(held.get(s.id, s.version) == s.version for s in again.students)
        and again.spares[: len(first.spares)] == first.spares
        and again.versions[0].code == first.versions[0].code
    )


def newcomers(first: Run, again: Run) -> list[Student]:
    known = {student.id for student in first.students}
    return [student for student in again.students if student.id not in known]


def changes_from(first: Run, again: Run) -> Iterator[str]:
    """Warn of each way in which papers sat for `first` cannot be marked against `again`."""
    sat = {student.id: student.version for student in first.students}
    moved = [s.id for s in again.students if sat.get(s.id, s.version) != s.version]
    if moved:
        yield Message(
            f"This run deals the versions differently from the run whose recipe it uses: "
            f"{counted(len(moved), 'student')} got another version ({some_of(moved)}). Mark papers "
            "that were already sat with the first run.",
            hint='To add a paper to it, use "quizgen makeup".',
        )
    codes = {version.label: version.code for version in first.versions}
    redrawn = [v.label for v in again.versions if codes.get(v.label, v.code) != v.code]
    if redrawn:
        yield Message(
            f"This run has other problems than the run whose recipe it uses, in version "
            f"{some_of(redrawn)}. Mark papers that were already sat with the first run.",
            hint='To print those again, use "quizgen reprint".',
        )


def _versions_held(first: Run, again: Run) -> dict[str, str]:
    """Return the version that each student of both runs had in the first, by id.

    Another class may use the same ids, so the two names must have a word in common.
    """
    words = {student.id: set(name_key(student.name).split()) for student in again.students}
    names = {student.id: student.name for student in again.students}
    return {
        s.id: s.version
        for s in first.students
        if s.name == names.get(s.id) or words.get(s.id, set()) & set(name_key(s.name).split())
    }


def _as_sat(version: Version) -> list[object]:
    """Return what a version asks and how it is marked. Its code stands for its numbers."""
    asked = [
        (problem.prompt, part.ask, [o.text for o in part.options], part.points, part.tolerance)
        for problem in version.problems
        for part in problem.parts
    ]
    return [version.code, *asked]
