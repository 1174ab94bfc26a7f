"""What stands within a line, as Typst: text, code, links and formulas."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple, assert_never

from quizgen.render.maths import tree
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.maths.parser import parse
from quizgen.render.maths.sizes import guess_height, guess_width
from quizgen.render.maths.spacing import LONG, SpacedNode, pieces, spaced
from quizgen.render.maths.speech import spoken
from quizgen.render.maths.typst import source
from quizgen.render.page import inline, sizes
from quizgen.render.page.blocks import Blocks
from quizgen.render.typst.values import TypstCode, call, em, joined

_MARGIN_OF_ERROR = 1.5  # of a guess at a formula's width


class TypstPosition(NamedTuple):
    """Where something is being set. Lengths are in ems."""

    room: float  # the length of a line
    depth: float  # the height of a page's text
    large: bool = False
    italic: bool = False

    def narrower(self, by: float) -> "TypstPosition":
        return self._replace(room=max(self.room - by, 2))

    def holds(self, blocks: Blocks) -> bool:
        """Whether they surely fit on one page."""
        return sizes.height(blocks, self.room) < 0.7 * self.depth


@lru_cache(maxsize=512)  # a class's papers share most of their sentences
def line(content: inline.Line, place: TypstPosition) -> TypstCode:
    return joined([_inline(piece, place) for piece in content])


def breakable(text: str, room: float) -> str:
    """Return the text, with places to break in any word that may be longer than a line."""
    longest = max(12, int(room / 0.8))
    if len(text) <= longest:
        return text

    def broken(word: re.Match[str]) -> str:
        return "".join(
            f"\u200b{char}" if n % 4 == 0 and unicodedata.category(char)[0] != "M" else char
            for n, char in enumerate(word[0], 1)
        )

    return re.sub(rf"\S{{{longest + 1},}}", broken, text)


def _inline(piece: inline.Inline, place: TypstPosition) -> str:
    match piece:
        case inline.Text():
            return breakable(piece.text, place.room)
        case inline.Styled("bold", content):
            return call("text", line(content, place), weight="bold")
        case inline.Styled(_, content):
            turned = place._replace(italic=not place.italic)
            return call("text", line(content, turned), style="normal" if place.italic else "italic")
        case inline.Code():
            return call("typed", breakable(piece.text, place.room * 1.5))
        case inline.Link():
            return call("link", piece.url, call("underline", line(piece.content, place)))
        case inline.Maths():
            return formula(piece.tex, place)
        case inline.LineBreak():
            return "\n"
    assert_never(piece)


@lru_cache(maxsize=2048)
def formula(tex: str, place: TypstPosition, display: bool = False, bold: bool = False) -> TypstCode:
    """Write a formula in pieces, between which a line may break. One that is too big shrinks."""
    style, row = MathsStyle(display, bold, place.large), parse(tex)
    tall = guess_height(tex) > 0.7 * place.depth
    if len(tex) < LONG:
        return _fitted(row, style, place, guess_width(row), tall)
    items = spaced(row.items)
    widths = [guess_width(item.node) - 0.45 * (item.kind in ("bin", "rel")) for item in items]
    spans = pieces(items, widths)
    if len(spans) <= 1:
        return _fitted(row, style, place, sum(widths) + sum(i.gap for i in items), tall)
    written: list[str] = []
    for span in spans:
        needed = sum(widths[n] + items[n].gap for n in span)
        written.append(_fitted(_row([items[n] for n in span]), style, place, needed, tall))
        written.append(call("gap", em(items[span[-1]].gap)))
    return joined(written[:-1])


def _row(items: list[SpacedNode]) -> tree.Row:
    """Return the items with their gaps written out, and signs that take no further space."""
    nodes: list[tree.Node] = []
    for item in items:
        is_sign = item.kind != "ord" or getattr(item.node, "kind", "ord") != "ord"
        nodes.append(tree.Row((item.node,), "inner") if is_sign else item.node)
        if item.gap and item is not items[-1]:
            nodes.append(tree.Space(item.gap))
    return tree.Row(tuple(nodes))


def _fitted(
    row: tree.Row, style: MathsStyle, place: TypstPosition, needed: float, tall: bool
) -> TypstCode:
    if tall or needed * _MARGIN_OF_ERROR > place.room:
        return call("within", em(place.room), em(0.75 * place.depth), equation(row, style))
    return equation(row, style)


def equation(row: tree.Row, style: MathsStyle) -> TypstCode:
    body = source(row, style)
    return call("maths", spoken(row), f"display({body})" if style.display else body)
