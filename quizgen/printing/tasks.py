"""The tasks that print a run. Each takes values and gives bytes, so it can run on any machine.

pikepdf and the engines are imported late, since a run with no PDFs does without them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import PurePosixPath
from typing import NamedTuple, cast

from markupsafe import Markup

from quizgen.language import words
from quizgen.printing.file_names import MARKING_SHEET
from quizgen.printing.layout_file import Layout, packed
from quizgen.printing.pdf.binder import Chapter, bound_alone
from quizgen.render import WRITERS, page_pdf
from quizgen.render.html import body
from quizgen.render.page import marking
from quizgen.render.page.blocks import Page
from quizgen.render.page.handout import handout
from quizgen.render.page.warnings import collected_warnings
from quizgen.sheet.layout import Copy, PageCode, blank_file, layout_name
from quizgen.sheet.run import Format, Run, Sheet, Student, Version

BATCH = 24  # copies that are stamped in one task

Task = Callable[[], "TaskResult"]
Build = Callable[[Sheet, Version, Student | None], Page]


class CopyToPrint(NamedTuple):
    """One copy of a handout."""

    file: str  # "" for one that is only in the print file
    place: int | None = None  # where it comes in the print file, if it is there
    bookmark: str = ""
    student: Student | None = None
    spare: int | None = None
    scanned_as: str = ""  # the file that layout.json names, if it gets the scanner's marks


@dataclass
class TaskResult:
    """What a task gives. Only its files are finished."""

    files: dict[str, bytes] = field(default_factory=dict)  # by path inside the run's folder
    chapters: list[tuple[str, int, Chapter]] = field(default_factory=list)  # after file and place
    padding: Chapter | None = None  # the print file's blank page
    layouts: dict[str, Layout] = field(default_factory=dict)  # by name
    copies: list[Copy] = field(default_factory=list)  # those that have the scanner's marks
    html: Markup = field(default_factory=Markup)  # a piece of the marking sheet
    later: list[Task] = field(default_factory=list)  # for the second round
    warnings: list[str] = field(default_factory=list)


def with_warnings(task: Task) -> TaskResult:
    with collected_warnings() as warnings:
        return replace(task(), warnings=warnings)


def warm_up(sheet: Sheet, draws: bool) -> None:
    """Load the engine, by printing an empty page, and SymPy for a worker that `draws` too."""
    if draws:
        import_module("quizgen.problem.solve")
    if sheet.engine and "pdf" in sheet.formats:
        page_pdf(Page("", (), "", large_print=sheet.large_print), sheet.engine)


def document(
    build: Build, sheet: Sheet, version: Version, student: Student | None, paths: Sequence[str]
) -> TaskResult:
    """One page, in the format of each path."""
    page, files = build(sheet, version, student), {}
    for path in map(PurePosixPath, paths):
        written = WRITERS[cast(Format, path.suffix[1:])](page, sheet.engine)
        files[str(path)] = written.data
        files |= {str(path.with_name(name)): data for name, data in written.beside.items()}
    return TaskResult(files)


def copies(
    head: Run, version: Version, papers: Sequence[CopyToPrint], print_file: str, data: bytes = b""
) -> TaskResult:
    """Make a batch of a handout's copies, each with its name and its marks, and leave the others.

    The handout is laid out unless its PDF is given as `data`. `head` is the run without its class.
    """
    from quizgen.printing.pdf.extract_pages import PageExtractor
    from quizgen.printing.pdf.places import take_places
    from quizgen.printing.pdf.stamp import opened, overlay, stamped, stamps_for

    with_blank = head.sheet.scan and not data
    data = data or page_pdf(handout(head.sheet, version), head.sheet.engine)
    batch, *others = (papers[start : start + BATCH] for start in range(0, len(papers), BATCH))
    printed = TaskResult()
    printed.later = [partial(copies, head, version, each, print_file, data) for each in others]
    names, stamps = stamps_for([paper.student for paper in batch if paper.student])
    with opened(data) as pdf:
        places, filed = take_places(pdf, version.code), {}
        layout = layout_name(places.blank, places.boxes)
        bound = any(paper.place is not None for paper in batch)
        leaves = PageExtractor(pdf, names) if bound or with_blank else None
        if leaves and with_blank:
            printed.layouts[layout] = packed(places.blank, places.boxes)
            printed.files[blank_file(layout)] = bound_alone(leaves.chapter(""))
        for file, place, bookmark, student, spare, scanned_as in batch:
            codes = []
            if scanned_as:
                id = student.id if student else None
                copy = Copy(student=id, spare=spare, file=scanned_as, layout=layout)
                codes = [PageCode.of(head, copy, n + 1) for n in range(places.blank.pages)]
                printed.copies.append(copy)
            drawn = overlay(places, stamps.pop(0) if student else {}, codes, head.sheet.large_print)
            if leaves and place is not None:
                chapter = leaves.chapter(bookmark or drawn.text, drawn)
                printed.chapters.append((print_file, place, chapter))
            if file:
                filed[file] = drawn
        printed.files.update(zip(filed, stamped(pdf, list(filed.values()), names), strict=True))
    return printed


def padding(sheet: Sheet) -> TaskResult:
    """The page that follows a paper with an odd number of them, so the next starts a new leaf."""
    from quizgen.render.typst import blank_pdf

    wording = words(sheet.language).gettext("This page is blank on purpose.")
    return TaskResult(padding=_chapter("", blank_pdf(sheet.paper, wording)))


def marking_pdf(sheet: Sheet, piece: marking.Piece, place: int | None) -> TaskResult:
    """A sheet of one piece, which has no `place`, is a file with all of its tags."""
    page = replace(marking.marking_sheet(sheet, piece), tagged=place is None)
    path, data = f"{MARKING_SHEET}.pdf", page_pdf(page, sheet.engine)
    if place is None:
        return TaskResult({path: data})
    return TaskResult(chapters=[(path, place, _chapter(piece.bookmark, data))])


def marking_html(sheet: Sheet, piece: marking.Piece) -> TaskResult:
    return TaskResult(html=body(marking.marking_sheet(sheet, piece)))


def _chapter(bookmark: str, data: bytes) -> Chapter:
    from quizgen.printing.pdf.extract_pages import PageExtractor
    from quizgen.printing.pdf.stamp import opened

    with opened(data) as pdf:
        return PageExtractor(pdf).chapter(bookmark)
