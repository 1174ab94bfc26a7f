"""Draw a formula as SVG, for the rare TeX that the typesetter cannot set as text."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any
from xml.etree import ElementTree

from quizgen.problem.findings import Unsound

_MAX_WORK = 10_000
_SIZE = 24
_ENCLOSURES = {"m-overline": "top", "m-underline": "bottom", "m-boxed": "box"}


def formula_svg(tex: str, mathml: str) -> str:
    root = ElementTree.fromstring(mathml.replace("\u2061", ""))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if notation := _ENCLOSURES.get(element.get("class", "")):  # browsers draw these with CSS
            element.tag, element.attrib = "menclose", {"notation": notation}
    if _work(root) > _MAX_WORK:
        raise Unsound(
            f'In the TeX "{tex[:80]}": a brace or rare character means that it is drawn as a '
            "picture, and it is too large for that. Put that part in a formula of its own.",
            "render",
        )
    with _ziamath() as math:
        formula = math(ElementTree.tostring(root, encoding="unicode"), size=_SIZE)
        svg = formula.svgxml()
    for char in "".join(root.itertext()):
        if not char.isspace() and not formula.font.glyphindex(char):
            raise Unsound(
                f'In the TeX "{tex[:80]}": the maths fonts have no "{char}" (U+{ord(char):04X}). '
                "Move it out of the formula.",
                "glyph",
            )
    _, top, width, height = (float(edge) / _SIZE for edge in svg.attrib["viewBox"].split())
    paths = "".join(ElementTree.tostring(shape, encoding="unicode") for shape in svg)
    return (
        f'<svg role="img" aria-label="{escape(tex)}" viewBox="{svg.attrib["viewBox"]}" '
        f'style="width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em">'
        f"{paths}</svg>"
    )


@contextmanager
def _ziamath() -> Iterator[Any]:
    """Lend ziamath's class of formulas. Unless the root logger has a handler, it would add one."""
    logging.root.addHandler(handler := logging.NullHandler())
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from ziamath.config import config
        from ziamath.zmath import Math
    usual, config.svg2 = config.svg2, False  # plain paths, with no ids to clash on a page
    try:
        yield Math
    finally:
        config.svg2 = usual
        logging.root.removeHandler(handler)


def _work(element: ElementTree.Element) -> int:
    """Estimate ziamath's work: it lays out tables, and what is beside a sign, repeatedly."""
    signs = {sign.get("stretchy") for sign in element.findall("mo")}
    passes = 8 if "true" in signs else 4 if element.tag == "mtable" else 2 if signs else 1
    return len(element.text or " ") + passes * sum(map(_work, element))
