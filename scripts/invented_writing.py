"""Numbers and letters, in invented hands and in real ones, for the network to learn from.

Lengths are in the units of `digit_styles`, in which a digit is 9 high and y runs down.
"""

import math
from functools import cache
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from scripts.digit_styles import LETTER_STYLES, STYLES
from scripts.real_writing import Outline, RealWriting
from scripts.simulated_pen import Strokes, extent

Points = NDArray[np.float64]
Image = NDArray[np.uint8]

_KINDS = {"whole": 54, "decimal": 19, "fraction": 18, "sum": 1.5, "∞": 3.5, "?": 4}  # per cent
_HIDDEN = *["83"] * 4, "65", "86", "89", "94", "17", "14", "06", "09"  # one hides the other


def example(seed: int, real: RealWriting) -> tuple[Image, str | None, str | None, str]:
    """Return some ink, its text as a number and as a letter, and its form. None is unknown."""
    hand = Hand(seed, real)
    chance = hand.chance
    text, letter, form = _text(chance), "", "line"
    if chance.random() < 0.11:
        letter = chance.choices(list(LETTER_STYLES), (3, 3, 3, 3, 3, 3, 2, 2, 1, 1, 3))[0]
        strokes = hand.letter(letter)
    elif chance.random() < 0.08:
        strokes, form = hand.stacked(), "stacked"
    elif chance.random() < 0.015:
        strokes, text = hand.power(base := _digits(chance, 2)), base + "?"
    elif chance.random() < 0.01:
        strokes, text = hand.mixed_number(), "?"
    else:
        strokes = hand.line(text)
    if chance.random() < 0.09:
        strokes, form = strokes + hand.crossing_out(strokes, form), "crossed out"
    elif form == "line" and chance.random() < 0.06:
        strokes, form = hand.overwritten(letter, text), "written over"
    ink = hand.inked(strokes, small=form == "stacked")
    if form != "line":
        return ink, None, None, form
    if letter:
        return ink, "?" if letter in "EFH" else None, letter, form
    like_a_letter = text in ("0", "1", "6", "8", "9", "?")
    return ink, text.replace(",", "."), None if like_a_letter else "?", form


def _digits(chance: Random, most: int) -> str:
    count = min(chance.choice([1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4]), most)
    return "".join(chance.choices("0123456789", (4, 5, 3, 2, 3, 2, 2, 3, 2, 3), k=count))


def _text(chance: Random) -> str:
    text = "".join(_digits(chance, 4) for _ in range(3 if chance.random() < 0.025 else 1))
    match chance.choices(list(_KINDS), list(_KINDS.values()))[0]:
        case "decimal":
            whole = chance.choices(["0", text[:2], ""], (33, 58, 9))[0]
            text = whole + chance.choice("..,") + _digits(chance, 1)
            text += _digits(chance, 3) * (chance.random() < 0.65)
        case "fraction":
            text = text[:2] + "/" + _digits(chance, 3)
        case "sum":
            text = text[:2] + chance.choice("--+") + _digits(chance, 2)
        case "∞":
            return chance.choice(["-∞", "-∞", "∞"])
        case "?":
            at = chance.randint(0, len(text))
            text = text[:at] + "?" + text[at + 1 :]
    return chance.choices(["", "-", "+"], (85, 14, 1))[0] + text


