"""A run: everything that one `make` decided. It is stored as run.json."""

import re
from typing import Literal

from quizgen.bank.lessons import Guess
from quizgen.bank.notes import Frozen, Mistake, Topic
from quizgen.bank.pictures import Picture
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.problem.model import Problem

SheetKind = Literal["worksheet", "quiz", "exam"]
PaperSize = Literal["a4", "letter"]
Format = Literal["pdf", "html", "tex", "docx"]
PdfEngine = Literal["weasyprint", "typst"]
Notation = Literal["rows", "columns"]
Notes = Literal["none", "recap", "full"]


class WorkbookLesson(Frozen):
    """A lesson of the bank, as it is printed. Its prose is Markdown with TeX."""

    summary: str
    explanation: str  # with the still picture
    guess: Guess | None
    outcome: str  # the picture after the guess, for the key
    after: str
    worked: Problem
    blanked: Problem
    blanks: tuple[str, ...]  # the labels of the parts of `blanked` that are left to the student


class Section(Frozen):
    """A heading that stands before one of the problems."""

    start: int  # the index of its first problem
    title: str  # plain text
    instructions: str = ""  # Markdown with TeX
    lesson: WorkbookLesson | None = None


class RemedialLesson(Frozen):
    """What a student got wrong in an earlier run. It stands before fresh problems that test it."""

    start: int  # the index of its first problem
    count: int  # of its problems
    mistake: str  # "" if no known mistake fits
    topic: str  # whose note explains it
    number: int  # of the problem on the earlier paper
    problem: Problem  # as it stood there
    wrote: dict[str, str]  # what the student gave, by the label of each part that lost points
    working: dict[str, str] = {}  # noqa: RUF012 (Markdown for their first wrong entry, likewise)


class Sheet(Frozen):
    """What all versions of a run share."""

    title: str  # plain text
    course: str = ""  # plain text
    instructions: str = ""  # Markdown with TeX
    kind: SheetKind = "worksheet"
    minutes: int | float | None = None  # the time allowed; without it, the problems' own times
    notes: Notes = "recap"
    paper: PaperSize = "a4"
    formats: tuple[Format, ...] = ("pdf", "html")
    large_print: bool = False
    engine: PdfEngine | None = None  # what made the PDFs; None until that is settled
    solutions_engine: PdfEngine | None = None  # if it differs from `engine`
    language: str = "en"  # of the fixed wording that students read
    calculator: bool = True  # whether one is allowed
    cover: bool = False
    allowed: str = ""  # plain text: what students may bring
    date: str = ""  # plain text: when it is sat
    due: str = ""  # plain text
    logo: str = ""  # the name of one of `pictures`
    show_level: bool = True  # and the prerequisites
    formula_sheet: bool | str = False  # the teacher's Markdown, or True to gather it from topics
    notation: Notation | None = None  # how the course writes tokens, if the paper is to say
    symbols: dict[str, str] = {}  # noqa: RUF012 (TeX to rename, such as "d_k", and its new TeX)
    compact: bool = False  # no room to work and no boxes
    solutions: bool = False  # whether students get solutions/
    scan: bool = False  # whether named and spare papers carry the marks that a scanner needs
    online: bool = False  # whether students get a page on which to type their answers
    sections: tuple[Section, ...] = ()
    topics: dict[str, Topic]  # those of its questions, in course order
    mistakes: dict[str, Mistake]  # those that its questions list
    pictures: dict[str, Picture] = {}  # noqa: RUF012 (those of its questions, and the logo)


class Version(Frozen):
    """One set of problems. Unless the run is `mixed`, every version has the same questions."""

    label: str  # "A"; where students have their own numbers, a student's id, or "spare 1"
    code: str  # printed on every page; it says nothing of the seed
    problems: tuple[Problem, ...]
    handouts: tuple[str, ...] = ()  # paths inside the run's folder
    keys: tuple[str, ...] = ()
    solutions: tuple[str, ...] = ()
    makeup: bool = False  # whether it was added later, for a make-up sitting
    lessons: tuple[RemedialLesson, ...] = ()  # on a remedial sheet

    def warnings(self) -> list[str]:
        numbered = enumerate(self.problems, 1)
        return [f"Question {n}: {text}" for n, problem in numbered for text in problem.warnings]


class Student(Frozen):
    id: str
    name: str
    email: str = ""
    # The roster's other identifying columns, by header, which a grade import wants back.
    columns: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    version: str = ""  # the label of their version
    large_print: bool = False
    handouts: tuple[str, ...] = ()


class Run(Frozen):
    format: Literal[1] = 1
    seed: str
    sheet: Sheet
    recipe: str  # the text of sheet.toml
    questions: dict[str, str]  # the text of each question's file, by id
    students: tuple[Student, ...] = ()
    spares: tuple[str, ...] = ()  # the label of each unnamed paper's version
    files: tuple[str, ...] = ()  # all that were written for this run, and may be written again
    mixed: bool = False  # whether its versions hold different questions, as remedial sheets do
    solutions_held: bool = False  # in keys/, since an unsat make-up paper has answers of theirs
    versions: tuple[Version, ...]

    @property
    def is_scanner_trial(self) -> bool:
        """Whether it is the page with which a teacher tries her scanner. Nobody sits that."""
        return list(self.questions) == ["scanning/trial"]

    def version_with(self, code: str) -> Version:
        """Return the version whose papers carry `code`, in any case, with or without its dash."""
        known = {plain_code(version.code): version for version in self.versions}
        if plain_code(code) not in known:
            near = did_you_mean(code, (version.code for version in self.versions))
            raise QuizgenError(f'No paper of this run has the code "{code}".{near}')
        return known[plain_code(code)]


def plain_code(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper()
