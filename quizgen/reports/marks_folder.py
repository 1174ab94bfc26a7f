"""The files of a marks folder. All are views of the mark book, and can be written again."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from quizgen.bank.folders import Bank
from quizgen.errors import Message, QuizgenError
from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper
from quizgen.grading.paper import questions_of
from quizgen.markbook.by_hand import PointsRow, by_hand_csv
from quizgen.markbook.entering import Entering
from quizgen.markbook.inputs import BY_HAND, RECORD, File, by_hand_in, record_in
from quizgen.render import choose_engine, page_pdf
from quizgen.render.page.blocks import Picture
from quizgen.render.page.traces import TraceWriter
from quizgen.render.page.warnings import collected_warnings
from quizgen.render.text import plain
from quizgen.reports.class_report import report_html
from quizgen.reports.feedback import MOST_TO_PRACTISE, Feedback, Practice, feedback
from quizgen.reports.feedback_html import feedback_html
from quizgen.reports.feedback_page import feedback_page
from quizgen.reports.grade_files import grade_files
from quizgen.reports.topics import topics_csv
from quizgen.scanning.answers import GAP, INCOMPLETE, REVIEW
from quizgen.scanning.records import ON_PAPER
from quizgen.sheet.layout import LAYOUT_FILE
from quizgen.sheet.run import PdfEngine
from quizgen.system.folders import duplicate, staged
from quizgen.system.safe_names import file_stem

REPORT = "report.html"
TOPICS = "topics.csv"
FEEDBACK = "feedback"
MOST_WORKED = 300  # different papers; setting one's solutions takes longer than all the rest

Work = Callable[..., Iterable[Any]]  # `pool.run_all`, with the caller's processes and progress
Scanned = Callable[[MarkedPaper], Sequence[Picture]]  # a student's own pages, with the marks


class Views(NamedTuple):
    """Where the files go, and how they are made."""

    home: Path  # the run's folder
    folder: Path
    pdf: bool
    work: Work


def write_marks(
    book: Entering, marks: ClassMarks, by_hand: File, strays: Sequence[PointsRow], views: Views
) -> tuple[tuple[str, ...], list[str]]:
    """The names of the files, and warnings. `by_hand` is that file as the book has read it."""
    folder, warnings = views.folder, list[str]()
    run, record = book.run, record_in(folder)
    listed = record.get("files")
    earlier = [name for name in listed if isinstance(name, str)] if isinstance(listed, list) else []
    with staged(folder, replacing=[BY_HAND, *earlier]) as scratch:
        (scratch / BY_HAND).write_bytes(by_hand_csv(marks, plain, strays))
        (scratch / REPORT).write_bytes(report_html(run, marks).encode())
        grades = grade_files(run, marks) | {TOPICS: topics_csv(run.sheet, marks.papers)}
        for name, data in grades.items():
            (scratch / name).write_bytes(data)
        traces = TraceWriter(run.sheet, questions_of(run))
        pages = _FeedbackFiles(traces, folder, scratch, earlier, record.get("pdfs"))
        scanned = _scanned(views.home, warnings.append)
        warnings += list(pages.write(marks.papers, views.pdf, views.work, scanned))
        files = (BY_HAND, REPORT, *grades, *pages.files, RECORD)
        about = {"files": files, "book": book.book.sources[0].number, "pdfs": pages.printed}
        (scratch / RECORD).write_bytes(json.dumps(about | marks.as_data()).encode())
        if by_hand_in(folder) != by_hand:
            raise QuizgenError(f"{folder / BY_HAND} was saved meanwhile. Mark again to read it.")
    return files, warnings


class _FeedbackFiles:
    """Once there are PDFs they are kept, and each is made again only if its page has changed."""

    def __init__(
        self, traces: TraceWriter, folder: Path, scratch: Path, earlier: list[str], printed: object
    ) -> None:
        self.files: list[str] = []
        self.printed: dict[str, str] = {}  # for each PDF, the digest of the page that it shows
        self._traces, self._folder, self._scratch = traces, folder, scratch
        self._printed_before = printed if isinstance(printed, dict) else {}
        there = (f"{FEEDBACK}/{path.name}" for path in (folder / FEEDBACK).glob("*.pdf"))
        self._pdfs = set(earlier).intersection(there)

    def write(
        self, papers: Sequence[MarkedPaper], pdf: bool, work: Work, scanned: Scanned | None
    ) -> Iterator[str]:
        (self._scratch / FEEDBACK).mkdir()
        pdf = pdf or bool(self._pdfs)
        worked = pdf or len({paper.version.code for paper in papers}) <= MOST_WORKED
        if not worked:
            yield Message(
                f"With more than {MOST_WORKED} different papers, the feedback gives hints in place "
                "of the working. Hand out the students' keys too.",
                hint="Or mark again with --pdf.",
            )
        practice = _practice(papers)
        due: dict[str, tuple[Feedback, str]] = {}
        page_for = partial(_page, self._traces, worked, practice, scanned)
        unseen = {"progress": None} if pdf else {}  # the bar then follows the PDFs
        pages = work(page_for, papers, jobs=1, executor=None, tidy=bool(scanned), **unseen)
        for paper, (said, page) in zip(papers, pages, strict=True):
            stem, data = f"{FEEDBACK}/{file_stem(paper.student.id)}", page.encode()
            self._put(f"{stem}.html", data)
            if pdf and self._is_current(stem, data):
                self.printed[f"{stem}.pdf"] = sha256(data).hexdigest()
            elif pdf:
                due[f"{stem}.pdf"] = said, sha256(data).hexdigest()
        if due:
            yield from self._print(due, work)
        # A student who is no longer marked may have had the scans of someone else.
        staying = self._pdfs.intersection(self.printed) if scanned else self._pdfs
        for name in sorted(staying.difference(self.files)):
            duplicate(self._folder / name, self._scratch / name)
            self.files.append(name)

    def _print(self, due: dict[str, tuple[Feedback, str]], work: Work) -> Iterator[str]:
        engine = choose_engine(many=True)  # every student's page is another
        made = work(partial(_pdf, engine), [said for said, _ in due.values()])
        for name, (data, said) in zip(due, made, strict=True):
            self._put(name, data)
            self.printed[name] = due[name][1]
            yield from said

    def _is_current(self, stem: str, page: bytes) -> bool:
        """The page beside it is compared too, since a killed marking may have got that far."""
        name, beside = f"{stem}.pdf", self._folder / f"{stem}.html"
        if name not in self._pdfs or self._printed_before.get(name) != sha256(page).hexdigest():
            return False
        return beside.is_file() and beside.read_bytes() == page

    def _put(self, name: str, data: bytes) -> None:
        (self._scratch / name).write_bytes(data)
        self.files.append(name)


def _page(
    traces: TraceWriter,
    worked: bool,
    practice: Practice,
    scanned: Scanned | None,
    paper: MarkedPaper,
) -> tuple[Feedback, str]:
    pages = scanned(paper) if scanned else ()
    if scanned:
        paper = replace(paper, parts={name: _as_told(m) for name, m in paper.parts.items()})
    said = feedback(
        traces.sheet, paper, worked=worked, practice=practice, pages=pages, traces=traces
    )
    return said, feedback_html(said)


def _as_told(mark: Mark) -> Mark:
    """A student is not told that they wrote what only stands in for a picture, or is a guess."""
    if mark.reason in (REVIEW, INCOMPLETE):
        return replace(mark, verdict="by-hand", typed="")
    return replace(mark, typed="") if mark.typed in (ON_PAPER, GAP) else mark


def _scanned(home: Path, warn: Callable[[str], None]) -> Scanned | None:
    if not ((home / "scans").is_dir() and (home / LAYOUT_FILE).is_file()):
        return None
    from quizgen.scanning.review.page_pictures import pages_for_feedback

    return pages_for_feedback(home, warn)


def _pdf(engine: PdfEngine, said: Feedback) -> tuple[bytes, list[str]]:
    with collected_warnings() as warnings:
        data = page_pdf(feedback_page(said), engine)
    return data, warnings


def _practice(papers: Sequence[MarkedPaper]) -> Practice:
    """The shipped questions with fresh numbers in which the class's mistakes would show."""
    made = {mark.mistake for paper in papers for mark in paper.parts.values() if mark.mistake}
    with suppress(QuizgenError):  # marking needs no bank
        bank = Bank()
        drawn = {id: ((q.id, q.title) for q in bank.with_mistake(id) if q.chances) for id in made}
        return {id: list(islice(each, MOST_TO_PRACTISE)) for id, each in drawn.items()}
    return {}
