"""Blocks as Word's paragraphs and tables. Their markup is in templates/word/."""

from collections.abc import Iterator, Sequence
from functools import partial
from string import ascii_uppercase
from typing import assert_never

from markupsafe import Markup

from quizgen.render.maths.parser import parse
from quizgen.render.maths.sizes import measure
from quizgen.render.page import blocks as b
from quizgen.render.page import sizes
from quizgen.render.page.walk import first_line, lead_in
from quizgen.render.svg.figures import EM, cell_layout, figure_svg, svg_size
from quizgen.render.typst import drawn, placeable
from quizgen.render.word.package import ListKind
from quizgen.render.word.place import WIDER, WordPosition
from quizgen.templating import joined, macro, printable

_HEADINGS = {"section": "Heading1", "topic": "Heading2", "minor": "Heading3"}
_INDENT = 2  # ems, of a part, an option or an item of a list
_BRACKET, _SIGN, _SLACK, _CODE_LETTER = 0.35, 1.4, 0.9, 0.5  # ems
_TALLEST = 450  # points, of a picture: two thirds of a page
_EMU = 635  # in a twip
_TOKENS = {"plain": "", "keyword": "CodeKeyword", "comment": "CodeComment", "string": "CodeString"}
_xml = partial(macro, "word/tables.xml")


def write_blocks(content: b.Blocks, at: WordPosition) -> Markup:
    """Write blocks. What leads up to a question, a formula or a figure stays with it."""
    shown = (b.Formula, b.Table, b.Chart, b.Picture, b.Listing)
    leading: set[int] = set()
    for n, block in enumerate(content):
        if isinstance(block, b.Question):
            leading.update(range(lead_in(content[:n]), n))
        elif isinstance(block, shown):
            leading.add(n - 1)
    return joined(_block(x, at.but(keep=at.keep or n in leading)) for n, x in enumerate(content))


def _together(content: b.Blocks, at: WordPosition) -> Markup:
    """Write blocks that stay on one page, if they fit on one."""
    return write_blocks(content[:-1], at.but(keep=True)) + write_blocks(content[-1:], at)


def _block(block: b.Block, at: WordPosition) -> Markup:
    match block:
        case b.Heading(content, rank):
            return at.paragraph(at.runs(content), _HEADINGS[rank])
        case b.Paragraph(content):
            return at.paragraph(at.runs(content))
        case b.Formula(tex):
            return at.display(tex)
        case b.Items(items, start):
            number = at.package.new_list("bullets" if start is None else "numbers", start or 0)
            return joined(_item(item, at, "ListItem", number) for item in items)
        case b.Group():
            return _group(block, at)
        case b.Table():
            return _table(block, at) + _caption(block.caption, at)
        case b.Chart():
            return _chart(block, at)
        case b.Picture():
            return at.paragraph(_picture(block, at), "Figure")
        case b.Listing():
            return _listing(block, at)
        case b.Room(least):
            return at.paragraph(Markup(), "RoomToWork", after=least) if least else Markup()
        case b.Boxes():
            return _boxes(block, at)
        case b.Options():
            return _options(block, at)
        case b.Lines():
            return _lines(block, at)
        case b.Result():
            return _result(block, at)
        case b.Question():
            return joined(_question(block, at))
        case b.Masthead():
            logo = _picture(block.logo, at) if block.logo else Markup()
            return macro("word/front.xml", "cover" if block.cover else "masthead", at, block, logo)
        case b.Blanks():
            return _blanks(block, at)
        case b.PageBreak():
            return macro("word/text.xml", "page_break")
    assert_never(block)


def _group(group: b.Group, at: WordPosition) -> Markup:
    small = at.but(style="Small")
    match group.role:
        case "small" | "asked":
            return write_blocks(group.blocks, at.but(style=group.role.title()))
        case "recap":
            return write_blocks(group.blocks, small) + at.paragraph(Markup(), "Rule")
        case "reading":
            return at.but(keep=True).paragraph(Markup(), "Rule") + _together(group.blocks, small)
        case "indented":
            return write_blocks(group.blocks, at.but(indent=at.indent + 1.4))
        case "framed":
            inside = _cell(group.blocks, at.but(line=at.room - sizes.CELL_PADDING, indent=0))
            return _xml("frame", at, inside) + _caption("", at)
        case "cover":
            on_cover = at.but(style="CoverText")
            return joined(_block(each, on_cover) for each in (*group.blocks, b.PageBreak()))
    assert_never(group.role)


