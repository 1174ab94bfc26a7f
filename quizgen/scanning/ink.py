"""Telling a student's ink from print, on a straightened page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quizgen.scanning import strokes
from quizgen.scanning.crosses import Shape, shape_of
from quizgen.scanning.opencv import cv2
from quizgen.scanning.pictures import SCALE, Image
from quizgen.scanning.records import Doubt
from quizgen.scanning.straighten import PIXELS_PER_MM as MM
from quizgen.scanning.straighten import darkness
from quizgen.sheet.layout import Rect, code_rect

FAINT = 45  # darkness from here up is ink; less may be print that shows through from behind
_TRACE = 19  # this much darker than the paper, it may be a light or a rubbed-out stroke
_STROKE = 4 * MM  # pixels: fewer of those are a speck
_DUST = 10  # pixels: so few are not even a decimal point
_FIRM = 72  # the least darkness of a pen that is taken at its word
_AROUND = round(4 * MM)  # of a box, where its writing may have strayed
_HEADER = round(14 * MM)  # the top of a page, where the name is stamped
_RIM = round(3 * MM)  # the sides of a page, where straightening draws dust out into dashes
_SLACK = 5  # pixels by which a box may be out of place


@dataclass(frozen=True)
class Written:
    ink: Image | None  # None if the box is empty
    doubt: Doubt | None = None
    with_traces: Image | None = None  # the ink and the fainter marks by it, if there are any


class InkedPage:
    def __init__(self, picture: Image, blank: Image, boxes: Sequence[Rect]) -> None:
        self.dark = darkness(picture)
        paper = self.dark[::8, ::8][blank[::8, ::8] == 255]
        if (paper > FAINT).mean() > 0.06:  # grey paper, scanned as dots
            self.dark = darkness(np.asarray(cv2.GaussianBlur(picture, (0, 0), 1.7), np.uint8))
            paper = self.dark[::8, ::8][blank[::8, ::8] == 255]
        self._trace = _TRACE + np.percentile(paper, 75)
        self.printed: Image = ~blank
        self.boxed, self._near_boxes = np.zeros_like(blank), np.zeros_like(blank)
        for rect in boxes:
            self.boxed[_area(rect)] = self._near_boxes[_area(rect, round(1.2 * MM))] = 1

    def has_writing(self, rect: Rect, *, loose: bool = False, least: float = 5 * MM) -> bool:
        """Return whether over `least` pixels are inked; with `loose`, only outside the boxes."""
        return int((self._loose if loose else self._writing)[_area(rect)].sum()) > least

    def has_scraps(self, rect: Rect) -> bool:
        """Return whether there is any ink at all outside the boxes."""
        return bool((self._unprinted[_area(rect)] & ~self._near_boxes[_area(rect)]).any())

    def has_traces(self, rect: Rect) -> bool:
        """Return whether there is writing, however faint."""
        area = _area(rect)
        traces = self._traces(self.dark[area], ~_grown(self.printed[area] > 12, 5))
        return int(_marks(traces > 0).sum()) > 10 * _STROKE

    @cached_property
    def phrases(self) -> list[Rect]:
        """Where there is writing outside the boxes. What stands close together in a line is one."""
        gap = round(2.5 * MM)
        scraps = self._unprinted & ~self._near_boxes  # writing over print leaves only these
        joined = cv2.dilate(scraps, np.ones((1, 2 * gap + 1), np.uint8))
        outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return [
            ((x + gap) / SCALE, y / SCALE, (x + width - gap) / SCALE, (y + height) / SCALE)
            for x, y, width, height in map(cv2.boundingRect, outlines)
            if self._loose[y : y + height, x : x + width].sum() > 3 * MM
            or scraps[y : y + height, x : x + width].sum() > 5 * MM
        ]

    def is_shown(self, rect: Rect) -> bool:
        """Whether the print there can be seen: a photograph may cut it off, or a fold hide it."""
        area = _area(rect, _SLACK)
        seen = _grown(self.dark[area] > 20, 4)[self.printed[area] > 80]
        return not seen.size or bool(seen.mean() > 0.6)

    def entry(self, rect: Rect) -> Written:
        """What is written in a box for a number or a letter."""
        dark, printed, inside = self._cut(rect)
        if not self.is_shown(rect):
            return Written(None, "hidden")
        border = _grown(printed > 40, 2)
        free = np.where(border, 0, dark)
        core = free[inside & ~_grown(border, 2) & (free > FAINT)]
        pen = np.percentile(core, 85) if core.size > 8 else 150
        level = max(FAINT, 0.4 * pen)
        clear = _without_specks(free > level, _grown(border, 1))
        # A stroke that crosses the box's outline gets back the piece that lies on it. One that only
        # comes close does not, since the outline would look like a 1.
        crossing, outline = ~_grown(~_grown(clear, 5), 4), _grown(printed > 40, 1)
        kept = _grown(clear, 1) | (_grown(clear, 3) & border & (crossing | ~outline))
        ink = np.clip(dark * kept * (strokes.DARK / level), 0, 255).astype(np.uint8)
        found = [blot for blot in strokes.blots(ink) if clear[blot.mask > 0].any()]
        own, doubt = self._own(found, inside, self.boxed[_area(rect, _AROUND)] > 0)
        traces = self._traces(dark, inside & ~_grown(border, 2) & ~_grown(kept, 2))
        if not own:
            return Written(None, doubt or ("faint" if np.count_nonzero(traces) > _STROKE else None))
        edge = _grown(border, 3)
        if any(max(b.width, b.height) > 3 * MM and edge[b.mask > 0].all() for b in own):
            doubt = "spills"  # it may be a 1, a minus sign, or the outline out of place
        elif self._has_minus_before(rect, dark > level, border):
            doubt = "spills"
        elif self._is_faint(pen):
            doubt = doubt or "faint"
        ink = strokes.only(ink, own)
        faint = _by_the_writing(traces > 0, ink)
        dust = _DUST if pen < 255 else 0  # black and white may leave only a speck of a stroke
        if faint.sum() <= dust:
            return Written(ink, doubt)
        fuller = np.maximum(ink, self._traces(dark, _grown(faint, 3) & ~border))
        return Written(ink, doubt or ("faint" if faint.sum() > 2 * _STROKE else None), fuller)

    def shape(self, rect: Rect) -> Shape:
        """Return the shape of what is in a box to cross."""
        if not self.is_shown(rect):
            return "unclear"
        dark, _, inside = self._cut(rect)
        rim = _AROUND + 4
        within = dark[rim:-rim, rim:-rim]
        pen = np.percentile(within, 95)
        inked = _marks(within > max(FAINT, 0.45 * pen), 0.8 * MM) > 0
        traces = self._traces(dark, ~_grown(~inside, 5))[rim:-rim, rim:-rim] > 0
        if (traces & ~_grown(inked, 3)).sum() > 2 * MM:
            return "unclear"
        if inked.mean() < 0.02:
            return "empty"
        return "unclear" if self._is_faint(pen) else shape_of(inked)

    def _traces(self, dark: Image, where: np.ndarray) -> Image:
        """Return the marks somewhere, however faint, as if they were in ink."""
        soft = cv2.GaussianBlur(dark, (0, 0), 0.8)
        found = _without_specks((soft > self._trace) & where, ~where)
        return np.asarray(cv2.convertScaleAbs(soft * found, alpha=strokes.DARK / self._trace))

    def _is_faint(self, pen: float) -> bool:
        """Return whether writing this dark is too light to trust, or far lighter than the rest."""
        return bool(pen < max(_FIRM, 0.45 * self._usual_pen))

    def _has_minus_before(self, rect: Rect, inked: np.ndarray, border: np.ndarray) -> bool:
        """Return whether a level stroke lies just left of a box, even on a printed sign."""
        strip = np.s_[_AROUND + round(1.5 * MM) : -_AROUND - round(1.5 * MM), :_AROUND]
        level = cv2.morphologyEx(
            inked.view(np.uint8), cv2.MORPH_OPEN, np.ones((1, round(1.5 * MM)))
        )
        free = ~border & (self.boxed[_area(rect, _AROUND)] == 0)
        return int((level & free)[strip].sum()) > MM / 2

    def _cut(self, rect: Rect) -> tuple[Image, Image, np.ndarray]:
        """Around a box: the page, moved to fit the print; the print; and what is inside the box."""
        area = _area(rect, _AROUND)
        printed, wider = self.printed[area], self.dark[_area(rect, _AROUND + _SLACK)]
        likeness = cv2.matchTemplate(np.minimum(wider, 120), printed, cv2.TM_CCORR)
        x, y = cv2.minMaxLoc(likeness)[3]
        inside = np.zeros(printed.shape, bool)
        inside[_AROUND:-_AROUND, _AROUND:-_AROUND] = True
        return wider[y : y + len(printed), x : x + printed.shape[1]], printed, inside

    @staticmethod
    def _own(
        found: list[strokes.Blot], inside: np.ndarray, boxed: np.ndarray
    ) -> tuple[list[strokes.Blot], Doubt | None]:
        """The blots that belong to a box, and whether its writing may go on outside it."""
        own, spills, allowed = [], False, _grown(inside, round(1.2 * MM))
        middle = np.zeros_like(inside)
        middle[_AROUND + round(MM) : -_AROUND - round(MM), round(MM) : -round(MM)] = True
        for blot in found:
            mask, small = blot.mask > 0, max(blot.width, blot.height) < 1.1 * MM
            if inside[mask].mean() >= 0.5:
                own.append(blot)
                spills |= not allowed[mask].all()
            elif not small:
                reaches_in = (mask & ~_grown(~inside, round(0.8 * MM))).any()
                spills |= reaches_in or (boxed[mask].mean() < 0.5 and middle[mask].mean() > 0.4)
        large = [blot for blot in own if max(blot.width, blot.height) >= 1.1 * MM]
        if not large:
            return [], "beside" if spills else None
        left, right = min(b.left for b in large), max(b.right for b in large)
        top, bottom = min(b.top for b in large), max(b.bottom for b in large)
        # Dust is left out, but not what may be a decimal point or a short minus sign.
        near = [b for b in own if left - 2.5 * MM < b.x < right and top < b.y < bottom + MM]
        return near, "spills" if spills else None

    @cached_property
    def _writing(self) -> Image:
        return _marks(self._unprinted)

    @cached_property
    def _unprinted(self) -> Image:
        """1 where there is ink or dust, but no print, no stamped name and no code."""
        found = ((self.dark > FAINT) & ~_grown(self.printed > 12, 4)).view(np.uint8)
        height, width = np.divide(found.shape, SCALE)
        found[_area(code_rect(width, height), _SLACK)] = found[:_HEADER] = 0
        found[:, :_RIM] = found[:, -_RIM:] = 0
        return np.asarray(found)

    @cached_property
    def _loose(self) -> Image:
        return self._writing & ~self._near_boxes

    @cached_property
    def _usual_pen(self) -> float:
        written = self.dark[::2, ::2][self._writing[::2, ::2] > 0]
        return float(np.percentile(written, 85)) if written.size else 0


def is_empty(picture: Image) -> bool:
    """Whether a page has nothing on it, but for dust, and a staple or holes near its edges."""
    level = 0.6 * np.percentile(picture[::8, ::8], 90)  # darker than this is the desk
    light = (picture[::8, ::8] > level).view(np.uint8)
    outlines, _ = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    sheet = np.zeros_like(picture[::8, ::8])
    if outlines:
        cv2.fillConvexPoly(sheet, cv2.convexHull(max(outlines, key=cv2.contourArea)), 1)
    if sheet.mean() < 0.3 or level < 60:
        return False
    inner = cv2.distanceTransform(np.pad(sheet, 1), cv2.DIST_C, 3) > np.sqrt(sheet.sum()) / 13
    inner = cv2.resize(inner.view(np.uint8), picture.shape[::-1]) > 0
    marks = _marks((darkness(picture) > FAINT) & inner)
    return int(marks.sum()) < 8 * MM or _says_blank(marks, inner)


def _by_the_writing(faint: np.ndarray, ink: Image) -> np.ndarray:
    """Return the faint marks level with the ink; of mere specks, those where a sign could be."""
    left, top, width, height = strokes.bounds(ink)
    margin, by_it = round(MM), np.zeros_like(faint)
    by_it[max(top - margin, 0) : top + height + margin] = True
    if (faint & by_it).sum() <= _STROKE:
        by_it[: top + height // 3] = by_it[:, left + width :] = False
        by_it[:, : max(left - 3 * margin, 0)] = False
    return np.asarray(faint & by_it)


def _says_blank(marks: Image, sheet: np.ndarray) -> bool:
    """Whether all the marks are one centred line, as on the backs that the print file adds."""
    centre, sides, _ = cv2.minAreaRect(cv2.findNonZero(marks))
    middle, page, _ = cv2.minAreaRect(cv2.findNonZero(sheet[::8, ::8].astype(np.uint8)))
    size = 8 * max(page)
    near, far = np.sort(abs(np.subtract(centre, np.multiply(middle, 8)))) / size
    return bool(min(sides) < 0.028 * size < 0.2 * max(sides) and near < 0.015 and far < 0.06)


def _marks(inked: np.ndarray, least: float = 1.5 * MM) -> Image:
    """1 where ink is more than a speck, or than a ruled line that is a little out of place."""
    mask = inked.view(np.uint8)
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    kept = np.zeros_like(mask)
    for outline in outlines:
        _, _, width, height = cv2.boundingRect(outline)
        if max(width, height) > least and height > 0.6 * least:
            cv2.fillPoly(kept, [outline], 1)
    return np.asarray(kept & mask, np.uint8)


def _without_specks(inked: np.ndarray, fringe: np.ndarray) -> np.ndarray:
    """Also without the slivers that lie along print which came out a little thick."""
    count, labels = cv2.connectedComponents(inked.view(np.uint8))
    kept = np.bincount(labels[inked & ~fringe], minlength=count) >= 4
    return np.asarray(kept[np.asarray(labels, np.int32)] & inked)


def _grown(mask: np.ndarray, pixels: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


def _area(rect: Rect, around: int = 0) -> tuple[slice, slice]:
    left, top, right, bottom = (round(SCALE * edge) for edge in rect)
    return np.s_[max(top - around, 0) : bottom + around, max(left - around, 0) : right + around]
