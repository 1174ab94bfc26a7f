"""Line up the cells of a table: numbers meet at the point, and fractions at the slash."""

import re
from functools import lru_cache

from quizgen.render.maths.boxes import AXIS, Box, Ink, compose, padding, text_box
from quizgen.render.maths.tree import Node, Row, Symbol, Table

PITCH = 1.25  # from row to row, in em
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_NUMERIC = re.compile(r"[−+]?(?:∞|[0-9,\u2006]+(?P<tail>[./][0-9]+)?)|")

Margins = tuple[float, float]  # the ems that stay free before and after a number


def columns_as_text(table: Table) -> list[tuple[str, ...]]:
    """Return each column's cells as text, with a ? for whatever is not a symbol."""
    return list(zip(*(table.numbers or (map(_plain, row) for row in table.rows)), strict=True))


def _plain(node: Node) -> str:
    if isinstance(node, Row):
        return "".join(map(_plain, node.items))
    return node.text if isinstance(node, Symbol) and not node.prose and node.text != "&" else "?"


def number_margins(table: Table, face: str = "maths") -> list[tuple[Margins, ...]]:
    """For each column of numbers, return each cell's margins. Other columns have none."""
    if table.form != "matrix":
        return [()] * len(table.align)
    # All digits are as wide, so with zeros for them few columns differ.
    return [_margins("&".join(c).encode().translate(_ZEROS), face) for c in columns_as_text(table)]


@lru_cache(maxsize=1024)
def _margins(column: bytes, face: str) -> tuple[Margins, ...]:
    texts = column.decode().split("&")
    tails = [number["tail"] or "" for number in map(_NUMERIC.fullmatch, texts) if number]
    marks = {tail[:1] for tail in tails}
    if len(tails) < len(texts) or ("/" in marks and len(marks) > 1):
        return ()
    widths = [text_box(tail, face).width for tail in tails]
    after = [0 if "∞" in text else max(widths) - w for w, text in zip(widths, texts, strict=True)]
    needs = [text_box(text, face).width + room for text, room in zip(texts, after, strict=True)]
    return tuple((max(needs) - need, room) for need, room in zip(needs, after, strict=True))


def arrange(table: Table, cells: list[list[Box]], face: str, size: float) -> Box:
    """Return the laid-out cells of `table`, in place and centred on the maths axis."""
    rows: list[list[tuple[Box, float, float]]] = [[] for _ in cells]
    x = 0.0
    for n, margins in enumerate(number_margins(table, face)):
        boxes = [row[n] for row in cells]
        if n:
            x += size * (0.9 if table.form != "aligned" else 0 if n % 2 else 2)
        share = 1 if margins else {"l": 0, "c": 0.5, "r": 1}[table.align[n]]
        after = [room * size for _, room in margins] or [0] * len(boxes)
        needs = [box.width + room for box, room in zip(boxes, after, strict=True)]
        width = max(needs)
        for row, box, need in zip(rows, boxes, needs, strict=True):
            row.append((box, x + (width - need) * share, 0))
        x += width
    spread = {"matrix": 0, "array": 0.1, "aligned": 0.15}[table.form] * size
    return stack([compose(x, row) for row in rows], PITCH * size + 2 * spread, size)


def stack(lines: list[Box], pitch: float, size: float = 1) -> Box:
    """Return lines of one width, `pitch` apart unless they need more, centred on the maths axis."""
    drops, y = [], 0.0
    clear = (pitch - size) / 2 - 0.05 * size
    for line in lines:
        y += max(pitch / 2 + AXIS * size, line.height + clear)
        drops.append(y)
        y += max(pitch / 2 - AXIS * size, line.depth + clear)
    top, width = y / 2 + AXIS * size, lines[0].width
    inks = [ink for line in lines for ink in line.inks]
    plain = len({(ink.face, ink.size) for ink in inks}) == 1 and not any(
        ink.y or ink.pitch or ink.face == "tall" for ink in inks
    )
    if plain and len(lines) > 1 and y < pitch * len(lines) + 0.001:
        # One block of preformatted text costs the page far less than a box for each cell.
        text = "\n".join(_padded(line) for line in lines)
        placed = [Ink(0, top - drops[-1], width, text, inks[0].face, inks[0].size, pitch=pitch)]
    else:
        parts = [(line, 0.0, top - drop) for line, drop in zip(lines, drops, strict=True)]
        placed = list(compose(width, parts).inks)
    return Box(width, top, y - top, tuple(placed))


def _padded(line: Box) -> str:
    text, x = "", 0.0
    for ink in line.inks:
        spaces, width = padding((ink.x - x) / ink.size)
        text += spaces + ink.text
        x += width * ink.size + ink.width
    return text or "\u200a"


def alignment(table: Table) -> str:
    """Return l, c or r for each column. A matrix of numbers is flush right."""
    return "r" * len(table.align) if all(number_margins(table)) else table.align
