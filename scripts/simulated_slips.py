"""What students do on paper besides writing one answer in each box.

After any of `NUMBER_SLIPS` or `CHOICE_SLIPS`, the answer must wait for a person, or be read as the
student meant it. The tests try each, and the benchmark mixes them in.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from scripts.simulated_pen import MM, Pen, Rect, Strokes, extent

Spell = Callable[[str], Strokes]  # a text in the student's hand
NumberSlip = Callable[[Pen, Spell, Sequence[Rect]], list[str]]  # returns what each box means
ChoiceSlip = Callable[[Pen, Spell, Sequence[Rect]], str]  # returns the letters that are meant


def write_working(pen: Pen, spell: Spell, room: Rect, boxes: Sequence[Rect], gap: float) -> None:
    """Fill the room with sums, which stop at the print and `gap` points short of any box."""
    chance, (left, top, right, bottom) = pen.chance, room
    for y in np.arange(top, bottom - 6 * MM, 3 * MM):
        if chance.random() < 0.3:
            continue
        x = left + chance.choice([10, 14, 18, 22, chance.uniform(20, 110)]) * MM
        end = min(x + chance.uniform(25, 190) * MM, right - 10 * MM)
        while x < end:
            strokes = spell(f"{chance.choice(['', '', '-', '0.'])}{chance.randint(0, 99)}")
            corner, size = extent(strokes)
            scale = min(pen.digit, 5 * MM) / max(size[1], 100)
            place = np.array([x, y, *((x, y) + size * scale)])
            crowded = any(_overlap(place, np.add(box, (-gap, -gap, gap, gap))) for box in boxes)
            if (
                crowded
                or place[2] > end
                or not pen.is_free(place + (np.array([-1, -1, 1, 1]) * MM))
            ):
                break
            pen.draw([(stroke - corner) * scale + (x, y) for stroke in strokes])
            x = place[2] + chance.uniform(1.5, 4) * MM


def write_beside(pen: Pen, strokes: Strokes, rect: Rect, side: str, gap: float = 5 * MM) -> None:
    left, top, right, bottom = rect
    corner, size = extent(strokes)
    scale = min(pen.digit / 100, 9 * MM / size[1])
    width, height = size * scale
    x, y = (left + right - width) / 2, (top + bottom - height) / 2
    places = {
        "above": (x, top - gap - height),
        "below": (x, bottom + gap),
        "left": (left - gap - width, y),
        "right": (right + gap, y),
    }
    pen.draw([(stroke - corner) * scale + places[side] for stroke in strokes])


def change_name(pen: Pen, spell: Spell, printed: Rect) -> None:
    """Strike out a printed name or id, and write another id beside it."""
    _strike(pen, printed)
    write_beside(pen, spell("70452"), printed, "right")


def _corrected(
    side: str, grey: int | None, pen: Pen, spell: Spell, boxes: Sequence[Rect]
) -> list[str]:
    """A 7 gives way to 36. It is struck in `grey`, which makes it a barred 7, or not at all."""
    place = pen.write(spell("7"), boxes[-1])
    if grey is not None:
        _strike(replace(pen, grey=grey), place)
    write_beside(pen, spell("36"), boxes[-1], side)
    return [""] * (len(boxes) - 1) + ["36"]


def _struck_lightly(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    _strike(replace(pen, grey=180), pen.write(spell("432"), boxes[0]))
    return [""]


def _faint_minus(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    left, top, right, bottom = boxes[0]
    x, y0, _, y1 = pen.write(spell("3"), (left + 5 * MM, top, right, bottom))
    y = (y0 + y1) / 2
    replace(pen, grey=175).draw([np.array([(x - 3.5 * MM, y), (x - MM, y)])])
    return ["-3"]


def _faint_point(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    left, top, right, bottom = boxes[0]
    x, y = (left + right) / 2, (top + bottom) / 2
    for digit, sign in ("4", -1), ("2", 1):
        corner, size = extent(strokes := spell(digit))
        scale = 4.5 * MM / size[1]
        start = x + sign * (1.3 * MM + size[0] * scale / 2) - size[0] * scale / 2, y - 2.25 * MM
        pen.draw([(stroke - corner) * scale + start for stroke in strokes])
    replace(pen, grey=170).draw([np.array([(x, y + 2 * MM), (x + 0.2 * MM, y + 2.2 * MM)])])
    return ["4.2"]


def _minus_outside(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    left, top, _, bottom = boxes[0]
    pen.write(spell("3"), (left, top, left + 8 * MM, bottom))
    y = (top + bottom) / 2 + pen.chance.uniform(-1, 1) * MM
    pen.draw([np.array([(left - 3 * MM, y), (left - 0.4 * MM, y)])])
    return ["-3"]


def _above_its_box(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    for box in boxes[1:]:
        pen.write(spell("5"), box)
    write_beside(pen, spell("-3"), boxes[0], "above", 9 * MM)
    return ["-3"] + ["5"] * (len(boxes) - 1)


def _swapped(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    pen.write(spell("-3"), boxes[0])
    pen.write(spell("2"), boxes[1])
    start, end = ((box[0] + box[2]) / 2 for box in boxes[:2])
    top, turn = boxes[0][1] - MM, np.linspace(0, np.pi, 20)
    arc = np.c_[start + (end - start) * (1 - np.cos(turn)) / 2, top - 4 * MM * np.sin(turn)]
    heads = [
        np.array([(x - MM, top - 2 * MM), (x, top), (x + MM, top - 2 * MM)]) for x in (start, end)
    ]
    pen.draw([arc, *heads])
    return ["2", "-3"]


def _written_over(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    place = pen.write(spell("8"), boxes[0])
    corner, size = extent(strokes := spell("3"))
    for _ in range(2):
        start = np.add(place[:2], [pen.chance.uniform(-0.3, 0.3) * MM for _ in "xy"])
        pen.draw([(s - corner) / size * np.subtract(place[2:], place[:2]) + start for s in strokes])
    return ["3"]


def _erased(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    replace(pen, grey=190).write(spell("0"), boxes[0])
    return [""]


def _streak_by_a_number(pen: Pen, spell: Spell, boxes: Sequence[Rect]) -> list[str]:
    _, top, _, bottom = pen.write(spell("3"), boxes[0])
    _streak(pen, (top + bottom) / 2)
    return ["3"]


def _grey_cross(meant: str, grey: int, pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    replace(pen, grey=grey).cross(boxes[0])
    return meant


def _streak_through_an_option(pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    _streak(pen, (boxes[0][1] + boxes[0][3]) / 2)
    return ""


def _scribbled_out(pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    pen.cross(boxes[0])
    pen.scribble(boxes[0], 1.8 * MM)
    return ""


def _struck_cross(pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    pen.cross(boxes[0])
    _strike(pen, boxes[0])
    return ""


def _letter_in_the_margin(pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    pen.cross(boxes[0])
    turn = np.radians(np.linspace(50, 310, 16))
    write_beside(pen, [np.c_[40 * np.cos(turn), 50 * np.sin(turn)]], boxes[2], "left", 9 * MM)
    return "C"


def _ticks_and_crosses(pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    pen.tick(boxes[0])
    for box in boxes[1:]:
        pen.cross(box)
    return "A"


def _filled_to_choose(pen: Pen, _: Spell, boxes: Sequence[Rect]) -> str:
    pen.cross(boxes[0])
    for box in boxes[1:3]:
        pen.scribble(box, pen.width)
    return "B C"


def _strike(pen: Pen, rect: Rect) -> None:
    left, top, right, bottom = rect
    y = (top + bottom) / 2
    pen.draw([np.array([(left - 0.7 * MM, y + 0.2 * MM), (right + 0.7 * MM, y - 0.1 * MM)])])


def _streak(pen: Pen, y: float) -> None:
    """A grey line across the page, such as dirt on a scanner's glass leaves."""
    row = round(y * pen.scale)
    band = pen.page[row : row + round(0.5 * MM * pen.scale)]
    band[:] = np.minimum(band, 130)


