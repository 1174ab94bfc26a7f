"""A page as HTML: for the screen, or for WeasyPrint to print. The markup is a macro per block."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, assert_never

from markupsafe import Markup

from quizgen.render.html import prose
from quizgen.render.html.target import HtmlTarget
from quizgen.render.page import blocks as b
from quizgen.render.page import inline as i
from quizgen.render.svg.figures import figure_html, figure_width
from quizgen.templating import environment, render, stylesheets

# The files of templates/css/ that `body` needs around it on another page.
PROBLEM_STYLES = ("maths-screen.css", "problem.css", "problem-screen.css")


def html(page: b.Page, bodies: Sequence[Markup] = (), *, on_paper: bool = False) -> str:
    """One offline file. A long page can be written in pieces, and their `bodies` given here."""
    css = "" if on_paper else stylesheets(*styles(page, on_paper=False))
    bodies = bodies or [body(page, on_paper=on_paper)]
    return str(render("pages/page.html", page=page, css=css, bodies=bodies))


def body(page: b.Page, *, on_paper: bool = False) -> Markup:
    writer = _Writer(HtmlTarget(on_paper, page.large_print), links=on_paper and page.scan)
    return writer.blocks(page.blocks)


def styles(page: b.Page, *, on_paper: bool) -> tuple[str, ...]:
    """The files of templates/css/ that the page needs."""
    extra = {"compact.css": page.compact, "marking-sheet.css": page.landscape}
    return (
        *HtmlTarget(on_paper, page.large_print).styles,
        *(name for name in extra if extra[name]),
    )


class _Writer:
    def __init__(self, medium: HtmlTarget, *, links: bool) -> None:
        self.medium, self.links = medium, links
        self.level = 2  # of a question's heading, which is deeper once a section has begun

    def blocks(self, blocks: b.Blocks) -> Markup:
        return Markup("").join(map(self.block, blocks))

    def run_in(self, blocks: b.Blocks) -> Markup:
        """With the first paragraph bare, so that it can share a line. Each box costs time."""
        if blocks and isinstance(blocks[0], b.Paragraph):
            return self.line(blocks[0].content) + self.blocks(blocks[1:])
        return self.blocks(blocks)

    def line(self, content: i.Line) -> Markup:
        return _line(content, self.medium)

    def block(self, block: b.Block) -> Markup:
        macros = _macros("blocks")
        match block:
            case b.Heading():
                self.level = 3 if block.rank == "section" else self.level
                macro = macros.heading
            case b.Paragraph():
                macro = macros.paragraph
            case b.Formula():
                return Markup(self.medium.prose_maths(block.tex, display=True))
            case b.Items():
                macro = macros.items
            case b.Group():
                macro = macros.group
            case b.Table():
                macro = macros.table
            case b.Chart():
                return figure_html(block.figure, block.width / figure_width(block.figure))
            case b.Picture():
                macro = macros.picture
            case b.Listing():
                return prose.listing_html(block, on_paper=self.medium.on_paper)
            case b.Room():
                macro = _macros("answering").room
            case b.Boxes():
                macro = _macros("answering").boxes
            case b.Options():
                macro = _macros("answering").options
            case b.Lines():
                macro = _macros("answering").lines
            case b.Result():
                macro = _macros("answering").result
            case b.Question():
                macro = macros.question
            case b.Masthead():
                macro = macros.masthead
            case b.Blanks():
                macro = macros.blanks
            case b.PageBreak():
                macro = macros.page_break
            case _:
                assert_never(block)
        return Markup(macro(block, self))

    @staticmethod
    def kind(block: b.Block) -> str:
        return type(block).__name__


@lru_cache(maxsize=4096)
def _line(content: i.Line, medium: HtmlTarget) -> Markup:
    macros, written = _macros("inline"), []
    mark = ""  # punctuation that went inside the formula before it
    for inline, after in zip(content, (*content[1:], None), strict=False):
        match inline:
            case i.Text(text):
                written.append(Markup.escape(text[len(mark) :]))
            case i.Maths(tex):
                follows = after.text if isinstance(after, i.Text) and not medium.on_paper else ""
                tex, mark = prose.with_clinging(tex, follows)
                written.append(Markup(medium.prose_maths(tex)))
                continue
            case i.Styled(style, inner):
                written.append(macros.styled(style, _line(inner, medium)))
            case i.Code(text):
                written.append(macros.code(text))
            case i.Link(url, inner):
                written.append(macros.link(url, _line(inner, medium)))
            case i.LineBreak():
                written.append(macros.line_break())
            case _:
                assert_never(inline)
        mark = ""
    return Markup("".join(written))


@cache
def _macros(name: str) -> Any:
    return environment().get_template(f"pages/{name}.html").module
