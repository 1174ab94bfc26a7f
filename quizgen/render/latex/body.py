"""Blocks as LaTeX. Their markup is in templates/latex/."""

import hashlib
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import assert_never

from quizgen.render.latex.lines import display_lines, line, maths, wrapped
from quizgen.render.latex.points import ExamPoints
from quizgen.render.latex.templates import FLUSH, Tex, macro, paragraphs
from quizgen.render.maths.latex_characters import escaped_code
from quizgen.render.page import blocks, inline, sizes
from quizgen.render.svg.figures import EM, cell_layout
from quizgen.render.typst.pictures import placeable

_INDENT = 2.0  # ems, of a part, an option or an item of a list
_TALL_TABLE = 12  # lines of text. A taller table may go on overleaf.


@dataclass(frozen=True)
class Body:
    """A writer of blocks, at one place in a page."""

    points: ExamPoints
    pictures: dict[str, bytes]  # by file name; it fills as the page is written
    room: float  # the length of a line, in ems
    boxed: bool = False  # within something that cannot break across pages
    cover: bool = False

    def all(self, content: blocks.Blocks) -> Tex:
        source = ""
        for before, block in zip((None, *content), content, strict=False):
            # An empty line before a display would add one to the page.
            in_text = isinstance(before, blocks.Paragraph | blocks.Formula)
            runs_on = in_text and isinstance(block, blocks.Formula)
            source += ("\n" if runs_on else "\n\n") + self.one(block)
        return Tex(source.strip("\n"))

    def one(self, block: blocks.Block) -> Tex:
        match block:
            case blocks.Heading(content, rank):
                return macro("prose", "heading", line(content, self.room), rank)
            case blocks.Paragraph(content):
                return line(content, self.room)
            case blocks.Formula(tex):
                return macro("prose", "display", display_lines(tex, self.room))
            case blocks.Items(items, start):
                return macro("prose", "items", [self.inner.all(item) for item in items], start)
            case blocks.Group(role, content):
                within = self.inner if role in ("indented", "framed") else self
                within = replace(within, boxed=self.boxed or role == "framed")
                within = replace(within, cover=self.cover or role == "cover")
                return macro("prose", "group", role, within.all(content))
            case blocks.Table():
                return macro("figures", "centred", self.table(block), block.caption)
            case blocks.Chart(figure, width):
                if figure.kind == "lines":
                    drawing = macro("figures", "plot", figure, min(width, self.room))
                else:
                    drawing = macro(
                        "figures", "heat_map", figure, cell_layout(figure, EM * self.room)
                    )
                return macro("figures", "centred", drawing, figure.caption, figure.alt)
            case blocks.Picture():
                return macro("figures", "centred", self.picture(block), "", block.alt)
            case blocks.Listing(lines, numbered):
                code = [[(kind, Tex(escaped_code(text))) for kind, text in row] for row in lines]
                return Tex(macro("prose", "listing", code, numbered).replace("\n", f"\n{FLUSH}"))
            case blocks.Room():
                return macro("answers", "room", block)
            case blocks.Boxes():
                upright = sizes.label_width(block, self.room) is None
                return macro("answers", "boxes", block, maths(block.lead), upright)
            case blocks.Options():
                return self.options(block)
            case blocks.Lines():
                return macro("answers", "lines", block)
            case blocks.Result():
                return self.result(block)
            case blocks.Question():
                return self.question(block)
            case blocks.Masthead():
                logo = self.picture(block.logo) if block.logo else ""
                facts = [self.points.counted(fact) for fact in block.facts]
                small = line(block.small, self.room)
                return macro("front", "masthead", block, logo, facts, small, self.cover)
            case blocks.Blanks(blanks):
                return macro("front", "blanks", blanks, self.cover)
            case blocks.PageBreak():
                return Tex(r"\newpage")
        assert_never(block)

    @property
    def inner(self) -> "Body":
        return replace(self, room=max(self.room - _INDENT, _INDENT))

    def question(self, question: blocks.Question) -> Tex:
        first = question.parts[0] if question.parts else None
        alone = first if first and not first.label else None
        within = self if alone else self.inner
        parts = [
            (self.points.of(part), within.all((*part.ask, *part.blocks))) for part in question.parts
        ]
        intro, after = self.all(question.intro), self.all(question.after)
        if alone:
            body = paragraphs([intro, *(source for _, source in parts), after])
            return macro("answers", "question", question.title, parts[0][0], body)
        listed = macro("answers", "parts", parts, question.whole) if parts else ""
        return macro("answers", "question", question.title, "", paragraphs([intro, listed, after]))

    def options(self, block: blocks.Options) -> Tex:
        options = [(option, self.inner.all(option.blocks)) for option in block.options]
        lettered = ascii_uppercase.startswith("".join(o.letter for o in block.options))
        counted = lettered and not any(option.right for option in block.options)
        short = all(_is_one_line(option.blocks) for option in block.options)
        return macro("answers", "options", options, counted, block.abreast if short else 1)

    def result(self, result: blocks.Result) -> Tex:
        working = display_lines(result.formula, self.room) if result.formula else []
        value = wrapped(maths(result.value))
        if result.table:
            value = replace(self, boxed=True).table(result.table, ruled=False)
        remark = line(result.remark, self.room)
        return macro("answers", "result", result, working, maths(result.lead), value, remark)

    def table(self, table: blocks.Table, *, ruled: bool = True) -> Tex:
        needed, widths = sizes.needed_widths(table), sizes.column_widths(table, self.room)
        cells = [cell for row in (*table.head, *table.rows) for cell in row]
        crowded = sum(needed) > self.room and max(needed) > 8  # narrow columns shrink instead
        wraps = bool(table.widths) or table.role != "data" or crowded
        wraps = wraps or not all(_is_one_line(cell.blocks) for cell in cells)

        def written(row: tuple[blocks.Cell, ...]) -> list[tuple[blocks.Cell, Tex, float]]:
            rooms = [(cell, sum(widths[n : n + cell.span])) for n, cell in blocks.placed(row)]
            return [(cell, self.cell(cell, room), room / self.room) for cell, room in rooms]

        head, rows = list(map(written, table.head)), list(map(written, table.rows))
        shares = [width / self.room for width in widths] if wraps else []
        height = len(rows) * max(need / width for need, width in zip(needed, widths, strict=True))
        long = height > _TALL_TABLE and not self.boxed and (wraps or sum(needed) <= self.room)
        return macro("figures", "table", table, head, rows, shares, long, ruled)

    def cell(self, cell: blocks.Cell, room: float) -> Tex:
        return self.points.in_cell(cell) or replace(self, boxed=True, room=room).all(cell.blocks)

    def picture(self, picture: blocks.Picture) -> Tex:
        data, suffix = placeable(picture, svg_as="pdf")
        name = f"picture-{hashlib.sha256(picture.data).hexdigest()[:12]}.{suffix}"
        self.pictures[name] = data
        return macro("figures", "picture", name, picture)


def _is_one_line(content: blocks.Blocks) -> bool:
    match content:
        case ():
            return True
        case (blocks.Paragraph(pieces),):
            return inline.LineBreak() not in pieces
    return False
