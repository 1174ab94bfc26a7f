"""TeX as lines of Unicode text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, assert_never

from quizgen.render.maths import tree
from quizgen.render.maths.parser import parse
from quizgen.render.maths.spacing import spaced
from quizgen.render.maths.symbols import COMBINING

_RAISED = str.maketrans("0123456789+−=()ijkntT⊤′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏⁿᵗᵀᵀ′")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TALL = {"[": "⎡⎢⎣", "]": "⎤⎥⎦", "(": "⎛⎜⎝", ")": "⎞⎟⎠", "{": "⎧⎪⎩", "}": "⎫⎪⎭"}
_ATOM = re.compile(r"√?([\d.]+|[^\W\d]([_^]\w+|[₀-₉⁰-⁹¹²³])*|∞)|√?\([^()]*\)")


class Block(NamedTuple):
    """Lines of equal width, one of which lines up with the text on either side."""

    lines: tuple[str, ...]
    baseline: int = 0


def line(text: str) -> Block:
    return Block((text,))


def width(block: Block) -> int:
    return sum(not unicodedata.combining(letter) for letter in block.lines[0])


def beside(blocks: Sequence[Block]) -> Block:
    above = max((block.baseline for block in blocks), default=0)
    below = max((len(block.lines) - block.baseline for block in blocks), default=1)
    rows = [""] * (above + below)
    for block in blocks:
        for index in range(len(rows)):
            own = index - above + block.baseline
            rows[index] += block.lines[own] if 0 <= own < len(block.lines) else " " * width(block)
    return Block(tuple(rows), above)


def in_columns(rows: list[list[str]], align: str = "") -> Block:
    """Cells in columns, flush right but for those that `align` marks with an "l"."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<" if side == "l" else ">" for side in align.ljust(len(widths))]
    lines = [
        "  ".join(f"{cell:{sides[index]}{widths[index]}}" for index, cell in enumerate(row))
        for row in rows
    ]
    return Block(tuple(lines or [""]), max(0, len(rows) - 1) // 2)


@lru_cache(maxsize=1024)
def plain_maths(tex: str) -> tuple[Block, ...]:
    """A formula's words. A space goes between them, or a line may break there."""
    return tuple(_words(parse(tex).items))


def _words(nodes: Sequence[tree.Node], *, tight: bool = False) -> list[Block]:
    words: list[list[Block]] = [[]]
    items = spaced(nodes, tight=tight)
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        governed = before is not None and (before.kind == "op" or _is_slash(before.node))
        bracketed = governed and _is_fraction(item.node)  # ln (a/b), not ln a/b
        words[-1].append(block := line(_grouped(item.node)) if bracketed else _block(item.node))
        if item.gap >= 1:
            words[-1].append(line("   "))
        # Without a space, the "k" of d_k or the "2" of 1/2 would run into what follows.
        open_ended = re.search(r"[_^/√][\w.]+$", block.lines[0])
        if item.gap > 0 or (
            open_ended and after and after.kind == "ord" and not _is_slash(after.node)
        ):
            words.append([])
    return [beside(word) for word in words if word]


def _is_fraction(node: tree.Node) -> bool:
    return isinstance(tree.unwrapped(node), tree.Fraction)


def _is_slash(node: tree.Node) -> bool:
    return isinstance(node, tree.Symbol) and node.text == "/"


def _block(node: tree.Node, *, tight: bool = False) -> Block:
    match node:
        case tree.Symbol():
            return line(node.text)
        case tree.Space():
            return line(" ")
        case tree.Row():
            words = _words(node.items, tight=tight)
            return beside([piece for word in words for piece in (line(" "), word)][1:])
        case tree.Scripts(base, below, above):
            stem = line(_grouped(base)) if _is_fraction(base) else _block(base)
            return beside([stem, line(_script(below, "_") + _script(above, "^"))])
        case tree.Fraction(top, bottom, bar):
            return line(f"{_grouped(top)}{'/' if bar else ' choose '}{_grouped(bottom)}")
        case tree.Root(body, index):
            return line(f"{_script(index, '^')}√{_grouped(body)}")
        case tree.Fenced(left, body, right):
            inside = _block(body)
            return beside([_bracket(left, inside), inside, _bracket(right, inside)])
        case tree.Accent(body, mark):
            return line(_flat(body) + mark.translate(COMBINING))
        case tree.Decorated():
            return _block(node.body)
        case tree.Table():
            return in_columns([[_flat(cell) for cell in row] for row in node.rows], node.align)
    assert_never(node)


def _bracket(sign: str, inside: Block) -> Block:
    height = len(inside.lines)
    if height == 1:
        return line(sign)
    pieces = _TALL.get(sign) or [sign] * 3
    return Block((pieces[0], *[pieces[1]] * (height - 2), pieces[2]), inside.baseline)


def _flat(node: tree.Node, *, tight: bool = False) -> str:
    return "; ".join(text.strip() for text in _block(node, tight=tight).lines)


def _grouped(node: tree.Node) -> str:
    text = _flat(node)
    return text if _ATOM.fullmatch(text) else f"({text})"


def _script(node: tree.Node | None, mark: str) -> str:
    if node is None:
        return ""
    text, small = _flat(node, tight=True), _RAISED if mark == "^" else _LOWERED
    if all(ord(letter) in small for letter in text):
        return text.translate(small)
    return mark + (text if text.isalnum() else f"({text})")
