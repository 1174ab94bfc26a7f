"""A heat map, grid or plot as SVG.

Lengths are in tenths of an em, and all lettering is one em high, so a figure scales with the
text around it. Ink is the text's colour, so it suits a dark screen and a photocopier alike.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from markupsafe import Markup

from quizgen.problem.model import Figure, shown_cells
from quizgen.templating import render

EM = 10
PLOT_WIDTH, PLOT_HEIGHT = 265, 100  # as wide as a large-print page allows
# How strong the strongest shade is. Numbers must stay legible on it.
SHADE_UNDER_NUMBERS, SHADE_ALONE = 0.38, 0.63
MOST_MARKERS = 12  # on one curve


def figure_html(figure: Figure, width: float) -> Markup:
    """Write a figure element with its caption. The drawing is `width` ems of body text wide."""
    svg = _svg(figure, alone=False, zoom=width / figure_width(figure))
    return render("figures/figure.html", figure=figure, svg=svg)


def figure_svg(figure: Figure) -> str:
    """Return the text of a stand-alone SVG file, black on white and without the caption."""
    return str(_svg(figure, alone=True))


def figure_width(figure: Figure) -> float:
    """Return the ems of body text that it takes when its lettering is 0.91 em."""
    places = _plot(figure) if figure.kind == "lines" else cell_layout(figure)
    return float(round(0.91 * places["width"] / EM, 2))


def svg_size(svg: str) -> tuple[float, float]:
    """Return the width and height of a drawing, in its own units."""
    width, height = re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0]
    return float(width), float(height)


def ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Return round, evenly spaced values that reach from `low` or below to `high` or above."""
    if high - low <= 1e-9 * max(abs(low), abs(high)) or high - low < 1e-300:
        low, high = low - max(1, abs(low) / 2), high + max(1, abs(high) / 2)
    least = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= least * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [float(f"{index * step:.12g}") for index in range(first, last + 1)]


def _svg(figure: Figure, *, alone: bool, zoom: float = 1) -> Markup:
    name, places = ("lines", _plot) if figure.kind == "lines" else ("cells", cell_layout)
    return render(
        f"figures/{name}.svg",
        figure=figure,
        alt=figure.alt,
        alone=alone,
        zoom=zoom,
        **places(figure),
    )


def text_width(*texts: str) -> float:
    """Return room enough for the widest of the texts."""
    return max((sum(map(_letter_width, text)) for text in texts), default=0)


def _letter_width(letter: str) -> float:
    if letter in "mwMW∞" or unicodedata.east_asian_width(letter) == "W":
        return EM
    if letter in " .,:;'ijl":
        return 3
    return 8 if letter.isupper() or letter in "−+=" else 5.5


def cell_layout(figure: Figure, room: float = PLOT_WIDTH) -> dict[str, Any]:
    """Return where things go in a heat map or grid. LaTeX and Word make a table of the same."""
    numbered = figure.numbers or figure.kind != "heatmap"
    texts = shown_cells(figure.printed)
    cell = max(20, text_width(*chain(*texts)) + 6 if numbered else 0)
    columns, labels = len(texts[0]), text_width(*figure.column_labels) + 4
    left = text_width(*figure.row_labels) + 6 + (15 if figure.row_title else 0)
    if left + labels * columns <= room:
        cell = max(cell, labels)
    upright = labels > cell
    top = (15 if figure.column_title else 0) + (labels + 2 if upright else 15)
    right, bottom = left + cell * columns, top + 20 * len(texts)

    values = list(chain(*figure.values))
    low, high = min(0, *values), max(values)
    strongest = SHADE_UNDER_NUMBERS if numbered else SHADE_ALONE
    per_unit = strongest / (high - low) if high > low else 0
    scale = [] if numbered else [_label(low, 2), _label(high, 2)]
    middle = max((left + right) / 2, text_width(figure.column_title) / 2)
    return {
        "width": max(right + 1, middle + text_width(figure.column_title) / 2, 130 if scale else 0),
        "height": max(bottom + (22 if scale else 1), text_width(figure.row_title) + top),
        "left": left,
        "side": max(left, text_width(figure.row_title) + EM),
        "top": top,
        "bottom": bottom,
        "middle": middle,
        "row_title_y": max(bottom - top, text_width(figure.row_title)) / 2 + top,
        "cell": cell,
        "upright": upright,
        "texts": texts if numbered else [],
        "shades": [[round((value - low) * per_unit, 3) for value in row] for row in figure.values],
        "scale": scale,
        "strongest": strongest,
    }


def _plot(figure: Figure) -> dict[str, Any]:
    """Return where things go in a plot of curves."""
    xs = figure.x or tuple(range(len(figure.values[0])))
    values = list(chain(*figure.values))
    low, high = min(values), max(values)
    y_ticks = ticks(0 if 0 < low < high / 2 else low, high)
    x_ticks = _x_ticks(xs)
    x_low, x_high = min(*xs, *x_ticks), max(*xs, *x_ticks)
    left = text_width(*map(_label, y_ticks)) + 7
    right = PLOT_WIDTH - text_width(_label(x_ticks[-1])) / 2 - 3
    top = 22 if figure.row_title else 7
    bottom = top + PLOT_HEIGHT

    def across(x: float) -> float:
        return round(left + (x - x_low) / (x_high - x_low) * (right - left), 1)

    def down(y: float) -> float:
        return round(bottom - (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]) * PLOT_HEIGHT, 1)

    legend = _legend(figure.row_labels, left, bottom + (42 if figure.column_title else 28))
    return {
        "width": PLOT_WIDTH,
        "height": max([bottom + 26, *(y for _, _, y in legend)]) + 7,
        "left": left,
        "right": right,
        "top": top,
        "bottom": bottom,
        "x_ticks": [(across(x), _label(x)) for x in x_ticks],
        "y_ticks": [(down(y), _label(y)) for y in y_ticks],
        "curves": [
            [(across(x), down(y)) for x, y in zip(xs, row, strict=True)] for row in figure.values
        ],
        "few_points": len(xs) <= MOST_MARKERS,
        "legend": legend,
    }


def _x_ticks(xs: Sequence[float]) -> list[float]:
    """Return the points themselves if they are few and well apart, or else round values."""
    points = sorted(set(xs))
    gaps = [after - before for before, after in pairwise(points)]
    short = all(len(_label(point)) <= 4 for point in points)
    if gaps and short and min(gaps) >= (points[-1] - points[0]) / 10:
        return points
    return ticks(points[0], points[-1])


def _legend(names: Sequence[str], left: float, y: float) -> list[tuple[str, float, float]]:
    """Return each curve's name and place, in as many rows as it takes."""
    placed, x = [], left
    for name in names:
        width = 32 + text_width(name)
        if x + width > PLOT_WIDTH and x > left:
            x, y = left, y + 14
        placed.append((name, x, y))
        x += width + 10
    return placed


def _label(value: float, digits: int = 10) -> str:
    return f"{float(f'{value:.{digits}g}') + 0:.10g}".replace("-", "−")
