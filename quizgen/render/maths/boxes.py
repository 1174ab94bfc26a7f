"""Boxes of placed text and rules, measured from the bundled fonts. All lengths are in em."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from quizgen.assets import TEMPLATES
from quizgen.render.maths.symbols import PADDING

AXIS = 0.25  # the height of a minus sign or a fraction bar
RULE = 0.04  # the thickness of a bar


class BeyondTypesetter(Exception):
    """The formula needs a glyph or a shape that the print fonts lack."""


class Ink(NamedTuple):
    """Text in one face, or a rule, whose baseline starts at (x, y); y points up."""

    x: float
    y: float
    width: float
    text: str
    face: str  # a face in metrics.json, "tall", "rule" or "frame"
    size: float = 1
    alternate: int = 0  # which size of a tall glyph
    pitch: float = 0  # from line to line, if the text has several; y is that of the last
    height: float = 0  # of a frame


@dataclass(frozen=True, slots=True)
class Box:
    width: float = 0
    height: float = 0
    depth: float = 0
    inks: tuple[Ink, ...] = ()
    lean: float = 0  # how much of the width is only the slant of the last letter
    crown: float | None = None  # where an accent is centred


@cache
def metrics() -> Any:
    """Load each glyph's width, height, depth, lean and crown, in thousandths of an em."""
    return json.loads((TEMPLATES / "fonts" / "metrics.json").read_text(encoding="utf-8"))


def text_box(text: str, face: str, size: float = 1) -> Box:
    if not text:
        return Box()
    known = metrics()["faces"][face]
    try:
        widths, heights, depths, leans, crowns = zip(*(known[char] for char in text), strict=True)
    except KeyError as error:
        raise BeyondTypesetter from error
    unit = size / 1000
    width = sum(widths) * unit
    crown = crowns[0] * unit if len(text) == 1 else None
    ink = Ink(0, 0, width, text, face, size)
    return Box(width, max(heights) * unit, max(depths) * unit, (ink,), leans[-1] * unit, crown)


def tall_box(char: str, span: float, size: float = 1) -> Box:
    """Return the smallest form of a bracket, root or large operator that is `span` high."""
    unit = size / 1000
    for alternate, (width, height, depth, _, _) in enumerate(metrics()["tall"][char]):
        if (height + depth) * unit >= span - 0.02:
            ink = Ink(0, 0, width * unit, char, "tall", size, alternate)
            return Box(width * unit, height * unit, depth * unit, (ink,))
    raise BeyondTypesetter


def rule_box(width: float) -> Box:
    return Box(width, RULE, 0, (Ink(0, 0, width, "", "rule"),))


def frame_box(width: float, height: float) -> Box:
    return Box(width, height, 0, (Ink(0, 0, width, "", "frame", height=height),))


def compose(width: float, parts: Iterable[tuple[Box, float, float]]) -> Box:
    """Return a box that holds each part at its x and y. Their order is the order of reading."""
    inks: list[Ink] = []
    height = depth = 0.0
    for box, x, y in parts:
        inks += [Ink(ink.x + x, ink.y + y, *ink[2:]) for ink in box.inks]
        height, depth = max(height, box.height + y), max(depth, box.depth - y)
    return Box(width, height, depth, tuple(inks))


def side_by_side(boxes: Iterable[Box | float]) -> Box:
    """Return boxes, and gaps given as numbers, along one baseline."""
    parts, x = [], 0.0
    for box in boxes:
        if isinstance(box, Box):
            parts.append((box, x, 0.0))
        x += box.width if isinstance(box, Box) else box
    return compose(x, parts)


@lru_cache(maxsize=1024)
def padding(width: float) -> tuple[str, float]:
    """Return spaces that fill `width` to a hundredth of an em, and their true width."""
    spaces, left = "", width
    for space, step in PADDING.items():
        if left + 0.01 >= step:
            count = int((left + 0.01) / step)
            spaces, left = spaces + space * count, left - count * step
    return spaces, width - left
