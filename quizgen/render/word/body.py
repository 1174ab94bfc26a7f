"""Blocks as Word's paragraphs and tables. Their markup is in templates/word/."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import assert_never

from markupsafe import Markup

from quizgen.render.page import blocks as b
from quizgen.render.page import sizes
from quizgen.render.page.walk import first_line, lead_in
from quizgen.render.word import answers, figures
from quizgen.render.word.package import ListKind
from quizgen.render.word.place import WordPosition
from quizgen.templating import joined, macro, printable

_HEADINGS = {"section": "Heading1", "topic": "Heading2", "minor": "Heading3"}
_INDENT = 2  # ems, of a part, an option or an item of a list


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
            return _table(block, at) + figures.caption(block.caption, at)
        case b.Chart():
            return figures.chart(block, at)
        case b.Picture():
            return at.paragraph(figures.picture(block, at), "Figure")
        case b.Listing():
            return figures.listing(block, at)
        case b.Room(least):
            return at.paragraph(Markup(), "RoomToWork", after=least) if least else Markup()
        case b.Boxes():
            return answers.boxes(block, at)
        case b.Options():
            return _options(block, at)
        case b.Lines():
            return answers.lines(block, at)
        case b.Result():
            inside = at.but(indent=0, bold=True)
            labelled = _table(block.table, inside, "Layout") if block.table else None
            return answers.result(block, labelled, at)
        case b.Question():
            return joined(_question(block, at))
        case b.Masthead():
            return figures.masthead(block, at)
        case b.Blanks():
            return answers.blanks(block, at)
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
            return macro("word/tables.xml", "frame", at, inside) + figures.caption("", at)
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
    return macro("word/tables.xml", "abreast", at, items, block.abreast) + figures.caption("", at)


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
    return macro("word/tables.xml", "table", at, table, printable(table.alt), rows, widths, style)


def _cell(content: b.Blocks, at: WordPosition) -> Markup:
    """Write a cell's blocks, or the empty paragraph that Word needs there."""
    return write_blocks(content, at) or at.paragraph(Markup())
