"""Reading all the boxes of one straightened page."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import assert_never

from quizgen.answers.follow_through import likely_answers
from quizgen.answers.kinds import kind_of
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Part, cells
from quizgen.scanning.answers import GAP, is_readable, typed
from quizgen.scanning.crosses import Shape
from quizgen.scanning.ink import InkedPage
from quizgen.scanning.judge import CHANGED, MAYBE_CROSSED_OUT, judge
from quizgen.scanning.pictures import Image
from quizgen.scanning.printed import Printed, hull
from quizgen.scanning.recognition import read_letter, read_number
from quizgen.scanning.records import ON_PAPER, Doubt, Entry
from quizgen.scanning.strays import corrections, is_near, widened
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
                    likely = likely_answers(
                        printed.questions[problem.question], problem, index, earlier
                    )
                    entries = [_entry(inked, part, box, likely) for box in boxes]
                    earlier[index] = typed(part, entries)
                    yield from _with_strays(inked, entries, working)
                case other:
                    assert_never(other)


def _entry(inked: InkedPage, part: Part, box: Box, likely: list[str]) -> Entry:
    written, row, column = inked.entry(box.rect), box.row or 0, box.column or 0
    if written.ink is None:
        return _at(box, "", written.doubt)
    grids = [cells(answer) for answer in likely]
    hoped = [grid[row][column] for grid in grids if row < len(grid) and column < len(grid[row])]
    letters = "".join(option.letter for option in part.options)
    if letters:
        read = partial(read_letter, letters=letters)
    else:
        read = partial(read_number, usual=set("".join(likely)))
    seen = read(written.ink)
    guesses, sure = judge(seen.chances, hoped, part.tolerance_at(row, column))
    doubt = written.doubt
    amid_writing = any(is_near(phrase, box.rect) for phrase in inked.phrases)
    if seen.changed >= CHANGED or (amid_writing and seen.crossed_out >= MAYBE_CROSSED_OUT):
        doubt = doubt or "crossed-out"
    if written.with_traces is not None and guesses:
        fuller = read(written.with_traces)
        if fuller.chances.get(guesses[0], 0) < 0.5 or fuller.changed >= CHANGED:
            others, _ = judge(fuller.chances, hoped, 0)
            doubt, guesses = doubt or "faint", list(dict.fromkeys(guesses[:1] + others + guesses))
    usable = [text for text in guesses if is_readable(text, part, row, column)]
    doubt = doubt or (None if sure and usable[:1] == guesses[:1] else "unclear")
    return _at(box, usable[0] if usable else GAP, doubt, usable)


def _with_strays(inked: InkedPage, entries: list[Entry], working: Rect) -> Iterator[Entry]:
    """Yield the entries, with a doubt on each that the writing outside the boxes may change."""
    none = not any(entry.text for entry in entries)  # then the answer may be anywhere
    corrected = corrections(inked, entries)
    for entry in entries:
        doubt = entry.doubt
        if entry.text:
            doubt = doubt or ("near" if entry in corrected else None)
        elif entry in corrected or inked.has_writing(
            working if none else widened(entry.rect, 12 * MM, 12 * MM), loose=True
        ):
            doubt = doubt or "beside"
        yield entry.model_copy(update={"doubt": doubt})


def _choice(inked: InkedPage, part: Part, boxes: list[Box]) -> Entry:
    found = {box.option or "": inked.shape(box.rect) for box in boxes}

    def letters(*shapes: Shape) -> list[str]:
        return [letter for letter, shape in found.items() if shape in shapes]

    chosen, rect = letters("crossed", "ticked"), hull(boxes)
    doubt: Doubt | None = None
    mixed = letters("crossed") and letters("ticked")  # a cross may then mean "no"
    filled = len(letters("filled")) > len(chosen)  # which may be meant as the answer
    several = len(chosen) > 1 and not part.many
    if letters("unclear") or mixed or filled or several:
        doubt = "crosses"
    elif inked.has_writing(widened(rect, 200 * MM, 5 * MM), loose=True):  # a ring, or a letter
        doubt = "near" if chosen else "beside"
    possible = letters("crossed", "ticked", "unclear", "filled")
    ways = [chosen, letters("ticked"), letters("crossed", "ticked", "unclear"), possible]
    guesses = [*map(" ".join, ways), *([] if part.many else possible)]
    usable = [text for text in dict.fromkeys(guesses) if text and (part.many or len(text) == 1)]
    text = usable[0] if usable else ""
    return Entry(part=boxes[0].part, rect=rect, text=text, doubt=doubt, guesses=tuple(usable))


def _in_words(inked: InkedPage, part: Part, boxes: list[Box], working: Rect) -> Entry:
    name, rect = boxes[0].part, hull(boxes)
    if not (inked.has_writing(working) or inked.has_traces(rect)) and inked.is_shown(rect):
        return Entry(part=name, rect=rect, text="")
    if kind_of(part).by_hand:
        return Entry(part=name, rect=rect, text=ON_PAPER)
    return Entry(part=name, rect=rect, text=GAP, doubt="expression", guesses=(part.printed,))


def _at(box: Box, text: str, doubt: Doubt | None, guesses: Iterable[str] = ()) -> Entry:
    place = box.model_dump(include={"part", "row", "column", "rect"})
    return Entry(**place, text=text, doubt=doubt, guesses=tuple(guesses))
