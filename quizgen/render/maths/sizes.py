"""The size of a formula in ems: measured from the fonts, or guessed, which is much quicker."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import assert_never

from quizgen.render.maths import tree
from quizgen.render.maths.boxes import BeyondTypesetter, Box
from quizgen.render.maths.layout import MathsStyle, lay_out
from quizgen.render.maths.parser import parse
from quizgen.render.maths.spacing import Break, SpacedNode, pieces, spaced

_DISPLAYED = MathsStyle(display=True)


def measure(node: tree.Node, style: MathsStyle = _DISPLAYED, unknown: float = 1) -> Box:
    """Lay `node` out for its size. What the bundled fonts cannot set counts as `unknown` ems."""
    try:
        return lay_out(node, style)
    except BeyondTypesetter:
        return Box(unknown, unknown)


def guess_width(node: tree.Node) -> float:
    match node:
        case tree.Symbol():
            if node.kind in ("bin", "rel"):
                return 1.2
            narrow = node.font == "regular" or node.text[:1].isdigit() or node.kind != "ord"
            return len(node.text) * (0.5 if narrow else 0.65)
        case tree.Space():
            return node.width
        case tree.Row():
            return sum(map(guess_width, node.items))
        case tree.Scripts(base, below, above):
            return guess_width(base) + 0.8 * max(guess_width(s) if s else 0 for s in (below, above))
        case tree.Fraction(top, bottom, _):
            return max(guess_width(top), guess_width(bottom)) + 0.2
        case tree.Root() | tree.Fenced():
            return guess_width(node.body) + 1
        case tree.Accent() | tree.Decorated():
            return guess_width(node.body)
        case tree.Table(numbers=numbers) if numbers:
            columns = zip(*numbers, strict=True)
            return sum(max([0.5 * len(x) + 0.7 * ("−" in x) for x in xs]) + 0.9 for xs in columns)
        case tree.Table():
            return sum(max(map(guess_width, cells)) + 0.9 for cells in zip(*node.rows, strict=True))
    assert_never(node)


def guess_height(tex: str) -> float:
    """Return a height on the high side: matrices side by side count as if they were stacked."""
    return 1.4 * (1 + tex.count("\\\\")) + 0.5 * tex.count("frac")


@lru_cache(maxsize=256)
def split_lines(tex: str, room: float) -> list[tree.Row]:
    """Cut a displayed formula into lines of at most `room` ems, where it has places to break."""
    formula = parse(tex)
    items = spaced(formula.items)
    widths = [measure(item.node).width for item in items]
    if sum(widths) + sum(item.gap for item in items) <= room:
        return [formula]
    rows: list[list[SpacedNode]] = []
    used = 0.0
    for span in pieces(items, widths):
        needed = sum(widths[n] + items[n].gap for n in span)
        if not rows or used + needed - items[span[-1]].gap > room:
            rows.append([])
            used = 0
        rows[-1] += items[span.start : span.stop]
        used += needed
    return [tree.Row(tuple(_nodes(row))) for row in rows]


def _nodes(items: Sequence[SpacedNode]) -> Iterator[tree.Node]:
    for item in items:
        yield item.node
        if item.after == Break.QUAD and item is not items[-1]:
            yield tree.Space(int(item.gap))
