"""Drawing a student's name and id, and the scanner's marks, in a handout's places."""

from collections.abc import Sequence
from functools import lru_cache

from quizgen.printing.pdf.chapter import Line, Overlay, Places, Stamp
from quizgen.printing.pdf.names import MARGIN, SIZE
from quizgen.sheet.layout import MM, PageCode, Rect, black_rects

TEXT_WIDTH = 170 * MM  # of every portrait page
LARGE = 18  # points
SMALL = 9
_HEADER_DROP = 11 * MM  # from the top of the page to the header's baseline
_CLEARANCE = 3  # points between a text and its blank line, below it and at either end


def overlay(
    places: Places, stamp: Stamp | None, codes: Sequence[PageCode], large_print: bool
) -> Overlay:
    """`codes` has one for each page, or none for a paper that is not to be scanned."""
    pages = [b""] * places.blank.pages
    if stamp:
        header = _header(places, stamp, LARGE if large_print else SMALL)
        filled = [b""] * len(pages)
        for blank, line in stamp.lines.items():
            page, (left, _, right, bottom) = places.lines[blank]
            scale = _fitted(line, LARGE if large_print else SIZE, right - left - 2 * _CLEARANCE)
            y = places.blank.height - bottom + _CLEARANCE
            filled[page - 1] += _draw(blank, left + _CLEARANCE, y, scale)
        pages = [drawing or header for drawing in filled]
    named, pages[0] = pages[0], b""
    for index, code in enumerate(codes):
        pages[index] += _marks(code, places.blank.width, places.blank.height)
    return Overlay(stamp, named, tuple(pages))


def _header(places: Places, stamp: Stamp, size: float) -> bytes:
    """The name on the left of the top margin, and the id on its right."""
    left, y = (places.blank.width - TEXT_WIDTH) / 2, places.blank.height - _HEADER_DROP
    drawing = _draw("name-line", left, y, _fitted(stamp.name, size, 0.62 * TEXT_WIDTH))
    if "id-line" in stamp.lines:
        scale = _fitted(stamp.id, size, 0.35 * TEXT_WIDTH)
        drawing += _draw("id-line", left + TEXT_WIDTH - scale * stamp.id.width, y, scale)
    return drawing


def _marks(code: PageCode, width: float, height: float) -> bytes:
    path = b"".join([_rectangle(rect, height) for rect in black_rects(code, width, height)])
    return b"q 0 g\n%sf Q\n" % path


@lru_cache(maxsize=8192)  # a QR code's runs of black are the same few thousand on every page
def _rectangle(rect: Rect, height: float) -> bytes:
    left, top, right, bottom = rect
    return b"%.2f %.2f %.2f %.2f re\n" % (left, height - bottom, right - left, bottom - top)


def _fitted(line: Line, size: float, room: float) -> float:
    return min(size / SIZE, room / max(line.width, 1))


def _draw(name: str, x: float, y: float, scale: float) -> bytes:
    x, y = x - scale * MARGIN, y - scale * MARGIN
    return f"q {scale:.5f} 0 0 {scale:.5f} {x:.2f} {y:.2f} cm /{name} Do Q\n".encode()