def _question(question: b.Question, at: WordPosition) -> Iterator[Markup]:
    """Write a question. An only part has no label, and its points stand beside the title."""
    title = at.text(question.title)
    if question.parts and not question.parts[0].label:
        title += macro("word/text.xml", "points", at, question.parts[0].worth)
    yield at.paragraph(title, "Question" if question.number else "Heading2")
    yield write_blocks(question.intro, at.but(keep=True))
    for part in question.parts:
        last = part is question.parts[-1]
        here = at.but(keep=bool(question.after) if last else question.whole)
        if part.label:
            points = macro("word/text.xml", "points", at, part.worth)
            yield _item((*part.ask, *part.blocks), here, "Part", end=points)
        else:
            yield _together((*part.ask, *part.blocks), here)
    yield _together(question.after, at)


def _item(
    content: b.Blocks,
    at: WordPosition,
    style: str,
    number: int = 0,
    start: str = "",
    end: str = "",
    hanging: float = _INDENT,
) -> Markup:
    """Write a numbered paragraph, between `start` and `end`, and the rest indented below it."""
    line, role, rest = first_line(content)
    inner = at.but(indent=at.indent + hanging)
    first = inner.but(keep=at.keep or bool(rest), italic=role == "asked")
    runs = start + first.runs(line) + end
    return first.paragraph(runs, style, hanging=hanging, number=number) + _together(rest, inner)


def _options(block: b.Options, at: WordPosition) -> Markup:
    across = at.but(line=at.room / block.abreast, indent=0) if block.abreast > 1 else at
    items = []
    for option, number in zip(block.options, _numbers(block.options, at), strict=True):
        here = across.but(keep=at.keep or (block.abreast == 1 and option is not block.options[-1]))
        letter = at.text(option.letter, "RightOption" if option.right else "Strong")
        letter = Markup() if number else letter + macro("word/text.xml", "tab")
        hanging = _INDENT + 1.2 if option.tick else _INDENT
        items.append(_item(option.blocks, here, "Option", number, letter, hanging=hanging))
    if block.abreast == 1:
        return joined(items)
    return _xml("abreast", at, items, block.abreast) + _caption("", at)


def _numbers(options: Sequence[b.Option], at: WordPosition) -> Iterator[int]:
    """Yield the id of the list that letters each option, or 0 if none can.

    A right option's letter is text, since not every program draws a frame round a list's letter.
    """
    number, expected = 0, None
    for option in options:
        if option.right or option.letter not in set(ascii_uppercase):
            yield 0
            continue
        kind: ListKind = "ticked options" if option.tick else "options"
        place = ascii_uppercase.index(option.letter)
        if (kind, place) != expected:
            number = at.package.new_list(kind, place + 1)
        expected = kind, place + 1
        yield number


def _table(table: b.Table, at: WordPosition, style: str = "") -> Markup:
    widths = sizes.column_widths(table, at.room)
    text = "SmallTableText" if table.role == "slips" else "TableText"
    rows, every = [], (*table.head, *table.rows)
    for number, row in enumerate(every, 1):
        keep = at.keep if number == len(every) else len(every) <= 12 or number <= len(table.head)
        here = at.but(indent=0, style=text, keep=keep)
        cells = []
        for column, cell in b.placed(row):
            width = sum(widths[column : column + cell.span])
            side = "centre" if cell.span > 1 and table.role == "data" else table.align[column]
            bold = at.bold or (cell.header and table.role != "data")
            place = here.but(line=width - sizes.CELL_PADDING, align=side, bold=bold)
            cells.append((_cell(cell.blocks, place), width, cell.span))
        rows.append(cells)
    return _xml("table", at, table, printable(table.alt), rows, widths, style)


def _cell(content: b.Blocks, at: WordPosition) -> Markup:
    """Write a cell's blocks, or the empty paragraph that Word needs there."""
    return write_blocks(content, at) or at.paragraph(Markup())


def _boxes(block: b.Boxes, at: WordPosition) -> Markup:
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
    table = _xml("boxes", cell, block, sides, width, upright=labels is None)
    return table + _caption("", at)