def _overlap(one: np.ndarray, other: np.ndarray) -> bool:
    return bool((one[:2] < other[2:]).all() and (other[:2] < one[2:]).all())


NUMBER_SLIPS: dict[str, NumberSlip] = {
    "struck, and corrected above": partial(_corrected, "above", 40),
    "struck, and corrected beside": partial(_corrected, "right", 40),
    "struck lightly, and corrected below": partial(_corrected, "below", 150),
    "not struck, but corrected": partial(_corrected, "right", None),
    "struck lightly": _struck_lightly,
    "a faint minus": _faint_minus,
    "a faint point": _faint_point,
    "a minus outside the box": _minus_outside,
    "an entry above its box": _above_its_box,
    "an arrow swaps two entries": _swapped,
    "a 3 over an 8": _written_over,
    "an erased number": _erased,
    "a streak by a number": _streak_by_a_number,
}
CHOICE_SLIPS: dict[str, ChoiceSlip] = {
    "an erased cross": partial(_grey_cross, "", 190),
    "a light cross": partial(_grey_cross, "A", 203),
    "a streak through an option": _streak_through_an_option,
    "a cross scribbled out": _scribbled_out,
    "a cross struck through": _struck_cross,
    "a letter in the margin": _letter_in_the_margin,
    "ticks and crosses": _ticks_and_crosses,
    "two filled and one crossed": _filled_to_choose,
}
