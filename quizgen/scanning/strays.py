"""Telling a correction or an arrow by a box from the working around it.

Working is a long line of writing, and what hangs on such a line well away from the boxes. Any other
writing near a box may change its answer.
"""

from collections.abc import Sequence
from math import hypot

from quizgen.scanning.ink import InkedPage
from quizgen.scanning.records import Entry
from quizgen.sheet.layout import MM, Rect

_LEFT, _RIGHT, _ABOVE = 15 * MM, 25 * MM, 11 * MM  # how far from its box a correction may be
_LINE = 25 * MM  # a line this long is working, if it starts this far left of the boxes
_LONG_LINE, _CLEAR = 45 * MM, 3 * MM  # so is one this long, if it keeps this clear of them
_TOUCHING = 1.5 * MM  # a line that comes this close may have an arrow on it
_AWAY = 6 * MM  # further than this from a box, writing belongs to working that is nearer


def corrections(inked: InkedPage, entries: Sequence[Entry]) -> list[Entry]:
    """Return those entries of one part that some phrase outside the boxes may be about."""
    start, found = min(entry.rect[0] for entry in entries), []
    working = [phrase for phrase in inked.phrases if _is_working(inked, phrase, entries, start)]
    for phrase in inked.phrases:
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


def widened(rect: Rect, across: float, down: float) -> Rect:
    return rect[0] - across, rect[1] - down, rect[2] + across, rect[3] + down


def is_near(phrase: Rect, box: Rect) -> bool:
    across, down = _gaps(phrase, box)
    return across / (_LEFT if phrase[0] < box[0] else _RIGHT) + down / _ABOVE < 1


def _is_working(inked: InkedPage, phrase: Rect, entries: Sequence[Entry], start: float) -> bool:
    left, _, right, _ = phrase
    starts_far_left = left + _LINE < min(start, right)
    clear = _TOUCHING if starts_far_left else _CLEAR
    close = (entry.rect for entry in entries if _distance(phrase, entry.rect) <= clear)
    # A line that climbs or sinks has corners with nothing in them, so its ink decides.
    touches = any(inked.has_scraps(widened(box, clear, clear)) for box in close)
    return not touches and (starts_far_left or right - left > _LONG_LINE)


def _distance(one: Rect, other: Rect) -> float:
    return hypot(*_gaps(one, other))


def _gaps(one: Rect, other: Rect) -> tuple[float, float]:
    across, down = (max(one[n] - other[n + 2], other[n] - one[n + 2], 0) for n in (0, 1))
    return across, down
