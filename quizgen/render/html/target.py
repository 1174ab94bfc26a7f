"""Blocks as HTML, by a macro for each in templates/pages/."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import assert_never

from markupsafe import Markup

from quizgen.bank.pictures import Picture
from quizgen.render.maths.boxes import BeyondTypesetter
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.maths.mathml import formula_mathml
from quizgen.render.maths.parser import parse
from quizgen.render.maths.spans import formula_html
from quizgen.render.page import blocks as b
from quizgen.render.page import inline as i
from quizgen.render.page.prose import Figures, prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.sizes import height
from quizgen.render.svg.figures import figure_html
from quizgen.templating import macro

# Inline TeX shorter than this fits on a phone, and so needs no box of its own to scroll in.
_SHORT_FORMULA = 24
_CLINGING = tuple(".,;:?)")  # punctuation that a browser would wrap apart from its formula
_MAX_CACHED = 1000  # characters of TeX; longer formulas seldom repeat, and would fill memory


@dataclass(frozen=True)
class HtmlTarget:
    """Writes HTML for the screen, or for WeasyPrint to print.

    A subclass may write formulas, charts and pictures in its own way, as an export does.
    """

    on_paper: bool
    large_print: bool = False
    pictures: Mapping[str, Picture] = field(default_factory=dict, compare=False)  # by name
    links: bool = False  # whether each place to answer in is a link, for the scanner to find
    level: int = 2  # of a question's heading

    @property
    def settings(self) -> PageSettings:
        scrolls = not self.on_paper
        return PageSettings(large_print=self.large_print, pictures=self.pictures, scrolls=scrolls)

    def blocks(self, text: str, figures: Figures | None = None) -> Markup:
        """Write Markdown with TeX. A figure that is not among `figures` is left out."""
        return self.write(prose(text, self.settings, figures))

    def inline(self, text: str, figures: Figures | None = None) -> Markup:
        """Like `blocks`, but the first paragraph is left bare, so that it can continue a line."""
        return self.run_in(prose(text, self.settings, figures))

    def maths(self, tex: str, *, display: bool = False, bold: bool = False) -> Markup:
        """Write a bare formula. A bold one is an answer, and leaves room for its box and symbol."""
        return self._fitted(tex, display, bold, 3 if bold else 0)

    def formula(self, tex: str, *, display: bool = False) -> Markup:
        """Write a formula of running text, in a box that scrolls or is centred if it needs one."""
        written = self._fitted(tex, display, False, 0 if display else 3)  # it may be in a list
        if display or not (self.on_paper or len(tex) < _SHORT_FORMULA):
            return macro("pages/inline.html", "formula", written, display, not self.on_paper)
        return written

    def _fitted(self, tex: str, display: bool, bold: bool, margin: float) -> Markup:
        write = _formula if len(tex) <= _MAX_CACHED else _formula.__wrapped__
        if not self.on_paper:
            return write(tex, MathsStyle(display), None)
        room = self.settings.line - margin, 1.2 * self.settings.height
        return write(tex, MathsStyle(display, bold, self.large_print), room)

    def clinging(self, following: str) -> str:
        """Return the punctuation at the start of `following` that goes inside a formula."""
        return following[0] if not self.on_paper and following.startswith(_CLINGING) else ""

    def chart(self, chart: b.Chart) -> Markup:
        return figure_html(chart.figure, chart.width)

    def picture(self, picture: b.Picture) -> Markup:
        if picture.markup:
            return macro("pages/blocks.html", "diagram", Markup(picture.markup))
        return macro("pages/blocks.html", "picture", picture, self.address(picture))

    def address(self, picture: b.Picture) -> str:
        """Return the URL of a picture."""
        return picture.uri

    def write(self, blocks: b.Blocks) -> Markup:
        written, target = [], self
        for block in blocks:
            written.append(target.block(block))
            if isinstance(block, b.Heading) and block.rank == "section":
                target = replace(self, level=3)
        return Markup().join(written)

    def run_in(self, blocks: b.Blocks) -> Markup:
        """Write blocks with the first paragraph bare. On paper, each box costs time."""
        if blocks and isinstance(blocks[0], b.Paragraph):
            return self.line(blocks[0].content) + self.write(blocks[1:])
        return self.write(blocks)

    def line(self, content: i.Line) -> Markup:
        return _line(content, self)

    def block(self, block: b.Block) -> Markup:
        """Write a block by the macro that is named after its class."""
        match block:
            case b.Formula():
                return self.formula(block.tex, display=True)
            case b.Chart():
                return self.chart(block)
            case b.Picture():
                return self.picture(block)
            case b.Room() | b.Boxes() | b.Options() | b.Lines() | b.Result():
                return macro("pages/answering.html", self.kind(block), block, self)
        return macro("pages/blocks.html", self.kind(block), block, self)

    def is_tall(self, question: b.Question) -> bool:
        """Whether its start may not fit a page, so that WeasyPrint must not keep that whole."""
        start = replace(question, parts=question.parts[:1], after=())
        page = b.Page("", (), "", large_print=self.large_print)
        return self.on_paper and height((start,), page.width) > page.height

    @staticmethod
    def kind(block: b.Block) -> str:
        return type(block).__name__.lower()


@lru_cache(maxsize=4096)
def _formula(tex: str, style: MathsStyle, room: tuple[float, float] | None) -> Markup:
    """Write a formula for paper, shrunk if it exceeds `room`; or with no `room`, as MathML."""
    if not room:
        return Markup(formula_mathml(parse(tex), style))
    try:
        return Markup(formula_html(parse(tex), style, *room))
    except BeyondTypesetter:  # the style sheet keeps a picture within the page
        from quizgen.render.typst import drawn_formula

        return macro("pages/inline.html", "drawn_formula", *drawn_formula(tex, style))


@lru_cache(maxsize=4096)
def _line(content: i.Line, target: HtmlTarget) -> Markup:
    written = []
    mark = ""  # punctuation that went inside the formula before it
    for inline, after in zip(content, (*content[1:], None), strict=False):
        match inline:
            case i.Text(text):
                written.append(Markup.escape(text[len(mark) :]))
            case i.Maths(tex):
                mark = target.clinging(after.text) if isinstance(after, i.Text) else ""
                written.append(target.formula(rf"{tex}\text{{{mark}}}" if mark else tex))
                continue
            case i.Styled(style, inner):
                written.append(macro("pages/inline.html", "styled", style, _line(inner, target)))
            case i.Code(text):
                written.append(macro("pages/inline.html", "code", text))
            case i.Link(url, inner):
                written.append(macro("pages/inline.html", "link", url, _line(inner, target)))
            case i.LineBreak():
                written.append(macro("pages/inline.html", "line_break"))
            case _:
                assert_never(inline)
        mark = ""
    return Markup("".join(written))
