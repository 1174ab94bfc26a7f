"""The pages of scanned files, and of our own PDFs, as grey pictures."""

import ctypes
import hashlib
import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pi_heif
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from PIL import Image as Pillow
from PIL import ImageDraw, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION, PREFIXES, TiffImageFile

from quizgen.errors import QuizgenError
from quizgen.scanning.pictures import Image

MAX_BYTES = 4_000_000_000
MAX_PAGES = 20_000
MAX_PIXELS = 80_000_000  # A3 at 600 dpi has 70 million
LONG_SIDE = 2600  # pixels; a page that is much larger is scaled down

_PDFIUM = threading.Lock()  # it must never run in two threads, not even to free something

Format = Literal["pdf", "tiff", "heif", "other"]


class ScanFile(NamedTuple):
    path: Path
    name: str  # for the teacher, with any folders and zips that it came in
    digest: str
    pages: int
    format: Format


class PagePicture(NamedTuple):
    grey: Image
    is_black_and_white: bool  # as it was scanned


class _Tiff(TiffImageFile):
    """Pillow refuses or inverts a 16-bit TIFF in which 0 is white, so it is told otherwise."""

    is_negative = False

    def _setup(self) -> None:
        tags = self.tag_v2
        zero_is_white = tags.get(PHOTOMETRIC_INTERPRETATION) == 0
        self.is_negative = zero_is_white and tags.get(BITSPERSAMPLE) == (16,)
        if self.is_negative:
            tags[PHOTOMETRIC_INTERPRETATION] = 1
        super()._setup()


