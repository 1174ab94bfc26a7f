"""From a picture to a `ScannedPage`: which page it is, and what is written on it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from quizgen.errors import QuizgenError
from quizgen.scanning.codes import Found, find_codes
from quizgen.scanning.entries import read_entries
from quizgen.scanning.files import LONG_SIDE, ScanFile, page_of, pdf_page
from quizgen.scanning.ink import is_empty
from quizgen.scanning.opencv import cv2
from quizgen.scanning.pictures import SCALE, SCANS, Image, as_jpeg, cut, load
from quizgen.scanning.printed import Printed, printed_in
from quizgen.scanning.printed_name import is_name_changed
from quizgen.scanning.records import ScannedPage
from quizgen.scanning.straighten import straightened
from quizgen.sheet.layout import PageCode, Rect, black_rects, blank_file, code_rect, corner_marks
from quizgen.sheet.neighbours import run_with_page

_LEAST_SIDE = 300  # pixels
_LETTER, _A4 = 11 / 8.5, 297 / 210  # long side over short side

NO_CODE = "It has no code that can be read."
CUT_OFF = "Its code may be cut off: the paper is A4, but the scan is Letter. Scan it again as A4."
OTHER_RUN = "It is from another run."
OTHER_COPY = "It is from another printing of this run, which layout.json does not list."
NO_FIT = "Its code says page {}, but the print on it could not be recognised."


class Read(NamedTuple):
    page: ScannedPage
    jpeg: bytes = b""  # to keep as `page.picture`


def page_id(file: ScanFile, number: int) -> str:
    return f"{file.digest[:16]}-{number}"


def read_new(folder: Path, task: tuple[ScanFile, int]) -> list[Read]:
    """Read one page of a file. It gives two results if it shows two pages side by side."""
    cv2.setNumThreads(1)  # pages are spread over processes
    printed, (file, number) = printed_in(folder), task
    page = ScannedPage(id=page_id(file, number), file=file.name, number=number, kind="unknown")
    try:
        picture, black_and_white = page_of(file, number)
        if min(picture.shape) < _LEAST_SIDE:
            raise QuizgenError("It is too small.")
    except QuizgenError as error:
        return [Read(page.model_copy(update={"kind": "damaged", "note": str(error)}))]
    page = page.model_copy(update={"black_and_white": black_and_white})
    codes = find_codes(picture)
    if not any(_fills_one_half(printed, picture, found) for found in codes):
        return [_identify(printed, page, picture, codes)]
    halves = _split(page_of(file, number, round(LONG_SIDE * _A4)).grey)
    return [
        _identify(printed, page.model_copy(update={"id": page.id + end}), half, find_codes(half))
        for half, end in zip(halves, ("", "b"), strict=True)
    ]


def read_again(folder: Path, page: ScannedPage) -> list[Read]:
    """Read the boxes of a page that is already straightened."""
    picture = load(folder, page)
    return [Read(_read_boxes(printed_in(folder), page, page.layout, page.page, picture).page)]


def read_as(printed: Printed, page: ScannedPage, layouts: list[str], at: int) -> Read | None:
    """Read a page as page `at` of the layout that it fits best. None if it fits none."""
    page = page.model_copy(update={"original": page.original or page.picture})
    picture = load(printed.folder, page.model_copy(update={"picture": page.original}))
    fits = [(straightened(picture, _blank(printed, each, at), None), each) for each in layouts]
    if not (found := [(fit, layout) for fit, layout in fits if fit]):
        return None
    (straight, _), layout = max(found, key=lambda each: each[0][1])
    return _read_boxes(printed, page, layout, at, straight)


def _fills_one_half(printed: Printed, picture: Image, found: Found) -> bool:
    """Whether this code's page lies across one half of the picture, with room for another."""
    size = next(iter(printed.layouts.blanks.values()))
    left, top, right, _ = code_rect(size.width, size.height)
    corner, along = found.corners[0], 0 if picture.shape[1] > picture.shape[0] else 1
    across, down = (found.corners[[1, 3]] - corner) / (right - left)  # pixels to a point
    middle = corner + across * (size.width / 2 - left) + down * (size.height / 2 - top)
    share = abs(across[along]) * size.width / max(picture.shape)
    return bool(0.38 < share < 0.56 and abs(middle[along] / max(picture.shape) - 0.5) > 0.17)


