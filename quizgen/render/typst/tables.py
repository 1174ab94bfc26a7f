"""A page's tables, as Typst."""

from collections.abc import Callable

from quizgen.render.page import blocks as b
from quizgen.render.page import sizes
from quizgen.render.typst.lines import TypstPosition, breakable, line
from quizgen.render.typst.values import TypstCode, Value, call, joined

Write = Callable[[b.Blocks, TypstPosition], TypstCode]

_SIDES = {"left": TypstCode("left"), "centre": TypstCode("center"), "right": TypstCode("right")}


def table(block: b.Table, place: TypstPosition, write: Write, role: str = "") -> TypstCode:
    count = len(block.align)
    scale = 1.0 if block.widths else min(1.0, place.room / sum(sizes.least_widths(block)))
    shares = block.widths or [1.0] * count
    rooms = [max(2.0, place.room * share / scale - sizes.CELL_PADDING) for share in shares]
    guessed = rooms if block.widths else [place.room / count] * count

    def cells(row: tuple[b.Cell, ...], in_head: bool) -> list[Value]:
        split = sizes.row_height(row, guessed) > 0.7 * place.depth
        written: list[Value] = []
        for column, cell in b.placed(row):
            within = place._replace(room=sum(rooms[column : column + cell.span]))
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
                body = (
                    call("align", TypstCode("center"), body) if in_head and cell.span > 1 else body
                )
                body = call("table.cell", body, colspan=cell.span, breakable=split)
            written.append(body)
        return written + [None] * (count - sum(cell.span for cell in row))

    return call(
        f"{role or block.role}-table",
        [cell for row in block.head for cell in cells(row, True)],
        [cell for row in block.rows for cell in cells(row, False)],
        heads=len(block.head),
        columns=[TypstCode(f"{100 * share:.2f}%") for share in block.widths] or count,
        sides=[_SIDES[side] for side in block.align],
        caption=block.caption,
        scale=scale,
        whole=len(block.rows) < 16 and place.holds((block,)),
    )
