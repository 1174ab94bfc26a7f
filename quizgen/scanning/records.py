"""What was read on each scanned page, and what a person decided. Both are kept in the mark book."""

from typing import Literal

from quizgen.bank.notes import Frozen
from quizgen.markbook.book import MarkBook
from quizgen.sheet.layout import Rect

ON_PAPER = "(on paper)"  # the text of an open answer

Doubt = Literal[
    "unclear",
    "crossed-out",
    "spills",
    "beside",
    "near",
    "faint",
    "hidden",
    "crosses",
    "expression",
    "no-model",
    "differs",
    "extra-sheet",
    "pencil",
]
DOUBTS: dict[Doubt, str] = {
    "unclear": "The writing is not clear.",
    "crossed-out": "Something may be crossed out.",
    "spills": "The writing goes outside the box.",
    "beside": "The box is empty, but the writing near it may be the answer.",
    "near": "Writing near the box may change the answer.",
    "faint": "Some of the writing is very faint, or was rubbed out.",
    "hidden": "The box cannot be found on the scan.",
    "crosses": "It is not clear which boxes are crossed.",
    "expression": "An expression must be typed by a person.",
    "no-model": "The writing has not been read yet. Scan any file of this run again.",
    "differs": "Another scan of this page shows another answer.",
    "extra-sheet": "The answer may be on the student's extra sheet.",
    "pencil": "It looks empty, but a black-and-white scan can lose pencil. Look at the paper.",
}


class Entry(Frozen):
    """What stands in one box; or, with no row, in all of a choice's boxes or in room to write."""

    part: str
    row: int | None = None
    column: int | None = None
    rect: Rect
    text: str  # "", "-0.25", "2/7", "-inf", "A C" or ON_PAPER; under a doubt, the best guess
    doubt: Doubt | None = None
    guesses: tuple[str, ...] = ()  # the likeliest first

    @property
    def name(self) -> str:
        return self.part if self.row is None else f"{self.part}.{self.row}.{self.column}"


class ScannedPage(Frozen):
    id: str  # a digest of the file's bytes, "-" and `number`; then "b" for a sheet's second half
    file: str  # its name
    number: int  # in the file, from 1
    kind: Literal["paper", "blank", "foreign", "unknown", "damaged"]
    note: str = ""  # why it is not a page of a paper
    picture: str = ""  # inside the run's folder; for a paper it is straightened
    original: str = ""  # the picture before the page was placed by hand
    student: str | None = None  # as its code says
    spare: int | None = None
    layout: str = ""
    page: int = 0  # of the paper
    entries: tuple[Entry, ...] = ()
    black_and_white: bool = False  # such a scan may have lost pencil
    name_changed: bool = False  # there is writing on the printed name or id


class Decision(Frozen):
    """One thing that a person said. A later one about the same thing takes its place."""

    action: Literal["place", "extra", "ignore", "undo", "spare", "correct"]
    page: str = ""  # a scanned page's id
    student: str | None = None
    spare: int | None = None
    printed_for: str | None = None  # in place of `spare`: the id on a paper whose name was changed
    entry: str = ""  # its name
    part: str = ""  # that an extra sheet belongs to
    text: str | None = None  # None takes a correction back


def add_pages(book: MarkBook, *pages: ScannedPage) -> None:
    """Store readings of pages. Each takes the place of any earlier one of its page."""
    rows = [(page.id, page.model_dump_json(exclude_defaults=True)) for page in pages]
    book.add_records("scan_pages", rows)


def add_decisions(book: MarkBook, *decisions: Decision) -> None:
    rows = [("", each.model_dump_json(exclude_defaults=True)) for each in decisions]
    book.add_records("scan_decisions", rows)


def read_pages(book: MarkBook, only: str | None = None) -> dict[str, ScannedPage]:
    """The latest reading of each page, or of one, in the order in which they were scanned."""
    latest = dict(book.records("scan_pages", only))
    return {id: ScannedPage.model_validate_json(data) for id, data in latest.items()}


def read_decisions(book: MarkBook) -> list[Decision]:
    return [Decision.model_validate_json(data) for _, data in book.records("scan_decisions")]
