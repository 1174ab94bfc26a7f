"""Writing on a picture of a page, with pen strokes such as those of the CROHME collection.

Strokes are lists of points, in which y runs down and a digit is about 100 high.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Strokes = list[NDArray[np.float64]]
Hand = Mapping[str, Sequence[Any]]  # for each symbol, some ways in which one person writes it
Rect = Sequence[float]  # left, top, right, bottom, in points
MM = 72 / 25.4
_PAPER = 0.22  # of a picture's usual ink: what is no darker is paper


class Pictured(np.ndarray):
    """A stroke of two points, between which a picture of real ink is drawn in its place."""

    picture: Any  # from 0 for paper to 1 for ink

    def __array_finalize__(self, source: Any) -> None:
        self.picture = getattr(source, "picture", None)


def as_glyph(picture: NDArray[np.uint8]) -> Strokes:
    """Return the symbol on a small picture, in which 0 is paper, as if it were strokes."""
    large = cv2.resize(picture.astype("f4"), None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    usual = np.median(large[large > 0.25 * large.max()])  # which is made as dark as the pen
    # Enlarging blurs a stroke, so it is trimmed by its own darkness. A light one stays light.
    peak = np.clip(cv2.dilate(large / usual, np.ones((9, 9), np.uint8)), _PAPER, 1)
    ink = np.clip((large / usual / peak - 0.35) / 0.55, 0, 1) * peak * (peak > _PAPER)
    own = _own_ink(ink > 0.15)
    x, y, width, height = cv2.boundingRect(own)
    ink *= cv2.dilate(own, np.ones((9, 9), np.uint8))
    stroke = np.array([(0, 0), (100 * width / height, 100)]).view(Pictured)
    stroke.picture = ink[y : y + height, x : x + width]
    return [stroke]


def _own_ink(inked: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Return 1 on a symbol's strokes, and 0 on dust, a full stop and the edge of its box.

    Between two digits, a full stop would make another number than the one that is meant.
    """
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inked.astype(np.uint8))
    rim = len(inked) // 9
    inner = np.setdiff1d(labels[rim:-rim, rim:-rim], [0])
    _, tops, widths, heights, _ = stats[inner].T
    sides = np.maximum(widths, heights)
    main = sides.argmax()
    is_high = tops < tops[main] + heights[main] / 4  # such as the hook of a 7
    own = sides > sides[main] / np.where(is_high, 8, 3)
    return np.isin(labels, inner[own]).astype(np.uint8)


def as_strokes(raw: Sequence[Any]) -> Strokes:
    return [np.asanyarray(stroke, float) for stroke in raw]


