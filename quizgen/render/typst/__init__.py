"""A page as a PDF, by Typst, which is quick and needs nothing from the system.

`writer` turns blocks into calls to templates/typst/, with `lines` for what is in them.
`values` keeps users' text apart from code, and `compiler` runs Typst.
"""

from functools import lru_cache
from typing import Literal

from quizgen.render.page.blocks import Page, Picture
from quizgen.render.page.warnings import warn
from quizgen.render.typst.compiler import compiled, forget, lacking
from quizgen.render.typst.values import call
from quizgen.render.typst.writer import TypstWriter

Drawn = Literal["pdf", "png"]

_PIXELS_PER_INCH = 180  # of a picture that is drawn 10 inches long, and placed smaller


def typst_pdf(page: Page) -> bytes:
    """Write a tagged PDF, with a link on each blank line and on each box that is scanned."""
    writer = TypstWriter(page)
    document = writer.document()
    for char in lacking(document):
        warn(f'No installed font has "{char}" (U+{ord(char):04X}), so it prints as an empty box.')
    data = compiled(document, writer.files, pdf_tags=page.tagged)
    forget()
    return data


def blank_pdf(paper: str, wording: str) -> bytes:
    """Write a PDF of one page that holds only `wording`."""
    return compiled(call("blank-page", paper, wording))


def placeable(picture: Picture, svg_as: Drawn) -> tuple[bytes, str]:
    """Return the picture's bytes and suffix for pdflatex or Word, neither of which takes an SVG."""
    if picture.type == "svg":
        return drawn(picture.data, picture.height / picture.width, svg_as), svg_as
    return picture.data, "jpg" if picture.type == "jpeg" else "png"


@lru_cache(maxsize=16)
def drawn(svg: bytes, height_per_width: float, form: Drawn) -> bytes:
    """Return an SVG as a PDF of one page or as a PNG."""
    document = call("lone-picture", height_per_width)
    return compiled(document, {"picture.svg": svg}, format=form, ppi=_PIXELS_PER_INCH)
