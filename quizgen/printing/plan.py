"""Dividing the printing of a run into tasks, by the run alone and not the number of workers."""

from collections.abc import Iterator
from functools import partial

from quizgen.grading.paper import questions_of
from quizgen.printing import tasks
from quizgen.printing.file_names import PRINT_FILE, in_format, owners, print_file_of
from quizgen.printing.tasks import BATCH, CopyToPrint, Task
from quizgen.render.page import marking
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key, solutions
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.run import Run, Sheet, Version


def useful_workers(sheet: Sheet, versions: int, students: int) -> int:
    """How many processes the run can keep busy. A handout and its key are laid out side by side."""
    return versions * (2 if "pdf" in sheet.formats else 1) + students // BATCH


def first_round(run: Run, only: str | None) -> Iterator[Task]:
    """Yield the tasks for a run whose files are named, or `only` for the version with that label.

    A handout's task makes its first copies, and leaves any others for a second round.
    """
    sheet, pieces = run.sheet, _marking_pieces(run)
    versions = {v.label: v for v in run.versions if only in (None, v.label)}
    print_file = print_file_of(only) if only else PRINT_FILE
    spares = () if only else run.spares
    copies = _copies(run, versions, spares, print_file) if "pdf" in sheet.formats else ()
    handouts: dict[tuple[str, bool], list[CopyToPrint]] = {}  # by label and large print
    for label, paper in copies:
        large = sheet.large_print or bool(paper.student and paper.student.large_print)
        handouts.setdefault((label, large), []).append(paper)
    if any(paper.place is not None for papers in handouts.values() for paper in papers):
        yield partial(tasks.padding, sheet)
    for (label, large), papers in handouts.items():
        yield partial(tasks.copies, _head(run, large), versions[label], papers, print_file)
    for index, piece in enumerate(pieces if "pdf" in sheet.formats else ()):
        yield partial(tasks.marking_pdf, sheet, piece, index if len(pieces) > 1 else None)
    for piece in pieces if "html" in sheet.formats else ():
        yield partial(tasks.marking_html, sheet, piece)
    yield from _documents(run, versions)


def _documents(run: Run, versions: dict[str, Version]) -> Iterator[Task]:
    """All that is written whole: keys, solutions, and handouts in any format but PDF."""
    sheet, owned = run.sheet, owners(run)
    traces = TraceWriter(sheet, questions_of(run) if sheet.solutions else {})
    quicker = sheet.model_copy(update={"engine": sheet.solutions_engine or sheet.engine})
    for label, version in versions.items():
        owner = owned.get(label)
        yield partial(tasks.document, key, sheet, version, owner, version.keys)
        if not owner and (paths := _without_pdf(version.handouts)):
            yield partial(tasks.document, handout, sheet, version, None, paths)
        if version.solutions:
            traced = partial(solutions, traces=traces)
            yield partial(tasks.document, traced, quicker, version, owner, version.solutions)
    for student in run.students:
        if student.version in versions and (paths := _without_pdf(student.handouts)):
            yield partial(tasks.document, handout, sheet, versions[student.version], student, paths)


def _head(run: Run, large_print: bool) -> Run:
    """The run without what grows with the class, so that it is cheap to send to a worker."""
    first = run.versions[0].model_copy(update={"problems": ()})
    sheet = run.sheet.model_copy(update={"large_print": large_print})
    return Run(seed="", sheet=sheet, recipe="", questions={}, versions=(first,))


def _copies(
    run: Run, versions: dict[str, Version], spares: tuple[str, ...], print_file: str
) -> Iterator[tuple[str, CopyToPrint]]:
    """Yield each copy of a handout after its version's label, the unnamed ones first."""
    students = [student for student in run.students if student.version in versions]
    owned, scan = owners(run), run.sheet.scan
    masters = not students and not spares  # handouts to be photocopied
    bound = (len(versions) if masters else len(students) + len(spares)) > 1
    files = {x: in_format(v.handouts, "pdf") for x, v in versions.items() if x not in owned}
    for number, label in enumerate(spares, 1):
        # A spare has a file if it has numbers of its own, or if there is no print file.
        file = files.pop(label, "") if owned or not bound else ""
        place = len(students) + number if bound else None
        scanned_as = (file or print_file) if scan else ""
        yield label, CopyToPrint(file, place, f"Spare {number}", None, number, scanned_as)
    for index, (label, file) in enumerate(files.items()):
        yield label, CopyToPrint(file, index if masters and bound else None, f"Version {label}")
    for index, student in enumerate(students):
        file, place = in_format(student.handouts, "pdf"), index if bound else None
        yield student.version, CopyToPrint(file, place, "", student, None, file if scan else "")


def _marking_pieces(run: Run) -> list[marking.Piece]:
    """The marking sheet goes by the questions' numbers, which a mixed run does not share."""
    if run.mixed or (len(run.versions) == 1 and not run.students):
        return []
    owned, holders = owners(run), []
    for version in run.versions:
        if student := owned.get(version.label):
            who = student.name, student.id if student.id != student.name else ""
        elif owned and version.label in run.spares:
            who = version.label, ""
        else:
            who = f"Version {version.label}", ""
        holders.append(marking.holder(*who, version.code))
    return marking.pieces(run.versions, holders)


def _without_pdf(files: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in files if not name.endswith(".pdf"))