def open_file(path: Path, name: str = "") -> ScanFile:
    """Check a file against the limits, and count its pages."""
    with explaining_errors():
        if not path.is_file():
            raise QuizgenError("There is no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise QuizgenError(f"It is larger than {MAX_BYTES // 10**9} GB. Scan smaller batches.")
        with path.open("rb") as file:
            format = _format_of(file.read(1024))
            if (pages := _count_pages(path, format)) > MAX_PAGES:
                raise QuizgenError(f"It has more than {MAX_PAGES:,} pages. Scan smaller batches.")
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            return ScanFile(path, name or path.name, digest, pages, format)


def page_of(file: ScanFile, number: int, long_side: int = LONG_SIDE) -> PagePicture:
    """One page of a file, with about `long_side` pixels or as many as it has."""
    with explaining_errors():
        if file.format != "pdf":
            with _open_picture(file.path, file.format, number) as picture:
                return _shrink(picture, long_side, upright=True)
        with _open_pdf_page(file.path, number) as page:
            images = list(page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
            for image in images:
                _check_size(*image.get_px_size())
            if len(images) == 1 and _is_whole_page(images[0], page):  # far quicker than drawing
                return _shrink(_decode(images[0]), long_side)
            grey = _render(page, long_side / max(page.get_size()))
            return PagePicture(grey, any(i.get_metadata().bits_per_pixel == 1 for i in images))


def pdf_page(path: Path, number: int, scale: float) -> Image:
    """Draw a page of a PDF, at `scale` pixels to a point."""
    with _open_pdf_page(path, number) as page:
        return _render(page, scale)


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Turn the errors of the libraries that read files into causes for the teacher."""
    damaged = "It is damaged. Scan it again."
    try:
        yield
    except Pillow.DecompressionBombError:
        most = f"{MAX_PIXELS // 10**6} million pixels"
        raise QuizgenError(f"It has more than {most} on a page. Scan at 300 dpi.") from None
    except UnidentifiedImageError:
        kinds = "PDF, TIFF, JPEG, PNG, HEIC or zip"
        raise QuizgenError(f"It is not a {kinds} file, or it is damaged.") from None
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
        said = "It is locked with a password. Save a copy without one." if locked else damaged
        raise QuizgenError(said) from None
    except PermissionError:
        raise QuizgenError("You do not have permission to read it.") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, RuntimeError):
        raise QuizgenError(damaged) from None


def _format_of(start: bytes) -> Format:
    if start.startswith(tuple(PREFIXES)):
        return "tiff"
    if pi_heif.is_supported(start):
        return "heif"
    return "pdf" if b"%PDF-" in start else "other"


def _count_pages(path: Path, format: Format) -> int:
    """Count the pages, but those of a TIFF no further than one past the limit."""
    if format == "pdf":
        with _PDFIUM, closing(pdfium.PdfDocument(path)) as pdf:
            return len(pdf)
    if format == "heif":
        return len(pi_heif.open_heif(path))
    if format == "tiff":
        with suppress(EOFError), _open_picture(path, format, MAX_PAGES + 1):
            return MAX_PAGES + 1
    with _open_picture(path, format) as picture:  # a phone's JPEG may hold previews too
        return picture.n_frames if isinstance(picture, _Tiff) else 1


@contextmanager
def _open_picture(path: Path, format: Format, number: int = 1) -> Iterator[Pillow.Image]:
    if format == "heif":
        photo = pi_heif.open_heif(path)[number - 1]
        _check_size(*photo.size)
        yield photo.to_pillow()
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of sizes, which we check, and of odd tags
        picture = _Tiff(path) if format == "tiff" else Pillow.open(path, "r", ["JPEG", "PNG"])
        with picture:
            picture.seek(number - 1)
            yield picture


def _shrink(picture: Pillow.Image, long_side: int, *, upright: bool = False) -> PagePicture:
    """Decode a picture to grey. With `upright`, it is turned as its camera says."""
    picture.draft("L", (long_side * 2 // 3,) * 2)
    _check_size(*picture.size)
    grey = _to_grey(picture)
    sample = grey.resize((500, 700), Pillow.Resampling.NEAREST)
    grey = grey.reduce(max(1, round(max(grey.size) / long_side)))
    grey = ImageOps.exif_transpose(grey) if upright else grey
    return PagePicture(np.asarray(grey), is_black_and_white=sample.getcolors(2) is not None)


def _to_grey(picture: Pillow.Image) -> Pillow.Image:
    if picture.mode.startswith("I"):  # 16 bits
        is_negative = isinstance(picture, _Tiff) and picture.is_negative
        grey = (np.asarray(picture) >> 8).astype(np.uint8)
        return Pillow.fromarray(~grey if is_negative else grey)
    if not picture.has_transparency_data:
        return picture.convert("L")
    clear = picture if picture.mode in ("RGBA", "LA") else picture.convert("LA")
    paper = Pillow.new("L", clear.size, 255)
    paper.paste(clear.convert("L"), mask=clear)
    return paper


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Pillow.DecompressionBombError


@contextmanager
def _open_pdf_page(path: Path, number: int) -> Iterator[pdfium.PdfPage]:
    with _PDFIUM, closing(pdfium.PdfDocument(path)) as pdf:
        pdf.init_forms()  # or what was typed into its fields is not drawn
        yield pdf[number - 1]


def _is_whole_page(image: pdfium.PdfImage, page: pdfium.PdfPage) -> bool:
    """Whether the page is just this image: upright, not stretched, and with nothing over it."""
    across, slant, tilt, down, _, _ = image.get_matrix().get()
    (width, height), kind = image.get_px_size(), image.get_metadata().colorspace
    return bool(
        pdfium_c.FPDFPage_CountObjects(page) == 1
        and not (pdfium_c.FPDFPage_GetAnnotCount(page) or page.get_rotation() or slant or tilt)
        and np.allclose((across, down), page.get_size(), 0.02)
        and np.isclose(across * height, down * width, 0.02)
        and kind in (pdfium_c.FPDF_COLORSPACE_DEVICEGRAY, pdfium_c.FPDF_COLORSPACE_DEVICERGB)
        and not pdfium_c.FPDFPageObj_HasTransparency(image)
    )


def _decode(image: pdfium.PdfImage) -> Pillow.Image:
    if image.get_filters() == ["DCTDecode"]:
        return Pillow.open(io.BytesIO(bytes(image.get_data())), formats=["JPEG"])
    return Pillow.Image.copy(image.get_bitmap().to_pil())  # so the bitmap is freed here


def _render(page: pdfium.PdfPage, scale: float) -> Image:
    """Draw a page with all that was added on a tablet."""
    with closing(page.render(scale, grayscale=True)) as bitmap:
        picture, places = bitmap.to_pil().copy(), bitmap.get_posconv(page)
        for text, corner in _undrawn_annotations(page):
            x, y = places.to_bitmap(*corner)
            ImageDraw.Draw(picture).text((x + 2 * scale, y), text, 0, font_size=12 * scale)
    return np.array(picture)


def _undrawn_annotations(page: pdfium.PdfPage) -> Iterator[tuple[str, tuple[float, float]]]:
    """The text and top left of sticky notes, and of whatever came with no drawing of itself."""
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        note, rect = pdfium_c.FPDFPage_GetAnnot(page, index), pdfium_c.FS_RECTF()
        kind, text = pdfium_c.FPDFAnnot_GetSubtype(note), (ctypes.c_ushort * 2000)()
        is_field = kind == pdfium_c.FPDF_ANNOT_WIDGET
        pdfium_c.FPDFAnnot_GetStringValue(note, b"V" if is_field else b"Contents", text, 4000)
        pdfium_c.FPDFAnnot_GetRect(note, rect)
        is_drawn = pdfium_c.FPDFAnnot_HasKey(note, b"AP") and kind != pdfium_c.FPDF_ANNOT_TEXT
        pdfium_c.FPDFPage_CloseAnnot(note)
        if not is_drawn and kind not in (pdfium_c.FPDF_ANNOT_LINK, pdfium_c.FPDF_ANNOT_POPUP):
            said = bytes(text).decode("utf-16-le", "replace").rstrip("\0")
            yield said if is_field else said or "???", (rect.left, max(rect.top, rect.bottom))