def extent(strokes: Strokes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The top left corner, and the size."""
    points = np.concatenate(strokes)
    return points.min(axis=0), np.ptp(points, axis=0)


def compose(text: str, hand: Hand, chance: random.Random, *, stacked: bool = False) -> Strokes:
    """An answer put together from one person's symbols."""
    if stacked and "/" in text:
        top, bottom = (compose(side, hand, chance) for side in text.lstrip("-").split("/"))
        width = max(extent(top)[1][0], extent(bottom)[1][0]) + chance.uniform(10, 60)
        tilt = chance.uniform(-0.06, 0.06) * width
        strokes = [np.array([[0, tilt], [width / 2, chance.uniform(-4, 4)], [width, -tilt]])]
        for side, up in ((top, True), (bottom, False)):
            corner, size = extent(side)
            gap = chance.uniform(12, 40)
            place = (width - size[0]) / 2 + chance.uniform(-8, 8), -gap - size[1] if up else gap
            strokes += [stroke - corner + place for stroke in side]
        return strokes + ([np.array([[-85.0, 2], [-30, 0]])] if text[0] == "-" else [])
    strokes, x = [], 0.0
    for symbol in text.replace("inf", "∞"):
        ways = hand.get("inf" if symbol == "∞" else symbol) or [_PLAIN[symbol]]
        glyph = as_strokes(chance.choice(ways))
        corner, size = extent(glyph)
        middle = {".": 95, ",": 103}.get(symbol, 50) + chance.uniform(-6, 6)
        strokes += [stroke - corner + (x, middle - size[1] / 2) for stroke in glyph]
        x += size[0] + chance.uniform(12, 35)
    return strokes


_PLAIN = {
    ".": [[[0, 0], [3, 3]]],
    ",": [[[12, 0], [10, 18], [0, 36]]],
    "/": [[[45, 0], [20, 65], [0, 125]]],
    "∞": [[[60 + 60 * np.cos(t), 28 * np.sin(2 * t)] for t in np.linspace(1.5, 7.9, 30)]],
}


@dataclass
class Pen:
    page: NDArray[np.uint8]  # grey; it is drawn on
    scale: float  # pixels to a point
    chance: random.Random
    width: float = 0.4 * MM
    grey: int = 40
    digit: float = 4.5 * MM  # the height of a digit, where there is room

    def draw(self, strokes: Strokes) -> None:
        thickness = max(1, round(self.width * self.scale) - 1)  # smoothing adds a pixel
        for stroke in strokes:
            if isinstance(stroke, Pictured):
                self._paste(stroke)
                continue
            points = np.rint(np.vstack([stroke, stroke[-1:]]) * self.scale * 8).astype(np.int32)
            grey = self.grey + self.chance.randint(0, 25)
            cv2.polylines(self.page, [points], False, grey, thickness, cv2.LINE_AA, shift=3)

    def _paste(self, stroke: Pictured) -> None:
        left, top, right, bottom = np.rint(np.ravel(stroke) * self.scale).astype(int).tolist()
        if (area := self.page[top : bottom + 1, left : right + 1]).size:
            ink = cv2.resize(stroke.picture, area.shape[::-1], interpolation=cv2.INTER_AREA)
            area[:] = np.minimum(area, 255 - ink * (255 - self.grey))

    def is_free(self, rect: Rect | NDArray[Any]) -> bool:
        left, top, right, bottom = (round(edge * self.scale) for edge in rect)
        return bool(self.page[top:bottom, left:right].min(initial=255) > 200)

    def write(self, strokes: Strokes, rect: Rect) -> Rect:
        """Somewhere in a box, smaller if need be, and now and then touching its edge."""
        corner, size = extent(strokes)
        room = np.subtract(rect[2:], rect[:2])
        wanted = self.digit / 100 * self.chance.uniform(0.9, 1.1)
        scale = min(wanted, *((room - 1.6 * MM) / np.maximum(size, 1)))
        free = room - size * scale
        start = rect[:2] + free * [self.chance.triangular(0.05, 0.95) for _ in free]
        self.draw([(stroke - corner) * scale + start for stroke in strokes])
        return *start, *(start + size * scale)

    def cross(self, rect: Rect) -> None:
        left, top, right, bottom = rect
        for ends in ([left, top, right, bottom], [right, top, left, bottom]):
            shaky = [end + self.chance.uniform(-0.7, 0.7) * MM for end in ends]
            self.draw([np.reshape(shaky, (2, 2))])

    def tick(self, rect: Rect) -> None:
        shape = np.array([(0.15, 0.5), (0.4, 0.85), (1, 0)])
        shape += [[self.chance.uniform(-0.06, 0.06) for _ in point] for point in shape]
        self.draw([rect[:2] + shape * np.subtract(rect[2:], rect[:2])])

    def scribble(self, rect: Rect, gap: float) -> None:
        """Back and forth, `gap` points apart."""
        left, top, right, bottom = rect
        heights = np.arange(top, bottom + gap / 2, gap / 2)
        zigzag = [[(left, right)[n % 2], y] for n, y in enumerate(heights)]
        self.draw([np.array([[v + self.chance.uniform(-0.4, 0.4) for v in p] for p in zigzag])])

    def cross_out(self, rect: Rect) -> None:
        """With one line, two lines, a slanting line, a cross or a scribble."""
        left, top, right, bottom = np.add(rect, np.multiply((-1, 0, 1, 0), 0.9 * MM))
        ways: list[list[tuple[float, float]]]
        ways = [[(0.5, 0.45)], [(0.35, 0.3), (0.65, 0.6)], [(0.9, 0.1)], [(0, 1), (1, 0)], []]
        stacked = bottom - top > 7 * MM  # a level line would only thicken its bar
        lines = self.chance.choice(ways[2:] if stacked else ways)
        for ends in lines:
            start, end = (top + (bottom - top) * (y + self.chance.uniform(-0.1, 0.1)) for y in ends)
            middle = (left + right) / 2, (start + end) / 2 + self.chance.uniform(-0.3, 0.3) * MM
            self.draw([np.array([(left, start), middle, (right, end)])])
        if not lines:
            self.scribble((left, top, right, bottom), self.chance.uniform(0.6, 1.5) * MM)
