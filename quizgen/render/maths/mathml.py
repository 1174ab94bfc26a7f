"""Write a formula as MathML Core. Elements and attributes come from here; TeX gives only text."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import assert_never

from quizgen.render.maths import tree
from quizgen.render.maths.boxes import text_box
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.maths.sizes import measure
from quizgen.render.maths.spacing import LONG, SpacedNode, pieces, spaced
from quizgen.render.maths.symbols import DELIMITERS, ITALIC_LETTERS, LARGE_OPERATORS, SPACES, styled
from quizgen.render.maths.tables import number_margins

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_SIDES = {"l": "left", "c": "", "r": "right"}
_STRUT = '<mspace height="0.75em" depth="0.25em"></mspace>'  # keeps rows evenly spaced
_APPLIED = '<mo lspace="0" rspace="0">\u2061</mo>'  # lets a screen reader say "log of x"


def formula_mathml(row: tree.Row, style: MathsStyle) -> str:
    items = spaced(row.items)
    spans = pieces(items, [measure(item.node, style, LONG / 2).width for item in items])
    body = "".join(_items(items[span.start : span.stop], style) for span in spans)
    long, display = "m-long" if len(spans) > 1 else "", "block" if style.display else ""
    return _tag("math", body, xmlns=_NAMESPACE, display=display, class_=long)


def _tag(name: str, body: str, **attributes: str) -> str:
    written = "".join(f' {key.rstrip("_")}="{value}"' for key, value in attributes.items() if value)
    return f"<{name}{written}>{body}</{name}>"


def _em(length: float) -> str:
    return f"{length:.3g}em" if length else "0"


def _space(width: float) -> str:
    return _tag("mspace", "", width=_em(width)) if width > 0.015 else ""


def _lean(node: tree.Node) -> float:
    """Return the room that an italic letter needs after it, which Chromium leaves out."""
    if isinstance(node, tree.Symbol) and node.font == "maths" and node.text in ITALIC_LETTERS:
        return text_box(node.text, "maths").lean
    return 0


def _items(items: Sequence[SpacedNode], style: MathsStyle) -> str:
    """Write a row with TeX's gaps spelt out, since browsers space operators in their own way."""
    body = ""
    for item in items:
        base = item.node.base if isinstance(item.node, tree.Scripts) else item.node
        body += _element(item.node, style)
        if isinstance(base, tree.Symbol) and base.kind == "op" and base.font == "regular":
            body += _APPLIED
        body += _space(item.gap + _lean(item.node))
    return _tag("mrow", body)


def _element(node: tree.Node, style: MathsStyle) -> str:
    """Write a node as exactly one element."""
    match node:
        case tree.Symbol():
            return _symbol(node)
        case tree.Space():
            return _tag("mrow", _space(node.width))
        case tree.Row(items, _, None):
            if len(items) == 1:
                return _element(items[0], style)
            return _items(spaced(items, tight=style.level > 0), style)
        case tree.Row():
            body = _element(replace(node, display=None), MathsStyle(bool(node.display)))
            return _tag("mstyle", body, displaystyle=str(node.display).lower(), scriptlevel="0")
        case tree.Scripts():
            return _scripts(node, style)
        case tree.Fraction(top, bottom, bar):
            inner = replace(style, display=False) if style.display else style.smaller()
            body = _element(top, inner) + _element(bottom, inner)
            return _tag("mfrac", body, linethickness="" if bar else "0")
        case tree.Root(radicand, index):
            body = _element(radicand, style) + (_element(index, style.smaller()) if index else "")
            return _tag("mroot" if index else "msqrt", body)
        case tree.Fenced(left, content, right):
            body = _fence(left, "prefix") + _element(content, style) + _fence(right, "postfix")
            return _tag("mrow", body)
        case tree.Accent(base, mark):
            sign = _tag("mo", mark, stretchy="false")
            return _tag("mover", _element(base, style) + sign, accent=str(mark != "→").lower())
        case tree.Decorated(base, how):
            if not how.endswith("brace"):
                return _tag("mrow", _element(base, style), class_=f"m-{how}")
            name, brace = ("mover", "⏞") if how == "overbrace" else ("munder", "⏟")
            return _tag(name, _element(base, style) + _tag("mo", brace, stretchy="true"))
        case tree.Table():
            return _table(node, style)
    assert_never(node)


def _symbol(node: tree.Symbol) -> str:
    text = node.text
    if not text.strip():
        return _tag("mrow", _space(len(text) * SPACES[" "]))
    if node.prose:
        face = "" if node.font == "regular" else f"m-{node.font}"
        return _tag("mtext", escape(text.replace(" ", "\u00a0"), quote=False), class_=face)
    number = text[:1].isdigit()
    # Chromium ignores mathvariant="bold" and its like, so those letters are Unicode's own.
    if node.font in ("bold", "maths-bold"):
        slanted = node.font == "maths-bold" and not number
        text = "".join(styled(char, "BOLD ITALIC" if slanted else "BOLD") for char in text)
    written = escape(text, quote=False)
    if number:
        return _tag("mn", written)
    if node.height:
        size = _em(node.height)
        return _operator(written, stretchy="true", symmetric="true", minsize=size, maxsize=size)
    if node.font == "italic" and len(text) > 1:
        return _tag("mi", written, class_="m-italic")
    if node.font != "maths" or text.isalpha() or text in "∞∂∇⊤":
        upright = node.font == "regular" or "Α" <= text <= "Ω" or text in "∞∇"
        return _tag("mi", written, mathvariant="normal" if upright and len(text) == 1 else "")
    if text in LARGE_OPERATORS:
        return _operator(written, movablelimits="false")
    return _operator(written, stretchy="false" if text in DELIMITERS + "∣∥↑↓/" else "")


def _operator(text: str, **attributes: str) -> str:
    return _tag("mo", text, lspace="0", rspace="0", **attributes)


def _fence(char: str, form: str) -> str:
    return _operator(char, form=form, stretchy="true", symmetric="true") if char else ""


def _scripts(node: tree.Scripts, style: MathsStyle) -> str:
    stacked = tree.is_stacked(node, style.display)
    below, above = ("under", "over") if stacked else ("sub", "sup")
    name = f"m{below if node.below else ''}{above if node.above else ''}"
    scripts = [_element(part, style.smaller()) for part in (node.below, node.above) if part]
    if node.above and not stacked and (lean := _lean(node.base)):
        scripts[-1] = _tag("mrow", _space(lean / style.smaller().size) + scripts[-1])
    return _tag(name, _element(node.base, style) + "".join(scripts))


def _table(node: tree.Table, style: MathsStyle) -> str:
    aligned = node.form == "aligned"
    inner = replace(style, display=aligned)
    margins, rows = number_margins(node), ""
    for y, cells in enumerate(node.rows):
        row = ""
        for x, cell in enumerate(cells):
            side, after = ("r", margins[x][y][1]) if margins[x] else (node.align[x], 0)
            body = ("" if x else _STRUT) + _element(cell, inner) + _space(after)
            row += _tag("mtd", body, columnalign=_SIDES[side])
        rows += _tag("mtr", row)
    look = {"class_": "m-aligned", "displaystyle": "true"} if aligned else {}
    return _tag("mtable", rows, **look)
