"""The tasks that print a run. Each takes values and gives bytes, so it can run on any machine.

pikepdf and the engines are imported late, since a run with no PDFs does without them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, cast

from markupsafe import Markup

from quizgen.language import words
from quizgen.printing.layout_file import Layout
from quizgen.printing.pdf.binder import bound_alone
from quizgen.printing.pdf.chapter import Chapter, Places
from quizgen.render import WRITERS, page_pdf
from quizgen.render.html import body
from quizgen.render.page import marking
from quizgen.render.page.blocks import Page
from quizgen.render.page.handout import handout
from quizgen.render.page.warnings import collected_warnings
from quizgen.sheet.layout import Copy, PageCode
from quizgen.sheet.run import Format, Run, Sheet, Student, Version

if TYPE_CHECKING:
    from pikepdf import Pdf

Files = dict[str, bytes]  # by path inside the run's folder
Build = Callable[[Sheet, Version, Student | None], Page]


@dataclass(frozen=True)
class CopyToPrint:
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

    files: Files = field(default_factory=dict)
    chapters: dict[int, Chapter] = field(default_factory=dict)  # by place in the bound file
    handout: tuple[bytes, Places] | None = None  # of which more copies are to be made
    layout: tuple[Layout, bytes] | None = None  # and its blank pages, for the scanner
    copies: list[Copy] = field(default_factory=list)  # those that have the scanner's marks
    html: Markup = field(default_factory=Markup)  # a piece of the marking sheet
    warnings: list[str] = field(default_factory=list)


def with_warnings(task: Callable[[], TaskResult]) -> TaskResult:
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


def first_copies(
    head: Run, version: Version, papers: Sequence[CopyToPrint], more: bool
) -> TaskResult:
    """Lay a handout out, and make some copies. `head` is the run without its class."""
    from quizgen.printing.pdf.objects import opened, saved
    from quizgen.printing.pdf.places import take_places

    with opened(page_pdf(handout(head.sheet, version), head.sheet.engine)) as pdf:
        places = take_places(pdf, version.code)
        tagged = saved(pdf) if more else b""
        printed = _copies(head, pdf, places, papers, with_blank=head.sheet.scan)
    return replace(printed, handout=(tagged, places)) if more else printed


def more_copies(
    head: Run, data: bytes, places: Places, papers: Sequence[CopyToPrint]
) -> TaskResult:
    from quizgen.printing.pdf.objects import opened

    with opened(data) as pdf:
        return _copies(head, pdf, places, papers)


def _copies(
    head: Run,
    pdf: "Pdf",
    places: Places,
    papers: Sequence[CopyToPrint],
    *,
    with_blank: bool = False,
) -> TaskResult:
    """Each with its name and its marks."""
    from quizgen.printing.pdf.extract_pages import PageExtractor
    from quizgen.printing.pdf.overlay import overlay, stamps_for
    from quizgen.printing.pdf.stamp import stamped

    names, stamps = stamps_for([paper.student for paper in papers if paper.student])
    printed, filed, layout = TaskResult(), {}, places.layout
    bound = any(paper.place is not None for paper in papers)
    leaves = PageExtractor(pdf, names) if bound or with_blank else None
    if leaves and with_blank:
        printed.layout = (
            Layout.of(places.blank, places.boxes, layout),
            bound_alone(leaves.chapter("")),
        )
    for paper in papers:
        codes = []
        if paper.scanned_as:
            student = paper.student.id if paper.student else None
            copy = Copy(student=student, spare=paper.spare, file=paper.scanned_as, layout=layout)
            codes = [PageCode.of(head, copy, n + 1) for n in range(places.blank.pages)]
            printed.copies.append(copy)
        stamp = stamps.pop(0) if paper.student else None
        drawn = overlay(places, stamp, codes, head.sheet.large_print)
        if leaves and paper.place is not None:
            bookmark = stamp.text if stamp else paper.bookmark
            printed.chapters[paper.place] = leaves.chapter(bookmark, drawn)
        if paper.file:
            filed[paper.file] = drawn
    printed.files = dict(zip(filed, stamped(pdf, list(filed.values()), names), strict=True))
    return printed


def padding(sheet: Sheet) -> TaskResult:
    """The page that follows a paper with an odd number of them, so the next starts a new leaf."""
    from quizgen.render.typst import blank_pdf

    wording = words(sheet.language).gettext("This page is blank on purpose.")
    return TaskResult(chapters={0: _chapter("", blank_pdf(sheet.paper, wording))})


def marking_pdf(sheet: Sheet, piece: marking.Piece, place: int | None, path: str) -> TaskResult:
    """A sheet of one piece, which has no `place`, is a file with all of its tags."""
    data = page_pdf(
        replace(marking.marking_sheet(sheet, piece), tagged=place is None), sheet.engine
    )
    if place is None:
        return TaskResult({path: data})
    return TaskResult(chapters={place: _chapter(piece.bookmark, data)})


def marking_html(sheet: Sheet, piece: marking.Piece) -> TaskResult:
    return TaskResult(html=body(marking.marking_sheet(sheet, piece)))


def _chapter(bookmark: str, data: bytes) -> Chapter:
    from quizgen.printing.pdf.extract_pages import PageExtractor
    from quizgen.printing.pdf.objects import opened

    with opened(data) as pdf:
        return PageExtractor(pdf).chapter(bookmark)
