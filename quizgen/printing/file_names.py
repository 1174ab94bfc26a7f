"""What a run's files are called, and who gets which."""

from collections.abc import Iterable

from quizgen.render import WRITERS
from quizgen.sheet.run import Format, Run, Student, Version
from quizgen.system.safe_names import file_stem
from quizgen.tables.table import write_csv

PRINT_FILE = "handouts/print.pdf"
MARKING_SHEET = "keys/marking-sheet"  # and a suffix
WHO_HAS_WHICH = "keys/who-has-which.csv"


def owners(run: Run) -> dict[str, Student]:
    """Where students have their own numbers: whose each version is, by its label.

    A student who has moved to a make-up version still owns the one that they did not sit.
    """
    ids = {student.id for student in run.students}
    own = ids <= {version.label for version in run.versions} and all(
        student.version == student.id or student.version not in ids for student in run.students
    )
    return {student.id: student for student in run.students} if own else {}


def in_format(files: Iterable[str], kind: Format) -> str:
    """Which of one document's files has that format, or "" if none has."""
    return next((name for name in files if name.endswith(f".{kind}")), "")


def held_back(name: str) -> str:
    """Return where a run's file lies while the class's solutions are held among the keys."""
    return f"keys/{name}" if name.startswith("solutions/") else name


def print_file_of(label: str) -> str:
    """For a version that was added after the rest were printed."""
    return f"handouts/print-{_stem(label)}.pdf"


def with_file_names(run: Run) -> Run:
    """The run with each version's and each student's files, in the order of the writers."""
    owned = owners(run)

    def files(stem: str, wanted: bool = True) -> tuple[str, ...]:
        return tuple(f"{stem}.{kind}" for kind in WRITERS if wanted and kind in run.sheet.formats)

    def named(version: Version) -> Version:
        owner = owned.get(version.label)

        def stem(folder: str, prefix: str) -> str:
            if owner:
                return f"{folder}/students/{file_stem(owner.id)}"
            return f"{folder}/{prefix}-{_stem(version.label)}"

        in_use = not owner or owner.version == version.label
        # A spare or a make-up paper may be sat after the class has been given its solutions.
        later = version.makeup or (bool(owned) and not owner)
        solutions = stem("keys" if later else "solutions", "solutions")
        solutions = held_back(solutions) if run.solutions_held else solutions
        names = {
            "handouts": files(stem("handouts", "handout"), in_use),
            "keys": files(stem("keys", "key")),
            "solutions": files(solutions, in_use and run.sheet.solutions),
        }
        return version.model_copy(update=names)

    students = tuple(
        student.model_copy(update={"handouts": files(f"handouts/students/{file_stem(student.id)}")})
        for student in run.students
    )
    versions = tuple(map(named, run.versions))
    return run.model_copy(update={"students": students, "versions": versions})


def who_has_which(run: Run) -> bytes:
    """The files that it names are in the run's first format, which is PDF if it has that."""
    versions = {version.label: version for version in run.versions}
    rows = [["id", "name", "version", "code", "large print", "handout", "key"]]
    for student in run.students:
        version = versions[student.version]
        large = "yes" if student.large_print or run.sheet.large_print else ""
        files = [student.handouts[0], version.keys[0]]
        rows.append([student.id, student.name, version.label, version.code, large, *files])
    return write_csv(rows)


def _stem(label: str) -> str:
    return file_stem(label.replace(" ", "-"))
