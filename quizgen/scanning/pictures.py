"""The pictures of scanned pages that a run keeps, and pieces of them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

from quizgen.errors import QuizgenError
from quizgen.scanning.records import ScannedPage
from quizgen.sheet.layout import Rect

SCANS = "scans"
SCALE = 200 / 72  # pixels to a point, on a straightened page

Image = NDArray[np.uint8]  # grey


def as_jpeg(picture: NDArray[Any], width: int | None = None) -> bytes:
    """No wider than `width`."""
    data, image = io.BytesIO(), Pillow.fromarray(picture)
    if width:
        image.thumbnail((width, image.height))
    image.save(data, "JPEG", quality=70)
    return data.getvalue()


def keep(folder: Path, page: ScannedPage, jpeg: bytes) -> None:
    """Call it before the page's record is written, so that no record lacks its picture."""
    try:
        if jpeg:
            (folder / SCANS).mkdir(exist_ok=True)
            (folder / page.picture).write_bytes(jpeg)
    except OSError as error:
        raise QuizgenError(f"Cannot write {folder / page.picture}: {error.strerror}.") from None


def load(folder: Path, page: ScannedPage) -> Image:
    with opened(folder, page) as image:
        return np.asarray(image)


@contextmanager
def opened(folder: Path, page: ScannedPage) -> Iterator[Pillow.Image]:
    """Open a page's picture. One that is lost, or fails to decode in the block, is an error."""
    try:
        with Pillow.open(folder / SCANS / Path(page.picture).name) as image:
            yield image
    except OSError:
        raise QuizgenError(
            f"There is no picture of page {page.number} of {page.file}. Scan that file again."
        ) from None


def cut(picture: Image, rect: Rect) -> Image:
    left, top, right, bottom = (max(round(SCALE * edge), 0) for edge in rect)
    return picture[top:bottom, left:right]
