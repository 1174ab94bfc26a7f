"""The LaTeX writer. Tests that compile are skipped where pdflatex is missing."""

import re
import shutil
import subprocess
from dataclasses import replace

import pypdfium2
import pytest

from quizgen.render.latex import write_latex
from quizgen.render.latex.lines import maths
from quizgen.render.maths.latex_characters import definitions
from quizgen.render.maths.text import plain_maths
from quizgen.render.page import blocks as b
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key
from quizgen.render.page.warnings import collected_warnings
from tests.render import awkward, samples

needs_pdflatex = pytest.mark.skipif(
    not shutil.which("pdflatex") or not shutil.which("kpsewhich"), reason="pdflatex is missing"
)


def source(page):
    return write_latex(page)[0].decode()


def compiled(page, folder, runs=1, edit=lambda text: text):
    """The text of each page that pdflatex prints, and its log."""
    if subprocess.run(["kpsewhich", "exam.cls", "pgfplots.sty"], capture_output=True).returncode:
        pytest.skip("this TeX installation is too small")
    source, pictures = write_latex(page)
    for name, data in {"paper.tex": edit(source.decode()).encode(), **pictures}.items():
        (folder / name).write_bytes(data)
    for _ in range(runs):
        command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
        done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-1500:]
    with pypdfium2.PdfDocument((folder / "paper.pdf").read_bytes()) as pdf:
        return [" ".join(each.get_textpage().get_text_range().split()) for each in pdf], log


@pytest.mark.parametrize(
    "typed",
    [
        r"S = QK^\top/\sqrt{d_k}",
        r"\operatorname{softmax}(s)_i = \frac{e^{s_i}}{\sum_j e^{s_j}}",
        r"d_{\text{model}} \le 1{,}024 \qquad \alpha x \cdot f'(x)",
        r"\begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix}",
        r"\begin{cases} 0 & j \le i \\ -\infty & j > i \end{cases}",
        r"x \in \mathbb{R}^n",
    ],
)
def test_a_formula_comes_out_as_a_person_types_it(typed):
    assert maths(typed) == typed


@pytest.mark.parametrize("tex", [awkward.FORMULAS[3], *awkward.FORMULAS[5:]])
def test_a_formula_reads_the_same_when_it_is_written_again(tex):
    assert plain_maths(maths(tex)) == plain_maths(tex)


def test_unicode_signs_become_commands_and_columns_of_numbers_line_up():
    assert maths("a × b ≤ π") == r"a \times b \le \pi"
    assert maths(r"\begin{bmatrix} -1 \\ 2 \end{bmatrix}").startswith(r"\begin{bmatrix*}[r]")


def test_the_class_numbers_the_questions_and_counts_the_points():
    text = source(awkward.page(awkward.question(1, 1.5, 0.5, 2), awkward.question(2, 3)))
    for command in (
        r"\part[1\half]",
        r"\part[\half]",
        r"\part[2]",
        r"{A question}[3]",
        "addpoints",
    ):
        assert command in text
    assert "(a)" not in text


def test_points_that_the_class_cannot_add_are_printed_as_they_are():
    masthead = b.Masthead("A title", facts=("1.25 points",))
    text = source(awkward.page(masthead, awkward.question(1, 0.25, 1)))
    assert r"\part[0.25]" in text and "1.25 points" in text and "addpoints" not in text


def test_pictures_lie_beside_the_source_and_the_same_page_gives_the_same_bytes():
    source, pictures = write_latex(awkward.awkward())
    assert sorted(data[:4] for data in pictures.values()) == [
        b"%PDF",
        b"\x89PNG",
        b"\xff\xd8\xff\xe0",
    ]
    assert all(f"{{{name}}}".encode() in source for name in pictures)
    assert not any(b"CreationDate" in data for data in pictures.values())
    assert write_latex(awkward.awkward()) == (source, pictures)


def test_only_scripts_without_a_font_are_reported():
    with collected_warnings() as warnings:
        source = write_latex(awkward.page(*awkward.says(f"{awkward.NAME} Иван")))[0].decode()
    assert len(warnings) == 1
    assert [char for char, tex in definitions(source).items() if tex is None] == [*"Иавн王"]


@needs_pdflatex
def test_text_that_looks_like_commands_is_printed_and_not_obeyed(tmp_path):
    (tmp_path / "secret.tex").write_text("LEAKED")
    pages, _ = compiled(awkward.awkward(language="de"), tmp_path)
    text = " ".join(pages)
    assert "LEAKED" not in text
    assert r"\input{secret} ^^5cinput \end{Verbatim} \end{document} 50% #1" in text
    assert "Łódź" in text and "U+738B" in text
    assert "a block" in pages[-1]


@needs_pdflatex
def test_no_character_stops_pdflatex(tmp_path):
    ranges = (0, 0x250), (0x300, 0x400), (0x1E00, 0x2300), (0xD800, 0xD801), (0xFFFC, 0x10001)
    letters = "".join(chr(code) for span in ranges for code in range(*span))
    lines = [letters[start : start + 20] for start in range(0, len(letters), 20)]
    listing = b.Listing(tuple((("plain", line),) for line in lines))
    page = b.Page(awkward.NAME, (*awkward.says(" ".join(lines) + " The end"), listing), "")
    assert "The end" in " ".join(compiled(page, tmp_path)[0])


@needs_pdflatex
def test_the_totals_on_a_cover_follow_a_change_of_points(tmp_path):
    page = handout(samples.sheet(cover=True), samples.version(samples.ONE_HEAD, samples.CHOICES))
    pages, _ = compiled(page, tmp_path, 2, lambda text: text.replace(r"\part[3]", r"\part[13]"))
    assert "22 points" in pages[0] and "1 17 2 5 Total 22" in pages[0]
    assert pages[1].startswith("1. One head, by hand")
    assert f"page 2 of {len(pages)}" in pages[1]


@needs_pdflatex
@pytest.mark.parametrize("build", [handout, key])
def test_wide_things_stay_on_the_page_in_large_print(build, tmp_path):
    page = build(samples.sheet(large_print=True), samples.version(samples.BOXES, samples.WIDE))
    pages, log = compiled(page, tmp_path)
    assert "Overfull" not in log
    assert "Wide things" in " ".join(pages)


def test_a_question_too_tall_for_a_page_breaks_between_its_parts():
    def breaks(room):
        question = replace(awkward.question(1, 1, 1, blocks=(b.Room(room, 1),)), whole=True)
        body = source(awkward.page(question)).partition(r"\begin{questions}")[2]
        return re.findall(r"\\(filbreak|titledquestion|part)\b", body)

    assert breaks(5) == ["filbreak", "titledquestion", "part", "part"]
    assert breaks(40) == ["titledquestion", "part", "filbreak", "part"]
