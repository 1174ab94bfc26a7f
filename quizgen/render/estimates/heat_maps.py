"""A heat map or a grid as a table of shaded cells, which both LaTeX and Word let one edit."""

from itertools import chain
from typing import NamedTuple

from quizgen.problem.model import Figure, shown_cells
from quizgen.render.estimates.measures import text_width
from quizgen.render.svg.figures import SHADE_ALONE, SHADE_UNDER_NUMBERS

_STEPS = 5  # in the scale


class Shaded(NamedTuple):
    text: str
    grey: int  # per cent of black


class HeatMap(NamedTuple):
    """Lengths are in ems."""

    rows: list[list[Shaded]]
    side: float  # for the rows' labels
    cell: float
    upright: bool  # the columns' labels are turned, being too wide
    scale: list[Shaded]  # where the cells show no numbers; its two ends have text


def heat_map(figure: Figure, room: float) -> HeatMap:
    numbered = figure.numbers or figure.kind != "heatmap"
    values = list(chain(*figure.values))
    low, high = min(0, *values), max(values)
    darkest = 100 * (SHADE_UNDER_NUMBERS if numbered else SHADE_ALONE)
    per_unit = darkest / (high - low) if high > low else 0
    rows = [
        [
            Shaded(text if numbered else "", round((value - low) * per_unit))
            for text, value in zip(texts, row, strict=True)
        ]
        for texts, row in zip(shown_cells(figure.printed), figure.values, strict=True)
    ]
    side = max(map(text_width, (figure.row_title, *figure.row_labels))) + 1
    cell = max(2, *(text_width(shaded.text) + 0.6 for shaded in chain(*rows)))
    labels = max(map(text_width, ("", *figure.column_labels))) + 0.8
    if side + labels * len(rows[0]) <= room:
        cell = max(cell, labels)
    ends = {0: low, _STEPS - 1: high}
    scale = [
        Shaded(f"{ends[step]:.2g}" if step in ends else "", round(darkest * step / (_STEPS - 1)))
        for step in range(0 if numbered else _STEPS)
    ]
    return HeatMap(rows, side, cell, labels > cell, scale)
