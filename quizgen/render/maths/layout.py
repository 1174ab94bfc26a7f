"""Lay out a formula by TeX's rules (The TeXbook, appendix G), with Latin Modern's sizes."""

from dataclasses import dataclass, replace
from typing import assert_never

from quizgen.render.maths import boxes, tree
from quizgen.render.maths.boxes import AXIS, RULE, Box, compose, tall_box, text_box
from quizgen.render.maths.spacing import spaced
from quizgen.render.maths.tables import arrange

X_HEIGHT = 0.44


@dataclass(frozen=True, slots=True)
class MathsStyle:
    display: bool = False
    bold: bool = False
    large: bool = False  # large print, in which scripts and fractions keep their full size
    level: int = 0  # 1 in a script, 2 in a script's script

    @property
    def size(self) -> float:
        return 1.0 if self.large else (1.0, 0.72, 0.55)[self.level]

    def smaller(self) -> "MathsStyle":
        return MathsStyle(False, self.bold, self.large, min(self.level + 1, 2))

    def face(self, font: tree.Font = "maths") -> str:
        if font.startswith("maths"):
            bold = self.bold or font == "maths-bold"
            return ("script" if self.size < 1 else "maths") + ("-bold" if bold else "")
        if self.bold:
            return "text-bold-italic" if font == "italic" else "text-bold"
        return "text-small" if self.size < 1 and font == "regular" else f"text-{font}"


def lay_out(node: tree.Node, style: MathsStyle) -> Box:
    match node:
        case tree.Symbol():
            return _symbol(node, style)
        case tree.Space():
            return Box(node.width * style.size)
        case tree.Row():
            return _row(node, style)
        case tree.Scripts():
            return (_limits if tree.is_stacked(node, style.display) else _scripts)(node, style)
        case tree.Fraction():
            return _fraction(node, style)
        case tree.Root():
            return _root(node, style)
        case tree.Fenced():
            return _fenced(node, style)
        case tree.Accent():
            return _accent(node, style)
        case tree.Decorated():
            return _decorated(node, style)
        case tree.Table():
            inner = replace(style, display=node.form == "aligned")
            cells = [[lay_out(cell, inner) for cell in row] for row in node.rows]
            return arrange(node, cells, style.face(), style.size)
    assert_never(node)


def _symbol(node: tree.Symbol, style: MathsStyle) -> Box:
    if node.height:
        return tall_box(node.text, node.height * style.size, style.size)
    if node.is_large:
        return tall_box(node.text, 1.3 if style.display else 0, style.size)
    return text_box(node.text, style.face(node.font), style.size)


def _row(node: tree.Row, style: MathsStyle) -> Box:
    if node.display is not None:
        style = MathsStyle(node.display, style.bold, style.large)
    if len(node.items) == 1:
        return lay_out(node.items[0], style)
    parts: list[Box | float] = []
    for item in spaced(node.items, tight=style.level > 0):
        parts += lay_out(item.node, style), item.gap * style.size
    return boxes.side_by_side(parts)


def _scripts(node: tree.Scripts, style: MathsStyle) -> Box:
    base, size, small = lay_out(node.base, style), style.size, style.smaller()
    below = lay_out(node.below, small) if node.below else Box()
    above = lay_out(node.above, small) if node.above else Box()
    up, down = (0.41 if style.display else 0.363) * size, (0.247 if node.above else 0.16) * size
    if style.large:  # only its place shows that it is a script
        up, down = max(0.52, above.depth + 0.2), 0.34
    core = tree.unwrapped(node.base)
    core = tree.unwrapped(core.body) if isinstance(core, tree.Accent) else core
    if not isinstance(core, tree.Symbol) or any(ink.face == "tall" for ink in base.inks):
        up, down = max(up, base.height - 0.3 * size), max(down, base.depth + 0.05 * size)
    up = max(up, above.depth + X_HEIGHT / 4 * size)
    down = max(down, below.height - 0.8 * X_HEIGHT * size)
    if node.below and node.above:
        squeeze = max(0, 0.16 * size - (up - above.depth) + (below.height - down))
        up, down = up + squeeze / 2, down + squeeze / 2
    tuck = 0.3 * base.width if node.base == tree.Symbol("∫", "op") else base.lean
    parts = [(base, 0.0, 0.0)]
    parts += [(below, base.width - tuck, -down)] if node.below else []
    parts += [(above, base.width, up)] if node.above else []
    return compose(max(x + box.width for box, x, _ in parts) + 0.05 * size, parts)


