"""From the ink of one box to its likely texts, by two networks. Nothing here knows the key."""

import re
from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np

from quizgen.scanning import strokes
from quizgen.scanning.hand_reader import look_at
from quizgen.scanning.model import HEIGHT, Alphabet, Chances, Image, Recogniser

NUMBERS: Alphabet = {
    "0": "0OoØøDQ〇○口°。οО",
    "1": "1lIJ|i丨!１Λ∧λ人入^A",
    "2": "2Zz",
    "3": "3",
    "4": "4h",
    "5": "5Ss",
    "6": "6b",
    "7": "7≠チ子",
    "8": "8",
    "9": "9gq",
    "11": "M",
    "-": "-−–—一_~",
    "+": "+",
    ".": ".,·，、",
    "/": "/∕",
    "∞": "∞",
}

# The ink's height in a line, how far it is stretched sideways, and a slant. The recogniser errs in
# different ways at each, so their mean is high only where the writing is clear.
VIEWS = (40, 1.0, 0.0), (32, 1.1, -0.2), (32, 0.8, 0.1)
_LEAD = "3."  # printed before a number, so that the recogniser expects digits and not letters
# A sign, what the recogniser often makes of it, and how far such a reading still speaks for it.
_HABITS = ("/", "1", 1.0), (".", "", 0.3), ("-", "", 0.1)
_NUMBER = re.compile(r"-?((0|[1-9]\d*)(\.\d+|/[1-9]\d*)?|inf)")
_WHOLE = re.compile(r"-?(0|[1-9]\d*)")


class Reading(NamedTuple):
    chances: Chances
    crossed_out: float  # the chance that it is


def read_letter(model: Recogniser, ink: Image, letters: str) -> Reading:
    """Capital or small, as one of `letters`."""
    alike = {"B": "8", "C": "(", "D": "0O", "G": "6", "I": "1l|"}
    alphabet = {each: each + each.lower() + alike.get(each, "") for each in letters}
    chances = {text: p for text, p in _read(model, ink, alphabet).items() if len(text) == 1}
    return Reading(chances, look_at(ink).crossed_out)


def read_number(model: Recogniser, ink: Image) -> Reading:
    """Texts such as "-0.25", "2/7" and "-inf"."""
    if strokes.is_dash(ink):  # enlarged, it would look like anything
        return Reading({}, 0)
    seen = look_at(ink)
    chances: Chances = defaultdict(float)
    if seen.stacked < 0.99:
        for text, chance in _line(model, ink, seen.texts, _NUMBER).items():
            chances[text] += (1 - seen.stacked) * chance
    if seen.stacked > 0.01:
        for text, chance in _stacked(model, ink).items():
            chances[text] += seen.stacked * chance
    return Reading(dict(chances), seen.crossed_out)


def _stacked(model: Recogniser, ink: Image) -> Chances:
    unsigned = strokes.without_minus(ink)
    sign, ink = ("", ink) if unsigned is None else ("-", unsigned)
    if not (sides := strokes.at_bar(ink)):
        return {}
    above, below = (_line(model, side, look_at(side).texts, _WHOLE) for side in sides)
    chances = {f"{sign}{a}/{b}": p * q for a, p in above.items() for b, q in below.items()}
    return {text: chance for text, chance in chances.items() if _NUMBER.fullmatch(text)}


def _line(model: Recogniser, ink: Image, own: Chances, form: re.Pattern[str]) -> Chances:
    """The texts of some form, weighed by what our own network and the recogniser both make of them.

    Either may be sure and wrong, so neither can rule a text out.
    """
    read = _read(model, ink, NUMBERS, _LEAD)
    chances: Chances = defaultdict(float)
    total = 1e-4  # for what neither has thought of
    for text in own | read:
        if own.get(text, 0) < 1e-5 and read.get(text, 0) < 1e-3:
            continue
        weight = (own.get(text, 0) + 5e-4) ** 0.9 * (_support(text, read) + 4e-3) ** 0.5
        if form.fullmatch(typed := _as_typed(text)):
            chances[typed] += weight
        elif "?" not in text:  # people seldom write the likes of 05 or 1.2.3
            weight /= 10
        total += weight
    return {text: weight / total for text, weight in chances.items()}


def _support(text: str, read: Chances) -> float:
    """How far what the recogniser read speaks for a text."""
    if "∞" in text:  # which it hardly ever sees
        return 0.3
    if "?" in text:
        return 0.3 * max(1 - sum(read.values()), 0)
    slips = (share * read.get(text.replace(a, b), 0) for a, b, share in _HABITS if a in text)
    return read.get(text, 0) + sum(slips)


def _as_typed(text: str) -> str:
    text = text.removeprefix("+").removesuffix(".").replace("∞", "inf")
    return re.sub(r"^(-?)\.", r"\g<1>0.", text)


def _read(model: Recogniser, ink: Image, alphabet: Alphabet, lead: str = "") -> Chances:
    mean: Chances = defaultdict(float)
    for view in VIEWS:
        line = strokes.as_line(ink, HEIGHT, *view)
        if lead:
            line = np.hstack([_lead(view[0] - 4), line[:, 8:]])
        for text, chance in model.read(line, alphabet).items():
            if text.startswith(lead):
                mean[text.removeprefix(lead)] += chance / len(VIEWS)
    return mean


def _lead(tall: int) -> Image:
    """A picture of `_LEAD`. It is drawn, since fonts differ between computers."""
    picture, r = np.zeros((HEIGHT, 40), np.uint8), tall // 4
    cv2.ellipse(picture, (14, HEIGHT // 2 - r), (r, r), 0, -160, 90, 255, 2, cv2.LINE_AA)
    cv2.ellipse(picture, (14, HEIGHT // 2 + r), (r + 1, r), 0, -90, 160, 255, 2, cv2.LINE_AA)
    cv2.circle(picture, (33, HEIGHT // 2 + 2 * r - 1), 2, 255, -1, cv2.LINE_AA)
    return picture
