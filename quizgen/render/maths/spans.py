"""Write laid-out formulas as HTML for print. The page's layout time follows the number of spans."""

import math
from html import escape

from quizgen.render.maths.boxes import Box, Ink, padding, side_by_side
from quizgen.render.maths.layout import MathsStyle, lay_out
from quizgen.render.maths.spacing import pieces, spaced
from quizgen.render.maths.symbols import MEDIUM
from quizgen.render.maths.tree import Row


def formula_html(row: Row, style: MathsStyle, widest: float, tallest: float) -> str:
    """Write a formula in pieces that may break. It shrinks if one is larger than these ems."""
    items = spaced(row.items)
    boxes = [lay_out(item.node, style) for item in items]
    spans = pieces(items, [box.width for box in boxes])
    widths = (sum(boxes[n].width + items[n].gap for n in span) / widest for span in spans)
    excess = max([1, *widths, *((box.height + box.depth) / tallest for box in boxes)])
    html = ""
    for span in spans:
        parts: list[Box | float] = []
        for n in span:
            parts += boxes[n], items[n].gap
        joint = ""
        if span is not spans[-1]:
            # The gap becomes a real space, so that it vanishes at the end of a line.
            extra = items[span[-1]].gap - MEDIUM
            parts[-1] = extra if extra < 0.5 else 0
            joint = " " if extra < 0.5 else f'<span style="word-spacing:{_em(extra)}"> </span>'
        html += _box_html(side_by_side(parts), style.face()) + joint
    html = f'<span class="m-long">{html}</span>' if len(spans) > 1 else html
    scale = math.floor(1000 / excess) / 1000
    return f'<span style="font-size:{scale}em">{html}</span>' if excess > 1 else html


def _em(length: float) -> str:
    return f"{round(length, 3) + 0.0:g}em"


def _box_html(box: Box, face: str) -> str:
    """Write the inks along one line, each moved into place by its margin and its rise."""
    html, x = "", 0.0
    if box.height > 1 or box.depth > 0.38:
        height, depth = _em(box.height + box.depth + 0.2), _em(-box.depth - 0.1)
        html = f'<span class="m-strut" style="height:{height};vertical-align:{depth}"></span>'
    for ink in _joined(box.inks):
        gap = ink.x - x
        if (ink.face, ink.size, ink.y, ink.pitch) == (face, 1, 0, 0) and gap > -0.011:
            spaces, gap = padding(gap)
            html += spaces + escape(ink.text, quote=False)
        else:
            html += _ink_html(ink, gap)
        x += gap + ink.width
    return f'<span class="m m-{face}">{html}{padding(box.width - x)[0]}</span>'


def _joined(inks: tuple[Ink, ...]) -> list[Ink]:
    """Join neighbours that share a face and a baseline into one ink."""
    joined: list[Ink] = []
    for ink in inks:
        last = joined[-1] if joined else None
        if last and _continues(last, ink):
            spaces, gap = padding((ink.x - last.x - last.width) / ink.size)
            width = last.width + gap * ink.size + ink.width
            joined[-1] = last._replace(text=last.text + spaces + ink.text, width=width)
        else:
            joined.append(ink)
    return joined


def _continues(last: Ink, ink: Ink) -> bool:
    return (
        (last.face, last.size, last.alternate) == (ink.face, ink.size, ink.alternate)
        and not (last.pitch or ink.pitch or not ink.text)
        and abs(last.y - ink.y) < 0.001
        and ink.x > last.x + last.width - 0.011
    )


def _ink_html(ink: Ink, gap: float) -> str:
    lengths = {"margin-left": gap, "vertical-align": ink.y, "line-height": ink.pitch}
    if ink.pitch or not ink.text:
        lengths |= {"width": ink.width, "height": ink.height}
    rules = [f"{name}:{_em(n / ink.size)}" for name, n in lengths.items() if abs(n) > 0.0005]
    if ink.size != 1:
        rules.append(f"font-size:{_em(ink.size)}")
    if ink.alternate:
        rules.append(f"font-feature-settings:'salt' {ink.alternate}")
    style = f' style="{";".join(rules)}"' if rules else ""
    classes = f"m-{ink.face} m-rows" if ink.pitch else f"m-{ink.face}"
    return f'<span class="{classes}"{style}>{escape(ink.text, quote=False)}</span>'
