"""Diagrams in prose."""

import io
import zipfile
from base64 import b64decode
from itertools import combinations
from xml.etree import ElementTree

import pypdfium2
import pytest

from quizgen.errors import QuizgenError
from quizgen.export.writer import HtmlWriter
from quizgen.render import WRITERS
from quizgen.render.html.target import HtmlTarget
from quizgen.render.page.handout import handout
from quizgen.render.svg.diagrams import read_diagram
from quizgen.render.text import plain
from quizgen.sheet.symbols import renamed
from tests.render.samples import part, problem, sheet, version

LABEL_IT = "```diagram head\nqueries: $7 \\times 16$\nblank = softmax, values\n```"
BEAM = "the: 0.4\na: 0.6\nthe cat: 0.1\na cat: 0.3\na dog: 0.2\nkeep = a, a dog"


def written(suffix, engine=None):
    page = handout(sheet(), version(problem(part("1"), prompt=LABEL_IT)))
    return WRITERS[suffix](page, engine)


def pdf_text(data):
    with pypdfium2.PdfDocument(data) as document:
        return document[0].get_textpage().get_text_range()


def word_text():
    with zipfile.ZipFile(io.BytesIO(written("docx").data)) as archive:
        assert any(name.endswith(".png") for name in archive.namelist())
        return archive.read("word/document.xml").decode()


def exported():
    writer = HtmlWriter("files/", {})
    [picture] = writer.pictures_in(html := writer.blocks(LABEL_IT, {})).values()
    return str(html) + b64decode(picture).decode()


@pytest.mark.parametrize(
    "shown",
    [
        lambda: pdf_text(written("pdf", "typst").data),
        lambda: pdf_text(written("pdf", "weasyprint").data),
        lambda: written("html").data.decode().partition("<body")[2],
        lambda: pdf_text(*written("tex").beside.values()),
        word_text,
        exported,
        lambda: plain(LABEL_IT),
    ],
    ids=["typst", "weasyprint", "html", "tex", "docx", "export", "text"],
)
def test_every_writer_shows_the_numbers_and_hides_the_blanks(shown):
    text = shown().replace(" ", "")
    assert "7×16" in text and "dotproducts" in text
    assert "softmax" not in text and "values" not in text


@pytest.mark.parametrize(
    ("kind", "text"),
    [*((kind, "") for kind in ("head", "block", "post-norm-block", "encoder-decoder")),
     *((kind, "") for kind in ("decoder-block", "post-norm-decoder-block", "multi-head")),
     ("cache", "tokens = extraordinarily, long, words"), ("beam", BEAM)],
)  # fmt: skip
def test_boxes_lie_apart_and_inside_the_picture(kind, text):
    chart = read_diagram(kind, text)
    root = ElementTree.fromstring(chart.svg(alone=False))
    rects = [
        [float(rect.get(name)) for name in ("x", "y", "width", "height")]
        for rect in root.findall(".//{*}rect")
    ]
    width, height = chart.size
    assert len(rects) > 5
    assert all(0 < x < x + w < width and 0 < y < y + h < height for x, y, w, h in rects)
    for (x, y, w, h), (u, v, s, t) in combinations(rects, 2):
        assert x + w <= u or u + s <= x or y + h <= v or v + t <= y


def test_a_box_that_is_left_out_is_bridged():
    assert "scale → softmax" in read_diagram("head", "without = mask").alt


def test_a_beam_says_which_sequences_are_kept():
    assert "a (0.6, kept) → cat (0.3); a (0.6, kept) → dog (0.2, kept)" in read_diagram(
        "beam", BEAM
    ).alt  # fmt: skip


def test_on_screen_it_takes_the_colour_of_the_text_and_a_note_stays_text():
    html = HtmlTarget(on_paper=False).blocks("```diagram head\nmask: <script>\n```")
    assert "currentColor" in html and "#000" not in html and "<script" not in html


def test_a_course_renames_the_symbols_in_a_note():
    asked = problem(part("1"), prompt="```diagram head\nkeys: $K$\n```\n```\n$K$\n```")
    assert renamed(asked, {"K": "Z"}).prompt.count("Z") == 1


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("heads", "", 'Did you mean "head"'),
        ("head", "blank = softmux", 'Did you mean "softmax"'),
        ("head", "tokens = a, b", "not a known setting"),
        ("head", "just words", "neither"),
        ("head", "keys: " + "wide " * 9, "wider than its box"),
        ("head", "blank = keys, sum\nletters = X", "a letter for each blank"),
        ("cache", "tokens = one", "2 to 8 tokens"),
        ("beam", "the cat: 0.1", 'a line for "the"'),
        ("beam", "a: 1\n" * 41, "at most 40 lines"),
    ],
)
def test_a_fault_is_named(kind, text, cause):
    with pytest.raises(QuizgenError, match=cause):
        read_diagram(kind, text)
