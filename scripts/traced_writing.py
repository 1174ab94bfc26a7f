"""Pen strokes traced from pictures of real digits, so that they can be written with any pen."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from skimage.morphology import skeletonize  # type: ignore[import-not-found]

from scripts.simulated_pen import Strokes, extent

Glyphs = dict[str, list[Strokes]]  # by symbol, in the units of `digit_styles`
SOURCES = {"mnist": 3, "bhmsds": 1}  # how often each is used: MNIST has far more writers
HELD_OUT = 1500  # the last of MNIST's digits are kept for setting thresholds


def trace_glyphs(file: Path) -> Glyphs:
    """Trace the digits of a file of pictures, which docs/maintaining.md describes."""
    glyphs: Glyphs = defaultdict(list)
    arrays = np.load(file)
    for source, times in SOURCES.items():
        pairs = list(zip(arrays[source], arrays[f"{source}_signs"], strict=True))
        for picture, sign in pairs[:-HELD_OUT] if source == "mnist" else pairs:
            if sign in "0123456789xyw" and (strokes := _trace(picture)):
                glyphs[str(sign) if sign.isdigit() else "?"] += [strokes] * times
    return dict(glyphs)


def _trace(picture: np.ndarray) -> Strokes:
    """Return the middle lines of the ink, or none if a thick pen has filled its loops."""
    large = cv2.resize(picture, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    inked = cv2.GaussianBlur(large, (0, 0), 1) > 0.4 * picture.max()
    if cv2.distanceTransform(inked.view(np.uint8), cv2.DIST_L2, 3).max() > 9.5:
        return []
    middle = skeletonize(inked).astype(np.uint8)
    outlines, _ = cv2.findContours(middle, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    paths = [outline[:, 0].astype(float) for outline in outlines if len(outline) > 6]
    smooth = [np.mean([np.roll(path, n, 0) for n in range(-2, 3)], 0)[::3] for path in paths]
    if not smooth:
        return []
    corner, size = extent(smooth)
    scale = 9 / max(size[1], 0.7 * size[0])
    return [(np.vstack([p, p[:1]]) - corner - size / 2) * scale + (3, 4.5) for p in smooth]