def _lines(block: b.Lines, at: WordPosition) -> Markup:
    if block.frame:
        blank = at.but(indent=0).paragraph(Markup(), "RoomToWork", after=sizes.RULED * block.least)
        return _xml("frame", at, blank, splits=False) + _caption("", at)
    line = macro("word/text.xml", "tab")
    kept = at.but(keep=True).paragraph(line, "AnswerLine") * (block.least - 1)
    return kept + at.paragraph(line, "AnswerLine")


def _blanks(block: b.Blanks, at: WordPosition) -> Markup:
    """Write the lines for a name: side by side if they fit, or else one to a row."""
    fields = block.blanks
    captions = [sizes.text_width(field.caption) + 1.5 for field in fields]
    left, total = at.room - sum(captions), sum(field.length for field in fields)
    rows = [[(f, side, left * f.length / total) for f, side in zip(fields, captions, strict=True)]]
    if block.cover or left < 10 * len(fields):
        rows = [[(field, max(captions), at.room - max(captions))] for field in fields]
    return _xml("blanks", at.but(style="TableText"), rows) + _caption("", at)


def _result(block: b.Result, at: WordPosition) -> Markup:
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
    if block.table:
        framed = _table(block.table, at.but(indent=0, bold=True), "Layout")
        framed += cell.paragraph(Markup(), "Gap")
    else:
        framed = cell.but(align="centre").paragraph(cell.maths(block.value, bold=True))
    lead = cell.but(align="right").paragraph(cell.maths(before) + cell.text("\N{EN SPACE}"))
    cells = [
        (lead, _width(before), False),
        (framed, value, True),
        (cell.but(indent=0.5).paragraph(after), 0 if below else min(said, left), False),
    ]
    row = _xml("result", at, [each for each in cells if each[1] > 0])
    return above + row + (at.but(align="centre").paragraph(below) if below else _caption("", at))


def _width(tex: str) -> float:
    return WIDER * measure(parse(tex)).width + _SLACK if tex else 0


def _caption(text: str, at: WordPosition) -> Markup:
    """Write the paragraph after a table. Without one, Word would join it to the next table."""
    return at.paragraph(at.text(text), "Caption" if text else "Gap")


def _picture(block: b.Picture, at: WordPosition) -> Markup:
    return _drawing(placeable(block, svg_as="png")[0], block.alt, block.width, block.height, at)


def _chart(block: b.Chart, at: WordPosition) -> Markup:
    """Write a plot as a picture, and a heat map or a grid as a table of shaded cells."""
    figure, kept = block.figure, at.but(keep=True)
    if figure.kind == "lines":
        svg = figure_svg(figure.model_copy(update={"alt": ""}))
        width, height = svg_size(svg)
        ratio = height / width
        plot = drawn(printable(svg).encode(), ratio, "png")
        drawing = _drawing(plot, figure.alt, block.width, block.width * ratio, at)
        return kept.paragraph(drawing, "Figure") + _caption(figure.caption, at)
    layout, cell = cell_layout(figure, EM * at.room), kept.but(indent=0, style="SmallTableText")
    table = _xml("heat_map", cell, figure, printable(figure.alt), layout)
    if layout["scale"]:
        table += _caption("", kept) + _xml("scale", cell, layout)
    return table + _caption(figure.caption, at)


def _drawing(data: bytes, alt: str, width: float, height: float, at: WordPosition) -> Markup:
    scale = min(1, at.room / width, _TALLEST / at.package.size / height)
    across, down = (_EMU * at.twips(scale * length) for length in (width, height))
    relation, number = at.package.picture(data), at.package.pictures
    return macro("word/text.xml", "drawing", relation, number, printable(alt), across, down)


def _listing(block: b.Listing, at: WordPosition) -> Markup:
    """Write a paragraph for each line. One that wraps hangs inside its own indent."""
    number = at.package.new_list("line numbers") if block.numbered else 0
    margin, lines = 2.2 if block.numbered else 1, []
    for index, (tokens, text) in enumerate(zip(block.lines, block.texts, strict=True), 1):
        hang = min(_CODE_LETTER * (len(text) - len(text.lstrip(" ")) + 2), at.room / 2)
        here = at.but(indent=at.indent + margin + hang, italic=False)
        here = here.but(keep=at.keep or index < len(block.lines) <= 30)
        runs = joined(here.text(text, _TOKENS[kind]) for kind, text in tokens)
        hanging, tab = (hang + margin, at.indent + margin) if number else (hang, 0)
        lines.append(here.paragraph(runs, "Code", number=number, hanging=hanging, tab=tab))
    return joined(lines)
