"""Going over a run's scans: placing pages by hand, reviewing entries, and looking at pictures.

Every change is written to the mark book at once, and the next `mark` shows it. Only `place` needs
the libraries for scanning.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from quizgen.answers.kinds import kind_of, read_answer
from quizgen.answers.reading import Reading, Unreadable
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.markbook.book import MarkBook
from quizgen.scanning import pictures
from quizgen.scanning.answers import GAP, enter_answers, is_readable
from quizgen.scanning.collation import Pile, Reviewed
from quizgen.scanning.printed import printed_in
from quizgen.scanning.records import (
    ON_PAPER,
    Decision,
    Entry,
    ScannedPage,
    add_decisions,
    add_pages,
    read_decisions,
    read_pages,
)
from quizgen.sheet.layout import MM
from quizgen.sheet.store import run_folder

MAX_TEXT = 200  # characters in one entry


class Scans:
    """The scans of the run in the folder `run`. Changes are entered under the name `marker`."""

    def __init__(self, run: str | Path, marker: str = "") -> None:
        self.printed, self._marker = printed_in(run_folder(run)), marker
        self._folder = self.printed.folder

    def pile(self) -> Pile:
        """Every page with its state, every student's paper, and the pages that are missing."""
        with MarkBook.open(self._folder) as book:
            return self._pile(book)

    def entries(self) -> list[Reviewed]:
        """The entries of all papers. One with a `reason` waits for a person."""
        return [each for paper in self.pile().papers.values() for each in paper.entries]

    def correct(self, texts: Mapping[str, str | None]) -> Pile:
        """Say what stands in some entries, by their ids. To confirm one, give its own text.

        "" is an empty box, "?" something that is no answer, and None takes a correction back.
        """
        decisions = []
        for id, text in texts.items():
            page, entry = self._entry(id)
            text = None if text is None else self._checked(text.strip(), page, entry)
            decisions.append(Decision(action="correct", page=page.id, entry=entry.name, text=text))
        return self.enter(*decisions)

    def place(self, page: str, student: str, number: int) -> Pile:
        """Count a scanned page as page `number` of a student's paper, in place of any other."""
        scanned, student = self._page(page), self._student(student)
        if scanned.kind == "paper" and not scanned.original:
            if scanned.page != number:
                raise QuizgenError(f"The code on this page says that it is page {scanned.page}.")
            layouts = [scanned.layout]
            paper = self.pile().papers.get(student)
            written = paper and any(each.entry.text for each in paper.entries)
            if paper and written and paper.layout != scanned.layout:
                raise QuizgenError(
                    f"This page is from another paper than the other pages of {student}. If they "
                    "sat this paper, ignore their other pages first."
                )
        else:
            from quizgen.scanning.pages import read_as

            layouts = self._layouts(student, number, but=page)
            read = read_as(self.printed, scanned, layouts, number)
            pictures.keep(self._folder, *read)
            with MarkBook.open(self._folder, "write") as book:
                add_pages(book, read.page)
        return self.enter(Decision(action="place", page=page, student=student))

    def give_spare(self, spare: int, student: str | None) -> Pile:
        """Say who sat a spare paper, for all its pages. None takes that back."""
        if not any(copy.spare == spare for copy in self.printed.layouts.papers):
            raise QuizgenError(f"This run has no spare paper {spare}.")
        student = None if student is None else self._student(student)
        return self.enter(Decision(action="spare", spare=spare, student=student))

    def attach(self, page: str, student: str, part: str = "") -> Pile:
        """Keep a page as a student's extra sheet, for one part or for any."""
        id, student = self._page(page).id, self._student(student)
        paper = self.pile().papers.get(student)
        if part and paper and part not in self.printed.parts(paper.layout):
            raise QuizgenError(f'The paper of {student} has no part "{part}".')
        return self.enter(Decision(action="extra", page=id, student=student, part=part))

    def ignore(self, page: str) -> Pile:
        """Leave a page out. Its picture is kept, and `place` or `attach` brings it back."""
        return self.enter(Decision(action="ignore", page=self._page(page).id))

    def enter(self, *decisions: Decision) -> Pile:
        """Bring the answers in the mark book up to date, after any decisions."""
        with MarkBook.open(self._folder, "write") as book:
            add_decisions(book, *decisions)
            pile = self._pile(book)
            enter_answers(book, self.printed, pile, self._marker)
        return pile

    def page_picture(self, page: str, width: int | None = None) -> bytes:
        """A JPEG. A paper's page is straightened, so the rects of layout.json fit it."""
        return pictures.as_jpeg(pictures.load(self._folder, self._page(page)), width)

    def entry_picture(self, id: str) -> bytes:
        """A JPEG of a box with a little around it, or of a choice with its options' words."""
        page, entry = self._entry(id)
        left, top, right, bottom = entry.rect
        across, down = (14 * MM, 7 * MM) if entry.doubt else (2 * MM, 2 * MM)
        rect = left - across, top - down, right + across, bottom + down
        if entry.row is None or entry.doubt in ("beside", "hidden"):
            rect = self.printed.working(page.layout, page.page, entry.part)
        return pictures.as_jpeg(pictures.cut(pictures.load(self._folder, page), rect))

    def _pile(self, book: MarkBook) -> Pile:
        return Pile(self.printed, read_pages(book), read_decisions(book))

    def _page(self, id: str) -> ScannedPage:
        with MarkBook.open(self._folder) as book:
            if page := read_pages(book, id).get(id):
                return page
        raise QuizgenError(f'No scanned page has the id "{id}".')

    def _entry(self, id: str) -> tuple[ScannedPage, Entry]:
        page_id, _, name = id.partition(".")
        page = self._page(page_id)
        if entry := next((entry for entry in page.entries if entry.name == name), None):
            return page, entry
        raise QuizgenError(f'Page {page.number} of {page.file} has no entry "{name}".')

    def _student(self, id: str) -> str:
        """A run without a roster takes any id or name."""
        ids, id = [student.id for student in self.printed.run.students], id.strip()
        if not id or (ids and id not in ids):
            raise QuizgenError(f'No student has the id "{id}".{did_you_mean(id, ids)}')
        return id

    def _layouts(self, student: str, number: int, but: str) -> list[str]:
        """Those that a student's page may have: that of their other pages, or any of theirs."""
        paper, copies = self.pile().papers.get(student), self.printed.layouts.papers
        if paper and any(page.id != but for page in paper.pages.values()):
            layouts = [paper.layout]
        elif not (layouts := [copy.layout for copy in copies if copy.student == student]):
            layouts = [copy.layout for copy in copies]
            if len({self.printed.version(layout).code for layout in layouts}) > 1:
                raise QuizgenError(
                    f"It is not known which version {student} sat. First place a page of theirs "
                    "whose code was read."
                )
        code = self.printed.version(layouts[0]).code
        same = [each for each in dict.fromkeys(layouts) if self.printed.version(each).code == code]
        fitting = [each for each in same if 0 < number <= self.printed.pages(each)]
        if not fitting:
            raise QuizgenError(f"The paper of {student} has no page {number}.")
        return fitting

    def _checked(self, text: str, page: ScannedPage, entry: Entry) -> str:
        part = self.printed.parts(page.layout)[entry.part]
        if len(text) > MAX_TEXT:
            raise QuizgenError(f"An entry may have at most {MAX_TEXT} characters.")
        if kind_of(part).by_hand:
            return ON_PAPER if text else ""
        if text in ("", GAP):
            return text
        if entry.row is None:
            answer = read_answer(text, part)
            if isinstance(answer, Unreadable):
                raise QuizgenError(f'"{text}" cannot be read. {answer.reason}')
            letters = answer.letters if isinstance(answer, Reading) else ()
            return " ".join(letters) or text
        text = text.upper() if part.options else text.replace("−", "-").replace("∞", "inf")
        if " " in part.printed:  # among other entries, a comma or a space would part it in two
            text = re.sub(r"\s*([-+*/^])\s*", r"\1", text).replace(",", ".")
        if not is_readable(text, part, entry.row, entry.column or 0):
            wanted = "a letter" if part.options else "a number, such as -0.25, 2/7 or -inf"
            raise QuizgenError(f'"{text}" does not fit this box. Type {wanted}, or ? for neither.')
        return text
