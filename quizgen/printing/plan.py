"""Dividing the printing of a run into tasks, by the run alone and not the number of workers."""

from collections.abc import Iterator
from functools import cached_property, partial

from quizgen.grading.paper import questions_of
from quizgen.printing import tasks
from quizgen.printing.file_names import PRINT_FILE, in_format, owners, print_file_of
from quizgen.printing.tasks import BATCH, CopyToPrint, Task
from quizgen.render.page import marking
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key, solutions
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.run import Run, Sheet


def useful_workers(sheet: Sheet, versions: int, students: int) -> int:
    """How many processes the run can keep busy. A handout and its key are laid out side by side."""
    return versions * (2 if "pdf" in sheet.formats else 1) + students // BATCH


class PrintPlan:
    """For a run whose files are named. With `only`, for the version with that label alone."""

    def __init__(self, run: Run, only: str | None = None) -> None:
        self._run, self._sheet, self._owned, self._only = run, run.sheet, owners(run), only
        self._versions = {v.label: v for v in run.versions if only in (None, v.label)}
        self._students = [s for s in run.students if s.version in self._versions]
        self._print_file = print_file_of(only) if only else PRINT_FILE

    def first_round(self) -> Iterator[Task]:
        """All the tasks but those for a handout's later copies, which the first ones leave."""
        sheet, pieces = self._sheet, self._pieces()
        if any(paper.place is not None for papers in self._papers.values() for paper in papers):
            yield partial(tasks.padding, sheet)
        for (label, large), papers in self._papers.items():
            version = self._versions[label]
            yield partial(tasks.copies, self._head(large), version, papers, self._print_file)
        for index, piece in enumerate(pieces if "pdf" in sheet.formats else ()):
            yield partial(tasks.marking_pdf, sheet, piece, index if len(pieces) > 1 else None)
        for piece in pieces if "html" in sheet.formats else ():
            yield partial(tasks.marking_html, sheet, piece)
        yield from self._documents()

    @property
    def first_share(self) -> float:
        """About how much of the time the first round takes."""
        return 0.7 if any(len(papers) > BATCH for papers in self._papers.values()) else 1

    def _documents(self) -> Iterator[Task]:
        """All that is written whole: keys, solutions, and handouts in any format but PDF."""
        sheet = self._sheet
        traces = TraceWriter(sheet, questions_of(self._run) if sheet.solutions else {})
        quicker = sheet.model_copy(update={"engine": sheet.solutions_engine or sheet.engine})
        for label, version in self._versions.items():
            owner = self._owned.get(label)
            yield partial(tasks.document, key, sheet, version, owner, version.keys)
            if not owner and (paths := _without_pdf(version.handouts)):
                yield partial(tasks.document, handout, sheet, version, None, paths)
            if version.solutions:
                traced = partial(solutions, traces=traces)
                yield partial(tasks.document, traced, quicker, version, owner, version.solutions)
        for student in self._students:
            if paths := _without_pdf(student.handouts):
                version = self._versions[student.version]
                yield partial(tasks.document, handout, sheet, version, student, paths)

    def _head(self, large_print: bool) -> Run:
        """The run without what grows with the class, so that it is cheap to send to a worker."""
        first = self._run.versions[0].model_copy(update={"problems": ()})
        sheet = self._sheet.model_copy(update={"large_print": large_print})
        return Run(seed="", sheet=sheet, recipe="", questions={}, versions=(first,))

    @cached_property
    def _papers(self) -> dict[tuple[str, bool], list[CopyToPrint]]:
        """The copies by version and whether they are in large print, the unnamed ones first."""
        papers: dict[tuple[str, bool], list[CopyToPrint]] = {}
        for label, paper in self._every_paper() if "pdf" in self._sheet.formats else ():
            large = self._sheet.large_print or bool(paper.student and paper.student.large_print)
            papers.setdefault((label, large), []).append(paper)
        return papers

    def _every_paper(self) -> Iterator[tuple[str, CopyToPrint]]:
        students, scan = self._students, self._sheet.scan
        spares = () if self._only else self._run.spares
        masters = not students and not spares  # handouts to be photocopied
        bound = (len(self._versions) if masters else len(students) + len(spares)) > 1
        files = {
            label: in_format(version.handouts, "pdf")
            for label, version in self._versions.items()
            if label not in self._owned
        }
        for number, label in enumerate(spares, 1):
            # A spare has a file if it has numbers of its own, or if there is no print file.
            file = files.pop(label) if (self._owned or not bound) and label in files else ""
            place = len(students) + number if bound else None
            scanned_as = (file or self._print_file) if scan else ""
            yield label, CopyToPrint(file, place, f"Spare {number}", None, number, scanned_as)
        for index, (label, file) in enumerate(files.items()):
            yield label, CopyToPrint(file, index if masters and bound else None, f"Version {label}")
        for index, student in enumerate(students):
            file, place = in_format(student.handouts, "pdf"), index if bound else None
            yield student.version, CopyToPrint(file, place, "", student, None, file if scan else "")

    def _pieces(self) -> list[marking.Piece]:
        """The marking sheet goes by the questions' numbers, which a mixed run does not share."""
        run = self._run
        if run.mixed or (len(run.versions) == 1 and not run.students):
            return []
        holders = []
        for version in run.versions:
            if student := self._owned.get(version.label):
                who = student.name, student.id if student.id != student.name else ""
            elif self._owned and version.label in run.spares:
                who = version.label, ""
            else:
                who = f"Version {version.label}", ""
            holders.append(marking.Holder(*who, version.code))
        return marking.pieces(run.versions, holders)


def _without_pdf(files: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in files if name != in_format(files, "pdf"))
