"""A page as a PDF, by Typst, which is quick and needs nothing from the system.

`writer` turns blocks into calls to templates/typst/, with `lines` for what is in them.
`values` keeps users' text apart from code, and `compiler` runs Typst.
"""

from functools import lru_cache
from typing import Literal

from quizgen.problem.findings import Unsound
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.maths.parser import parse
from quizgen.render.maths.speech import spoken
from quizgen.render.page.blocks import Page, Picture
from quizgen.render.page.warnings import warn
from quizgen.render.svg.figures import svg_size
from quizgen.render.typst.compiler import compiled, forget, lacking
from quizgen.render.typst.lines import equation
from quizgen.render.typst.values import call
from quizgen.render.typst.writer import TypstWriter

Drawn = Literal["pdf", "png"]

_PIXELS_PER_INCH = 180  # of a picture that is drawn 10 inches long, and placed smaller
_EM = 11  # points, in a formula that is drawn alone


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


def drawn_formula(tex: str, style: MathsStyle) -> tuple[Picture, float]:
    """Return a formula as an SVG, and the ems that it reaches below its baseline."""
    for char in lacking(tex, all_fonts=False):
        raise Unsound(
            f'In the TeX "{tex[:80]}": the maths fonts have no "{char}" (U+{ord(char):04X}). '
            "Move it out of the formula.",
            "glyph",
        )
    row = parse(tex)
    pages = (call("lone-formula", equation(row, style), _EM, cut) for cut in (False, True))
    svg, upper = (compiled(page, all_fonts=False, format="svg") for page in pages)
    (width, height), (_, above) = svg_size(svg.decode()), svg_size(upper.decode())
    return Picture(svg, "svg", spoken(row), width / _EM, height / _EM), (height - above) / _EM
