"""Laying a picture of a page exactly over the page as it was printed.

The corner marks give a first fit; where they cannot, the print itself does. Small tiles of print
then correct it, which also takes out the curl of a photographed page.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quizgen.scanning.opencv import cv2
from quizgen.scanning.pictures import SCALE, Image
from quizgen.sheet.layout import MM, code_rect, corner_marks

PIXELS_PER_MM = SCALE * MM

_TILE, _REACH = 56, 14  # pixels at half of SCALE
_GOOD_FIT = 0.5  # the share of tiles that must be found
_FIT_WITH_CODE = 0.3  # or this, where the code names the page: dense working hides many tiles
_GOOD_SPAN = 0.8  # if they span less of its height, one end may be out of place

Array = NDArray[Any]


def darkness(picture: Image) -> Image:
    """0 for paper, whether it is white, grey or in shadow, and 255 for black."""
    small = _halved(_halved(_halved(picture)))
    paper = cv2.blur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8)), (3, 3))
    even = cv2.divide(picture, cv2.resize(paper, picture.shape[::-1]), scale=255)
    return ~np.asarray(even, np.uint8)


def straightened(picture: Image, blank: Image, code: Array | None) -> tuple[Image, float] | None:
    """The picture in the place of `blank`, and how well it fits; None if it is another page.

    `code` holds the corners of the QR code in the picture, if it was found.
    """
    dark, printed = darkness(_halved(picture)), darkness(_halved(blank))
    tried = []
    for guess in _guesses(dark, printed, code):
        places, shifts, fit = _tiles(_warped(dark, guess, printed.shape, 2), printed)
        for allowed in 3, _REACH:  # pixels off; a guess that is far out needs a second round
            off = np.hypot(*shifts.T)
            if len(places) < 6 or (fit >= 0.65 and np.percentile(off, 90) <= allowed):
                break
            better, _ = cv2.findHomography(places, places + shifts, cv2.RANSAC, 8)
            if better is not None:
                guess = guess @ better
                places, shifts, fit = _tiles(_warped(dark, guess, printed.shape, 2), printed)
        tried.append((fit, guess, places, shifts))
        if fit >= _GOOD_FIT and np.ptp(places[:, 1]) > _GOOD_SPAN * len(blank):
            break
    if not tried:
        return None
    fit, guess, places, shifts = max(tried, key=lambda each: each[0])
    if fit < (_GOOD_FIT if code is None else _FIT_WITH_CODE):
        return None
    return _bent(picture, guess, places, shifts, blank.shape), fit


def _guesses(dark: Image, printed: Image, code: Array | None) -> Iterator[Array]:
    """Maps from the printed page to the picture, the quickest to find first.

    `dark` and `printed` are both half their size.
    """
    if code is not None:
        yield from _by_marks(dark, printed, code)
    yield from _by_print(dark, printed)


def _by_marks(dark: Image, printed: Image, code: Array) -> Iterator[Array]:
    height, width = np.multiply(printed.shape, 2 / SCALE)
    left, top, right, bottom = np.multiply(code_rect(width, height), SCALE)
    own = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    marks = np.array(corner_marks(width, height)) * SCALE
    centres = (marks[:, :2] + marks[:, 2:]) / 2
    rough = np.linalg.lstsq(np.c_[own, np.ones(4)], code)[0]
    side = (marks[0, 2] - marks[0, 0]) * np.sqrt(abs(np.linalg.det(rough[:2])))
    found = (2 * at + 0.5 for at in _squares(dark, side / 2))
    squares = [at for at in found if np.hypot(*(at - code.mean(0))) > 4 * side]
    nearest = [
        [*sorted(squares, key=lambda square: float(np.hypot(*(square - expected))))[:2], None]
        for expected in np.c_[centres, np.ones(3)] @ rough
    ]
    maps = []
    for chosen in product(*nearest):
        pairs = [(at, seen) for at, seen in zip(centres, chosen, strict=True) if seen is not None]
        if len({tuple(seen) for _, seen in pairs}) < max(len(pairs), 2):
            continue
        here, there = map(np.array, zip(*pairs, (own.mean(0), code.mean(0)), strict=True))
        if len(pairs) == 3:
            maps.append(cv2.getPerspectiveTransform(here.astype("f4"), there.astype("f4")))
        else:
            maps.append(np.r_[np.linalg.lstsq(np.c_[here, np.ones(3)], there)[0].T, [[0, 0, 1]]])
    small, wanted = _halved(_halved(dark)), _halved(_halved(printed)).astype("f4")
    wanted -= wanted.mean()

    def likeness(guess: Array) -> float:
        seen = _warped(small, guess, wanted.shape, 8).astype("f4")
        return float(np.vdot(seen, wanted) / (seen.std() + 1e-6))

    yield from sorted(maps, key=likeness, reverse=True)[:3]  # much writing can mislead the first


def _squares(dark: Image, side: float) -> list[Array]:
    """The centres of solid squares of about this size."""
    black = cv2.morphologyEx((dark > 110).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    outlines, _ = cv2.findContours(black, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for outline in outlines:
        if (0.55 * side) ** 2 < (area := -cv2.contourArea(outline, True)) < (1.6 * side) ** 2:
            centre, (a, b), _ = cv2.minAreaRect(outline)
            solid = black[int(centre[1]), int(centre[0])]
            if solid and area > 0.8 * a * b and max(a, b) < 1.5 * min(a, b):
                found.append(np.array(centre))
    return found


def _by_print(dark: Image, printed: Image) -> Iterator[Array]:
    sift = cv2.SIFT.create(4000, nOctaveLayers=2)  # each layer takes much memory
    own, own_looks = sift.detectAndCompute(printed, None)
    seen, seen_looks = sift.detectAndCompute(dark, None)
    if min(len(own), len(seen)) < 8:
        return
    pairs = cv2.BFMatcher().knnMatch(own_looks, seen_looks, 2)
    clear = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(clear) >= 8:
        here = 2 * np.array([own[match.queryIdx].pt for match in clear])
        there = 2 * np.array([seen[match.trainIdx].pt for match in clear])
        guess, _ = cv2.findHomography(here, there, cv2.RANSAC, 8)
        if guess is not None:
            yield guess


def _tiles(seen: Image, printed: Image) -> tuple[Array, Array, float]:
    """The tiles of print that were found, how far off each lies, and their share of all."""
    around = np.pad(cv2.GaussianBlur(seen, (0, 0), 1), _REACH)
    soft = cv2.GaussianBlur(printed, (0, 0), 1)
    across, down = (abs(cv2.Sobel(soft, cv2.CV_16S, *way)) > 60 for way in ((1, 0), (0, 1)))
    found, tried = [], 0
    for y, x in product(*(range(0, size - _TILE, _TILE) for size in printed.shape)):
        tile = np.s_[y : y + _TILE, x : x + _TILE]
        if min(across[tile].sum(), down[tile].sum()) < 50:  # a bare line could slide along
            continue
        tried += 1
        window = around[y : y + _TILE + 2 * _REACH, x : x + _TILE + 2 * _REACH]
        likeness = cv2.matchTemplate(window, soft[tile], cv2.TM_CCOEFF_NORMED)
        _, best, _, (i, j) = cv2.minMaxLoc(likeness)
        if best > 0.7 and min(i, j) > 0 and max(i, j) < 2 * _REACH:
            dx, dy = _peak(*likeness[j, i - 1 : i + 2]), _peak(*likeness[j - 1 : j + 2, i])
            found.append((x + _TILE / 2, y + _TILE / 2, i + dx - _REACH, j + dy - _REACH))
    places, shifts = np.hsplit(2 * np.reshape(found, (-1, 4)), 2)
    if len(places) > 5:  # in a grid, a tile may fit in a wrong place, unlike its neighbours
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        near = np.argsort(apart, axis=1)[:, :7]
        allowed = 3 + 0.02 * np.sort(apart, axis=1)[:, 3]
        agrees = np.linalg.norm(shifts - np.median(shifts[near], axis=1), axis=1) < allowed
        places, shifts = places[agrees], shifts[agrees]
    return places, shifts, len(places) / max(tried, 1)


def _peak(before: float, top: float, after: float) -> float:
    return (before - after) / min(2 * (before - 2 * top + after), -1e-6)


def _bent(picture: Image, guess: Array, at: Array, shifts: Array, shape: tuple[int, ...]) -> Image:
    """Each place moves as the tiles near it do."""
    height, width = shape
    xs, ys = ((np.arange(n) + 0.5) * size / n - 0.5 for n, size in ((35, width), (50, height)))
    grid = np.stack(np.meshgrid(xs, ys), axis=2)
    spread = (xs[:, None] - at[:, 0]) ** 2 + (ys[:, None, None] - at[:, 1]) ** 2 + 120**2
    weights = spread**-3
    moved = grid + weights @ shifts / weights.sum(axis=2, keepdims=True)
    source = cv2.resize(cv2.perspectiveTransform(moved, guess).astype("f4"), (width, height))
    page = cv2.remap(picture, source, None, cv2.INTER_LINEAR, borderValue=255)
    return np.asarray(page, np.uint8)


def _warped(picture: Image, guess: Array, shape: tuple[int, ...], times: int) -> Image:
    """Apply a map between full-sized pages to a picture that is `times` smaller."""
    enlarge = np.array([[times, 0, (times - 1) / 2], [0, times, (times - 1) / 2], [0, 0, 1]])
    guess, flags = np.linalg.inv(enlarge) @ guess @ enlarge, cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return np.asarray(cv2.warpPerspective(picture, guess, shape[::-1], flags=flags), np.uint8)


def _halved(picture: Image) -> Image:
    even = cv2.copyMakeBorder(
        picture, 0, len(picture) % 2, 0, picture.shape[1] % 2, cv2.BORDER_REFLECT
    )
    return np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
