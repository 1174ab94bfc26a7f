"""Telling a correction or an arrow by a box from the working around it.

Working is a long line of writing, and what hangs on such a line well away from the boxes. Any other
writing near a box may change its answer.
"""

from collections.abc import Sequence
from math import hypot

from quizgen.scanning.records import Entry
from quizgen.sheet.layout import MM, Rect

_LEFT, _RIGHT, _ABOVE = 15 * MM, 25 * MM, 11 * MM  # how far from its box a correction may be
_LINE = 25 * MM  # a line this long is working, if it starts this far left of the boxes
_LONG_LINE, _CLEAR = 45 * MM, 3 * MM  # so is one this long, if it keeps this clear of them
_TOUCHING = 1.5 * MM  # a line that comes this close may have an arrow on it
_AWAY = 6 * MM  # further than this from a box, writing belongs to working that is nearer


def corrections(phrases: Sequence[Rect], entries: Sequence[Entry]) -> list[Entry]:
    """Return those entries of one part that some phrase outside the boxes may be about."""
    start, found = min(entry.rect[0] for entry in entries), []
    working = [phrase for phrase in phrases if _is_working(phrase, entries, start)]
    for phrase in phrases:
        near = [entry for entry in entries if is_near(phrase, entry.rect)]
        if phrase in working or not near:
            continue
        nearest = min(near, key=lambda entry: _distance(phrase, entry.rect))
        away = _distance(phrase, nearest.rect)
        if away > _AWAY and any(_distance(phrase, line) < away for line in working):
            continue
        in_line = [entry for entry in entries if min(_gaps(phrase, entry.rect)) == 0]
        runs_on = nearest.doubt == "spills" and 0 < phrase[0] - nearest.rect[2] < _CLEAR
        explained = runs_on or any(entry.doubt == "crossed-out" for entry in in_line)
        found += [nearest] if explained or phrase[2] < start else [nearest, *in_line]
    return found


def is_near(phrase: Rect, box: Rect) -> bool:
    across, down = _gaps(phrase, box)
    return across / (_LEFT if phrase[0] < box[0] else _RIGHT) + down / _ABOVE < 1


def _is_working(phrase: Rect, entries: Sequence[Entry], start: float) -> bool:
    left, _, right, _ = phrase
    away = min(_distance(phrase, entry.rect) for entry in entries)
    if left + _LINE < min(start, right):
        return away > _TOUCHING
    return away > _CLEAR and right - left > _LONG_LINE


def _distance(one: Rect, other: Rect) -> float:
    return hypot(*_gaps(one, other))


def _gaps(one: Rect, other: Rect) -> tuple[float, float]:
    across, down = (max(one[n] - other[n + 2], other[n] - one[n + 2], 0) for n in (0, 1))
    return across, down
