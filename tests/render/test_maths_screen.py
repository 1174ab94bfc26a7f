"""What MathML says to a screen reader, and how Chromium lays it out."""

from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont

from quizgen.assets import TEMPLATES
from quizgen.render.maths import symbols
from tests.render.written import mathml


def tokens(tex):
    elements = ElementTree.fromstring(mathml(tex)).iter()
    return [
        f"{element.tag.partition('}')[2]}:{element.text}" for element in elements if element.text
    ]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("x = {-3.5}", "mi:x mo:= mo:− mn:3.5"),
        ("1{,}050{,}624", "mn:1,050,624"),
        (r"x^23 \frac12", "mi:x mn:2 mn:3 mn:1 mn:2"),
        (r"\ln 2", "mi:ln mo:\u2061 mn:2"),
        (r"\mathbf{x1}\mathbb{RE}\mathcal{N}\mathrm{Var}", "mi:𝐱 mn:𝟏 mi:ℝ mi:𝔼 mi:𝒩 mi:Var"),
    ],
)
def test_tokens_say_what_they_are(tex, expected):
    assert tokens(tex) == expected.split()


def test_the_screen_font_has_every_symbol_and_its_math_table():
    with TTFont(TEMPLATES / "fonts" / "QuizMathML-Regular.woff2") as font:
        assert "MATH" in font
        assert {c for c in [*symbols.KINDS, *"𝑥ℎ𝜃𝐱ℝ𝒩"] if ord(c) not in font.getBestCmap()} == set()


def test_the_fonts_that_a_page_embeds_stay_small():
    assert 0 < sum(font.stat().st_size for font in TEMPLATES.glob("fonts/*.woff2")) < 300_000


def test_chromium_aligns_columns_stretches_brackets_and_wraps_on_a_phone(browser, tmp_path):
    matrix = mathml(r"\begin{bmatrix}-2.5 \\ 133.125 \\ 7\end{bmatrix}")
    long = mathml("s = " + " + ".join(["(-2)(3)"] * 20), display=True)
    css = (TEMPLATES / "css" / "maths-screen.css").as_uri()
    path = tmp_path / "page.html"
    path.write_text(
        f'<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="{css}">{matrix}{long}',
        encoding="utf-8",
    )
    page = browser.new_page(viewport={"width": 320, "height": 600})
    page.goto(path.as_uri())
    page.evaluate("document.fonts.ready")
    cells = [cell.bounding_box() for cell in page.locator("mtd mn").all()]
    bracket = page.locator("mo[form=prefix]").bounding_box()
    width = page.evaluate("document.documentElement.scrollWidth")
    page.close()
    digit = 8  # pixels: half an em
    points = [cell["x"] + digit * whole for cell, whole in zip(cells, (1, 3, 1), strict=True)]
    assert points == pytest.approx([points[0]] * 3, abs=1)
    assert bracket["height"] >= cells[-1]["y"] + cells[-1]["height"] - cells[0]["y"]
    assert width == 320
