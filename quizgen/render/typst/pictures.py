"""Pictures in the forms that pdflatex and Word can place. Neither takes an SVG."""

from functools import lru_cache
from typing import Literal

from quizgen.render.page.blocks import Picture
from quizgen.render.typst.compiler import compiled
from quizgen.render.typst.values import call

Drawn = Literal["pdf", "png"]

_PIXELS_PER_INCH = 180  # of a picture that is drawn 10 inches long, and placed smaller


def placeable(picture: Picture, svg_as: Drawn) -> tuple[bytes, str]:
    """Return the picture's bytes, and the suffix of a file that holds them."""
    if picture.type == "svg":
        return drawn(picture.data, picture.height / picture.width, svg_as), svg_as
    return picture.data, "jpg" if picture.type == "jpeg" else "png"


@lru_cache(maxsize=16)
def drawn(svg: bytes, height_per_width: float, form: Drawn) -> bytes:
    """Return an SVG as a PDF of one page or as a PNG."""
    document = call("lone-picture", height_per_width)
    return compiled(document, {"picture.svg": svg}, format=form, ppi=_PIXELS_PER_INCH)
