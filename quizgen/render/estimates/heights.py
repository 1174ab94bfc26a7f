"""Rough heights of blocks and pages, in ems, to tell what will fit on a page."""

import math
from dataclasses import replace
from typing import assert_never

from quizgen.render.estimates import formulas, measures
from quizgen.render.maths.parser import parse
from quizgen.render.page import blocks, inline
from quizgen.sheet.layout import MM

TRUSTED = 0.92  # of a page may be counted on, which leaves the rest for the estimate's error
RULED = 2.1  # a line to write on
_LINE, _ROW = 1.3, 1.9  # a line of text, and a row of a table
_MARGINS = 38  # millimetres, above and below together


def page_height(page: blocks.Page) -> float:
    points = (max(measures.PAPERS[page.paper]) - _MARGINS) * MM
    return points / page.type_size


def loosened(page: blocks.Page) -> blocks.Blocks:
    """Its blocks. A question too tall for a page may break, so as to leave no gap."""
    room, most = measures.page_room(page), TRUSTED * page_height(page)
    return tuple(
        replace(block, whole=False)
        if isinstance(block, blocks.Question) and block.whole and height(block, room) > most
        else block
        for block in page.blocks
    )


def heights(content: blocks.Blocks, room: float) -> float:
    return sum(height(block, room) for block in content)


def height(block: blocks.Block, room: float) -> float:
    """In ems, and rather too much than too little."""
    match block:
        case blocks.Paragraph(content):
            sizes = [formulas.size(parse(m.tex)) for m in content if isinstance(m, inline.Maths)]
            lines = math.ceil(measures.line_width(content) / room) + content.count(
                inline.LineBreak()
            )
            return _LINE * (lines - 1) + max([_LINE, *(size.height for size in sizes)]) + 0.45
        case blocks.Formula(tex):
            return sum(
                1.1 * formulas.size(row).height + 0.7 for row in formulas.lines(parse(tex), room)
            )
        case blocks.Items(items):
            return sum(heights(item, room - 2) for item in items)
        case blocks.Group():
            return heights(block.blocks, room)
        case blocks.Table():
            rows = len(block.head) + len(block.rows) + bool(block.caption)
            return rows * (2.4 if block.role == "points" else _ROW)
        case blocks.Chart(figure):
            return 19 if figure.kind == "lines" else _ROW * (len(figure.values) + 3)
        case blocks.Picture():
            return block.height + 0.5
        case blocks.Listing(lines):
            return _LINE * len(lines)
        case blocks.Room(least):
            return least + 0.45
        case blocks.Boxes():
            return block.height * len(block.addresses) + 1.5 + _ROW * bool(block.column_labels)
        case blocks.Options(options, abreast):
            return sum(heights(option.blocks, room - 2) for option in options) / abreast
        case blocks.Lines():
            return RULED * block.least
        case blocks.Question():
            parts = sum(heights(part.ask + part.blocks, room - 4) + 0.2 for part in block.parts)
            return 2.4 + heights(block.intro + block.after, room) + parts
        case blocks.Masthead():
            return 8 + (block.logo.height if block.logo else 0)
        case blocks.Blanks(blanks):
            return 2 * len(blanks) + 1
        case blocks.Heading() | blocks.Result():
            return 3
        case blocks.PageBreak():
            return 0
    assert_never(block)
