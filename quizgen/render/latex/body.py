"""Blocks as LaTeX. Their markup is in templates/latex/."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import assert_never

from quizgen.render.latex.lines import display_lines, line, maths, wrapped
from quizgen.render.latex.templates import FLUSH, Tex, macro, paragraphs
from quizgen.render.maths.latex_characters import escaped, escaped_code
from quizgen.render.page import blocks as b
from quizgen.render.page import inline, sizes
from quizgen.render.svg.figures import EM, cell_layout
from quizgen.render.typst import placeable

_INDENT = 2.0  # ems, of a part, an option or an item of a list
_TALL_TABLE = 12  # lines of text. A taller table may go on overleaf.


@dataclass(frozen=True)
class ExamPoints:
    """Points as the exam class counts them, so that the totals follow a colleague's changes."""

    each: Sequence[float]  # of every part
    words: tuple[str, str]  # for one, and for more

    @property
    def added_up(self) -> bool:
        """Whether the class adds up the points. It can for whole and half points only."""
        return bool(self.each) and all(points % 0.5 == 0 for points in self.each)

    def of(self, part: b.Part) -> Tex:
        whole, rest = divmod(part.points, 1)
        if rest and self.added_up:
            return Tex(rf"{int(whole) or ''}\half")
        return Tex(f"{part.points:g}")

    def counted(self, fact: str) -> str:
        """Return a fact from the heading, with the class's own total if that is what it states."""
        number, _, word = fact.partition(" ")
        is_total = number.replace(",", ".") == f"{sum(self.each):g}" and word in self.words
        if is_total and self.added_up:
            return Tex(rf"\numpoints\ {escaped(word)}")
        return fact

    def in_cell(self, cell: b.Cell) -> Tex | None:
        """Return the class's own count, for a cell of the cover that states a sum of points."""
        if cell.sum_of is None or not self.added_up:
            return None
        total = cell.sum_of == "all"
        return Tex(r"\numpoints" if total else rf"\pointsofquestion{{{cell.sum_of}}}")


@dataclass(frozen=True)
class Body:
    """A writer of blocks, at one place in a page."""

    points: ExamPoints
    pictures: dict[str, bytes]  # by file name; it fills as the page is written
    room: float  # the length of a line, in ems
    boxed: bool = False  # within something that cannot break across pages

    def all(self, content: b.Blocks) -> Tex:
        source = ""
        for before, block in zip((None, *content), content, strict=False):
            # An empty line before a display would add one to the page.
            in_text = isinstance(before, b.Paragraph | b.Formula)
            runs_on = in_text and isinstance(block, b.Formula)
            source += ("\n" if runs_on else "\n\n") + self.one(block)
        return Tex(source.strip("\n"))

    def one(self, block: b.Block) -> Tex:
        match block:
            case b.Heading(content, rank):
                return macro("prose", "heading", line(content, self.room), rank)
            case b.Paragraph(content):
                return line(content, self.room)
            case b.Formula(tex):
                return macro("prose", "display", display_lines(tex, self.room))
            case b.Items(items, start):
                return macro("prose", "items", [self.inner.all(item) for item in items], start)
            case b.Group(role, content):
                within = self.inner if role in ("indented", "framed") else self
                within = replace(within, boxed=self.boxed or role == "framed")
                return macro("prose", "group", role, within.all(content))
            case b.Table():
                return macro("figures", "centred", self.table(block), block.caption)
            case b.Chart(figure, width):
                if figure.kind == "lines":
                    drawing = macro("figures", "plot", figure, min(width, self.room))
                else:
                    layout = cell_layout(figure, EM * self.room)
                    drawing = macro("figures", "heat_map", figure, layout)
                return macro("figures", "centred", drawing, figure.caption, figure.alt)
            case b.Picture():
                return macro("figures", "centred", self.picture(block), "", block.alt)
            case b.Listing(lines, numbered):
                code = [[(kind, Tex(escaped_code(text))) for kind, text in row] for row in lines]
                return Tex(macro("prose", "listing", code, numbered).replace("\n", f"\n{FLUSH}"))
            case b.Room():
                return macro("answers", "room", block)
            case b.Boxes():
                upright = sizes.label_width(block, self.room) is None
                return macro("answers", "boxes", block, maths(block.lead), upright)
            case b.Options():
                return self.options(block)
            case b.Lines():
                return macro("answers", "lines", block)
            case b.Result():
                return self.result(block)
            case b.Question():
                return self.question(block)
            case b.Masthead():
                logo = self.picture(block.logo) if block.logo else ""
                facts = [self.points.counted(fact) for fact in block.facts]
                small = line(block.small, self.room)
                return macro("front", "masthead", block, logo, facts, small)
            case b.Blanks(blanks, cover):
                return macro("front", "blanks", blanks, cover)
            case b.PageBreak():
                return Tex(r"\newpage")
        assert_never(block)

    @property
    def inner(self) -> "Body":
        return replace(self, room=max(self.room - _INDENT, _INDENT))

    def question(self, question: b.Question) -> Tex:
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

    def options(self, block: b.Options) -> Tex:
        options = [(option, self.inner.all(option.blocks)) for option in block.options]
        lettered = ascii_uppercase.startswith("".join(o.letter for o in block.options))
        counted = lettered and not any(option.right for option in block.options)
        short = all(_is_one_line(option.blocks) for option in block.options)
        return macro("answers", "options", options, counted, block.abreast if short else 1)

    def result(self, result: b.Result) -> Tex:
        working = display_lines(result.formula, self.room) if result.formula else []
        value = wrapped(maths(result.value))
        if result.table:
            value = replace(self, boxed=True).table(result.table, ruled=False)
        remark = line(result.remark, self.room)
        return macro("answers", "result", result, working, maths(result.lead), value, remark)

    def table(self, table: b.Table, *, ruled: bool = True) -> Tex:
        needed, widths = sizes.needed_widths(table), sizes.column_widths(table, self.room)
        cells = [cell for row in (*table.head, *table.rows) for cell in row]
        crowded = sum(needed) > self.room and max(needed) > 8  # narrow columns shrink instead
        wraps = bool(table.widths) or table.role != "data" or crowded
        wraps = wraps or not all(_is_one_line(cell.blocks) for cell in cells)

        def written(row: tuple[b.Cell, ...]) -> list[tuple[b.Cell, Tex, float]]:
            rooms = [(cell, sum(widths[n : n + cell.span])) for n, cell in b.placed(row)]
            return [(cell, self.cell(cell, room), room / self.room) for cell, room in rooms]

        head, rows = list(map(written, table.head)), list(map(written, table.rows))
        shares = [width / self.room for width in widths] if wraps else []
        height = len(rows) * max(need / width for need, width in zip(needed, widths, strict=True))
        long = height > _TALL_TABLE and not self.boxed and (wraps or sum(needed) <= self.room)
        return macro("figures", "table", table, head, rows, shares, long, ruled)

    def cell(self, cell: b.Cell, room: float) -> Tex:
        return self.points.in_cell(cell) or replace(self, boxed=True, room=room).all(cell.blocks)

    def picture(self, picture: b.Picture) -> Tex:
        data, suffix = placeable(picture, svg_as="pdf")
        name = f"picture-{hashlib.sha256(picture.data).hexdigest()[:12]}.{suffix}"
        self.pictures[name] = data
        return macro("figures", "picture", name, picture)


def _is_one_line(content: b.Blocks) -> bool:
    match content:
        case ():
            return True
        case (b.Paragraph(pieces),):
            return inline.LineBreak() not in pieces
    return False
