"""A run's scans as they stand, and correcting what was read on them.

Every change is written to the mark book at once, and the next `mark` shows it.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from quizgen.answers.kinds import kind_of, read_answer
from quizgen.answers.reading import Reading, Unreadable
from quizgen.errors import QuizgenError
from quizgen.markbook.book import MarkBook
from quizgen.scanning import pictures
from quizgen.scanning.answers import GAP, enter_answers, is_readable
from quizgen.scanning.collation import PaperEntry, Pile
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
from quizgen.sheet.layout import MM, Rect
from quizgen.sheet.store import run_folder

MAX_TEXT = 200  # characters in one entry


class Scans:
    """The scans of the run in the folder `run`. Changes are entered under the name `marker`."""

    def __init__(self, run: str | Path, marker: str = "") -> None:
        self.printed, self.marker = printed_in(run_folder(run)), marker

    def pile(self) -> Pile:
        """Every page with its state, every student's paper, and the pages that are missing."""
        with MarkBook.open(self.printed.folder) as book:
            return self._pile(book)

    def entries(self) -> list[PaperEntry]:
        """The entries of all papers. One with a `reason` waits for a person."""
        return [each for paper in self.pile().papers.values() for each in paper.entries]

    def correct(self, texts: Mapping[str, str | None]) -> Pile:
        """Say what stands in some entries, by their ids. To confirm one, give its own text.

        "" is an empty box, "?" something that is no answer, and None takes a correction back.
        """
        decisions = []
        for id, text in texts.items():
            page, entry = self._entry(id)
            text = None if text is None else self._normalise(text.strip(), page, entry)
            decisions.append(Decision(action="correct", page=page.id, entry=entry.name, text=text))
        return self.enter(*decisions)

    def enter(
        self, *decisions: Decision, pages: Iterable[ScannedPage] = (), before: Pile | None = None
    ) -> Pile:
        """Store decisions and pages, and bring the answers in the mark book up to date.

        `before` is the pile as it was, if pages may have come or moved since.
        """
        with MarkBook.open(self.printed.folder, "write", marker=self.marker) as book:
            add_pages(book, *pages)
            add_decisions(book, *decisions)
            pile = self._pile(book)
            enter_answers(book, self.printed, pile, before)
        return pile

    def page(self, id: str) -> ScannedPage:
        """The latest reading of one page."""
        with MarkBook.open(self.printed.folder) as book:
            if page := read_pages(book, id).get(id):
                return page
        raise QuizgenError(f'No scanned page has the id "{id}".')

    def page_picture(self, page: str, width: int | None = None) -> bytes:
        """A JPEG. A paper's page is straightened, so the rects of layout.json fit it."""
        return pictures.as_jpeg(pictures.load(self.printed.folder, self.page(page)), width)

    def entry_picture(self, id: str) -> bytes:
        """A JPEG of an outlined box and a little around it, or of a choice with its options."""
        page, entry = self._entry(id)
        left, top, right, bottom = entry.rect
        across, down = (14 * MM, 7 * MM) if entry.doubt else (2 * MM, 2 * MM)
        rect = left - across, top - down, right + across, bottom + down
        if entry.row is None or entry.doubt in ("beside", "hidden"):
            rect = self.printed.working(page.layout, page.page, entry.part)
        picture = Image.fromarray(pictures.load(self.printed.folder, page)).convert("RGB")
        if entry.row is not None:
            outline(picture, entry.rect, pictures.SCALE)
        return pictures.as_jpeg(pictures.cut(np.asarray(picture), rect))

    def _pile(self, book: MarkBook) -> Pile:
        return Pile(self.printed, read_pages(book), read_decisions(book))

    def _entry(self, id: str) -> tuple[ScannedPage, Entry]:
        page_id, _, name = id.partition(".")
        page = self.page(page_id)
        if entry := next((entry for entry in page.entries if entry.name == name), None):
            return page, entry
        raise QuizgenError(f'Page {page.number} of {page.file} has no entry "{name}".')

    def _normalise(self, text: str, page: ScannedPage, entry: Entry) -> str:
        """Return a correction as it is stored, or refuse one that marking could not read."""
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


def outline(picture: Image.Image, rect: Rect, scale: float) -> None:
    """Draw a blue line round a box, on a picture with `scale` pixels to a point."""
    corners = scale * np.add(rect, (-2, -2, 2, 2))
    ImageDraw.Draw(picture).rectangle(corners.tolist(), outline="#4d8cf0", width=round(scale))
