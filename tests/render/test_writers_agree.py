"""The whole bank through every writer: the same words and numbers, and no answer on a handout."""

import html
import io
import re
import unicodedata
import zipfile
from collections import Counter
from functools import cache
from typing import get_args

import pypdfium2
import pytest

from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.render import WRITERS
from quizgen.render.page import blocks
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key
from quizgen.sheet.run import PdfEngine
from quizgen.system.garbage_collection import collecting_seldom
from tests.export.samples import drawn

SECRET = "Zzyzx"
_FORMULA = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
_DIAGRAM = re.compile(r"```diagram.*?```", re.DOTALL)
_NOT_WORDS = re.compile(r"!\[.*?\]\(.*?\)|\]\(http.*?\)|```\w*")


def pdf_text(data):
    with pypdfium2.PdfDocument(data) as document:
        text = "\n".join(page.get_textpage().get_text_range() for page in document)
    return re.sub(r"\[[\d.]+ points?\]|Version A . \w+-\w+|page \d+ of \d+", "", text)  # margins


def html_text(data):
    body = data.decode().partition("<body")[2]
    return html.unescape(re.sub("<[^>]*>", " ", body))


def tex_text(data):
    """Without commands, lengths and the points of a curve."""
    body = data.decode().partition(r"\begin{document}")[2]
    body = re.sub(r"coordinates \{[^{}]*\}|\{[\d.]+em\}(\{[\d.]+\})?", " ", body)
    return re.sub(r"\\[a-zA-Z]+", " ", body)


def docx_text(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return html.unescape(re.sub("<[^>]*>", " ", archive.read("word/document.xml").decode()))


READERS = {"pdf": pdf_text, "html": html_text, "tex": tex_text, "docx": docx_text}
EVERY_WRITER = [
    *(("pdf", engine) for engine in get_args(PdfEngine)),
    *((suffix, None) for suffix in WRITERS if suffix != "pdf"),
]


@cache
def bank():
    """Every question, with a telltale word in all that is for the key alone."""
    run = drawn(versions=1, kind="exam", cover=False)

    def marked(part):
        options = [each.model_copy(update={"why": f"{each.why} {SECRET}"}) for each in part.options]
        texts = {name: f"{SECRET} {getattr(part, name)}" for name in ("hint", "solution", "credit")}
        return part.model_copy(update={**texts, "options": tuple(options)})

    [version] = run.versions
    problems = [
        p.model_copy(update={"parts": tuple(map(marked, p.parts))}) for p in version.problems
    ]
    return run.sheet, version.model_copy(update={"problems": tuple(problems)})


@cache
def page_of(build):
    return build(*bank())


def asked(problem):
    yield problem.title
    yield problem.prompt
    for part in problem.parts:
        yield from (part.ask, *part.prompts, *(option.text for option in part.options))


def answered(problem):
    yield from asked(problem)
    for part in problem.parts:
        final = kinds.final(part)
        yield from (part.solution, part.credit, final.prose, f"${final.tex}$" if final.tex else "")
        yield from (option.why for option in part.options if not part.prompts)


def squeezed(text):
    """Letters and digits alone, since writers differ in spaces, hyphens and quotation marks."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def lacking(markdown, text):
    """The phrases and decimals of the questions' own text that a writer has lost or changed."""
    flat, lost = squeezed(text), []
    markdown = [_DIAGRAM.sub("", source) for source in markdown]  # some formats draw a picture
    for source in markdown:
        prose = _NOT_WORDS.sub("\n", _FORMULA.sub("\n", source))
        phrases = re.findall(r"[a-z]+(?: [a-z]+){1,2}", prose)
        lost += [phrase for phrase in phrases if squeezed(phrase) not in flat]
    wanted = Counter(re.findall(r"\d\.\d+", " ".join(markdown)))
    return lost, wanted - Counter(re.findall(r"\d\.\d+", unicodedata.normalize("NFKD", text)))


@pytest.mark.parametrize(("suffix", "engine"), EVERY_WRITER)
@collecting_seldom()  # as the command line does
def test_every_writer_has_every_word_and_number(suffix, engine):
    _, version = bank()
    for build, texts_of in ((handout, asked), (key, answered)):
        text = READERS[suffix](WRITERS[suffix](page_of(build), engine).data)
        sources = [each for problem in version.problems for each in texts_of(problem)]
        assert lacking(sources, text) == ([], {})
        assert (SECRET in text) == (build is key)
        if build is handout:
            assert leaked(version, sources, text) == set()


def leaked(version, sources, text):
    """The answers of several digits that are on the handout, though no question gives them."""
    figures = [figure.printed for p in version.problems for figure in p.figures.values()]
    answers = " ".join(part.printed for problem in version.problems for part in problem.parts)
    answers, given, shown = (
        set(re.findall(r"\d+\.\d\d+", each))
        for each in (answers, " ".join(sources + figures), text)
    )
    assert len(answers - given) > 50
    return (answers - given) & shown


def test_a_handout_is_the_same_whatever_the_answers_are():
    sheet, version = bank()

    def scrambled(part):
        printed = re.sub(r"\d", "7", part.printed)
        if not isinstance(kinds.room(part), shapes.Boxes):
            printed = "A"
        gone = {"answer": "Other", "exact_form": "", "wrong": (), "solution": "", "tolerance": 9}
        return part.model_copy(update={"printed": printed, **gone})

    problems = [
        problem.model_copy(update={"parts": tuple(map(scrambled, problem.parts))})
        for problem in version.problems
    ]
    page = page_of(handout)
    assert page == handout(sheet, version.model_copy(update={"problems": tuple(problems)}))
    assert sum(isinstance(block, blocks.Question) for block in page.blocks) == len(problems) > 100
