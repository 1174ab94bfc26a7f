"""Telling a cross from a tick, a filled box and anything else, by its shape."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from quizgen.scanning.opencv import cv2
from quizgen.scanning.straighten import PIXELS_PER_MM as MM
from quizgen.scanning.strokes import pen_width

Shape = Literal["empty", "crossed", "ticked", "filled", "unclear"]

_TURNS = np.radians(np.arange(0, 180, 5))
_ALONG = np.c_[np.cos(_TURNS), np.sin(_TURNS)]
_ACROSS = np.c_[-np.sin(_TURNS), np.cos(_TURNS)]
_STRAY = 0.06  # the share of a cross's ink that may lie off its two strokes


def shape_of(inked: NDArray[np.bool_]) -> Shape:
    """Return the shape of the ink inside a box to cross."""
    gap = cv2.distanceTransform((~inked).view(np.uint8), cv2.DIST_L2, 3).max()
    if inked.mean() > 0.8 and gap < 0.3 * MM:
        return "filled"
    pen = min(pen_width(inked * np.uint8(255)), 0.7 * MM)
    points, reach = np.argwhere(inked)[:, ::-1], pen / 2 + 0.2 * MM
    rest, lines = points, []
    for _ in range(3):  # the first stroke is fitted again once the second is known
        turn, offset = _best_line(rest, pen / 2)
        lines.append((turn, offset))
        off = [abs(points @ _ACROSS[turn] - offset) > reach for turn, offset in lines[-2:]]
        if len(rest := points[off[-1]]) < pen:
            return "unclear"
    turns, offsets = map(list, zip(*lines[-2:], strict=True))
    slopes = np.degrees(_TURNS[turns])
    if np.all(off, axis=0).mean() > _STRAY or not 10 < min(slopes) < 90 < max(slopes) < 170:
        return "unclear"
    from_middle = points - np.linalg.solve(_ACROSS[turns], offsets)
    ends = [from_middle[~away] @ _ALONG[turn] for away, turn in zip(off, turns, strict=True)]
    above, below = [-each.min() for each in ends], [each.max() for each in ends]
    if min(*above, *below) > reach + 0.15 * MM:
        return "crossed"
    return "ticked" if max(below) < reach + 0.1 * MM < min(above) else "unclear"


def _best_line(points: NDArray[np.intp], reach: float) -> tuple[int, float]:
    """Return the line with most points within reach: its index in `_TURNS`, and its offset."""
    distances = points @ _ACROSS.T
    offsets = np.arange(distances.min(), distances.max() + 1)
    votes = np.clip(reach + 1 - abs(distances[:, :, None] - offsets), 0, 1.5).sum(axis=0)
    turn, at = np.unravel_index(votes.argmax(), votes.shape)
    return int(turn), float(offsets[at])
