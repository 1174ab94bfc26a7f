"""A place in a Word document, and the text and paragraphs that are written there."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, assert_never

from markupsafe import Markup

from quizgen.render.maths.omml import Equations
from quizgen.render.maths.sizes import measure, split_lines
from quizgen.render.maths.tree import Row
from quizgen.render.page import inline
from quizgen.render.word.package import Package
from quizgen.templating import joined, macro, printable

WIDER = 1.15  # Word's equations, against the ones that are measured
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"  # of Hebrew, Arabic and their like
_RIGHT_TO_LEFT = re.compile(f"({_LETTER}(?:[ \u200c]?{_LETTER})*)")
_TWIPS = 20  # in a point
_xml = partial(macro, "word/text.xml")


@dataclass(frozen=True)
class WordPosition:
    """Lengths are in ems of the body text."""

    package: Package
    line: float  # from the left margin of the page or cell to the right one
    indent: float = 0
    style: str = "BodyText"  # of a paragraph, as templates/word/styles.xml names it
    keep: bool = False  # on one page with what follows
    align: str = ""
    italic: bool = False
    bold: bool = False

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def room(self) -> float:
        return max(self.line - self.indent, 2)

    def twips(self, ems: float) -> int:
        return round(ems * self.package.size * _TWIPS)

    def paragraph(self, content: Markup, style: str = "", **settings: Any) -> Markup:
        return _xml("paragraph", self, content, style or self.style, **settings)

    def text(self, text: str, style: str = "") -> Markup:
        """Write plain text. Word must be told which stretches of it run from right to left."""
        stretches = enumerate(_RIGHT_TO_LEFT.split(printable(text)))
        return joined(_xml("run", self, each, style, n % 2) for n, each in stretches if each)

    def runs(self, content: inline.Line) -> Markup:
        return joined(map(self._piece, content))

    def maths(self, tex: str, *, bold: bool = False) -> Markup:
        """Write an equation within a line, in pieces if it is longer than one."""
        rows = split_lines(tex, self.room / WIDER) if tex else []
        equations = (Equations(False, bold, self._size(row)).equation(row) for row in rows)
        return self.text(" ").join(equations)

    def display(self, tex: str) -> Markup:
        rows, written = split_lines(tex, self.room / WIDER), Markup()
        for row in rows:
            equation = _xml("display", Equations(True, False, self._size(row)).equation(row))
            here = self.but(keep=self.keep or row is not rows[-1])
            written += here.paragraph(equation, "Formula")
        return written

    def _size(self, row: Row) -> float | None:
        """Return the type size at which a line that cannot break fits, if it does not already."""
        needed = WIDER * measure(row).width
        return max(self.package.size * self.room / needed, 4) if needed > self.room else None

    def _piece(self, piece: inline.Inline) -> Markup:
        match piece:
            case inline.Text(text):
                return self.text(text)
            case inline.Styled(style, content):
                return self.but(**{style: True}).runs(content)
            case inline.Code(text):
                return self.text(text, "CodeText")
            case inline.Link(url, content):
                return _xml("link", self.package.link(printable(url)), self.runs(content))
            case inline.Maths(tex):
                return self.maths(tex)
            case inline.LineBreak():
                return _xml("line_break")
        assert_never(piece)
