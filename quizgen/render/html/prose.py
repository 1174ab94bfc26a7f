"""Markdown with TeX, as HTML for pages that are not papers, such as practice and exports.

The caller chooses how maths and figures are written.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Protocol

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from quizgen.render.maths import mathml
from quizgen.render.maths.fit import typeset_within
from quizgen.render.maths.layout import Style
from quizgen.render.page.blocks import Listing
from quizgen.render.page.listing import listing
from quizgen.render.page.markdown import parse, parser
from quizgen.templating import render

LINE_LENGTH = 41  # ems in a line of a part, on paper

# Inline TeX shorter than this fits on a phone, and so needs no box of its own to scroll in.
_SHORT_FORMULA = 24


class Maths(Protocol):
    """A way to write TeX. A plain string that it returns is escaped."""

    def __call__(self, tex: str, /, *, display: bool = False) -> str: ...

    def __hash__(self) -> int: ...


Figures = Callable[[str], Markup]  # from a figure's name
Pictures = Callable[[str, str], Markup]  # from a picture's name and its text alternative


def screen_maths(tex: str, *, display: bool = False) -> Markup:
    """MathML, in a box that scrolls if the formula may be wider than a phone."""
    formula = mathml(tex, display=display)
    if not display and len(tex) < _SHORT_FORMULA:
        return formula
    return render("pages/formula.html", formula=formula, display=display, scrolls=True)


def print_maths(
    tex: str, *, display: bool = False, room: float = LINE_LENGTH, large: bool = False
) -> Markup:
    """Typeset text for a PDF, no wider than `room` ems."""
    room -= 0 if display else 3  # it may stand in an option or a list
    formula = typeset_within(tex, room, Style(display, large=large))
    if not display:
        return formula
    return render("pages/formula.html", formula=formula, display=True, scrolls=False)


def blocks(
    text: str,
    maths: Maths = screen_maths,
    figures: Figures | None = None,
    pictures: Pictures | None = None,
) -> Markup:
    """Without `figures`, a figure is left out. Without `pictures`, a picture is described."""
    if "![" not in text:
        return _without_figures(text, maths)
    return _written(parse(text), maths, figures, pictures)


def inline(
    text: str,
    maths: Maths = screen_maths,
    figures: Figures | None = None,
    pictures: Pictures | None = None,
) -> Markup:
    """Like `blocks`, but the first paragraph is left bare, so that it can continue a line.

    Text of one paragraph may thus go anywhere; longer text needs an element that holds blocks.
    """
    return _written(_bare_start(text), maths, figures, pictures)


def listing_html(code: Listing, *, on_paper: bool = False) -> Markup:
    return render("pages/listing.html", listing=code, on_paper=on_paper)


def picture_html(source: str, alt: str, width: float) -> Markup:
    """`source` is its URL, and `width` is in CSS pixels."""
    return render("pages/picture.html", source=source, alt=alt, width=width)


def with_clinging(tex: str, following: str) -> tuple[str, str]:
    """The formula with any punctuation that follows it, which a browser may wrap on its own."""
    mark = following[:1] if following[:1] in ".,;:?)" else ""
    return rf"{tex}\text{{{mark}}}" if mark else tex, mark


def _bare_start(text: str) -> Sequence[Token]:
    tokens = parse(text)
    return (tokens[1], *tokens[3:]) if tokens and tokens[0].type == "paragraph_open" else tokens


@lru_cache(maxsize=1024)
def _without_figures(text: str, maths: Maths) -> Markup:
    return _written(parse(text), maths, None, None)


def _written(
    tokens: Sequence[Token], maths: Maths, figures: Figures | None, pictures: Pictures | None
) -> Markup:
    writers = {"maths": maths, "figures": figures, "pictures": pictures}
    return Markup(_Renderer().render(tokens, parser().options, writers).strip())


class _Renderer(RendererHTML):
    """markdown-it calls the method that is named after each kind of token."""

    def math_inline(self, tokens: Sequence[Token], at: int, _: Any, env: Any) -> str:
        tex, _ = with_clinging(tokens[at].content.strip(), _clinging(tokens, at + 1, env))
        return str(Markup.escape(env["maths"](tex)))

    def text(self, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
        return super().text(tokens, at, options, env)[len(_clinging(tokens, at, env)) :]

    def math_inline_double(self, tokens: Sequence[Token], at: int, _: Any, env: Any) -> str:
        return str(Markup.escape(env["maths"](tokens[at].content.strip(), display=True)))

    def figure(self, tokens: Sequence[Token], at: int, _: Any, env: Any) -> str:
        return str(env["figures"](tokens[at].content)) if env["figures"] else ""

    def picture(self, tokens: Sequence[Token], at: int, _: Any, env: Any) -> str:
        name, alt = tokens[at].content, tokens[at].info
        shown = env["pictures"] and env["pictures"](name, alt)
        return str(shown or Markup("<p>[%s]</p>") % alt)

    def fence(self, tokens: Sequence[Token], at: int, _: Any, env: Any) -> str:
        return str(listing_html(listing(tokens[at].content, tokens[at].info)))


def _clinging(tokens: Sequence[Token], at: int, env: Any) -> str:
    """The punctuation at the start of this token that goes inside the MathML before it."""
    if env["maths"] is not screen_maths or not 0 < at < len(tokens):
        return ""
    follows = (tokens[at - 1].type, tokens[at].type) == ("math_inline", "text")
    return with_clinging("", tokens[at].content)[1] if follows else ""
