"""Measure a formula and cut it into lines, since neither LaTeX nor LibreOffice breaks a display."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quizgen.render.maths.boxes import BeyondTypesetter
from quizgen.render.maths.layout import Style, lay_out
from quizgen.render.maths.spacing import Break, Item, pieces, spaced
from quizgen.render.maths.tables import right_margins
from quizgen.render.maths.tree import Node, Row, Space, Table

_UNMEASURED = 1.0  # em, for a sign that the bundled fonts lack


class Size(NamedTuple):
    """In ems."""

    width: float
    height: float


def size(node: Node, *, display: bool = True) -> Size:
    try:
        box = lay_out(node, Style(display))
    except BeyondTypesetter:
        return Size(_UNMEASURED, _UNMEASURED)
    return Size(box.width, box.height + box.depth)


def lines(formula: Row, room: float) -> list[Row]:
    """A displayed formula in lines of at most `room` ems, as far as it has places to break."""
    items = spaced(formula.items)
    widths = [size(item.node).width for item in items]
    if sum(widths) + sum(item.gap for item in items) <= room:
        return [formula]
    rows: list[list[Item]] = []
    used = 0.0
    for span in pieces(items, widths):
        needed = sum(widths[n] + items[n].gap for n in span)
        if not rows or used + needed - items[span[-1]].gap > room:
            rows.append([])
            used = 0
        rows[-1] += items[span.start : span.stop]
        used += needed
    return [Row(tuple(_nodes(row))) for row in rows]


def _nodes(items: Sequence[Item]) -> Iterator[Node]:
    for item in items:
        yield item.node
        if item.after == Break.QUAD and item is not items[-1]:
            yield Space(int(item.gap))


def alignment(table: Table) -> str:
    """l, c or r for each column. A matrix of numbers is flush right, so that its digits line up."""
    numeric = table.form == "matrix" and all(map(right_margins, zip(*table.rows, strict=True)))
    return "r" * len(table.align) if numeric else table.align
