"""Markdown with TeX, as blocks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import cast

from markdown_it.token import Token

from quizgen.bank import pictures
from quizgen.problem.model import Figure
from quizgen.render.page import blocks as b
from quizgen.render.page.figure import diagram_block, figure_block
from quizgen.render.page.inline import Code, Inline, Line, LineBreak, Link, Maths, Styled, Text
from quizgen.render.page.listing import listing
from quizgen.render.page.markdown import parse
from quizgen.render.page.phrases import plain_lines
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.sizes import narrowed
from quizgen.render.page.tiles import tiles

Figures = Mapping[str, Figure]

_PIXELS_TO_THE_EM = 11 * 96 / 72
_ALIGN: dict[object, b.Align] = {"text-align:center": "centre", "text-align:right": "right"}


def prose(text: str, settings: PageSettings, figures: Figures | None = None) -> b.Blocks:
    """Read Markdown with TeX as blocks. A figure that is not among `figures` is left out."""
    if "![" in text:
        return _Reader(settings, figures or {}).blocks(iter(parse(text)))
    return _without_figures(text, settings) if text else ()


def line(text: str, settings: PageSettings) -> Line:
    """Read a short text as one line, whatever it holds."""
    inlines: list[Inline] = []
    for block in prose(text, settings):
        if isinstance(block, b.Paragraph | b.Heading):
            inlines += Text(" "), *block.content
        elif isinstance(block, b.Formula):
            inlines += Text(" "), Maths(block.tex)
        else:  # "1. Introduction" is no list here
            return (Text(" ".join(text.split())),)
    return tuple(inlines[1:])


def picture(stored: pictures.Picture, alt: str, widest: float, tallest: float) -> b.Picture:
    """Build a picture at its own size, or shrunk to so many ems."""
    scale = min(1 / _PIXELS_TO_THE_EM, widest / stored.width, tallest / stored.height)
    kind = cast(b.PictureType, stored.media_type.removeprefix("image/").removesuffix("+xml"))
    return b.Picture(stored.content, kind, alt, scale * stored.width, scale * stored.height)


@lru_cache(maxsize=2048)
def _without_figures(text: str, settings: PageSettings) -> b.Blocks:
    return _Reader(settings, {}).blocks(iter(parse(text)))


@dataclass(frozen=True)
class _Reader:
    """Each method takes tokens up to the one that closes what it is in."""

    settings: PageSettings
    figures: Figures

    def blocks(self, tokens: Iterator[Token]) -> b.Blocks:
        return tuple(block for token in _inside(tokens) for block in self._block(token, tokens))

    def _block(self, token: Token, tokens: Iterator[Token]) -> b.Blocks:
        match token.type:
            case "inline":
                return tuple(self._paragraphs(token))
            case "heading_open":
                (text,) = _inside(tokens)
                return (b.Heading(self._line(iter(text.children or ())), "minor"),)
            case "blockquote_open":
                return (b.Group("indented", self.blocks(tokens)),)
            case "bullet_list_open" | "ordered_list_open":
                start = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                return (b.Items(tuple(self.blocks(tokens) for _ in _inside(tokens)), start),)
            case "table_open":
                return narrowed(self._table(tokens), self.settings.line)
            case "fence" if token.info.lower().split()[:1] == ["diagram"]:
                kind = "-".join(token.info.lower().split()[1:])
                return (diagram_block(kind, token.content, small=self.settings.small_figures),)
            case "fence":
                return (listing(token.content, token.info),)
            case "figure" if token.content in self.figures:
                block = figure_block(self.figures[token.content], small=self.settings.small_figures)
                return (
                    narrowed(block, self.settings.line) if isinstance(block, b.Table) else (block,)
                )
            case "picture" if stored := self.settings.pictures.get(token.content):
                share = 0.35 if self.settings.small_figures else 0.7
                room = self.settings.line - 5, share * self.settings.height
                return (replace(picture(stored, token.info, *room), name=token.content),)
            case "picture":
                return plain_lines(f"[{token.info}]")
        return self.blocks(tokens) if token.nesting else ()

    def _paragraphs(self, token: Token) -> Iterator[b.Block]:
        """Yield a paragraph's pieces, which displayed formulas divide."""
        for displayed, run in groupby(token.children or (), key=_is_displayed):
            if displayed:
                for each in run:
                    yield from map(b.Formula, tiles(each.content.strip(), self.settings))
            elif content := _stripped(self._line(run)):
                yield b.Paragraph(content)

    def _line(self, tokens: Iterator[Token]) -> Line:
        inlines: list[Inline] = []
        for token in _inside(tokens):
            match token.type:
                case "em_open" | "strong_open":
                    inner = self._line(tokens)
                    inlines.append(Styled("italic" if token.tag == "em" else "bold", inner))
                case "link_open":
                    inlines.append(Link(str(token.attrs["href"]), self._line(tokens)))
                case "code_inline":
                    inlines.append(Code(token.content))
                case "math_inline" | "math_inline_double":
                    first, *others = map(Maths, tiles(token.content.strip(), self.settings))
                    inlines += first, *(each for tile in others for each in (LineBreak(), tile))
                case "hardbreak":
                    inlines.append(LineBreak())
                case _ if text := " " if token.type == "softbreak" else token.content:
                    if inlines and isinstance(last := inlines[-1], Text):
                        inlines[-1] = Text(last.text + text)
                    else:
                        inlines.append(Text(text))
        return tuple(inlines)

    def _table(self, tokens: Iterator[Token]) -> b.Table:
        rows = [
            [(cell, b.Cell(self.blocks(tokens))) for cell in _inside(tokens)]
            for _group in _inside(tokens)
            for _row in _inside(tokens)
        ]
        head, *body = (tuple(cell for _, cell in row) for row in rows)
        align = tuple(_ALIGN.get(token.attrs.get("style"), "left") for token, _ in rows[0])
        return b.Table("data", (head,), tuple(body), align)


def _inside(tokens: Iterator[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.nesting < 0:
            return
        yield token


def _is_displayed(token: Token) -> bool:
    return token.type == "math_inline_double" and token.level == 0


def _stripped(content: Line) -> Line:
    inlines = list(content)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if inlines and isinstance(edge := inlines[end], Text):
            inlines[end] = Text(strip(edge.text, " "))
    return tuple(inline for inline in inlines if inline != Text(""))
