"""Scanned pages as others see them: without the name for a marker, with marks for the student."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError
from quizgen.formula.sampler import key_of
from quizgen.grading.marks import Mark, MarkedPaper, called
from quizgen.language import amount, words
from quizgen.render.page.blocks import Picture
from quizgen.render.page.settings import PageSettings
from quizgen.scanning.answers import by_part, typed
from quizgen.scanning.collation import Paper
from quizgen.scanning.pictures import SCANS, opened
from quizgen.scanning.printed import Printed, hull
from quizgen.scanning.records import ScannedPage
from quizgen.scanning.review.scans import Scans, outline
from quizgen.sheet.layout import MM, Rect
from quizgen.system.folders import write_file

_WIDTH = 827  # pixels, which is 100 to the inch on A4
_HEAD = 16 * MM  # the name and the id stand above this, on every page
_GOOD, _MIDDLING, _BAD = "#12703a", "#9a6200", "#c0271a"
_KEPT = "marked"  # a folder among the scans, which may be deleted


class _Sign(NamedTuple):
    """A score in the margin beside `rect` or, without one, a tick or a cross on that box."""

    rect: Rect
    colour: str
    score: str = ""


def anonymous_picture(scans: Scans, id: str, part: str = "") -> bytes:
    """A JPEG of a page with its head made white, or of just the strip that holds a part."""
    printed, page = scans.printed, scans.page(id)
    if part not in ("", *(entry.part for entry in page.entries)):
        raise QuizgenError("There is no such picture.")
    picture = _load_clean(printed.folder, page, 2 * _WIDTH if part else _WIDTH)
    blank = printed.layouts.blanks.get(page.layout)
    scale = picture.width / (blank.width if blank else 210 * MM)
    head = max(_HEAD, blank.head + 3 * MM if blank and page.page == 1 else 0)
    picture.paste(255, (0, 0, picture.width, round(scale * head)))
    if part:
        picture, boxes = picture.convert("RGB"), printed.boxes(page.layout, page.page)[part]
        if not boxes[0].option:  # the line would run through the options' words
            outline(picture, hull(boxes), scale)
        picture = picture.crop(_scaled(printed.working(page.layout, page.page, part), scale))
    return _jpeg(picture)


def pages_for_feedback(
    home: Path, warn: Callable[[str], None]
) -> Callable[[MarkedPaper], list[Picture]]:
    """A function that gives a student's own pages. Marking goes on without any that are lost."""
    try:
        scans = Scans(home)
        papers = scans.pile().papers
    except QuizgenError as error:
        warn(f"The feedback shows no scanned pages. {error}")
        papers = {}

    def pages(paper: MarkedPaper) -> list[Picture]:
        try:
            own = papers.get(paper.student.id)
            return list(_marked_pages(scans.printed, own, paper)) if own else []
        except QuizgenError as error:
            warn(f"The feedback of {called(paper.student)} shows no scanned pages. {error}")
            return []

    return pages


def _marked_pages(printed: Printed, scanned: Paper, paper: MarkedPaper) -> Iterator[Picture]:
    """The pages that hold a student's answers, with ticks and points, and their extra sheets."""
    if not scanned.is_used or printed.version(scanned.layout).code != paper.version.code:
        return  # they sat another paper
    sheet, width = printed.run.sheet, printed.layouts.blanks[scanned.layout].width
    setting = PageSettings(sheet.language, paper.student.large_print or sheet.large_print)
    own = (page for page in scanned.pages.values() if page.entries)
    pages = [(page, list(_signs(printed, scanned, page, paper))) for page in own]
    pages += [(extra.scan, []) for extra in scanned.extras]
    said = words(sheet.language).gettext("page {page} of {pages}")
    for number, (page, signs) in enumerate(pages, 1):
        jpeg = _draw_signs(printed.folder, page, signs, width)
        across, down = Image.open(io.BytesIO(jpeg)).size
        size = min(setting.line / across, 1.15 * setting.height / down)  # nothing stands above it
        alt = said.format(page=number, pages=len(pages))
        yield Picture(jpeg, "jpeg", alt, size * across, size * down)


