"""Real digits for the network to learn from: as they were pictured, and traced into pen strokes.

Lengths are in the units of `digit_styles`, in which a digit is 9 high and y runs down.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from scripts.simulated_pen import Strokes, extent

Glyphs = dict[str, list[Strokes]]  # by symbol
# How often each picture of a source is used.
SOURCES = {"mnist": 1, "bhmsds": 1, "pendigits": 3, "optdigits": 4, "numbers": 2}


class RealWriting(NamedTuple):
    pictured: Glyphs
    traced: Glyphs  # these can be written with any pen


class Outline(np.ndarray):
    """Points around a picture of ink. They are moved like a stroke, and the picture follows."""

    source: Any  # the picture, and where the points are in it

    def __array_finalize__(self, before: Any) -> None:
        self.source = getattr(before, "source", None)

    def drawn(self, shape: tuple[int, int]) -> np.ndarray:
        """Return the picture, from 0 for paper to 1 for ink, at these points of an empty one."""
        picture, points = self.source
        move = np.linalg.lstsq(np.c_[points, np.ones(len(points))], np.asarray(self))[0]
        return np.asarray(cv2.warpAffine(picture / np.float32(picture.max()), move.T, shape[::-1]))


def read_real_writing(file: Path) -> RealWriting:
    """Read the digits of a file of pictures, which docs/maintaining.md describes."""
    # The tests use this module too, and do not have scikit-image.
    from skimage.morphology import skeletonize  # type: ignore[import-not-found]

    pictured: Glyphs = defaultdict(list)
    traced: Glyphs = defaultdict(list)
    arrays = np.load(file)
    for source, times in SOURCES.items():
        for picture, sign in zip(arrays[source], arrays[f"{source}_signs"], strict=True):
            if sign not in "0123456789xyw":
                continue
            symbol = str(sign) if sign.isdigit() else "?"
            pictured[symbol] += [_outlined(picture)] * times
            large = cv2.resize(picture, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
            inked = cv2.GaussianBlur(large, (0, 0), 1) > 0.4 * picture.max()
            is_blotted = cv2.distanceTransform(inked.view(np.uint8), cv2.DIST_L2, 3).max() > 9.5
            if not is_blotted and (paths := _paths(skeletonize(inked).astype(np.uint8))):
                traced[symbol] += [_in_units(paths)] * times
    return RealWriting(dict(pictured), dict(traced))


def _outlined(picture: np.ndarray) -> Strokes:
    ink = cv2.findNonZero((picture > 0.4 * picture.max()).view(np.uint8)).reshape(-1, 2)
    around = np.vstack([ink + corner for corner in ((0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5))])
    points = cv2.convexHull(around.astype("f4")).reshape(-1, 2).astype(float)
    outline = _in_units([points])[0].view(Outline)
    outline.source = picture, points
    return [outline]


def _paths(middle: np.ndarray) -> Strokes:
    """Return smooth paths along the middle lines of some ink."""
    outlines, _ = cv2.findContours(middle, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    paths = [outline[:, 0].astype(float) for outline in outlines if len(outline) > 6]
    smooth = [np.mean([np.roll(path, n, 0) for n in range(-2, 3)], 0)[::3] for path in paths]
    return [np.vstack([path, path[:1]]) for path in smooth]


def _in_units(strokes: Strokes) -> Strokes:
    corner, size = extent(strokes)
    scale = 9 / max(size[1], 0.7 * size[0])
    return [(stroke - corner - size / 2) * scale + (3, 4.5) for stroke in strokes]
