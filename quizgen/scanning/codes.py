"""Finding the QR code on a picture of a page."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import zxingcpp
from numpy.typing import NDArray

from quizgen.scanning.opencv import cv2
from quizgen.scanning.pictures import Image
from quizgen.sheet.layout import PageCode

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


class Found(NamedTuple):
    code: PageCode
    corners: NDArray[np.float64]  # clockwise from the code's own top left


def find_codes(picture: Image) -> list[Found]:
    """A photograph may show the codes of the pages underneath too."""
    for attempt, scale, origin in _attempts(picture):
        found = []
        for symbol in zxingcpp.read_barcodes(attempt, formats=_QR):
            if code := PageCode.read(symbol.text):
                at = symbol.position
                corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
                found.append(Found(code, np.array([(p.x, p.y) for p in corners]) / scale + origin))
        if found:
            return found
    return []


def _attempts(picture: Image) -> Iterator[tuple[Image, float, tuple[int, int]]]:
    """The picture; then its corners, enlarged, as if printed with less or more toner."""
    yield picture, 1, (0, 0)
    height, width = picture.shape
    side = min(height, width) // 3
    for x, y in (width - side, height - side), (0, 0), (0, height - side), (width - side, 0):
        corner = picture[y : y + side, x : x + side]
        darkest, lightest = int(corner.min(initial=255)), int(corner.max(initial=0))
        if lightest - darkest < 60:
            continue
        large = cv2.resize(corner, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        soft = cv2.GaussianBlur(large, (0, 0), 2)
        sharp = cv2.addWeighted(large, 3, cv2.GaussianBlur(large, (0, 0), 5), -2, 0)
        yield np.asarray(sharp, np.uint8), 2, (x, y)
        for share in 0.5, 0.3, 0.7:
            level = darkest + share * (lightest - darkest)
            yield np.asarray(cv2.threshold(soft, level, 255, cv2.THRESH_BINARY)[1]), 2, (x, y)
