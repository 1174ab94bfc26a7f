"""Rough widths of text and tables, in ems. The program that opens the file sets the exact ones."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from quizgen.render.estimates.formulas import size
from quizgen.render.maths.parser import parse
from quizgen.render.page import blocks, inline
from quizgen.sheet.layout import MM

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # millimetres
CELL_PADDING = 1.2
_LETTER, _CODE_LETTER = 0.52, 0.56
_BLOCK = 16  # for a cell that holds more than lines of text


def page_room(page: blocks.Page) -> float:
    return page.line_length * MM / page.type_size


def text_width(text: str) -> float:
    return _LETTER * len(text)


def line_width(line: inline.Line) -> float:
    widths = [0.0]
    for piece in line:
        match piece:
            case inline.Text(text):
                widths[-1] += text_width(text)
            case inline.Code(text):
                widths[-1] += _CODE_LETTER * len(text)
            case inline.Styled() | inline.Link():
                widths[-1] += line_width(piece.content)
            case inline.Maths(tex):
                widths[-1] += size(parse(tex), display=False).width
            case inline.LineBreak():
                widths.append(0)
            case _:
                assert_never(piece)
    return max(widths)


def label_width(boxes: blocks.Boxes, room: float) -> float | None:
    """How wide the boxes' columns must be for their labels. None: the labels must stand upright."""
    needed = max(map(text_width, ("", *boxes.column_labels))) + 0.3
    beside = max(map(text_width, ("", *boxes.row_labels))) + size(parse(boxes.lead)).width + 2
    return (
        needed
        if needed <= boxes.width or beside + needed * len(boxes.column_labels) <= room
        else None
    )


def placed(row: Sequence[blocks.Cell]) -> Iterator[tuple[int, blocks.Cell]]:
    """Each cell with the column in which it starts."""
    column = 0
    for cell in row:
        yield column, cell
        column += cell.span


def cell_width(cell: blocks.Cell) -> float:
    widths = (
        line_width(block.content) if isinstance(block, blocks.Paragraph) else _BLOCK
        for block in cell.blocks
    )
    return max(widths, default=0) + CELL_PADDING


def needed_widths(table: blocks.Table) -> list[float]:
    """What each column needs if no cell is to wrap."""
    widths = [2.0] * len(table.align)
    cells = [found for row in (*table.head, *table.rows) for found in placed(row)]
    for start, cell in sorted(cells, key=lambda found: found[1].span):
        lacking = max(0, cell_width(cell) - sum(widths[start : start + cell.span]))
        for column in range(start, start + cell.span):
            widths[column] += lacking / cell.span
    return widths


def column_widths(table: blocks.Table, room: float) -> list[float]:
    """Widths that fit `room`. Narrow columns keep what they need, and wide ones share the rest."""
    if table.widths:
        return [share * room for share in table.widths]
    widths, left = needed_widths(table), room
    for done, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[column] = min(widths[column], left / (len(widths) - done))
        left -= widths[column]
    spare = left / len(widths) if table.role in ("slips", "marking") else 0
    return [width + spare for width in widths]
