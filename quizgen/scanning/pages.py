"""From a picture to a `ScannedPage`: which page it is, and what is written on it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from quizgen.errors import QuizgenError
from quizgen.scanning.codes import find_codes
from quizgen.scanning.entries import read_entries, unseen_entries
from quizgen.scanning.files import ScanFile, page_of, pdf_page
from quizgen.scanning.ink import is_empty
from quizgen.scanning.pictures import SCALE, SCANS, Image, as_jpeg, cut, load
from quizgen.scanning.printed import Printed, printed_in
from quizgen.scanning.records import ScannedPage
from quizgen.scanning.straighten import straightened
from quizgen.sheet.layout import PageCode, Rect, black_rects, blank_file, corner_marks

_LEAST_SIDE = 300  # pixels

NO_CODE = "It has no code that can be read."
OTHER_RUN = "It is from another run."
OTHER_COPY = "It is from another printing of this run, which layout.json does not list."
NO_FIT = "Its code says page {}, but the print on it could not be recognised."


class Read(NamedTuple):
    page: ScannedPage
    jpeg: bytes = b""  # to keep as `page.picture`


def page_id(file: ScanFile, number: int) -> str:
    return f"{file.digest[:16]}-{number}"


def read_new(folder: Path, task: tuple[ScanFile, int]) -> Read:
    cv2.setNumThreads(1)  # pages are spread over processes
    printed, (file, number) = printed_in(folder), task
    page = ScannedPage(id=page_id(file, number), file=file.path.name, number=number, kind="unknown")
    try:
        picture = page_of(file, number)
    except QuizgenError as error:
        return Read(page.model_copy(update={"kind": "damaged", "note": str(error)}))
    if min(picture.shape) < _LEAST_SIDE:
        return Read(page.model_copy(update={"kind": "damaged", "note": "It is too small."}))

    kind, note, fits = "unknown", NO_CODE, []
    for code, corners in (codes := find_codes(picture)):
        if not (copy := printed.copy_with(code)):
            kind, note = "foreign", OTHER_COPY if printed.is_of_run(code) else OTHER_RUN
        elif fit := straightened(picture, _stamped(printed, copy.layout, code), corners):
            fits.append((fit[0], copy, code.page))
        else:
            note = NO_FIT.format(code.page)
    if len(fits) == 1:
        straight, copy, at = fits[0]
        page = page.model_copy(update={"student": copy.student, "spare": copy.spare})
        return _read(printed, page, copy.layout, at, straight)
    if fits:
        kind, note = "unknown", "It shows more than one page."
    elif not codes and is_empty(picture):
        kind, note = "blank", ""
    kept = {"kind": kind, "note": note, "picture": f"{SCANS}/{page.id}.jpg"}
    return Read(page.model_copy(update=kept), as_jpeg(picture))


def read_again(folder: Path, page: ScannedPage) -> Read:
    """Read the boxes of a page that is already straightened."""
    printed = printed_in(folder)
    return Read(_read(printed, page, page.layout, page.page, load(folder, page)).page)


def read_as(printed: Printed, page: ScannedPage, layouts: list[str], at: int) -> Read:
    """As page `at` of whichever layout fits best. If none does, no box on it is trusted."""
    page = page.model_copy(update={"original": page.original or page.picture})
    picture = load(printed.folder, page.model_copy(update={"picture": page.original}))
    fits = [(straightened(picture, _blank(printed, each, at), None), each) for each in layouts]
    if found := [(fit, layout) for fit, layout in fits if fit]:
        (straight, _), layout = max(found, key=lambda each: each[0][1])
        return _read(printed, page, layout, at, straight)
    stretched = cv2.resize(picture, _blank(printed, layouts[0], at).shape[::-1])
    entries = tuple(unseen_entries(printed, layouts[0], at))
    return _kept(page.model_copy(update={"entries": entries}), layouts[0], at, stretched)


def _read(printed: Printed, page: ScannedPage, layout: str, at: int, picture: Image) -> Read:
    blank = _blank(printed, layout, at)
    entries = read_entries(printed, layout, at, picture, blank)
    return _kept(page.model_copy(update={"entries": tuple(entries)}), layout, at, picture)


def _kept(page: ScannedPage, layout: str, at: int, picture: np.ndarray) -> Read:
    name = f"{SCANS}/{page.id}-{layout}-{at}.jpg"
    facts = {"kind": "paper", "note": "", "layout": layout, "page": at, "picture": name}
    return Read(page.model_copy(update=facts), as_jpeg(picture))


@lru_cache(maxsize=16)
def _blank(printed: Printed, layout: str, page: int) -> Image:
    path, size = printed.folder / blank_file(layout), printed.layouts.blanks[layout]
    if not path.is_file():
        raise QuizgenError(
            f"{path} is missing. Restore it from a copy.",
            code="needs-reprint",
            hint='Or run "quizgen reprint".',
        )
    return _with(corner_marks(size.width, size.height), pdf_page(path, page, SCALE))


def _stamped(printed: Printed, layout: str, code: PageCode) -> Image:
    """The code helps to straighten its corner of the page."""
    size = printed.layouts.blanks[layout]
    return _with(black_rects(code, size.width, size.height), _blank(printed, layout, code.page))


def _with(black: list[Rect], page: Image) -> Image:
    picture = page.copy()
    for rect in black:
        cut(picture, rect)[:] = 0
    return picture
