"""A page as LaTeX source in the exam class, for a colleague to edit and compile with pdflatex."""

import re
from dataclasses import replace
from typing import NamedTuple

from quizgen.render.estimates import heights, measures, numbering
from quizgen.render.latex.body import Body
from quizgen.render.latex.characters import definitions, escaped
from quizgen.render.latex.points import Points
from quizgen.render.latex.templates import FLUSH, Tex, macro, paragraphs
from quizgen.render.page import blocks

__all__ = ["LatexFiles", "write_latex"]

_POINTS_MARGIN = 5.0  # ems, to the right of the questions


class LatexFiles(NamedTuple):
    source: bytes
    pictures: dict[str, bytes]  # by name; they belong in the folder of the source
    unset: str  # the characters that pdflatex has no font for, and prints as their codes


def write_latex(page: blocks.Page) -> LatexFiles:
    questions = numbering.questions(page)
    points = Points(questions, page.point_words)
    writer = Body(points, {}, measures.page_room(page))
    margin = 0 if page.large_print else _POINTS_MARGIN
    body = _body(heights.loosened(page), writer, margin)

    lacking = definitions(body + escaped(" ".join([page.title, page.footer, *page.point_words])))
    lacking |= definitions(escaped(page.page_number))
    counter = escaped(page.page_number).replace(r"\{page\}", r"\thepage{}")
    source = macro(
        "document",
        "document",
        page=page,
        body=body,
        uses=set(re.findall(r"\\(?:begin\{)?([a-zA-Z]+)", body)),
        size=page.type_size,
        line_length=page.line_length,
        margin=margin,
        points=points,
        numbered=all(question.number for question in questions),
        full_labels=numbering.has_full_labels(page),
        counter=Tex(counter.replace(r"\{pages\}", r"\numpages{}")),
        characters=[
            (f"{ord(c):04X}", tex if tex is None else Tex(tex)) for c, tex in lacking.items()
        ],
    )
    unset = "".join(char for char, tex in lacking.items() if tex is None)
    return LatexFiles(f"{re.sub(f' *{FLUSH}', '', source)}\n".encode(), writer.pictures, unset)


def _body(content: blocks.Blocks, writer: Body, margin: float) -> Tex:
    """All the questions share one list, with whatever stands between them."""
    places = [n for n, block in enumerate(content) if isinstance(block, blocks.Question)]
    if not places:
        return writer.all(content)
    narrow = replace(writer, room=writer.room - margin)
    start = numbering.lead_in(content[: places[0]])
    listed = [
        (narrow.all(content[last + 1 : n]), content[n], narrow.one(content[n]))
        for last, n in zip([start - 1, *places], places, strict=False)
    ]
    before, after = content[:start], content[places[-1] + 1 :]
    questions = macro("answers", "questions", listed)
    return paragraphs([writer.all(before), questions, writer.all(after)])