def _limits(node: tree.Scripts, style: MathsStyle) -> Box:
    base, size = lay_out(node.base, style), style.size
    parts = [(base, 0.0)]
    if node.below:
        below = lay_out(node.below, style.smaller())
        parts.append((below, -base.depth - max(0.6 * size, below.height + 0.15 * size)))
    if node.above:
        above = lay_out(node.above, style.smaller())
        parts.append((above, base.height + max(0.2 * size, above.depth + 0.12 * size)))
    width = max(box.width for box, _ in parts)
    return compose(width, [(box, (width - box.width) / 2, y) for box, y in parts])


def _fraction(node: tree.Fraction, style: MathsStyle) -> Box:
    size = style.size
    inner = replace(style, display=False) if style.display else style.smaller()
    top, bottom = lay_out(node.top, inner), lay_out(node.bottom, inner)
    up, down, clear = (0.677, 0.686, 0.14) if style.display else (0.41, 0.36, 0.09)
    up = max(up * size, (AXIS + clear) * size + top.depth)
    down = max(down * size, (clear - AXIS) * size + bottom.height)
    bar, side = max(top.width, bottom.width) + 0.08 * size, 0.1 * size
    left = side + (bar - top.width) / 2
    parts = [(top, left, up)]
    if node.bar:
        # The slash has no ink. Without the space, PDF readers drop it where it stands alone.
        slash = text_box("⁄\u200a", inner.face(), inner.size)
        parts += [
            (slash, left + top.width, up),
            (boxes.rule_box(bar), side, AXIS * size - RULE / 2),
        ]
    return compose(bar + 2 * side, [*parts, (bottom, side + (bar - bottom.width) / 2, -down)])


def _root(node: tree.Root, style: MathsStyle) -> Box:
    body, size = lay_out(node.body, style), style.size
    clear = (0.15 if style.display else 0.07) * size
    span = body.height + body.depth + clear + RULE
    sign = tall_box("√", span, size)
    top = body.height + clear + RULE + max(0, sign.height + sign.depth - span) / 2
    parts, x = [], 0.0
    if node.index:
        index = lay_out(node.index, style.smaller().smaller())
        x = max(0, index.width - 0.5 * size)
        parts.append((index, x + 0.55 * size - index.width, top - 0.4 * (sign.height + sign.depth)))
    start, width = x + sign.width, body.width + 0.04 * size
    parts += [
        (sign, x, top - sign.height),
        (boxes.rule_box(width), start, top - RULE),
        (body, start, 0),
    ]
    return compose(start + width, parts)


def _fenced(node: tree.Fenced, style: MathsStyle) -> Box:
    body, size = lay_out(node.body, style), style.size
    span = 2 * max(body.height - AXIS * size, body.depth + AXIS * size)
    is_table = isinstance(node.body, tree.Table)
    span = span - 0.1 * size if is_table else max(0.9 * span, span - 0.5 * size)
    inset = 0.08 * size if is_table else 0

    def bracket(char: str) -> Box:
        if char and span > 1.02 * size:
            return tall_box(char, span, size)
        return text_box(char, style.face(), size)

    return boxes.side_by_side([bracket(node.left), inset, body, inset, bracket(node.right)])


def _accent(node: tree.Accent, style: MathsStyle) -> Box:
    body, size = lay_out(node.body, style), style.size
    rise = max(0, body.height - X_HEIGHT * size)
    if node.mark == "→":
        mark, rise = text_box("→", style.face(), 0.55 * size), rise + 0.48 * size
    else:
        mark = text_box(node.mark, style.face(), size)
    centre = body.width / 2 if body.crown is None else body.crown
    box = compose(body.width, [(mark, centre - mark.width / 2, rise), (body, 0, 0)])
    return replace(box, lean=body.lean, crown=body.crown)


def _decorated(node: tree.Decorated, style: MathsStyle) -> Box:
    if node.how.endswith("brace"):
        raise boxes.BeyondTypesetter
    body, clear = lay_out(node.body, style), 0.12 * style.size
    if node.how == "boxed":
        edge = 2.5 * clear
        frame = boxes.frame_box(body.width + 2 * edge, body.height + body.depth + 2 * edge)
        return compose(frame.width, [(frame, 0, -body.depth - edge), (body, edge, 0)])
    y = body.height + clear if node.how == "overline" else -body.depth - clear - RULE
    return compose(body.width, [(boxes.rule_box(body.width), 0, y), (body, 0, 0)])
