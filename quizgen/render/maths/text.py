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


class TextBox(NamedTuple):
    """Lines of equal width, one of which lines up with the text on either side."""

    lines: tuple[str, ...]
    baseline: int = 0


def line(text: str) -> TextBox:
    return TextBox((text,))


def width(box: TextBox) -> int:
    return sum(not unicodedata.combining(letter) for letter in box.lines[0])


def beside(boxes: Sequence[TextBox]) -> TextBox:
    above = max((box.baseline for box in boxes), default=0)
    below = max((len(box.lines) - box.baseline for box in boxes), default=1)
    rows = [""] * (above + below)
    for box in boxes:
        for index in range(len(rows)):
            own = index - above + box.baseline
            rows[index] += box.lines[own] if 0 <= own < len(box.lines) else " " * width(box)
    return TextBox(tuple(rows), above)


def in_columns(rows: list[list[str]], align: str = "") -> TextBox:
    """Return cells in columns, flush right but for those that `align` marks with an "l"."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<" if side == "l" else ">" for side in align.ljust(len(widths))]
    lines = [
        "  ".join(f"{cell:{sides[index]}{widths[index]}}" for index, cell in enumerate(row))
        for row in rows
    ]
    return TextBox(tuple(lines or [""]), max(0, len(rows) - 1) // 2)


@lru_cache(maxsize=1024)
def plain_maths(tex: str) -> tuple[TextBox, ...]:
    """Return a formula's words. A space goes between them, or a line may break there."""
    return tuple(_words(parse(tex).items))


@lru_cache(maxsize=1024)
def longest_line(tex: str) -> str:
    """Return the longest line of a formula that is written without breaks."""
    return max((text.rstrip() for text in _box(parse(tex)).lines), key=len)


def _words(nodes: Sequence[tree.Node], *, tight: bool = False) -> list[TextBox]:
    words: list[list[TextBox]] = [[]]
    items = spaced(nodes, tight=tight)
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        governed = before is not None and (before.kind == "op" or _is_slash(before.node))
        bracketed = governed and _is_fraction(item.node)  # ln (a/b), not ln a/b
        words[-1].append(box := line(_grouped(item.node)) if bracketed else _box(item.node))
        if item.gap >= 1:
            words[-1].append(line("   "))
        # Without a space, the "k" of d_k or the "2" of 1/2 would run into what follows.
        open_ended = re.search(r"[_^/√][\w.]+$", box.lines[0])
        if item.gap > 0 or (
            open_ended and after and after.kind == "ord" and not _is_slash(after.node)
        ):
            words.append([])
    return [beside(word) for word in words if word]


def _is_fraction(node: tree.Node) -> bool:
    return isinstance(tree.unwrapped(node), tree.Fraction)


def _is_slash(node: tree.Node) -> bool:
    return isinstance(node, tree.Symbol) and node.text == "/"


def _box(node: tree.Node, *, tight: bool = False) -> TextBox:
    match node:
        case tree.Symbol():
            return line(node.text)
        case tree.Space():
            return line(" ")
        case tree.Row():
            words = _words(node.items, tight=tight)
            return beside([piece for word in words for piece in (line(" "), word)][1:])
        case tree.Scripts(base, below, above):
            stem = line(_grouped(base)) if _is_fraction(base) else _box(base)
            return beside([stem, line(_script(below, "_") + _script(above, "^"))])
        case tree.Fraction(top, bottom, bar):
            return line(f"{_grouped(top)}{'/' if bar else ' choose '}{_grouped(bottom)}")
        case tree.Root(body, index):
            return line(f"{_script(index, '^')}√{_grouped(body)}")
        case tree.Fenced(left, body, right):
            inside = _box(body)
            return beside([_bracket(left, inside), inside, _bracket(right, inside)])
        case tree.Accent(body, mark):
            return line(_flat(body) + mark.translate(COMBINING))
        case tree.Decorated():
            return _box(node.body)
        case tree.Table():
            return in_columns([[_flat(cell) for cell in row] for row in node.rows], node.align)
    assert_never(node)


def _bracket(sign: str, inside: TextBox) -> TextBox:
    height = len(inside.lines)
    if height == 1:
        return line(sign)
    pieces = _TALL.get(sign) or [sign] * 3
    return TextBox((pieces[0], *[pieces[1]] * (height - 2), pieces[2]), inside.baseline)


def _flat(node: tree.Node, *, tight: bool = False) -> str:
    return "; ".join(text.strip() for text in _box(node, tight=tight).lines)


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
