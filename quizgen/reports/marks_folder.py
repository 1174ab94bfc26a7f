"""The files of a marks folder. All are views of the mark book, and can be written again."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from markupsafe import Markup

from quizgen.errors import Message, QuizgenError, as_message
from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper
from quizgen.markbook.book import MarkBook
from quizgen.markbook.by_hand import PointsRow, by_hand_csv
from quizgen.markbook.files import BY_HAND, FEEDBACK, MANIFEST, MARKS_JSON, STAMP, File, by_hand_in
from quizgen.markbook.upgrade import old_record
from quizgen.render import choose_engine, page_pdf
from quizgen.render.page.warnings import collected_warnings
from quizgen.render.text import plain
from quizgen.reports.class_report import report_html, topics_csv
from quizgen.reports.feedback import Feedback, FeedbackBuilder
from quizgen.reports.feedback_html import feedback_html
from quizgen.reports.feedback_page import feedback_page
from quizgen.reports.grade_files import grade_files
from quizgen.scanning.answers import GAP
from quizgen.scanning.records import ON_PAPER
from quizgen.sheet.layout import LAYOUT_FILE
from quizgen.sheet.run import PdfEngine
from quizgen.system.folders import duplicate, staged, write_file
from quizgen.system.safe_names import file_stem

REPORT = "report.html"
TOPICS = "topics.csv"
MOST_WORKED = 300  # different papers; setting one's solutions takes longer than all the rest

RunAll = Callable[..., Iterable[Any]]  # `pool.run_all`, with the caller's processes and progress


def write_marks(
    book: MarkBook,
    marks: ClassMarks,
    by_hand: File,
    strays: Sequence[PointsRow],
    pdf: bool,
    work: RunAll,
) -> tuple[str, ...]:
    """Write the book's folder of marks, and return the names of its files.

    `by_hand` is that file as the book has read it. Any warnings go to the book's.
    """
    run, folder, before = book.run, book.marks_folder, read_manifest(book.marks_folder)
    ours = [name for name in before.get("files") or () if isinstance(name, str) and name != BY_HAND]
    with staged(folder, replacing=[*ours, STAMP, MANIFEST], keep_edits=book.warnings) as scratch:
        views = {REPORT: report_html(run, marks).encode(), **grade_files(run, marks)}
        views[TOPICS] = topics_csv(run.sheet, marks.papers)
        views[MARKS_JSON] = json.dumps(data := marks.as_data()).encode()
        for name, content in views.items():
            (scratch / name).write_bytes(content)
        pdfs = [name for name in ours if name.endswith(".pdf") and (folder / name).is_file()]
        printed = {name: before.get("pdfs", {}).get(name) for name in pdfs}
        pages = _write_feedback(book, marks, scratch, printed if pdf or pdfs else None, work)
        files = (BY_HAND, *views, *pages)
        data |= {"files": files, "pdfs": {name: digest for name, digest in pages.items() if digest}}
        data["notices"] = [vars(n) | {"text": as_message(n.text).what} for n in marks.notices]
        (scratch / MANIFEST).write_bytes(json.dumps(data).encode())
        (scratch / STAMP).write_bytes(b"%d" % book.last_number())
    # No edited copy of this one is kept, since its edits are in the book.
    if by_hand_in(folder) != by_hand:
        raise QuizgenError(f"{folder / BY_HAND} was saved meanwhile. Mark again to read it.")
    write_file(folder / BY_HAND, by_hand_csv(marks, plain, strays))
    (folder / MANIFEST).touch()  # its time says when the folder was last up to date
    return files


def read_manifest(folder: Path) -> dict[str, Any]:
    """What the last marking wrote into a folder, and what it found. No mark depends on it."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return old_record(folder)


def _write_feedback(
    book: MarkBook, marks: ClassMarks, scratch: Path, printed: dict[str, Any] | None, work: RunAll
) -> dict[str, str]:
    """Write each student's page. Returns the files' names, each PDF's with its page's digest.

    `printed` is the same for the PDFs that are there, or None if no PDFs are wanted.
    """
    (scratch / FEEDBACK).mkdir()
    pdf, folder, papers = printed is not None, book.marks_folder, marks.papers
    worked = pdf or len({paper.version.code for paper in papers}) <= MOST_WORKED
    if not worked:
        text = (
            f"With more than {MOST_WORKED} different papers, the feedback gives hints in place "
            "of the working. Hand out the students' keys too."
        )
        book.warnings.append(Message(text, hint="Or mark again with --pdf."))
    scanned = None  # gives a student's own pages, with the marks on them
    if (book.home / "scans").is_dir() and (book.home / LAYOUT_FILE).is_file():
        from quizgen.scanning.review.page_pictures import pages_for_feedback

        scanned = pages_for_feedback(book.home, book.warnings.append)
    builder, prose = FeedbackBuilder(book.run, worked=worked), dict[Hashable, Markup]()

    def page_for(paper: MarkedPaper) -> tuple[Feedback, str]:
        if scanned:
            parts = {name: _without_guesses(mark) for name, mark in paper.parts.items()}
            said = Feedback(builder, replace(paper, parts=parts), scanned(paper))
        else:
            said = Feedback(builder, paper)
        return said, feedback_html(said, prose)

    unseen = {"progress": None} if pdf else {}  # the bar then follows the PDFs
    pages = work(page_for, papers, jobs=1, executor=None, tidy=bool(scanned), **unseen)
    files, due = dict[str, str](), dict[str, Feedback]()
    for paper, (said, page) in zip(papers, pages, strict=True):
        stem, data = f"{FEEDBACK}/{file_stem(paper.student.id)}", page.encode()
        (scratch / f"{stem}.html").write_bytes(data)
        files[f"{stem}.html"] = ""
        if printed is not None:
            name, beside = f"{stem}.pdf", folder / f"{stem}.html"
            files[name] = sha256(data).hexdigest()
            # The page beside it is compared too, since a killed marking may have got that far.
            is_same = printed.get(name) == files[name] and beside.is_file()
            if is_same and beside.read_bytes() == data:
                duplicate(folder / name, scratch / name)
            else:
                due[name] = said
    made = work(partial(_pdf, choose_engine(many=True)), list(due.values())) if due else ()
    for name, (data, warnings) in zip(due, made, strict=True):
        (scratch / name).write_bytes(data)
        book.warnings += warnings
    return files


def _without_guesses(mark: Mark) -> Mark:
    """Return the mark without a typed text that is only the scanner's guess or placeholder."""
    if mark.doubt in ("review", "incomplete"):
        return replace(mark, verdict="by-hand", typed="")
    return replace(mark, typed="") if mark.typed in (ON_PAPER, GAP) else mark


def _pdf(engine: PdfEngine, said: Feedback) -> tuple[bytes, list[str]]:
    with collected_warnings() as warnings:
        data = page_pdf(feedback_page(said), engine)
    return data, warnings
