"""Reading all the boxes of one straightened page."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from quizgen.answers.kinds import kind_of
from quizgen.answers.likely_answers import expected
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Part, cells
from quizgen.scanning.answers import GAP, is_readable, typed
from quizgen.scanning.ink import InkedPage
from quizgen.scanning.judge import CROSSED_OUT, judge
from quizgen.scanning.pictures import Image
from quizgen.scanning.printed import Printed, hull
from quizgen.scanning.recognition import read_letter, read_number
from quizgen.scanning.records import ON_PAPER, Doubt, Entry
from quizgen.sheet.layout import MM, Box, Rect


def read_entries(
    printed: Printed, layout: str, page: int, picture: Image, blank: Image
) -> Iterator[Entry]:
    by_part = printed.boxes(layout, page)
    inked = InkedPage(picture, blank, [box.rect for boxes in by_part.values() for box in boxes])
    for number, problem in enumerate(printed.version(layout).problems, 1):
        earlier: dict[int, str] = {}
        for index, part in enumerate(problem.parts):
            name = problem.part_name(number, part)
            if not (boxes := by_part.get(name)):
                continue
            working = printed.working(layout, page, name)
            match kinds.room(part):
                case shapes.Options():
                    yield _choice(inked, part, boxes)
                case shapes.Lines() | shapes.Boxes(width="line"):
                    yield _in_words(inked, part, boxes, working)
                case shapes.Boxes() | shapes.Letters():
                    likely = expected(printed.questions[problem.question], problem, index, earlier)
                    entries = [_entry(inked, part, box, likely) for box in boxes]
                    earlier[index] = typed(part, entries)
                    yield from _with_strays(inked, entries, working)
                case other:
                    assert_never(other)


def unseen_entries(printed: Printed, layout: str, page: int) -> Iterator[Entry]:
    """Those of a page that could not be straightened, for a person to type."""
    for name, boxes in printed.boxes(layout, page).items():
        if kind_of(printed.parts(layout)[name]).by_hand:
            yield Entry(part=name, rect=hull(boxes), text=ON_PAPER)
        elif boxes[0].row is None:
            yield Entry(part=name, rect=hull(boxes), text="", doubt="hidden")
        else:
            yield from (_at(box, "", "hidden") for box in boxes)


def _entry(inked: InkedPage, part: Part, box: Box, likely: list[str]) -> Entry:
    written, row, column = inked.entry(box.rect), box.row or 0, box.column or 0
    if written.ink is None:
        return _at(box, "", written.doubt)
    grids = [cells(answer) for answer in likely]
    hoped = [grid[row][column] for grid in grids if row < len(grid) and column < len(grid[row])]
    if letters := "".join(option.letter for option in part.options):
        chances, crossed_out = read_letter(written.ink, letters)
    else:
        chances, crossed_out = read_number(written.ink)
    guesses, sure = judge(chances, hoped, part.tolerance_at(row, column))
    usable = [text for text in guesses if is_readable(text, part, row, column)]
    doubt = written.doubt or (None if sure and usable[:1] == guesses[:1] else "unclear")
    if not written.doubt and crossed_out >= CROSSED_OUT:
        doubt = "crossed-out"
    return _at(box, usable[0] if usable else GAP, doubt, usable)


def _with_strays(inked: InkedPage, entries: list[Entry], working: Rect) -> Iterator[Entry]:
    """If all of a part's boxes are empty, its answer may be anywhere in the working."""
    none = not any(entry.text for entry in entries)
    for entry in entries:
        where = working if none else _widened(entry.rect, 12 * MM, 5 * MM)
        if not (entry.text or entry.doubt) and inked.has_writing(where, loose=True):
            entry = entry.model_copy(update={"doubt": "beside"})
        yield entry


def _choice(inked: InkedPage, part: Part, boxes: list[Box]) -> Entry:
    ticks = {box.option or "": inked.tick(box.rect) for box in boxes}

    def letters(*states: str) -> str:
        return " ".join(letter for letter, tick in ticks.items() if tick in states)

    crossed, rect = letters("crossed"), hull(boxes)
    doubt: Doubt | None = None
    filled = letters("filled") and not crossed  # which may be meant as the answer
    several = len(crossed) > 1 and not part.many
    ringed = any(inked.has_writing(_beside(box.rect), loose=True) for box in boxes)
    if letters("unclear") or filled or several or ringed:
        doubt = "crosses"
    elif not crossed and inked.has_writing(_widened(rect, 170 * MM, 3 * MM), loose=True):
        doubt = "beside"
    ways = crossed, letters("crossed", "unclear"), letters("crossed", "unclear", "filled")
    guesses = ways if part.many else (*ways, *ways[-1].split())
    usable = [text for text in dict.fromkeys(guesses) if text and (part.many or len(text) == 1)]
    text = usable[0] if usable else ""
    return Entry(part=boxes[0].part, rect=rect, text=text, doubt=doubt, guesses=tuple(usable))


def _in_words(inked: InkedPage, part: Part, boxes: list[Box], working: Rect) -> Entry:
    name, rect = boxes[0].part, hull(boxes)
    if not inked.has_writing(working) and inked.is_shown(rect):
        return Entry(part=name, rect=rect, text="")
    if kind_of(part).by_hand:
        return Entry(part=name, rect=rect, text=ON_PAPER)
    return Entry(part=name, rect=rect, text=GAP, doubt="expression", guesses=(part.printed,))


def _at(box: Box, text: str, doubt: Doubt | None, guesses: Iterable[str] = ()) -> Entry:
    place = box.model_dump(include={"part", "row", "column", "rect"})
    return Entry(**place, text=text, doubt=doubt, guesses=tuple(guesses))


def _beside(tick: Rect) -> Rect:
    """Where a ring round a box or its letter would be, or a cross that missed the box."""
    return _widened(tick, 7 * MM, MM)


def _widened(rect: Rect, across: float, down: float) -> Rect:
    return rect[0] - across, rect[1] - down, rect[2] + across, rect[3] + down
