"""The one estimate of how much room things take, in ems, without laying them out.

It settles how options and tables are arranged, where a page may break, and what an engine must
measure. Heights are on the high side.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import assert_never

from quizgen.render.maths.sizes import guess_height
from quizgen.render.maths.text import longest_line
from quizgen.render.page import blocks as b
from quizgen.render.page import inline
from quizgen.render.page.tiles import runs

LETTER = 0.52
LINE = 1.25  # from one baseline to the next
RULED = 2.1  # a line to write on
CELL_PADDING = 1.1  # between two columns
_BLOCK = 16  # the width of a cell that holds more than lines of text


def text_width(text: str) -> float:
    return LETTER * len(text)


def line_width(content: inline.Line) -> float:
    """Return the width of running text, or of its longest line if it has line breaks."""
    lines = [0]
    for word in _words(content):
        if word is None:
            lines.append(0)
        else:
            lines[-1] += len(word) + 1
    return LETTER * max(max(lines) - 1, 0)


def lone_width(blocks: b.Blocks) -> float:
    """Return the width of a lone paragraph on one line. Anything more is endless."""
    match blocks:
        case (b.Paragraph(content),):
            return line_width(content)
    return math.inf


def _words(content: inline.Line) -> Iterator[str | None]:
    """Yield each word, with a formula as one word, and None for a line break."""
    for piece in content:
        match piece:
            case inline.Maths(tex):
                yield longest_line(tex)
            case inline.Text(text) | inline.Code(text):
                yield from text.split()
            case inline.Styled() | inline.Link():
                yield from _words(piece.content)
            case inline.LineBreak():
                yield None


def label_width(boxes: b.Boxes, room: float) -> float | None:
    """Return the width that the columns' labels need, or None if they must stand upright."""
    needed = max(map(text_width, ("", *boxes.column_labels))) + 0.3
    beside = max(map(text_width, ("", *boxes.row_labels))) + text_width(longest_line(boxes.lead))
    fits = needed <= boxes.width or beside + 2 + needed * len(boxes.column_labels) <= room
    return needed if fits else None


def needed_widths(table: b.Table) -> list[float]:
    """Return what each column needs if no cell is to wrap."""
    return _widths(table, line_width, _BLOCK)


def least_widths(table: b.Table) -> list[float]:
    """Return what each column needs for its longest word."""
    return _widths(table, lambda line: 0.5 * max(len(w or "") for w in ("", *_words(line))), 0)


def _widths(table: b.Table, of_line: Callable[[inline.Line], float], other: float) -> list[float]:
    widths = [CELL_PADDING] * len(table.align)
    cells = [found for row in (*table.head, *table.rows) for found in b.placed(row)]
    for start, cell in sorted(cells, key=lambda found: found[1].span):
        inside = (of_line(x.content) if isinstance(x, b.Paragraph) else other for x in cell.blocks)
        lacking = max(inside, default=0) + CELL_PADDING - sum(widths[start : start + cell.span])
        for column in range(start, start + cell.span):
            widths[column] += max(lacking, 0) / cell.span
    return widths


def column_widths(table: b.Table, room: float) -> list[float]:
    """Fit the columns to `room`. Narrow ones keep what they need, and wide ones share the rest."""
    if table.widths:
        return [share * room for share in table.widths]
    widths, left = needed_widths(table), room
    for done, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[column] = min(widths[column], left / (len(widths) - done))
        left -= widths[column]
    return widths


def narrowed(table: b.Table, line: float) -> b.Blocks:
    """Return the table, or its columns in several where even its words would not fit the line."""
    widths = least_widths(table)
    if sum(widths) <= line or len(widths) < 3:
        return (table,)
    side = 1 if table.rows and table.rows[0][0].header else 0  # every piece repeats the rows' names
    spans = runs(len(widths) - side, int((line - sum(widths[:side])) / max(widths[side:])))

    def piece(span: range) -> b.Table:
        kept = [*range(side), *(side + n for n in span)]

        def cut(row: tuple[b.Cell, ...]) -> tuple[b.Cell, ...]:
            if len(row) == len(widths):
                return tuple(row[n] for n in kept)
            return *row[:side], replace(row[-1], span=len(span))

        head, rows = tuple(map(cut, table.head)), tuple(map(cut, table.rows))
        align = tuple(table.align[n] for n in kept)
        caption = table.caption if span is spans[-1] else ""
        return replace(table, head=head, rows=rows, align=align, caption=caption)

    return tuple(map(piece, spans))


def height(blocks: b.Blocks, room: float) -> float:
    """Return the height of `blocks` on lines that are `room` long."""
    return sum([_height(block, max(room, 1)) for block in blocks])


def row_height(cells: tuple[b.Cell, ...], rooms: list[float]) -> float:
    pairs = zip(cells, rooms, strict=False)
    return 0.5 + max((height(cell.blocks, room) for cell, room in pairs), default=0)


def _length(line: inline.Line) -> float:
    """Return the length of running text, at a glance that needs no formula parsed."""
    length = 0.0
    for piece in line:
        if isinstance(piece, (inline.Text, inline.Code)):
            length += 0.5 * len(piece.text)
        elif isinstance(piece, inline.Maths):
            length += 0.3 * len(piece.tex)
        elif not isinstance(piece, inline.LineBreak):
            length += _length(piece.content)
    return length


def _line_height(line: inline.Line, room: float) -> float:
    lines, tall = math.ceil(_length(line) / room), 0.0
    for piece in line:
        if isinstance(piece, inline.Maths):
            tall += guess_height(piece.tex) - 1.4
        elif isinstance(piece, inline.LineBreak):
            lines += 1
    return LINE * lines + tall + 0.45


def _height(block: b.Block, room: float) -> float:
    match block:
        case b.Heading() | b.Paragraph():
            return _line_height(block.content, room)
        case b.Formula():
            return guess_height(block.tex) + 1
        case b.Items():
            return sum(height(item, room - 1.6) for item in block.items)
        case b.Group():
            return height(block.blocks, room - 1.4) + 1
        case b.Table():
            count = len(block.align)
            rooms = [room * share for share in block.widths or [1 / count] * count]
            return sum(row_height(row, rooms) for row in (*block.head, *block.rows)) + 2
        case b.Chart():
            return min(block.width, room) + 3
        case b.Picture():
            return block.height + 1
        case b.Listing():
            return LINE * sum(1 + 0.75 * len(text) // room for text in block.texts) + 1
        case b.Room():
            return block.least
        case b.Boxes():
            return len(block.addresses) * (block.height + 0.2) + 3
        case b.Options():
            each = room / block.abreast - 4
            return sum(height(option.blocks, each) for option in block.options) / block.abreast
        case b.Lines():
            return RULED * block.least
        case b.Result():
            table = _height(block.table, room) if block.table else guess_height(block.value)
            return guess_height(block.formula) + table + _line_height(block.remark, room)
        case b.Question():
            parts = [block for part in block.parts for block in (*part.ask, *part.blocks)]
            return 3 + height((*block.intro, *parts, *block.after), room - 2)
        case b.Masthead() | b.Blanks() | b.PageBreak():
            return 6
    assert_never(block)


def loosened(page: b.Page) -> b.Blocks:
    """Return the page's blocks. A question too tall for a page may break, to leave no gap."""
    return tuple(
        replace(block, whole=False)
        if isinstance(block, b.Question) and _height(block, page.width) > page.height
        else block
        for block in page.blocks
    )
