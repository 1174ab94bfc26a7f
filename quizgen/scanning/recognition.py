"""From the ink of one box to its likely texts. Nothing here knows the key."""

import re
from collections import defaultdict
from collections.abc import Container
from math import prod
from typing import NamedTuple

from quizgen.scanning import strokes
from quizgen.scanning.network import Chances, predict
from quizgen.scanning.pictures import Image

_NUMBER = re.compile(r"-?((0|[1-9]\d*)(\.\d+|/[1-9]\d*)?|inf)")
_WHOLE = re.compile(r"-?(0|[1-9]\d*)")
# The network learnt from worse writing than it meets, and from other numbers. So its chances are
# raised to a power, and weighed by how much more often a sign is meant than it expects.
SHARPNESS = 1.3
WEIGHTS = {"/": (1.0, 20.0), ".": (0.4, 2.0)}  # of a sign that is unusual there, and usual


class Recognised(NamedTuple):
    chances: Chances
    crossed_out: float = 0  # the chance that it is
    written_over: float = 0

    @property
    def changed(self) -> float:
        return self.crossed_out + self.written_over


def read_letter(ink: Image, letters: str) -> Recognised:
    """Read a capital or a small letter, as one of `letters`."""
    if strokes.is_dash(ink):
        return Recognised({})
    seen = predict(ink)
    chances = {each: seen.letters.get(each, 0) for each in letters}
    return Recognised(chances, seen.crossed_out, seen.written_over)


def read_number(ink: Image, *, usual: Container[str] = "") -> Recognised:
    """Read a text such as "-0.25", "2/7" or "-inf". The `usual` signs are likelier."""
    if strokes.is_dash(ink):  # enlarged, it would look like anything
        return Recognised({})
    seen = predict(ink)
    chances: Chances = defaultdict(float)
    if seen.stacked < 0.99:
        for text, chance in _matching(seen.texts, _NUMBER, usual).items():
            chances[text] += (1 - seen.stacked) * chance
    if seen.stacked > 0.01:
        for text, chance in _stacked(ink).items():
            chances[text] += seen.stacked * chance
    return Recognised(dict(chances), seen.crossed_out, seen.written_over)


def _stacked(ink: Image) -> Chances:
    unsigned = strokes.without_minus(ink)
    sign, ink = ("", ink) if unsigned is None else ("-", unsigned)
    if not (sides := strokes.at_bar(ink)):
        return {}
    above, below = (_matching(predict(side).texts, _WHOLE) for side in sides)
    chances = {f"{sign}{a}/{b}": p * q for a, p in above.items() for b, q in below.items()}
    return {text: p for text, p in chances.items() if p > 1e-5 and _NUMBER.fullmatch(text)}


def _matching(texts: Chances, form: re.Pattern[str], usual: Container[str] = "") -> Chances:
    """Return the chances of the texts that have some form, as they would be typed."""
    chances: Chances = defaultdict(float)
    total = 1e-4  # for what the network has not thought of
    for text, chance in texts.items():
        signs = prod(WEIGHTS[sign][sign in usual] for sign in text if sign in WEIGHTS)
        weight = (chance * signs) ** SHARPNESS
        if form.fullmatch(typed := _as_typed(text)):
            chances[typed] += weight
        elif "?" not in text:  # people seldom write the likes of 05 or 1.2.3
            weight /= 10
        total += weight
    return {text: weight / total for text, weight in chances.items()}


def _as_typed(text: str) -> str:
    text = text.removeprefix("+").removesuffix(".").replace("∞", "inf")
    return re.sub(r"^(-?)\.(?!0$)", r"\g<1>0.", text)  # nobody writes .0: that point is dust
