"""TeX in, and a formula in every format out.

`parser` turns TeX into a `tree`, which `mathml`, `typst`, `latex`, `omml`, `text` and `speech`
write. For WeasyPrint, `layout` places it in `boxes` and `spans` writes those as HTML, with
`drawing` as the fallback. A page needs maths-screen.css for MathML, and maths-print.css for spans.
"""

import math
import re
import unicodedata
from functools import lru_cache

from markupsafe import Markup

from quizgen.render.maths.boxes import BeyondTypesetter, metrics
from quizgen.render.maths.drawing import formula_svg
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.maths.mathml import formula_mathml
from quizgen.render.maths.parser import parse
from quizgen.render.maths.spans import formula_html

__all__ = ["mathml", "missing_glyphs", "typeset"]

_PLAIN = re.compile("[ -~]+")
_MAX_CACHED = 1000  # characters of TeX; longer formulas seldom repeat, and would fill memory


def mathml(tex: str, *, display: bool = False) -> Markup:
    """Write one <math> element, for browsers and screen readers."""
    write = _mathml if len(tex) <= _MAX_CACHED else _mathml.__wrapped__
    return write(tex, display)


def typeset(
    tex: str,
    *,
    display: bool = False,
    bold: bool = False,
    large: bool = False,
    room: tuple[float, float] = (math.inf, math.inf),
) -> Markup:
    """Write inline HTML for print, shrunk if it is wider or taller than `room`, in ems.

    `display` gives full-size fractions and limits; it does not centre. With `large`, nothing in
    the formula is smaller than the text around it.
    """
    write = _typeset if len(tex) <= _MAX_CACHED else _typeset.__wrapped__
    return write(tex, MathsStyle(display, bold, large), room)


def missing_glyphs(text: str) -> set[str]:
    """Return the visible characters of `text` that the bundled text fonts lack."""
    known = metrics()["faces"]["text-regular"]
    unusual = set(_PLAIN.sub("", unicodedata.normalize("NFC", text))).difference(known)
    return {char for char in unusual if not char.isspace() and unicodedata.category(char) != "Cf"}


@lru_cache(maxsize=4096)
def _mathml(tex: str, display: bool) -> Markup:
    return Markup(formula_mathml(parse(tex), display))


@lru_cache(maxsize=4096)
def _typeset(tex: str, style: MathsStyle, room: tuple[float, float]) -> Markup:
    row = parse(tex)
    try:
        return Markup(formula_html(row, style, *room))
    except BeyondTypesetter:  # the style sheet keeps a picture within the page
        return Markup(formula_svg(tex, formula_mathml(row, style.display)))
