"""Checking what was read on the scans: the boxes that wait for a person, and all the others."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, Literal, NamedTuple

from quizgen.answers.kinds import kind_of, read_answer
from quizgen.answers.reading import Reading
from quizgen.errors import QuizgenError
from quizgen.problem.model import Part, cells
from quizgen.scanning.answers import GAP
from quizgen.scanning.collation import Paper, PaperEntry, Pile
from quizgen.scanning.review.scans import Scans

MAX_READINGS = 4

Selection = Literal["all", "wrong", "checked"]


class ReadBox(NamedTuple):
    """One entry of a paper, with what it takes to show it."""

    read: PaperEntry
    paper: Paper
    part: Part
    order: int  # of its part on the paper

    @property
    def place(self) -> str:
        entry, grid = self.read.entry, cells(self.part.printed)
        if entry.row is None or entry.column is None or len(grid) == len(grid[0]) == 1:
            return entry.part
        if len(grid) == 1 or len(grid[0]) == 1:
            return f"{entry.part}, box {entry.row + entry.column + 1}"
        return f"{entry.part}, row {entry.row + 1}, box {entry.column + 1}"

    @property
    def is_key(self) -> bool:
        """Whether the key would still be right with this in its box."""
        entry, key = self.read.entry, self.part.printed
        text = entry.text
        if entry.row is not None:
            grid = cells(key)
            grid[entry.row][entry.column or 0] = text or GAP
            text = "; ".join(map(" ".join, grid))
        if text == key:
            return True
        reading = read_answer(text, self.part)
        return isinstance(reading, Reading) and kind_of(self.part).matches(reading, key, self.part)

    @property
    def is_wide(self) -> bool:
        return self.read.entry.row is None


def is_doubtful(read: PaperEntry) -> bool:
    """Whether a box needs checking. An expression is marked with the open questions instead."""
    return read.entry.doubt not in (None, "expression")


def doubtful_boxes(scans: Scans) -> list[dict[str, Any]]:
    """The boxes to check, in order, for review-boxes.js. With no `text`, Enter is not enough."""
    waiting = [box for box in _boxes(scans, scans.pile()) if is_doubtful(box.read)]
    return [_as_data(scans, box) for box in sorted(waiting, key=lambda box: box.order)]


def settled_boxes(scans: Scans, selection: Selection) -> list[ReadBox]:
    """The boxes that need no check. Those with one reading stand together, the commonest first."""
    chosen = [
        box
        for box in _boxes(scans, scans.pile())
        if not box.read.reason
        and (selection != "wrong" or not box.is_key)
        and (selection != "checked" or box.read.corrected)
    ]
    chosen.sort(key=lambda box: (reading_of(box), box.order))
    groups = [list(group) for _, group in groupby(chosen, reading_of)]
    groups.sort(key=lambda group: (group[0].is_wide, -len(group)))
    return [box for group in groups for box in group]


def reading_of(box: ReadBox) -> tuple[bool, str]:
    return box.is_wide, box.read.entry.text


def correct_each(scans: Scans, texts: Mapping[str, str | None]) -> dict[str, str]:
    """Enter the corrections that can be used, and return the reason for each of the others."""
    try:
        scans.correct(texts)
    except QuizgenError as error:
        if len(texts) == 1:
            return dict.fromkeys(texts, str(error))
        tried = (correct_each(scans, {id: text}) for id, text in texts.items())
        return {id: why for refused in tried for id, why in refused.items()}
    return {}


def _boxes(scans: Scans, pile: Pile) -> Iterator[ReadBox]:
    for paper in pile.papers.values():
        parts = scans.printed.parts(paper.layout)
        order = {name: number for number, name in enumerate(parts)}
        for read in paper.entries:
            if not kind_of(part := parts[read.entry.part]).by_hand:
                yield ReadBox(read, paper, part, order[read.entry.part])


def _as_data(scans: Scans, box: ReadBox) -> dict[str, Any]:
    entry, layout = box.read.entry, box.paper.layout
    number = next(n for n, page in box.paper.pages.items() if page.id == box.read.page)
    blank = scans.printed.layouts.blanks[layout]
    unread = entry.text == GAP or entry.doubt in ("hidden", "crossed-out", "spills")
    likely = [each for each in dict.fromkeys([entry.text, *entry.guesses]) if each not in ("", GAP)]
    readings = [*likely[:MAX_READINGS], ""]
    return {
        "id": box.read.id,
        "place": box.place,
        "reason": box.read.reason,
        "text": None if unread else entry.text,
        "readings": readings if entry.text or unread else ["", *readings[:-1]],
        "page": box.read.page,
        "extras": box.paper.extras_for(entry.part),
        "size": (blank.width, blank.height),
        "rect": entry.rect,
        "working": scans.printed.working(layout, number, entry.part),
        "wide": box.is_wide,
    }