class Hand:
    def __init__(self, seed: int, real: RealWriting) -> None:
        self.chance = chance = Random(seed)
        self.real = chance.choices([real.pictured, real.traced, {}], (44, 27, 29))[0]
        self.normal = np.random.default_rng(seed).normal
        self.slant = chance.gauss(0, 0.13) if self.real else chance.gauss(-0.08, 0.17)
        self.width = chance.lognormvariate(-0.03, 0.16 if self.real else 0.22)
        self.gap = chance.uniform(0.9, 3.4)
        self.plain_ones = chance.random() < 0.25
        self.unsteady = chance.uniform(0.4, 1.25)
        self.skips = chance.uniform(1.1, 1.8) if chance.random() < 0.12 else 0

    def line(self, text: str) -> Strokes:
        chance, x = self.chance, 0.0
        strokes: Strokes = []
        for symbol in text:
            glyph = self._point(symbol) if symbol in ".," else self._glyph(symbol)
            if symbol not in "0689" and chance.random() < 0.015:  # gone over, and hiding nothing
                glyph = glyph + [stroke + self.normal(0, 0.25, 2) for stroke in glyph]
            corner, size = extent(glyph)
            gap = self.gap + chance.gauss(0, 0.7)
            if symbol in ".," and chance.random() < 0.35:  # it is squeezed under its neighbours
                x, gap = x - self.gap * chance.uniform(0.4, 1), gap * chance.uniform(0.3, 0.8)
            elif symbol in "1-/":
                gap = max(gap, 1.2) + (chance.expovariate(0.7) if symbol == "-" else 0)
            if symbol == "/" and chance.random() < 0.2:  # the numerator stands higher
                rise = chance.uniform(0, 5)
                strokes = [stroke - (0, rise) for stroke in strokes]
                glyph = [stroke - (0, rise / 2) for stroke in glyph]
            placed = [stroke - (corner[0] - x, 0) for stroke in glyph]
            follows = strokes and len(strokes[-1]) > 9 and not isinstance(strokes[-1], Outline)
            if follows and symbol.isdigit() and chance.random() < 0.015:
                placed.insert(0, np.array([strokes[-1][-1], placed[0][0]]))  # the pen stayed down
            strokes += placed
            x += size[0] + gap
        turn = chance.gauss(0, 0.045)
        return [stroke @ np.array([[1, turn], [self.slant - turn, 1]]) for stroke in strokes]

    def letter(self, letter: str) -> Strokes:
        strokes = self._distorted(*self._styled(self.chance.choice(LETTER_STYLES[letter])), letter)
        return [stroke @ np.array([[1.1, 0], [self.slant, 1]]) for stroke in strokes]

    def overwritten(self, letter: str, text: str) -> Strokes:
        """A letter over another, or a number with a new digit over one of its own."""
        chance = self.chance
        if letter:
            before, after = [], []
            old, new = map(self.letter, chance.sample("ABCDEF", 2))
        else:
            pair = chance.choice([chance.sample("0123456789", 2), chance.choice(_HIDDEN)])
            old, new = (self._glyph(digit, as_strokes=True) for digit in pair)
            if chance.random() < 0.5:  # it covers the old one as well as it can
                new = [stroke * extent(old)[1] / np.maximum(extent(new)[1], 3) for stroke in new]
            cut = chance.randint(0, 2)
            before = self.line(text[:cut]) if cut else []
            after = self.line(_digits(chance, 2)) if chance.random() < 0.35 else []
        middles = [corner + size / 2 for corner, size in map(extent, (old, new))]
        shift = middles[0] - middles[1] + self.normal(0, 0.4, 2)
        again = self.normal(0, 0.33, (chance.randint(2, 3), 2))  # to make it stand out
        both = old + [stroke + shift + by for by in again for stroke in new]
        strokes, x = [], 0.0
        for piece in filter(None, (before, both, after)):
            corner, size = extent(piece)
            strokes += [stroke - (corner[0] - x, 0) for stroke in piece]
            x += size[0] + self.gap
        return strokes

    def stacked(self) -> Strokes:
        chance = self.chance
        sides = [self.line("-" * (chance.random() < 0.1) + _digits(chance, 2))]
        sides.append(self.line(_digits(chance, chance.randint(1, 3))))
        half = max(extent(side)[1][0] for side in sides) / 2 + chance.uniform(-0.5, 4)
        strokes = [self._dash((-half, 0), (half, chance.gauss(0, 0.12) * half))]
        for side, above in zip(sides, (True, False), strict=True):
            (corner, size), gap = extent(side), chance.uniform(0, 4)
            place = chance.gauss(-size[0] / 2, 1.2), -gap - size[1] if above else gap
            strokes += [stroke - corner + place for stroke in side]
        if chance.random() < 0.15:
            strokes.append(self._dash((-half - chance.uniform(6, 9), 0), (-half - 2.5, 0)))
        return strokes

    def power(self, base: str) -> Strokes:
        below, above = self.line(base), self.line(_digits(self.chance, 2))
        place = np.add(*extent(below))[0] + 1.5, self.chance.uniform(-5, -2.5)
        size = self.chance.uniform(0.45, 0.65)
        return below + [stroke * size + place for stroke in above]

    def mixed_number(self) -> Strokes:
        whole, size = self.line(_digits(self.chance, 2)), self.chance.uniform(0.5, 1)
        fraction = [stroke * size for stroke in self.stacked()]
        place = np.add(*extent(whole))[0] + self.gap - extent(fraction)[0][0], 4.5
        return whole + [stroke + place for stroke in fraction]

    def crossing_out(self, strokes: Strokes, form: str) -> Strokes:
        """Lines, a cross, a zigzag or loops: over all of it, or over one end."""
        chance, (corner, size) = self.chance, extent(strokes)
        ways = ["level", "level", "two", "slanting", "cross", "zigzag", "zigzag", "loops"]
        way = chance.choice(ways[3:] if form == "stacked" else ways)
        if size[0] > 14 and way in ways[4:] and chance.random() < 0.3:
            corner[0] += chance.choice([0, size[0] - 6])
            size[0] = 6
        beyond = chance.uniform(1, 3.5), chance.uniform(1, 3.5)
        left, right = corner[0] - beyond[0], corner[0] + size[0] + beyond[1]
        if way in ("zigzag", "loops"):
            turns = chance.randint(5, 16)
            t = np.linspace(0, 1, 6 * turns + 1 if way == "loops" else turns + 1)
            path = np.c_[t, 0.5 - 0.5 * np.cos(np.pi * turns * t)]
            path[:, 0] += 0.2 * np.sin(np.pi * turns * t)
            path = path[:, :: chance.choice([1, -1])] + self.normal(0, 0.04, path.shape)
            return [path * (right - left, size[1]) + (left, corner[1])]
        ends: dict[str, list[tuple[float, float]]] = {
            "level": [(0.5, 0.5)],
            "two": [(0.33, 0.33), (0.66, 0.66)],
            "slanting": [chance.choice([(0.9, 0.1), (0.9, 0.1), (0.1, 0.9)])],
            "cross": [(0, 1), (1, 0)],
        }
        heights = corner[1] + size[1] * self.normal(ends[way], 0.08)
        return [self._dash((left, start), (right, end)) for start, end in heights]

    def inked(self, strokes: Strokes, *, small: bool) -> Image:
        """As it is cut from a scan: blurred or ragged, with specks and bits of the box."""
        chance, (corner, size) = self.chance, extent(strokes)
        unit = chance.uniform(2.1, 4) if small else chance.triangular(2.1, 5.8)
        scale = 2 * unit  # it is drawn twice as large
        pen = round(np.clip(chance.lognormvariate(1.8, 0.33), 2, 1.5 * scale))
        width, height = (size * scale + 32).astype(int) // 2 * 2
        picture = np.zeros((height, width), np.uint8)
        # Of a picture's ink, what is fainter than this is left out, as by a finer pen.
        faintest = chance.uniform(0.08, 0.45) / self._pressure(picture.shape) ** 0.5
        flow = self._flow(picture.shape, scale)
        for path in ((stroke - corner) * scale + 16 for stroke in strokes):
            if isinstance(path, Outline):
                shown = (path.drawn(picture.shape) - faintest) * chance.uniform(450, 900)
            else:
                shown = np.zeros_like(picture)
                cv2.polylines(shown, [np.rint(path).astype(np.int32)], False, 255, pen)
            shown = np.clip(shown, 0, 255)
            is_sign = self.skips and np.ptp(path, axis=0)[1] < 3 * scale  # these are never lost
            picture = np.maximum(picture, (shown if is_sign else shown * flow).astype(np.uint8))
        if chance.random() < 0.05:  # an edge of it lay on the box's outline
            np.rot90(picture, chance.randrange(4))[: round(16 + chance.uniform(0, scale))] = 0
        if chance.random() < 0.06:
            x, y = chance.randrange(width), chance.choice([1, -1]) * chance.randint(7, 13) % height
            cv2.line(picture, (x, y), (x + chance.randint(-50, 50), y), 170, 2)
        if chance.random() < 0.07:
            x = chance.choice([1, -1]) * chance.randint(6, 13) % width
            y, half = round(height * chance.uniform(0.25, 0.75)), chance.randint(5, 18)
            cv2.line(picture, (x, y - half), (x, y + half), chance.randint(130, 230), 2)
        if chance.random() < 0.06:
            speck = chance.randrange(width), chance.randrange(12, height // 2)
            cv2.circle(picture, speck, 2, 200, -1)
        soft = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        if chance.random() < 0.2:  # a coarse scan makes strokes lumpy
            by = min(chance.uniform(3.4, 5) / scale, 1)
            coarse = cv2.resize(cv2.blur(soft, (2, 2)), None, fx=by, fy=by)
            soft = cv2.resize(coarse, soft.shape[::-1], interpolation=cv2.INTER_CUBIC)
            soft = cv2.subtract(soft, np.full_like(soft, chance.uniform(0.1, 0.35) * soft.max()))
        noise = np.asarray(self.normal(0, chance.uniform(0, 0.8), soft.shape))
        grain = cv2.GaussianBlur(noise, (0, 0), 1)
        ink = cv2.GaussianBlur(soft, (0, 0), chance.uniform(0.4, 1.3)) * np.exp(0.7 * grain)
        ink *= self._pressure(ink.shape)
        ink *= 255 / max(np.percentile(ink[soft >= soft.max() / 4], 85), 1)
        if chance.random() < 0.3:
            ink = cv2.GaussianBlur(255.0 * (ink > chance.uniform(70, 140)), (0, 0), 0.6)
        return np.asarray(np.clip(ink * chance.uniform(0.95, 1.5), 0, 255), np.uint8)

    def _flow(self, shape: tuple[int, ...], scale: float) -> NDArray[np.float32] | int:
        """Return how much ink the pen leaves on each pixel. Some pens skip, and break strokes."""
        if not self.skips:
            return 1
        spots = [round(side / scale / self.chance.uniform(1.3, 3.5)) + 2 for side in shape]
        wet = np.asarray(self.normal(self.skips, 1, spots), np.float32)
        smooth = cv2.resize(wet, shape[::-1], interpolation=cv2.INTER_CUBIC)
        return np.asarray(np.clip(0.7 + 1.2 * smooth, 0, 1), np.float32)

    def _pressure(self, shape: tuple[int, ...]) -> NDArray[np.float32]:
        """Return how hard the pen presses on each pixel. Often it is the same all over."""
        if self.chance.random() < 0.7:
            return np.ones((1, 1), np.float32)
        spots = self.normal(0, self.chance.uniform(0.1, 0.35), (5, 5 * shape[1] // shape[0] + 2))
        return np.exp(cv2.resize(np.asarray(spots, np.float32), shape[::-1]), dtype=np.float32)

    def _glyph(self, symbol: str, *, as_strokes: bool = False) -> Strokes:
        chance = self.chance
        if symbol in self.real and (symbol != "?" or chance.random() < 0.2):
            glyph = chance.choice(self.real[symbol])
            if not (as_strokes and isinstance(glyph[0], Outline)):
                return self._distorted(glyph, 0.6 * self.unsteady, symbol)
        style = "00 09" if symbol == "1" and self.plain_ones else chance.choice(STYLES[symbol])
        return self._distorted(*self._styled(style), symbol)

    def _styled(self, style: str) -> tuple[Strokes, float]:
        """Return the curves of a style, and how unsteadily they are written."""
        unsteady = self.unsteady * (0.4 if len(style) < 9 else 1)  # a straight stroke stays so
        shake = self.normal(0, 0.33 * unsteady, (10, 10, 2))
        curves = [_smooth(each + shake[each[:, 0], each[:, 1]]) for each in self._strokes(style)]
        return [self._with_loose_ends(curve, unsteady) for curve in curves], unsteady

    def _distorted(self, curves: Strokes, unsteady: float, symbol: str) -> Strokes:
        chance, normal = self.chance, self.normal
        waves, phases = normal(0, 0.3, (2, 4)), normal(0, 9, 4)
        swings = normal(0, 0.42 * unsteady, (4, 2))
        sizes = {"/": (0.3, 0.27), "0": (-0.08, 0.16), "∞": (0.25, 0.2), "-": (0, 0.3)}
        size = chance.lognormvariate(*sizes.get(symbol, (0, 0.13)))
        width = self.width * chance.lognormvariate(0, 0.15)
        slant, turn, drop = normal(0, (0.1, 0.06, 1.5 if symbol == "-" else 0.6))
        linear = size * np.array([[width, turn], [slant - turn, 1]])
        bent = (curve + np.sin(curve @ waves + phases) @ swings for curve in curves)
        return [(curve - (3, 4.5)) @ linear + (0, 4.5 + drop) for curve in bent]

    def _strokes(self, style: str) -> list[NDArray[np.int64]]:
        """A quick hand rounds some corners."""
        strokes: list[NDArray[np.int64]] = []
        for stroke in style.split(","):
            points = np.array([(int(point[0]), int(point[1])) for point in stroke.split()])
            if strokes and (strokes[-1][-1] == points[0]).all() and self.chance.random() < 0.2:
                points = np.vstack([strokes.pop(), points])
            strokes.append(points)
        return strokes

    def _with_loose_ends(self, curve: Points, unsteady: float) -> Points:
        """Either end may stop short, run on, or have a hook."""
        for _ in range(2):
            way, curve = self.chance.random(), curve[::-1]
            if way < 0.12:
                curve = curve[: -self.chance.randint(1, min(len(curve) // 5, 4))]
            elif way < 0.24:
                step = curve[-1] - curve[-2]
                on = self.chance.uniform(0, 1.5) / (np.hypot(*step) + 1e-6)
                curve = np.vstack([curve, curve[-1] + on * step])
            elif way < 0.34:
                curve = np.vstack([curve, curve[-1] + self.normal(0, 0.6, 2)])
        return np.asarray(curve + self.normal(0, 0.15 * unsteady, 2))

    def _point(self, symbol: str) -> Strokes:
        chance = self.chance
        if symbol == ".":
            y = chance.gauss(8.4, 0.7) if chance.random() < 0.9 else chance.uniform(4.5, 8)
            return [self.normal((0, y), chance.uniform(0.05, 0.45), (3, 2))]
        y, long, lean = chance.gauss(8, 0.7), chance.uniform(1.8, 5), chance.gauss(0.35, 0.25)
        return [self._dash((0, y), (-long * math.sin(lean), y + long * math.cos(lean)))]

    def _dash(self, start: tuple[float, float], end: tuple[float, float]) -> Points:
        middle = np.add(start, end) / 2 + self.normal(0, 0.3, 2)
        return _smooth(np.array([start, middle, end]))


def _smooth(points: Points) -> Points:
    """A curve through the points."""
    return _spline(len(points)) @ points


@cache
def _spline(count: int) -> Points:
    """The weights of `count` points along their curve, by the four-point scheme."""
    points = np.eye(count)
    for _ in range(3):
        p = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
        between = (9 * (p[1:-2] + p[2:-1]) - p[:-3] - p[3:]) / 16
        points = np.insert(points, range(1, len(points)), between, axis=0)
    return points