def _split(picture: Image) -> tuple[Image, Image]:
    """The two halves of a sheet. They overlap a little, as it may be skewed."""
    half = round(0.51 * max(picture.shape))
    if picture.shape[0] > picture.shape[1]:
        return picture[:half], picture[-half:]
    return picture[:, :half].copy(), picture[:, -half:].copy()


def _identify(printed: Printed, page: ScannedPage, picture: Image, codes: list[Found]) -> Read:
    """Read the page that the codes name, or say why there is none."""
    kind, note, fits = "unknown", CUT_OFF if _is_cut_short(printed, picture) else NO_CODE, []
    for code, corners in codes:
        if not (copy := printed.copy_with(code)):
            kind, note = "foreign", _whose_page(printed, code)
        elif fit := straightened(picture, _stamped(printed, copy.layout, code), corners):
            fits.append((fit[0], copy, code.page))
        else:
            note = NO_FIT.format(code.page)
    if len(fits) == 1:
        straight, copy, at = fits[0]
        blank = _blank(printed, copy.layout, at)
        changed = at == 1 and is_name_changed(printed, copy, straight, blank)
        whose = {"student": copy.student, "spare": copy.spare, "name_changed": changed}
        page = page.model_copy(update=whose)
        return _read_boxes(printed, page, copy.layout, at, straight)
    if fits:
        kind, note = "unknown", "It shows more than one page."
    elif not codes and is_empty(picture):
        kind, note = "blank", ""
    kept = {"kind": kind, "note": note, "picture": f"{SCANS}/{page.id}.jpg"}
    return Read(page.model_copy(update=kept), as_jpeg(picture))


def _whose_page(printed: Printed, code: PageCode) -> str:
    """Say which run printed a page that this one did not."""
    if other := run_with_page(printed.folder, code):
        return f'It belongs to the run "{other.name}". Scan it into that run.'
    return OTHER_COPY if printed.is_of_run(code) else OTHER_RUN


def _is_cut_short(printed: Printed, picture: Image) -> bool:
    """Whether A4 paper was scanned as Letter, which leaves off the 18 mm that hold the code."""
    size = next(iter(printed.layouts.blanks.values()))
    shape = max(picture.shape) / min(picture.shape)
    return abs(size.height / size.width - _A4) < 0.01 and abs(shape - _LETTER) < 0.015


def _read_boxes(printed: Printed, page: ScannedPage, layout: str, at: int, picture: Image) -> Read:
    blank = _blank(printed, layout, at)
    entries = tuple(read_entries(printed, layout, at, picture, blank))
    name = f"{SCANS}/{page.id}-{layout}-{at}.jpg"
    facts = {"kind": "paper", "note": "", "layout": layout, "page": at, "picture": name}
    return Read(page.model_copy(update=facts | {"entries": entries}), as_jpeg(picture))


@lru_cache(maxsize=16)
def _blank(printed: Printed, layout: str, page: int) -> Image:
    path, size = printed.folder / blank_file(layout), printed.layouts.blanks[layout]
    if not path.is_file():
        raise QuizgenError(
            f"{path} is missing. Restore it from a copy.",
            code="needs-reprint",
            hint='Or run "quizgen reprint".',
        )
    return _blacken(corner_marks(size.width, size.height), pdf_page(path, page, SCALE))


def _stamped(printed: Printed, layout: str, code: PageCode) -> Image:
    """The blank page with its code, which helps to straighten that corner."""
    size = printed.layouts.blanks[layout]
    return _blacken(black_rects(code, size.width, size.height), _blank(printed, layout, code.page))


def _blacken(black: list[Rect], page: Image) -> Image:
    picture = page.copy()
    for rect in black:
        cut(picture, rect)[:] = 0
    return picture
