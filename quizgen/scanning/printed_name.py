"""Noticing that a student has changed the name or the id that is printed on their paper."""

import numpy as np

from quizgen.scanning.files import pdf_page
from quizgen.scanning.ink import InkedPage
from quizgen.scanning.opencv import cv2
from quizgen.scanning.pictures import SCALE, Image
from quizgen.scanning.printed import Printed
from quizgen.sheet.layout import MM, Copy

_AROUND = np.array([-2, -4, 30, 1]) * MM  # of a printed name, where another would be written
_CORNER = 14 * MM  # the corner marks, which are stamped too, start above this
_LINES = 18 * MM  # the height of the lines for the name and the id together
_PRINT = 4.4 * MM  # a printed name is no taller


def is_name_changed(printed: Printed, copy: Copy, picture: Image, blank: Image) -> bool:
    """Return whether there is ink on or by the name or id, on a paper's straightened first page."""
    file, size = printed.folder / copy.file, printed.layouts.blanks[copy.layout]
    latest = next(each for each in printed.layouts.papers if each.file == copy.file)
    if copy.student is None:
        return False
    if latest != copy or not file.is_file():  # how the name was printed is no longer known
        return _has_tall_writing(InkedPage(picture, blank, []), size.head)
    named = pdf_page(file, 1, SCALE)
    head = round(SCALE * (size.head + 5 * MM))
    stamped = cv2.subtract(blank, named)
    words = cv2.dilate((stamped[:head] > 100).view(np.uint8), np.ones((5, 25)))
    places = cv2.connectedComponentsWithStats(words)[2][1:, :4] / SCALE
    places = places[places[:, 1] > _CORNER]
    inked = InkedPage(picture, named, [])
    rects = (np.add((x, y, x + width, y + height), _AROUND) for x, y, width, height in places)
    return any(inked.has_writing(tuple(rect), least=2 * MM) for rect in rects)


def _has_tall_writing(inked: InkedPage, head: float) -> bool:
    """Return whether anything on the lines that end at `head` is taller than print."""
    on_lines = (phrase for phrase in inked.phrases if head - _LINES < phrase[1] < head)
    return any(bottom - top > _PRINT for _, top, _, bottom in on_lines)
