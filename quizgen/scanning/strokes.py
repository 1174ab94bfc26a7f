"""The shape of writing: blots, a minus sign and a fraction's bar.

Ink is a picture in which 0 is paper and 255 is the pen.
"""

from dataclasses import dataclass

import numpy as np

from quizgen.scanning.opencv import cv2
from quizgen.scanning.pictures import Image

DARK = 100  # ink from here up is part of a stroke
DIGIT = 32  # pixels: the height of a small digit


@dataclass(frozen=True)
class Blot:
    """Ink that hangs together."""

    left: int
    top: int
    width: int
    height: int
    mask: Image  # as large as the whole picture

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2


def blots(ink: Image) -> list[Blot]:
    """From left to right."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink >= DARK).astype(np.uint8))
    found = [
        Blot(left, top, width, height, (labels == n).astype(np.uint8))
        for n, (left, top, width, height, _) in enumerate(stats.tolist()[1:], 1)
    ]
    return sorted(found, key=lambda blot: blot.x)


def only(ink: Image, kept: list[Blot]) -> Image:
    """The ink of some blots, with its soft edges."""
    mask = np.zeros_like(ink)
    for blot in kept:
        mask |= blot.mask
    return np.asarray(ink * cv2.dilate(mask, np.ones((3, 3), np.uint8)), np.uint8)


def bounds(ink: Image) -> tuple[int, int, int, int]:
    """Left, top, width and height."""
    left, top, width, height = cv2.boundingRect((ink >= DARK).astype(np.uint8))
    return left, top, width, height


def as_line(ink: Image, high: int, tall: int, stretch: float = 1, slant: float = 0) -> Image:
    """A picture for a network, `high` pixels high, with the ink `tall` pixels high in it."""
    left, top, width, height = bounds(ink)
    scale = tall / max(height, width / 8)
    across = 8 * round((width * scale * stretch + 2 * high / 3) / 8)
    linear = np.array([[scale * stretch, scale * slant], [0, scale]])
    shift = (across / 2, high / 2) - linear @ (left + width / 2, top + height / 2)
    soft = cv2.GaussianBlur(ink, (0, 0), 0.4 / scale) if scale < 0.8 else ink
    return np.asarray(cv2.warpAffine(soft, np.c_[linear, shift], (across, high)), np.uint8)


def pen_width(ink: Image) -> float:
    mask = (ink >= DARK).astype(np.uint8)
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return 2 * int(mask.sum()) / max(sum(cv2.arcLength(each, True) + 3 for each in outlines), 1)


def is_dash(ink: Image) -> bool:
    """Whether it is flat, with no more ink than one stroke from side to side."""
    _, _, width, height = bounds(ink)
    pen = pen_width(ink)
    return bool(height < pen + 0.25 * width and (ink >= DARK).sum() < 1.3 * pen * width)


def without_minus(ink: Image) -> Image | None:
    """What follows a minus sign, if the writing starts with one."""
    found = blots(ink)
    if len(found) < 2:
        return None
    first, *rest = found
    top, bottom = min(blot.top for blot in rest), max(blot.bottom for blot in rest)
    pen = pen_width(ink)
    flat = first.width >= 1.5 * first.height and first.height <= pen + 0.35 * first.width
    level = top - pen < first.y < bottom + pen
    clear = first.right - min(blot.left for blot in rest) < 0.3 * first.width
    long = first.width >= max(2 * pen, 0.12 * (bottom - top))
    return only(ink, rest) if flat and level and clear and long else None


def at_bar(ink: Image) -> tuple[Image, Image] | None:
    """The numerator and the denominator, if the writing is a stacked fraction."""
    _, _, width, height = bounds(ink)
    pen = pen_width(ink)
    bars = [
        blot
        for blot in blots(ink)
        if blot.width > 0.5 * width and blot.height < pen + 0.3 * blot.width
    ]
    cuts = [(blot.mask, False) for blot in bars]
    if height > 1.2 * DIGIT:
        cuts.append((_level_stroke(ink, pen), True))
    for bar, touching in cuts:
        ys, xs = np.nonzero(bar)
        if len(set(xs)) < 3:
            continue
        slope, offset = np.polyfit(xs, ys, 1)
        rest = np.where(cv2.dilate(bar, np.ones((3, 3), np.uint8)), 0, ink).astype(np.uint8)
        found = [blot for blot in blots(rest) if not touching or blot.height > 1.2 * pen]
        above = [blot for blot in found if blot.y < slope * blot.x + offset]
        below = [blot for blot in found if blot.y >= slope * blot.x + offset]
        sides = only(rest, above), only(rest, below)
        if min(bounds(side)[3] for side in sides) < max(0.2 * height, 3 * pen):
            continue
        joined = cv2.dilate(bar, np.ones((5, 5), np.uint8))
        through = all(joined[side >= DARK].any() for side in sides)
        if not (touching and through) or height > max(1.65 * DIGIT, 0.75 * width):
            return sides
    return None


def _level_stroke(ink: Image, pen: float) -> Image:
    """The longest nearly level stroke, if it is nearly as wide as the writing."""
    _, _, width, height = bounds(ink)
    line = _longest_level_line(ink)
    mask = np.zeros_like(ink)
    if line[1][0] - line[0][0] > max(0.7 * width, 0.25 * height):
        cv2.line(mask, *line, 1, round(pen + 1))
    return np.asarray(mask & (ink >= DARK), np.uint8)


def _longest_level_line(ink: Image) -> tuple[tuple[int, int], tuple[int, int]]:
    """The ends of the longest straight, nearly level stroke in the middle half of the writing."""
    mask = cv2.dilate((ink >= DARK).astype(np.uint8), np.ones((3, 1), np.uint8))
    left, top, width, height = bounds(ink)
    xs = np.arange(left, left + width)
    middles = np.arange(int(top + 0.25 * height), int(top + 0.75 * height) + 1)
    slopes = np.tan(np.radians(range(-12, 13, 3)))
    ys = np.rint(middles[:, None, None] + slopes[:, None] * (xs - xs.mean())).astype(int)
    ys = ys.reshape(-1, width)
    inked = np.pad(mask, ((1, 1), (0, 0)))[np.clip(ys + 1, 0, len(mask) + 1), xs]
    steps = np.arange(width)
    runs = steps - np.maximum.accumulate(np.where(inked, -1, steps), axis=1)
    row, end = np.unravel_index(np.argmax(runs), runs.shape)
    start = min(end, end - runs[row, end] + 1)
    return (int(xs[start]), int(ys[row, start])), (int(xs[end]), int(ys[row, end]))
