"""Visiting all of a page, and finding where its pieces start and end."""

from collections.abc import Iterator, Sequence
from itertools import chain

from quizgen.render.page import blocks as b
from quizgen.render.page.inline import Line


def walk(blocks: b.Blocks) -> Iterator[b.Block]:
    """Yield each block, and then those inside it, in reading order."""
    for block in blocks:
        yield block
        for inner in _inside(block):
            yield from walk(inner)


def lead_in(blocks: Sequence[b.Block]) -> int:
    """Return where a section's heading and instructions start, in the blocks before a question."""
    for index, block in reversed(list(enumerate(blocks))):
        if isinstance(block, b.Question | b.PageBreak):
            break
        if isinstance(block, b.Heading) and block.rank == "section":
            return index
    return len(blocks)


def ends_page(block: b.Block) -> bool:
    return isinstance(block, b.PageBreak) or (isinstance(block, b.Group) and block.role == "cover")


def first_line(blocks: b.Blocks) -> tuple[Line, str, b.Blocks]:
    """Split blocks into the line that a label shares, its group's role if any, and the rest."""
    match blocks:
        case (b.Paragraph(content), *rest):
            return content, "", tuple(rest)
        case (b.Group("asked" | "small" as role, (b.Paragraph(content), *more)), *rest):
            return content, role, (*([b.Group(role, tuple(more))] if more else []), *rest)
    return (), "", blocks


def _inside(block: b.Block) -> list[b.Blocks]:
    match block:
        case b.Group():
            return [block.blocks]
        case b.Items():
            return list(block.items)
        case b.Table():
            return [cell.blocks for cell in chain(*block.head, *block.rows)]
        case b.Options():
            return [option.blocks for option in block.options]
        case b.Result(table=b.Table() as table):
            return [(table,)]
        case b.Question():
            return [block.intro, *(part.ask + part.blocks for part in block.parts), block.after]
    return []
