"""What differs between a page on screen and one on paper. Templates write prose through it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from markupsafe import Markup

from quizgen.bank.pictures import Picture
from quizgen.problem.model import Figure
from quizgen.render.html import prose
from quizgen.render.maths import mathml
from quizgen.render.maths.fit import typeset_within
from quizgen.render.maths.layout import Style
from quizgen.render.svg.figures import figure_html

_FiguresByName = Mapping[str, Figure]


@dataclass(frozen=True)
class HtmlTarget:
    on_paper: bool
    large_print: bool = False
    pictures: Mapping[str, Picture] = field(default_factory=dict, compare=False)  # by name

    @property
    def styles(self) -> tuple[str, ...]:
        """The files of templates/css/ that a whole page needs."""
        maths = "maths-print.css" if self.on_paper else "maths-screen.css"
        screen = () if self.on_paper else ("problem-screen.css", "page-screen.css")
        large = ("large-print.css",) if self.large_print else ()
        return (maths, "problem.css", "page.css", *screen, *large)

    @property
    def line_length(self) -> float:
        """The width of a part's text on paper, in ems."""
        return 24 if self.large_print else prose.LINE_LENGTH

    def blocks(self, text: str, figures: _FiguresByName | None = None) -> Markup:
        return prose.blocks(text, self.prose_maths, _writer(figures), self._picture)

    def inline(self, text: str, figures: _FiguresByName | None = None) -> Markup:
        return prose.inline(text, self.prose_maths, _writer(figures), self._picture)

    def maths(self, tex: str, *, display: bool = False, bold: bool = False) -> Markup:
        """A bare formula. A bold one is an answer, and leaves room for its box and symbol."""
        if self.on_paper:
            style = Style(display, bold, self.large_print)
            return typeset_within(tex, self.line_length - 3 * bold, style)
        return mathml(tex, display=display)

    @property
    def prose_maths(self) -> prose.Maths:
        return (
            _print_maths(self.line_length, self.large_print)
            if self.on_paper
            else prose.screen_maths
        )

    def _picture(self, name: str, alt: str) -> Markup:
        stored = self.pictures.get(name)
        return prose.picture_html(stored.uri, alt, stored.width) if stored else Markup()


@cache  # prose is cached by the function that writes its maths
def _print_maths(room: float, large: bool) -> prose.Maths:
    return partial(prose.print_maths, room=room, large=large)


def _writer(figures: _FiguresByName | None) -> prose.Figures | None:
    if not figures:
        return None
    return lambda name: figure_html(figures[name]) if name in figures else Markup()
