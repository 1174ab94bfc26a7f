"""The pages of scanned files, and of our own PDFs, as grey pictures."""

import hashlib
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from quizgen.errors import QuizgenError
from quizgen.scanning.pictures import Image

MAX_BYTES = 4_000_000_000
MAX_PAGES = 20_000
MAX_PIXELS = 80_000_000  # A3 at 600 dpi has 70 million
LONG_SIDE = 2600  # pixels; a page that is much larger is scaled down

_PDFIUM = threading.Lock()  # it must never run in two threads


class ScanFile(NamedTuple):
    path: Path
    digest: str
    pages: int
    is_pdf: bool


def open_file(path: Path) -> ScanFile:
    with _explained():
        if not path.is_file():
            raise QuizgenError("There is no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise QuizgenError(f"It is larger than {MAX_BYTES // 10**9} GB. Scan smaller batches.")
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
            if is_pdf:
                with _PDFIUM, closing(pdfium.PdfDocument(path)) as pdf:
                    pages = len(pdf)
            else:
                with _picture(path) as picture:  # a phone's JPEG may hold previews too
                    pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
            if pages > MAX_PAGES:
                raise QuizgenError(f"It has more than {MAX_PAGES:,} pages. Scan smaller batches.")
            file.seek(0)
            return ScanFile(path, hashlib.file_digest(file, "sha256").hexdigest(), pages, is_pdf)


def page_of(file: ScanFile, number: int) -> Image:
    with _explained():
        if file.is_pdf:
            return pdf_page(file.path, number)
        with _picture(file.path, number) as opened:
            picture = _grey(opened).reduce(max(1, round(max(opened.size) / LONG_SIDE)))
        return np.asarray(ImageOps.exif_transpose(picture))


def _grey(picture: Pillow.Image) -> Pillow.Image:
    if picture.mode.startswith("I"):  # 16 bits
        return Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("L")
    clear = picture if picture.mode in ("RGBA", "LA") else picture.convert("LA")
    paper = Pillow.new("L", clear.size, 255)
    paper.paste(clear.convert("L"), mask=clear)
    return paper


def pdf_page(path: Path, number: int, scale: float | None = None) -> Image:
    """At `scale` pixels to a point or, without one, at a size that suits any scan."""
    with _PDFIUM, closing(pdfium.PdfDocument(path)) as pdf:
        page = pdf[number - 1]
        for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            _check_size(*picture.get_px_size())
        bitmap = page.render(scale or LONG_SIDE / max(page.get_size()), grayscale=True)
        return np.array(bitmap.to_pil())


@contextmanager
def _picture(path: Path, number: int = 1) -> Iterator[Pillow.Image]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of sizes, which we check, and of odd tags
        with Pillow.open(path, formats=["JPEG", "PNG", "TIFF"]) as picture:
            picture.seek(number - 1)
            picture.draft("L", (LONG_SIDE * 2 // 3,) * 2)
            _check_size(*picture.size)
            yield picture


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Pillow.DecompressionBombError


@contextmanager
def _explained() -> Iterator[None]:
    damaged = "It is damaged. Scan it again."
    try:
        yield
    except Pillow.DecompressionBombError:
        most = f"{MAX_PIXELS // 10**6} million pixels"
        raise QuizgenError(f"It has more than {most} on a page. Scan at 300 dpi.") from None
    except UnidentifiedImageError:
        raise QuizgenError("It is not a PDF, TIFF, JPEG or PNG file, or it is damaged.") from None
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        said = "It is locked with a password. Save a copy without one." if locked else damaged
        raise QuizgenError(said) from None
    except PermissionError:
        raise QuizgenError("You do not have permission to read it.") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError):  # all Pillow's
        raise QuizgenError(damaged) from None
