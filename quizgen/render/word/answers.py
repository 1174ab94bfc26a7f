"""Places to write in, and a key's final answers."""

from markupsafe import Markup

from quizgen.render.maths.parser import parse
from quizgen.render.maths.sizes import measure
from quizgen.render.page import blocks as b
from quizgen.render.page import sizes
from quizgen.render.word.figures import caption
from quizgen.render.word.place import WIDER, WordPosition
from quizgen.templating import macro

_BRACKET, _SIGN, _SLACK = 0.35, 1.4, 0.9  # ems


def boxes(block: b.Boxes, at: WordPosition) -> Markup:
    """Write a table whose ruled cells are the boxes, so that they can also be typed in."""
    cell = at.but(indent=0, style="TableText", keep=True)
    columns = len(block.addresses[0])
    sides = {
        "lead": _width(block.lead),
        "labels": max((sizes.text_width(label) + 0.8 for label in block.row_labels), default=0),
        "bracket": _BRACKET if block.brackets else 0,
        "between": _SIGN if block.between else 0,
        "unit": sizes.text_width(block.unit) + _SLACK if block.unit else 0,
    }
    fixed = sum(sides.values()) + sides["bracket"] * 3 + sides["between"] * (columns - 2)
    labels = sizes.label_width(block, at.room)
    width = max(min(max(block.width, labels or 0), (at.room - fixed) / columns), 1.5)
    sides["lead"] += max(0, sizes.text_width(block.note) - fixed - width * columns)
    table = macro("word/tables.xml", "boxes", cell, block, sides, width, upright=labels is None)
    return table + caption("", at)


def lines(block: b.Lines, at: WordPosition) -> Markup:
    if block.frame:
        blank = at.but(indent=0).paragraph(Markup(), "RoomToWork", after=sizes.RULED * block.least)
        return macro("word/tables.xml", "frame", at, blank, splits=False) + caption("", at)
    line = macro("word/text.xml", "tab")
    kept = at.but(keep=True).paragraph(line, "AnswerLine") * (block.least - 1)
    return kept + at.paragraph(line, "AnswerLine")


def blanks(block: b.Blanks, at: WordPosition) -> Markup:
    """Write the lines for a name: side by side if they fit, or else one to a row."""
    fields = block.blanks
    captions = [sizes.text_width(field.caption) + 1.5 for field in fields]
    left, total = at.room - sum(captions), sum(field.length for field in fields)
    rows = [[(f, side, left * f.length / total) for f, side in zip(fields, captions, strict=True)]]
    if block.cover or left < 10 * len(fields):
        rows = [[(field, max(captions), at.room - max(captions))] for field in fields]
    return macro("word/tables.xml", "blanks", at.but(style="TableText"), rows) + caption("", at)


def result(block: b.Result, labelled: Markup | None, at: WordPosition) -> Markup:
    """Write a table's row: the last step, the answer in its frame, and what is said of it.

    What does not fit beside the answer goes above or below it.
    """
    cell = at.but(indent=0, line=at.room - 2, style="TableText")
    value = min(1.1 * _width(block.value) + 0.4, at.room)
    if block.table:
        value = sum(sizes.column_widths(block.table, at.room)) + 1
    gap = " " if block.continues else r" \qquad "
    before = gap.join(filter(None, [block.formula, block.lead]))
    above = Markup()
    for step, rest in ((block.formula, block.lead), (block.lead, "")):
        if step and _width(before) + value > at.room:
            above, before = above + at.but(keep=True).display(step), rest

    after = at.text(block.unit and f"{block.unit}\N{EM SPACE}") + at.text(block.note, "Remark")
    after += at.text("\N{EN SPACE}") + at.runs(block.remark) if block.remark else ""
    said = sizes.text_width(block.unit + block.note) + sizes.line_width(block.remark)
    said, left = said and said + 2 * _SLACK, at.room - _width(before) - value
    below = after if left < min(said, 7) else Markup()
    cell = cell.but(keep=at.keep or bool(below))
    framed = cell.but(align="centre").paragraph(cell.maths(block.value, bold=True))
    lead = cell.but(align="right").paragraph(cell.maths(before) + cell.text("\N{EN SPACE}"))
    cells = [
        (lead, _width(before), False),
        (labelled + cell.paragraph(Markup(), "Gap") if labelled else framed, value, True),
        (cell.but(indent=0.5).paragraph(after), 0 if below else min(said, left), False),
    ]
    row = macro("word/tables.xml", "result", at, [each for each in cells if each[1] > 0])
    return above + row + (at.but(align="centre").paragraph(below) if below else caption("", at))


def _width(tex: str) -> float:
    return WIDER * measure(parse(tex)).width + _SLACK if tex else 0
