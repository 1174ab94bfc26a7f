"""What a formula shows once WeasyPrint has made a PDF of it."""

import os
from typing import NamedTuple

import pypdfium2
import pytest

from quizgen.assets import TEMPLATES
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.typst import drawn_formula
from quizgen.render.weasy.engine import _weasyprint
from tests.render.written import typeset

weasyprint = _weasyprint()  # as the product loads it, which leaves Pillow strict
pytestmark = pytest.mark.skipif(os.name == "nt" and not weasyprint, reason="needs Pango")

SIZE = 18  # points


class Char(NamedTuple):
    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self):
        return (self.bottom + self.top) / 2


@pytest.fixture(scope="module")
def printed():
    """The visible characters of some HTML, in large print on a page `width` wide."""
    fonts = _weasyprint().text.fonts.FontConfiguration()
    css = weasyprint.CSS(TEMPLATES / "css" / "maths-print.css", font_config=fonts)

    def read(html, width="170mm"):
        style = f"@page{{size:{width} 500mm;margin:0}}body{{margin:0;font:{SIZE}pt 'Quiz Text'}}"
        page = weasyprint.HTML(string=f"<style>{style}</style><p>{html}</p>")
        with pypdfium2.PdfDocument(page.write_pdf(stylesheets=[css], font_config=fonts)) as pdf:
            text = pdf[0].get_textpage()
            chars = [
                Char(chr(pypdfium2.raw.FPDFText_GetUnicode(text, n)), *text.get_charbox(n))
                for n in range(text.count_chars())
            ]
        return [char for char in chars if not char.text.isspace()]

    return read


def only(chars, text):
    return [char for char in chars if char.text == text]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"S = \frac{QK^\top}{\sqrt{d_k}}", "S=QK⊤⁄√dk"),
        (r"\operatorname{softmax}\left(\dfrac{2}{7}\right)", "softmax(2⁄7)"),
        (r"10000^{2i/d_{\text{model}}} \approx 1{,}050", "100002i/dmodel≈1,050"),
        (r"\begin{bmatrix}-\frac{2}{7} & -\infty \\ 2\ln 2 & 0\end{bmatrix}", "[−2/7−∞2ln20]"),
    ],
)
def test_maths_can_be_copied_as_text(printed, tex, text):
    assert "".join(char.text for char in printed(typeset(tex))) == text


@pytest.mark.parametrize("bold", [False, True])
def test_a_column_meets_at_the_decimal_point(printed, bold):
    tex = r"\begin{bmatrix}1 & -2.5 \\ -100 & {33.125} \\ 7 & 0.75\end{bmatrix}"
    points = [char.left for char in only(printed(typeset(tex, bold=bold)), ".")]
    assert points == pytest.approx([points[0]] * 3, abs=0.03 * SIZE)


@pytest.mark.parametrize("rows", [1, 2, 5, 40])
def test_brackets_hold_every_row_and_centre_on_the_axis(printed, rows):
    chars = printed(typeset(r"= \begin{bmatrix}" + r"8 \\" * rows + r"\end{bmatrix}"))
    [equals], [bracket], eights = only(chars, "="), only(chars, "["), only(chars, "8")
    assert len(eights) == rows
    slack = (bracket.top - bracket.bottom) / 64  # PDFium overstates the top of a glyph
    assert 0 < bracket.top - eights[0].top < 0.5 * SIZE + slack
    assert 0 < eights[-1].bottom - bracket.bottom < 0.5 * SIZE
    assert bracket.middle == pytest.approx(equals.middle, abs=0.05 * SIZE + slack / 2)


def test_scripts_and_limits_stack(printed):
    chars = {char.text: char for char in printed(typeset(r"W_i^Q \sum_k^n", display=True))}
    assert chars["i"].top < chars["Q"].bottom
    assert chars["i"].left < chars["Q"].left < chars["i"].right + 0.1 * SIZE
    assert chars["k"].top < chars["∑"].bottom < chars["∑"].top < chars["n"].bottom


@pytest.mark.parametrize("tex", ["x = {-3}", "x = -3", "{3} + {(-3)}", "x, -3"])
def test_a_sign_sits_close_to_its_number_but_a_subtraction_does_not(printed, tex):
    def gap(tex):
        *_, minus, three = (char for char in printed(typeset(tex)) if char.text != ")")
        return (three.left - minus.right) / SIZE

    assert gap("{2} - {3}") - gap(tex) == pytest.approx(4 / 18, abs=0.02)


@pytest.mark.parametrize(
    "tex",
    [
        "s = {" + " + ".join(["(-2)(3)"] * 20) + "} = -120",
        r" \qquad ".join([r"Q = \begin{bmatrix}-1 & 2 & -3 \\ 4 & -5 & 6\end{bmatrix}"] * 5),
        " = ".join([r"\frac{e^{1.5}}{e^{1.5} + e_1^{-2} + \sqrt{2}}"] * 9),
    ],
)
def test_a_long_formula_wraps_inside_the_page(printed, tex):
    chars = printed(typeset(tex, display=True))
    assert len(only(chars, "=")) == tex.count("=")
    assert max(char.right for char in chars) <= 170 / 25.4 * 72


def test_a_short_formula_moves_to_the_next_line_whole(printed):
    chars = printed("some words here " + typeset(r"a_1 = b + \frac{1}{2} = c"), width="65mm")
    [word], [a], [c] = only(chars, "w"), only(chars, "a"), only(chars, "c")
    assert a.bottom == pytest.approx(c.bottom, abs=0.5)
    assert a.top < word.bottom


@pytest.mark.parametrize(("brace", "side"), [(r"\underbrace{a}_n", -1), (r"\overbrace{a}^n", 1)])
def test_a_drawn_formula_hangs_from_the_baseline_on_the_side_of_its_brace(brace, side):
    picture, depth = drawn_formula(brace, MathsStyle())
    above, below = picture.height - depth - 0.25, depth - 0.25  # less the margins
    bare, braced = (above, below)[::-side]
    assert bare == pytest.approx(0.44 if side < 0 else 0.01, abs=0.02)  # the letter's own extent
    assert braced > 1
