"""Pictures, charts and listings, and the masthead with its logo."""

from markupsafe import Markup

from quizgen.render.page import blocks as b
from quizgen.render.svg.figures import EM, cell_layout, figure_svg, svg_size
from quizgen.render.typst import drawn, placeable
from quizgen.render.word.place import WordPosition
from quizgen.templating import joined, macro, printable

_TALLEST = 450  # points: two thirds of a page
_EMU = 635  # in a twip
_TOKENS = {"plain": "", "keyword": "CodeKeyword", "comment": "CodeComment", "string": "CodeString"}
_CODE_LETTER = 0.5  # ems


def caption(text: str, at: WordPosition) -> Markup:
    """Write the paragraph after a table. Without one, Word would join it to the next table."""
    return at.paragraph(at.text(text), "Caption" if text else "Gap")


def picture(block: b.Picture, at: WordPosition) -> Markup:
    return _drawing(placeable(block, svg_as="png")[0], block.alt, block.width, block.height, at)


def chart(block: b.Chart, at: WordPosition) -> Markup:
    """Write a plot as a picture, and a heat map or a grid as a table of shaded cells."""
    figure, kept = block.figure, at.but(keep=True)
    if figure.kind == "lines":
        svg = figure_svg(figure.model_copy(update={"alt": ""}))
        width, height = svg_size(svg)
        ratio = height / width
        plot = drawn(printable(svg).encode(), ratio, "png")
        drawing = _drawing(plot, figure.alt, block.width, block.width * ratio, at)
        return kept.paragraph(drawing, "Figure") + caption(figure.caption, at)
    layout, cell = cell_layout(figure, EM * at.room), kept.but(indent=0, style="SmallTableText")
    table = macro("word/tables.xml", "heat_map", cell, figure, printable(figure.alt), layout)
    if layout["scale"]:
        table += caption("", kept) + macro("word/tables.xml", "scale", cell, layout)
    return table + caption(figure.caption, at)


def _drawing(data: bytes, alt: str, width: float, height: float, at: WordPosition) -> Markup:
    scale = min(1, at.room / width, _TALLEST / at.package.size / height)
    across, down = (_EMU * at.twips(scale * length) for length in (width, height))
    relation, number = at.package.picture(data), at.package.pictures
    return macro("word/text.xml", "drawing", relation, number, printable(alt), across, down)


def listing(block: b.Listing, at: WordPosition) -> Markup:
    """Write a paragraph for each line. One that wraps hangs inside its own indent."""
    number = at.package.new_list("line numbers") if block.numbered else 0
    margin, lines = 2.2 if block.numbered else 1, []
    for index, (tokens, text) in enumerate(zip(block.lines, block.texts, strict=True), 1):
        hang = min(_CODE_LETTER * (len(text) - len(text.lstrip(" ")) + 2), at.room / 2)
        here = at.but(indent=at.indent + margin + hang, italic=False)
        here = here.but(keep=at.keep or index < len(block.lines) <= 30)
        runs = joined(here.text(text, _TOKENS[kind]) for kind, text in tokens)
        hanging, tab = (hang + margin, at.indent + margin) if number else (hang, 0)
        lines.append(here.paragraph(runs, "Code", number=number, hanging=hanging, tab=tab))
    return joined(lines)


def masthead(block: b.Masthead, at: WordPosition) -> Markup:
    logo = picture(block.logo, at) if block.logo else Markup()
    return macro("word/front.xml", "cover" if block.cover else "masthead", at, block, logo)
