"""A page's tables, as Typst."""

from collections.abc import Callable
from dataclasses import replace

from quizgen.render.page import blocks as b
from quizgen.render.page import inline
from quizgen.render.typst import sizes
from quizgen.render.typst.lines import TypstPosition, breakable, line
from quizgen.render.typst.values import Source, Value, call, joined

Write = Callable[[b.Blocks, TypstPosition], Source]

_PADDING = 1.1  # ems between two columns
_SIDES = {"left": Source("left"), "centre": Source("center"), "right": Source("right")}


def table(block: b.Table, place: TypstPosition, write: Write, role: str = "") -> Source:
    count = len(block.align)
    scale = 1.0 if block.widths else min(1.0, place.room / _least_width(block))
    shares = block.widths or [1.0] * count
    rooms = [max(2.0, place.room * share / scale - _PADDING) for share in shares]
    guessed = rooms if block.widths else [place.room / count] * count

    def cells(row: tuple[b.Cell, ...], in_head: bool) -> list[Value]:
        split = sizes.row_height(row, guessed) > 0.7 * place.depth
        written: list[Value] = []
        column = 0
        for cell in row:
            within = replace(place, room=sum(rooms[column : column + cell.span]))
            match cell.blocks:
                case (b.Paragraph(content),):
                    body = line(content, within)
                case (b.Listing(lines, False), *rest):
                    texts = ["".join(text for _, text in tokens) for tokens in lines]
                    figures = "\n".join(breakable(text, 1.5 * within.room) for text in texts)
                    body = joined([call("par", call("typed", figures)), write(tuple(rest), within)])
                case _:
                    body = write(cell.blocks, within)
            if cell.header and not in_head and all(other.header for other in row) and count > 1:
                body = call("divider", body)
            if cell.span > 1 or split:
                body = call("align", Source("center"), body) if in_head and cell.span > 1 else body
                body = call("table.cell", body, colspan=cell.span, breakable=split)
            written.append(body)
            column += cell.span
        return written + [None] * (count - column)

    return call(
        f"{role or block.role}-table",
        [cell for row in block.head for cell in cells(row, True)],
        [cell for row in block.rows for cell in cells(row, False)],
        heads=len(block.head),
        columns=[Source(f"{100 * share:.2f}%") for share in block.widths] or count,
        sides=[_SIDES[side] for side in block.align],
        caption=block.caption,
        scale=scale,
        whole=len(block.rows) < 16 and place.holds((block,)),
    )


def _least_width(block: b.Table) -> float:
    """With each column as narrow as its longest word."""
    longest = [1.0] * len(block.align)
    for row in (*block.head, *block.rows):
        for column, cell in enumerate(row if len(row) == len(longest) else ()):
            lines = [part.content for part in cell.blocks if isinstance(part, b.Paragraph)]
            longest[column] = max([longest[column], *map(_longest_word, lines)])
    return sum(longest) + _PADDING * len(longest)


def _longest_word(content: inline.Line) -> float:
    words: list[inline.Inline] = []
    for piece in content:
        if isinstance(piece, inline.Text):
            words += map(inline.Text, piece.text.split(" "))
        else:
            words.append(piece)
    return min(12, 1.1 * max((sizes.length((word,)) for word in words), default=0))
