"""A frame to draw in, the note on notation, and pages that are not left nearly empty."""

import pypdfium2
import pytest
import sympy
from numpy import array

from quizgen.problem.display import short_exact_form
from quizgen.problem.model import Part
from quizgen.render import WRITERS, page_pdf
from quizgen.render.html import html
from quizgen.render.page.final_answers import Slip
from quizgen.render.page.handout import handout
from quizgen.sheet.run import Section
from tests.render.samples import part, problem, sheet, version

both = pytest.mark.parametrize("engine", ["weasyprint", "typst"])
LONG = "\n\n".join(["Many words stand in this paragraph. " * 12] * 14)


def page_texts(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.get_textpage().get_text_range() for page in document]


def open_question(*, draw):
    asked = Part(label="a", kind="open", points=1, ask="Draw it.", answer="A line.", draw=draw)
    return handout(sheet(), version(problem(asked)))


@both
def test_a_drawing_gets_a_blank_frame_and_no_lines(engine):
    with pypdfium2.PdfDocument(page_pdf(open_question(draw=True), engine)) as document:
        ink = array(document[0].render(scale=1.5, grayscale=True).to_pil()) < 230
    inside = ink[int(0.3 * len(ink)) : int(0.8 * len(ink))]
    sides = inside.all(axis=0).nonzero()[0]
    assert sides.max() - sides.min() > 0.7 * ink.shape[1]
    assert not inside[:, sides.min() + 3 : sides.max() - 2].any()


def test_latex_has_a_frame_in_place_of_lines():
    drawn, written = (WRITERS["tex"](open_question(draw=d), None).data for d in (True, False))
    assert b"makeemptybox" in drawn and b"answerlines" not in drawn and b"answerlines" in written


@pytest.mark.parametrize("cover", [False, True])
@pytest.mark.parametrize(
    ("notation", "said"), [(None, [0, 0]), ("rows", [1, 0]), ("columns", [1, 1])]
)
def test_the_paper_says_that_tokens_are_rows(cover, notation, said):
    text = html(handout(sheet(notation=notation, cover=cover), version(problem(part("1")))))
    assert [text.count("each token is a row"), text.count("reverse each product")] == said


@both
@pytest.mark.parametrize(
    "tall",
    [
        problem(part("1", ask=LONG), part("2", "b"), title="Tall"),
        problem(part("1", ask=""), prompt=LONG, title="Tall"),
        problem(part("1"), prompt="```\n" + "Many words\n" * 70 + "```", title="Tall"),
    ],
    ids=["ask", "prompt", "listing"],
)
def test_a_tall_question_starts_below_its_title(engine, tall):
    texts = page_texts(page_pdf(handout(sheet(), version(problem(part("1")), tall)), engine))
    assert "Many words" in next(text for text in texts if "Tall" in text)


@both
def test_a_heading_stays_with_a_question_that_is_taller_than_a_page(engine):
    tall = problem(*(part("1", label, room=2) for label in "abcdefgh"), title="Tall")
    exam = sheet(cover=True, sections=(Section(start=0, title="Heading"),))
    texts = page_texts(page_pdf(handout(exam, version(tall)), engine))
    assert "Tall" in next(text for text in texts if "Heading" in text)


def test_three_short_answers_do_not_get_a_page_to_themselves():
    short = problem(*(part("1", label) for label in "abc"), title="Short")
    roomy = problem(*(part("1", label, room=2) for label in "abc"), title="Roomy")
    page = handout(sheet(cover=True), version(short, roomy))
    assert "Roomy" in next(text for text in page_texts(page_pdf(page, "typst")) if "Short" in text)


def test_wrong_answers_are_listed_in_the_order_of_the_parts():
    slip = Slip([], "")
    for text, tex in (("(a) ", "n^2"), ("(b) 4", ""), ("(c) 5", "")):
        slip.add(text, tex)
    assert slip.lines == [("(a) ", "n^2"), ("(b) 4\N{EM SPACE} (c) 5", "")]


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        ("-1 - 4*sqrt(66)/33", False),
        ("9*sqrt(14)/7", False),
        ("sqrt(2)/2", True),
        ("E/(1 + E)", True),
        ("25/12", True),
    ],
)
def test_a_key_has_only_exact_forms_that_a_student_might_write(value, printed):
    assert bool(short_exact_form(array(sympy.sympify(value), dtype=object))) == printed
