"""How a run that was made again from its recipe differs from the first."""

from collections.abc import Iterator

from quizgen.errors import Message, counted, some_of
from quizgen.sheet.run import Run


def changes_from(first: Run, again: Run) -> Iterator[str]:
    """Warnings, since papers that were sat cannot be marked against a run that differs."""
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
