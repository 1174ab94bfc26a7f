"""Figures as SVG and as tables."""

from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.render.svg.figures import figure_html, figure_svg, ticks
from tests.render.samples import FIGURES, figure


def elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0, 1.12, [0, 0.2, 0.4, 0.6, 0.8, 1, 1.2]),
        (-1, 1, [-1, -0.5, 0, 0.5, 1]),
        (0, 63, [0, 20, 40, 60, 80]),
        (1, 1, [0, 0.5, 1, 1.5, 2]),
    ],
)
def test_ticks_are_round(low, high, expected):
    assert ticks(low, high) == expected


@given(st.floats(-1e9, 1e9), st.floats(0, 1e9))
def test_a_few_ticks_cover_any_range(low, span):
    found = ticks(low, low + span)
    assert 2 <= len(set(found)) <= 8
    slack = 1e-8 * (found[-1] - found[0])
    assert found[0] - slack <= low <= low + span <= found[-1] + slack


@pytest.mark.parametrize("name", FIGURES.figures)
def test_every_kind_is_a_file_with_its_text_alternative(name):
    nasty = FIGURES.figures[name].model_copy(update={"alt": "<a> & b", "column_title": "<i>"})
    assert elements(figure_svg(nasty), "title")[0].text == "<a> & b"
    assert "<i>" in [text.text for text in elements(figure_svg(nasty), "text")]
    assert "&lt;a&gt; &amp; b" in figure_html(nasty, 20)


def test_a_heat_map_is_shaded_in_proportion_and_may_hide_its_numbers():
    svg = figure_svg(figure("heatmap", "0.00 0.37; 0.74 0.74", numbers=False))
    shades = [float(cell.get("fill-opacity")) for cell in elements(svg, "rect")[1:5]]
    assert shades == [0, 0.315, 0.63, 0.63]
    assert "0.37" not in [text.text for text in elements(svg, "text")]


def test_points_lie_on_their_ticks_and_curves_differ_in_grey():
    svg = figure_svg(figure("lines", "0 2; 1 1; 2 0", x=(10, 20), column_labels=()))
    curves = [path for path in elements(svg, "path") if path.get("stroke-dasharray")][:3]
    assert len({curve.get("stroke-dasharray") for curve in curves}) == 3
    labels = {text.text: text for text in elements(svg, "text")}
    x, y = map(float, curves[0].get("d").split()[2:])
    assert x == float(labels["20"].get("x"))
    assert y == pytest.approx(float(labels["2"].get("y")), abs=4)