def _signs(
    printed: Printed, scanned: Paper, page: ScannedPage, paper: MarkedPaper
) -> Iterator[_Sign]:
    parts, entries = printed.parts(page.layout), by_part(scanned)
    for name, boxes in printed.boxes(page.layout, page.page).items():
        mark, own = paper.parts[name], entries.get(name, [])
        if own and own[-1].page == page.id and mark.score is not None and mark.out_of:
            yield _Sign(hull(boxes), _colour(mark), f"{amount(mark.score)}/{amount(mark.out_of)}")
        # A tick is for what the box shows, and not for an answer that was typed in its place.
        shown = own and typed(parts[name], [each.entry for each in own])
        if mark.cells and not mark.ruling and mark.typed == shown:
            for box in boxes:
                if box.row is not None and box.column is not None:
                    yield _Sign(box.rect, _GOOD if mark.cells[box.row][box.column] else _BAD)


def _draw_signs(folder: Path, page: ScannedPage, signs: list[_Sign], width: float) -> bytes:
    """A JPEG of a page with its signs. Drawing is slow, so it is kept until they change."""
    kept = folder / SCANS / _KEPT / Path(page.picture).name
    stamp = key_of(page.picture, repr(signs))
    with suppress(OSError), Image.open(kept) as earlier:
        if earlier.info.get("comment") == stamp.encode():
            return kept.read_bytes()
    picture = _load_clean(folder, page, _WIDTH).convert("RGB")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, picture.width - 1, picture.height - 1), outline="#999")
    for rect, colour, score in signs:
        _, top, right, bottom = _scaled(rect, picture.width / width)
        x, y = right - 9, top - 2
        if score:
            place, font = (picture.width - 8, (top + bottom) // 2), _font(max(24 - len(score), 14))
            pen.text(place, score, colour, font, "rm", stroke_width=2, stroke_fill="white")
        elif colour == _GOOD:
            pen.line([(x - 7, y), (x - 2, y + 6), (x + 8, y - 8)], colour, 3, "curve")
        else:
            pen.line([(x - 6, y - 6), (x + 6, y + 6)], colour, 3)
            pen.line([(x - 6, y + 6), (x + 6, y - 6)], colour, 3)
    jpeg = _jpeg(picture, stamp)
    with suppress(QuizgenError):  # the run may be read-only
        write_file(kept, jpeg)
    return jpeg


def _colour(mark: Mark) -> str:
    return _GOOD if (mark.score or 0) >= mark.out_of else _MIDDLING if mark.score else _BAD


def _load_clean(folder: Path, page: ScannedPage, width: int) -> Image.Image:
    """Load a page about `width` wide, without shadows, or the grain that would fill a JPEG."""
    with opened(folder, page) as stored:
        stored.draft("L", (width * 9 // 10, 1))  # a JPEG is quick to read at half its size
        picture = stored.convert("L")
    if picture.width > width * 1.1:
        picture.thumbnail((width, picture.height))
    paper = picture.reduce(picture.width // 50 or 1).filter(ImageFilter.MaxFilter(5))
    white = 0.95 * np.asarray(paper.resize(picture.size, Image.Resampling.BILINEAR), np.float32)
    evened = np.asarray(picture) * (255 / white.clip(min=64))
    return Image.fromarray(evened.clip(max=255).astype(np.uint8))


def _scaled(rect: Rect, scale: float) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(scale * edge) for edge in rect)
    return left, top, right, bottom


def _jpeg(picture: Image.Image, comment: str = "") -> bytes:
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=45, optimize=True, comment=comment)
    return data.getvalue()


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(TEMPLATES / "fonts" / "QuizText-Bold.otf", size)
