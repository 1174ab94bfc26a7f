"""Blocks as Word's paragraphs and tables. Their markup is in templates/word/."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import Any, assert_never

from markupsafe import Markup

from quizgen.render.page import blocks, sizes
from quizgen.render.page.walk import lead_in
from quizgen.render.word import answers, figures
from quizgen.render.word.package import ListKind
from quizgen.render.word.place import WordPosition
from quizgen.templating import joined, macro, printable

_HEADINGS = {"section": "Heading1", "topic": "Heading2", "minor": "Heading3"}
_GROUPS = {"small": "Small", "recap": "Small", "reading": "Small", "asked": "Asked"}
_INDENT = 2  # ems, of a part, an option or an item of a list


def write_blocks(content: blocks.Blocks, at: WordPosition) -> Markup:
    """Write blocks. What leads up to a question, a formula or a figure stays with it."""
    shown = (blocks.Formula, blocks.Table, blocks.Chart, blocks.Picture, blocks.Listing)
    leading: set[int] = set()
    for n, block in enumerate(content):
        if isinstance(block, blocks.Question):
            leading.update(range(lead_in(content[:n]), n))
        elif isinstance(block, shown):
            leading.add(n - 1)
    return joined(_block(b, at.but(keep=at.keep or n in leading)) for n, b in enumerate(content))


def _together(content: blocks.Blocks, at: WordPosition) -> Markup:
    """Write blocks that stay on one page, if they fit on one."""
    return write_blocks(content[:-1], at.but(keep=True)) + write_blocks(content[-1:], at)


def _block(block: blocks.Block, at: WordPosition) -> Markup:
    match block:
        case blocks.Heading(content, rank):
            return at.paragraph(at.runs(content), _HEADINGS[rank])
        case blocks.Paragraph(content):
            return at.paragraph(at.runs(content))
        case blocks.Formula(tex):
            return at.display(tex)
        case blocks.Items(items, start):
            number = at.package.new_list("bullets" if start is None else "numbers", start or 0)
            return joined(_item(item, at, "ListItem", number=number) for item in items)
        case blocks.Group():
            return _group(block, at)
        case blocks.Table():
            return _table(block, at) + figures.caption(block.caption, at)
        case blocks.Chart():
            return figures.chart(block, at)
        case blocks.Picture():
            return at.paragraph(figures.picture(block, at), "Figure")
        case blocks.Listing():
            return figures.listing(block, at)
        case blocks.Room(least):
            return at.paragraph(Markup(), "RoomToWork", after=least) if least else Markup()
        case blocks.Boxes():
            return answers.boxes(block, at)
        case blocks.Options():
            return _options(block, at)
        case blocks.Lines():
            return answers.lines(block, at)
        case blocks.Result():
            inside = at.but(indent=0, bold=True)
            labelled = _table(block.table, inside, "Layout") if block.table else None
            return answers.result(block, labelled, at)
        case blocks.Question():
            return joined(_question(block, at))
        case blocks.Masthead():
            return figures.masthead(block, at, cover=False)
        case blocks.Blanks(blanks):
            return answers.blanks(blanks, at)
        case blocks.PageBreak():
            return macro("word/text.xml", "page_break")
    assert_never(block)


def _group(group: blocks.Group, at: WordPosition) -> Markup:
    match group.role:
        case "small" | "asked":
            return write_blocks(group.blocks, at.but(style=_GROUPS[group.role]))
        case "recap":
            return write_blocks(group.blocks, at.but(style="Small")) + at.paragraph(
                Markup(), "Rule"
            )
        case "reading":
            rule = at.but(keep=True).paragraph(Markup(), "Rule")
            return rule + _together(group.blocks, at.but(style="Small"))
        case "indented":
            return write_blocks(group.blocks, at.but(indent=at.indent + 1.4))
        case "framed":
            inside = _cell(group.blocks, at.but(line=at.room - sizes.CELL_PADDING, indent=0))
            return macro("word/tables.xml", "frame", at, inside) + figures.caption("", at)
        case "cover":
            return joined(_cover(group.blocks, at.but(style="CoverText")))
    assert_never(group.role)


def _cover(content: blocks.Blocks, at: WordPosition) -> Iterator[Markup]:
    for block in content:
        if isinstance(block, blocks.Masthead):
            yield figures.masthead(block, at, cover=True)
        elif isinstance(block, blocks.Blanks):
            yield answers.blanks(block.blanks, at, stacked=True)
        else:
            yield _block(block, at)
    yield macro("word/text.xml", "page_break")


def _question(question: blocks.Question, at: WordPosition) -> Iterator[Markup]:
    """Write a question. An only part has no label, and its points stand beside the title."""
    alone = [part.worth for part in question.parts if not part.label]
    title = at.text(question.title) + joined(
        macro("word/text.xml", "points", at, w) for w in alone[:1]
    )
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
    content: blocks.Blocks,
    at: WordPosition,
    style: str,
    start: str = "",
    end: str = "",
    **settings: Any,
) -> Markup:
    """Write a numbered paragraph, between `start` and `end`, and the rest indented below it."""
    inner = at.but(indent=at.indent + _INDENT + 1.2 * bool(settings.pop("wide", False)))
    first, runs = inner, Markup()
    match content:
        case (blocks.Group("asked" | "small", (blocks.Paragraph() as head, *more)) as group, *rest):
            first = inner.but(italic=group.role == "asked")
            content = (head, *[blocks.Group(group.role, tuple(more))] * bool(more), *rest)
    if content and isinstance(content[0], blocks.Paragraph):
        runs, content = first.runs(content[0].content), content[1:]
    first = first.but(keep=at.keep or bool(content))
    hanging = inner.indent - at.indent
    opening = first.paragraph(start + runs + end, style, hanging=hanging, **settings)
    return opening + _together(content, inner)


def _options(block: blocks.Options, at: WordPosition) -> Markup:
    across = at.but(line=at.room / block.abreast, indent=0) if block.abreast > 1 else at
    items = []
    for option, number in zip(block.options, _numbers(block.options, at), strict=True):
        here = across.but(keep=at.keep or (block.abreast == 1 and option is not block.options[-1]))
        letter = at.text(option.letter, "RightOption" if option.right else "Strong")
        letter = Markup() if number else letter + macro("word/text.xml", "tab")
        items.append(_item(option.blocks, here, "Option", letter, number=number, wide=option.tick))
    if block.abreast == 1:
        return joined(items)
    return macro("word/tables.xml", "abreast", at, items, block.abreast) + figures.caption("", at)


def _numbers(options: Sequence[blocks.Option], at: WordPosition) -> Iterator[int]:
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


def _table(table: blocks.Table, at: WordPosition, style: str = "") -> Markup:
    widths = sizes.column_widths(table, at.room)
    rows, every = [], (*table.head, *table.rows)
    for number, row in enumerate(every, 1):
        keep = at.keep if number == len(every) else len(every) <= 12 or number <= len(table.head)
        here = at.but(indent=0, style="TableText", keep=keep)
        if table.role == "slips":
            here = here.but(style="SmallTableText")
        cells = []
        for column, cell in blocks.placed(row):
            width = sum(widths[column : column + cell.span])
            side = "centre" if cell.span > 1 and table.role == "data" else table.align[column]
            bold = at.bold or (cell.header and table.role != "data")
            place = here.but(line=width - sizes.CELL_PADDING, align=side, bold=bold)
            cells.append((_cell(cell.blocks, place), width, cell.span))
        rows.append(cells)
    return macro("word/tables.xml", "table", at, table, printable(table.alt), rows, widths, style)


def _cell(content: blocks.Blocks, at: WordPosition) -> Markup:
    """Write a cell's blocks, or the empty paragraph that Word needs there."""
    return write_blocks(content, at) or at.paragraph(Markup())
