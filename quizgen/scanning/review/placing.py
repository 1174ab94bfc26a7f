"""Placing scanned pages by hand. What may give one student's page to another is asked first."""

from collections.abc import Iterable

from quizgen.errors import QuizgenError
from quizgen.grading.marks import called
from quizgen.markbook.book import MarkBook
from quizgen.scanning import pictures
from quizgen.scanning.records import Decision, ScannedPage
from quizgen.scanning.review.scans import Scans


class UnconfirmedError(QuizgenError):
    """A change that looks like a slip was not made. Its text is a question for the teacher."""


class Placement:
    """One change to where pages belong. Unless it is `confirmed`, a likely slip is asked about."""

    def __init__(self, scans: Scans, *, confirmed: bool = False) -> None:
        self._scans, self._printed, self._confirmed = scans, scans.printed, confirmed
        self._pile = scans.pile()
        self._students = {student.id: student for student in self._printed.run.students}

    def place(self, id: str, student: str, number: int) -> None:
        """Count a scanned page as page `number` of a student's paper, in place of any other."""
        page, student, jpeg = self._scans.page(id), self._find_student(student), b""
        if page.kind == "foreign":
            raise QuizgenError(f"This page cannot count here. {page.note}")
        if page.kind == "paper" and not page.original:
            self._check_code(page, student, number)
        else:
            page, jpeg = self._read_as(page, student, number)
        doubts = self._other_owner(page, student) or self._other_takers(page, student)
        paper, name = self._pile.papers.get(student), self._name(student)
        own = paper.pages.get(number) if paper else None
        if own and own.id != id and not own.student == page.student == student:
            doubts.append(f"{name} already has a page {number}, which this would replace.")
        self._ask(doubts, f"Is it really page {number} of {name}?")
        pictures.keep(self._printed.folder, page, jpeg)
        placed = Decision(action="place", page=id, student=student)
        self._enter(placed, pages=[page] if jpeg else [])

    def attach(self, id: str, student: str, part: str = "") -> None:
        """Keep a page as a student's extra sheet, for one part or for any."""
        page, student = self._scans.page(id), self._find_student(student)
        paper = self._pile.papers.get(student)
        if part and paper and part not in self._printed.parts(paper.layout):
            raise QuizgenError(f'The paper of {self._name(student)} has no part "{part}".')
        doubts = self._other_owner(page, student) or self._other_neighbours(page, student)
        self._ask(doubts, f"Is it really an extra sheet of {self._name(student)}?")
        self._enter(Decision(action="extra", page=id, student=student, part=part))

    def give(self, paper: int | str, student: str | None) -> None:
        """Say who sat a spare, or the paper that was printed for this id. None takes that back."""
        if all(self._pile.loose_paper(page.scan) != paper for page in self._pile.pages.values()):
            raise QuizgenError(f'No spare or renamed paper "{paper}" has been scanned.')
        student = None if student is None else self._find_student(student)
        own = self._pile.papers.get(student or "")
        if own and own.is_used and self._pile.owners.get(paper) != student:
            name = self._name(own.student)
            self._ask([f"{name} already has a paper with answers."], "Is this one theirs too?")
        key = {"spare": paper} if isinstance(paper, int) else {"printed_for": paper}
        self._enter(Decision.model_validate({"action": "spare", "student": student, **key}))

    def ignore(self, *ids: str) -> None:
        """Leave pages out. Their pictures are kept."""
        self._enter(*(Decision(action="ignore", page=self._scans.page(id).id) for id in ids))

    def undo(self, id: str) -> None:
        """Put a page back as scanning left it."""
        page = self._scans.page(id)
        as_scanned = page.model_dump(include={"id", "file", "number", "black_and_white"})
        unplaced = ScannedPage(**as_scanned, kind="unknown", picture=page.original)
        self._enter(Decision(action="undo", page=id), pages=[unplaced] if page.original else [])

    def _enter(self, *decisions: Decision, pages: Iterable[ScannedPage] = ()) -> None:
        self._scans.enter(*decisions, pages=pages, before=self._pile)

    def _ask(self, doubts: list[str], question: str) -> None:
        if doubts and not self._confirmed:
            raise UnconfirmedError(" ".join([*doubts, question]), code="unconfirmed")

    def _other_owner(self, page: ScannedPage, student: str) -> list[str]:
        """A sentence if the page counts for somebody else, or was printed for them."""
        if (owner := self._pile.pages[page.id].student) not in (None, student):
            return [f"This page now belongs to {self._name(owner)}."]
        if page.student not in (None, student) and not owner:
            return [f"This page was printed for {self._name(page.student)}."]
        return [page.note] if page.kind == "foreign" else []

    def _other_takers(self, page: ScannedPage, student: str) -> list[str]:
        """A sentence if a page with no name could as well be somebody else's."""
        lacking = {id for id, paper in self._pile.papers.items() if page.page in paper.missing}
        is_certain = page.student == student or lacking == {student}
        return [] if is_certain else self._other_neighbours(page, student)

    def _other_neighbours(self, page: ScannedPage, student: str) -> list[str]:
        """A sentence unless the page is the student's already, or lies among their pages."""
        neighbours = self._pile.neighbours[page.id]
        if neighbours == {student} or self._pile.pages[page.id].student == student:
            return []
        names = " and ".join(sorted(self._name(id) for id in neighbours if id))
        return [f"It was scanned next to the pages of {names}." if names else "It has no code."]

    def _check_code(self, page: ScannedPage, student: str, number: int) -> None:
        if page.page != number:
            raise QuizgenError(f"The code on this page says that it is page {page.page}.")
        paper = self._pile.papers.get(student)
        if paper and paper.is_used and paper.layout != page.layout:
            raise QuizgenError(
                f"This page is from another paper than the other pages of {self._name(student)}. "
                "If they sat this paper, leave their other pages out first."
            )

    def _read_as(self, page: ScannedPage, student: str, number: int) -> tuple[ScannedPage, bytes]:
        from quizgen.scanning.pages import read_as

        if read := read_as(self._printed, page, self._layouts(student, number, page.id), number):
            return read
        raise QuizgenError(
            f"This is not page {number} of the paper of {self._name(student)}: the print does not "
            "fit. Check the number. If it is a sheet of their own, add it as an extra sheet."
        )

    def _layouts(self, student: str, number: int, but: str) -> list[str]:
        """The layouts that a page may have: that of the student's other pages, or any of theirs."""
        paper, copies = self._pile.papers.get(student), self._printed.layouts.papers
        if paper and any(page.id != but for page in paper.pages.values()):
            layouts = [paper.layout]
        elif not (layouts := [copy.layout for copy in copies if copy.student == student]):
            layouts = [copy.layout for copy in copies]
            if len({self._printed.version(layout).code for layout in layouts}) > 1:
                raise QuizgenError(
                    f"It is not known which version {student} sat. First place a page of theirs "
                    "whose code was read."
                )
        code = self._printed.version(layouts[0]).code
        same = [each for each in dict.fromkeys(layouts) if self._printed.version(each).code == code]
        if fitting := [each for each in same if 0 < number <= self._printed.pages(each)]:
            return fitting
        raise QuizgenError(f"The paper of {self._name(student)} has no page {number}.")

    def _find_student(self, typed: str) -> str:
        """The id of the student with this id or name. A run without a roster takes any."""
        if not (typed := typed.strip()):
            raise QuizgenError("Say whose page it is.")
        if not self._students:
            return typed
        with MarkBook.open(self._printed.folder) as book:
            return book.find_student(typed).id

    def _name(self, id: str | None) -> str:
        return called(self._students[id]) if id in self._students else str(id)
