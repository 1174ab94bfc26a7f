"""A page as LaTeX source in the exam class, for a colleague to edit and compile with pdflatex."""

import re
from dataclasses import replace

from quizgen.render.latex.body import Body, ExamPoints
from quizgen.render.latex.templates import FLUSH, Tex, macro, paragraphs
from quizgen.render.maths.latex_characters import definitions, escaped
from quizgen.render.page import blocks as b
from quizgen.render.page import sizes
from quizgen.render.page.walk import lead_in
from quizgen.render.page.warnings import warn

_POINTS_MARGIN = 5.0  # ems, to the right of the questions


def write_latex(page: b.Page) -> tuple[bytes, dict[str, bytes]]:
    """Return the source, and the pictures that belong in its folder, by name."""
    questions = page.questions
    worth = [part.points for question in questions for part in question.parts]
    points = ExamPoints(worth, page.point_words)
    writer = Body(points, {}, page.width)
    margin = 0 if page.large_print else _POINTS_MARGIN
    body = _body(sizes.loosened(page), writer, margin)

    lacking = definitions(body + escaped(" ".join([page.title, page.footer, *page.point_words])))
    lacking |= definitions(escaped(page.page_number))
    counter = escaped(page.page_number).replace(r"\{page\}", r"\thepage{}")
    source = macro(
        "document",
        "document",
        page=page,
        body=body,
        uses=set(re.findall(r"\\(?:begin\{)?([a-zA-Z]+)", body)),
        margin=margin,
        points=points,
        numbered=all(question.number for question in questions),
        counter=Tex(counter.replace(r"\{pages\}", r"\numpages{}")),
        characters=[
            (f"{ord(c):04X}", tex if tex is None else Tex(tex)) for c, tex in lacking.items()
        ],
    )
    if None in lacking.values():
        warn(
            "Some .tex files hold letters that pdflatex cannot set, such as Chinese or Arabic "
            "ones, and prints as numbers in boxes. To print them, name a font in the file and "
            "compile it with lualatex; see docs/editing.md."
        )
    return f"{re.sub(f' *{FLUSH}', '', source)}\n".encode(), writer.pictures


def _body(content: b.Blocks, writer: Body, margin: float) -> Tex:
    """Write the blocks, with all the questions and what stands between them in one list."""
    places = [n for n, block in enumerate(content) if isinstance(block, b.Question)]
    if not places:
        return writer.all(content)
    narrow = replace(writer, room=writer.room - margin)
    start = lead_in(content[: places[0]])
    listed = [
        (narrow.all(content[last + 1 : n]), content[n], narrow.one(content[n]))
        for last, n in zip([start - 1, *places], places, strict=False)
    ]
    before, after = content[:start], content[places[-1] + 1 :]
    questions = macro("answers", "questions", listed)
    return paragraphs([writer.all(before), questions, writer.all(after)])
