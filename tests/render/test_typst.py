"""Pages as Typst prints them."""

import io
import math
import os
import re
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from PIL import Image

from quizgen.errors import QuizgenError
from quizgen.printing.pdf.places import take_places
from quizgen.printing.pdf.stamp import saved, stamps_for
from quizgen.render.maths import symbols
from quizgen.render.maths.parser import parse
from quizgen.render.maths.speech import spoken
from quizgen.render.page import blocks as b
from quizgen.render.page.blocks import Address
from quizgen.render.page.handout import handout
from quizgen.render.page.inline import Code, Link, Maths, Text
from quizgen.render.page.key import key
from quizgen.render.page.warnings import collected_warnings
from quizgen.render.typst import typst_pdf
from quizgen.render.typst.compiler import compiled
from quizgen.render.typst.values import call
from quizgen.render.weasy import weasy_pdf
from quizgen.sheet.run import Student
from tests.render.samples import ALL, matrix, part, problem, sheet, version

MM = 72 / 25.4
ROOT = Path(__file__).parents[2]


def page(*blocks, **fields):
    return b.Page("A title", blocks, "The footer", **fields)


def texts(pdf):
    """Each page's text, with the italic letters of maths as plain ones."""
    with pypdfium2.PdfDocument(pdf) as document:
        found = [leaf.get_textpage().get_text_range() for leaf in document]
    return [" ".join(unicodedata.normalize("NFKC", text).split()) for text in found]


def letters(pdf):
    """Each visible character, with its box, its size in points and its page's size."""
    with pypdfium2.PdfDocument(pdf) as document:
        for leaf in document:
            text, scale = leaf.get_textpage(), pypdfium2.raw.FS_MATRIX()
            for index in range(text.count_chars()):
                letter = chr(pypdfium2.raw.FPDFText_GetUnicode(text, index))
                if letter.strip() and unicodedata.category(letter) != "Cf":
                    pypdfium2.raw.FPDFText_GetMatrix(text, index, scale)
                    size = pypdfium2.raw.FPDFText_GetFontSize(text, index)
                    size *= math.hypot(scale.a, scale.b)
                    yield letter, text.get_charbox(index), size, leaf.get_size()


def assert_inside_the_margins(pdf):
    for letter, (left, bottom, right, top), _, (width, height) in letters(pdf):
        assert width / 2 - 86 * MM < left <= right < width / 2 + 86 * MM, letter
        assert 5 * MM < bottom <= top < height - 14 * MM, letter


def tags(pdf):
    with pikepdf.open(io.BytesIO(pdf)) as document:
        found = [o for o in document.objects if isinstance(o, pikepdf.Dictionary) and "/P" in o]
        return [(str(tag.S)[1:], str(tag.get("/Alt", ""))) for tag in found if "/S" in tag]


def places(pdf):
    with pikepdf.open(io.BytesIO(pdf)) as document:
        return take_places(document, "")


@cache
def everything(build, paper="a4", large_print=False):
    with collected_warnings() as warnings:
        pdf = typst_pdf(build(sheet(paper=paper, large_print=large_print), version(*ALL)))
    assert warnings == []
    return pdf


@pytest.mark.parametrize("build", [handout, key])
@pytest.mark.parametrize(("paper", "large_print"), [("a4", False), ("letter", True)])
def test_all_text_is_inside_the_margins_and_every_page_is_numbered(build, paper, large_print):
    pdf = everything(build, paper, large_print)
    assert_inside_the_margins(pdf)
    assert len(texts(pdf)) > 3
    for number, text in enumerate(texts(pdf), 1):
        assert "Version A · K7Q2-9XM4" in text
        assert f"page {number} of {len(texts(pdf))}" in text


@pytest.mark.parametrize("build", [handout, key])
def test_large_print_is_18_points_scripts_too(build):
    sizes = {letter: size for letter, _, size, _ in letters(everything(build, "letter", True))}
    assert {letter for letter, size in sizes.items() if size < 17.95} == set()


def test_a_pdf_is_tagged_and_undated_and_says_its_maths():
    pdf = everything(handout)
    with pikepdf.open(io.BytesIO(pdf)) as document:
        assert (document.Root.MarkInfo.Marked, document.Root.Lang) == (True, "en")
        assert document.docinfo.Title == "Attention by hand"
        assert not any("Date" in name for name in dict(document.docinfo))
    found = tags(pdf)
    assert {"H1", "H2", "P", "Table", "TH", "Figure", "Formula"} <= {name for name, _ in found}
    assert all(alt for name, alt in found if name in ("Figure", "Formula"))
    assert ("Formula", "S equals Q K transpose over the square root of d sub k, end root") in found


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"x_i^2 \le -\infty", "x sub i squared is at most minus infinity"),
        (r"\frac{1}{1+e}", "the fraction 1 over 1 plus e, end fraction"),
        (r"\sum_{j=1}^n \alpha", "the sum from j equals 1 to n of alpha"),
        (matrix("1 2; 3 4"), "the 2 by 2 matrix, row 1: 1, 2; row 2: 3, 4; end matrix"),
    ],
)
def test_a_formula_is_spoken(tex, words):
    assert spoken(parse(tex)) == words


def test_every_command_of_tex_is_set_with_no_empty_box():
    names = [*symbols.COMMANDS, *symbols.FUNCTIONS, *symbols.FUNCTIONS_WITH_LIMITS, *symbols.SPACES]
    every = [f"a \\{name} b" for name in names] + [f"a {sign} b" for sign in "./|@°+-=:()!?,;*"]
    with_one = "mathrm mathbf mathit boldsymbol mathbb mathcal text textbf overline underline boxed"
    every += [f"\\{name}{{RZ}}" for name in [*with_one.split(), *symbols.ACCENTS]]
    brackets = r"( ) [ ] \{ \} \lfloor \rfloor \lceil \rceil < > | \| ."
    every += [rf"\left{x} \frac12 \right{x} \Big{x}" for x in brackets.split()]
    every += [
        r"\overbrace{a}^b \underbrace{}_{} \sqrt[3]{} \binom{}{k} {}^2 f'' \overset{a}{=} 1{,}5",
        r"\begin{cases} 1 & \text{} \\ & \end{cases} \begin{aligned} a &= b & c &= d \end{aligned}",
        r"\begin{vmatrix} \end{vmatrix} \begin{array}{lcr} 1 & 2 & 3 \end{array} \operatorname{}",
        r"\left\langle\begin{matrix} 1 \\ 2 \end{matrix}\right\rfloor \hspace{-1em} a \bmod b",
    ]
    answers = [b.Result(tex) for tex in every]
    pdf = typst_pdf(page(b.Paragraph(tuple(map(Maths, every))), *answers))
    assert [name for name, _ in tags(pdf)].count("Formula") >= 2 * len(every)
    assert not {"\0", "\ufffd", "\ufffe"} & {letter for letter, *_ in letters(pdf)}


@pytest.mark.parametrize(("rows", "columns"), [(40, 2), (2, 40)])
@pytest.mark.parametrize("around", ["{}", r"\operatorname{{softmax}}\left({}\right)"])
def test_every_entry_of_a_big_matrix_is_on_the_page_in_large_print(rows, columns, around):
    entries = [str(1000 + n) for n in range(80)]
    printed = "; ".join(" ".join(entries[n * columns : (n + 1) * columns]) for n in range(rows))
    big = problem(part(printed), prompt=f"$${around.format(matrix(printed))}$$")
    for build, times in (handout, 1), (key, 2):
        pdf = typst_pdf(build(sheet(large_print=True, paper="letter"), version(big)))
        assert_inside_the_margins(pdf)
        assert sorted(re.findall(r"10\d\d", " ".join(texts(pdf)))) == sorted(entries * times)


def test_long_words_lines_and_tables_stay_on_the_page():
    word = "Wm" * 80
    cell = b.Cell((b.Paragraph((Text("attention"),)),))
    long = b.Paragraph((Text("and so on " * 900 + "finis"),))
    pdf = typst_pdf(
        page(
            b.Masthead(word, word, word, "K7Q2", (word,)),
            b.Paragraph((Text(word), Code(word), Maths("x" * 150))),
            b.Listing(((("plain", " " * 70 + word),),), numbered=True),
            b.Table("data", (), ((cell,) * 14,), ("left",) * 14),
            b.Table("slips", (), ((b.Cell((long,)),),), ("left",), (1,)),
            b.Question(1, word, (long,), (b.Part("(a)", 1, "[1 point]", (long,), (long,)),)),
            large_print=True,
        )
    )
    assert_inside_the_margins(pdf)
    assert " ".join(texts(pdf)).count("finis") == 4


def asking(label, *blocks):
    return b.Part(f"({label})", 1, "[1 point]", (b.Paragraph((Text("Find it."),)),), blocks)


def one_box(name):
    return b.Boxes(((Address(name, 0, 0),),), width=4, height=2)


def test_the_space_that_is_left_becomes_room_to_work_by_shares():
    parts = [
        asking(x, b.Room(0, share), one_box(x))
        for x, share in zip("abcd", [0, 1, 2, 4], strict=True)
    ]
    pdf = typst_pdf(page(b.Question(1, "Room", (), tuple(parts)), scan=True))
    bottoms = [box.rect[3] for box in places(pdf).boxes]
    assert bottoms[-1] == pytest.approx(277 * MM, abs=1)  # the foot of A4's text
    one, two, four = (below - above for above, below in pairwise(bottoms))
    assert four - two == pytest.approx(2 * (two - one), abs=1)


@pytest.mark.parametrize("write", [typst_pdf, weasy_pdf])
@pytest.mark.parametrize(("least", "count"), [(2, 10), (12, 14)])
def test_ruled_lines_grow_only_so_far(write, least, count):
    lines = b.Lines(Address("1"), least=least, share=1)
    pdf = write(page(b.Question(1, "Why", (), (asking("a", lines),)), scan=True))
    (area,) = places(pdf).boxes
    assert area.rect[3] - area.rect[1] == pytest.approx(count * 2.1 * 11, abs=5)


def test_a_frame_to_draw_in_fills_the_page_as_one_place():
    lines = b.Lines(Address("1"), least=2, share=1, frame=True)
    pdf = typst_pdf(page(b.Question(1, "Why", (), (asking("a", lines),)), scan=True))
    (area,) = places(pdf).boxes
    assert area.rect[1] < 30 * MM
    assert 277 * MM - 2.1 * 11 < area.rect[3] <= 277 * MM


def test_a_part_is_not_parted_from_its_boxes():
    parts = [asking(x, b.Room(17, 1), one_box(x)) for x in "abcde"]
    pdf = typst_pdf(page(b.Question(1, "Room", (), tuple(parts)), scan=True))
    assert [box.page for box in places(pdf).boxes] == [1, 1, 1, 2, 2]
    assert [re.findall(r"\((\w)\)", text) for text in texts(pdf)] == [list("abc"), list("de")]


def test_a_question_too_long_to_stay_whole_breaks_between_its_parts():
    parts = tuple(asking(x, b.Room(16, 1), one_box(x)) for x in "abcd")
    pdf = typst_pdf(page(b.Question(1, "Room", (), parts, whole=True), scan=True))
    assert [box.page for box in places(pdf).boxes] == [1, 1, 1, 2]
    assert "(d)" in texts(pdf)[1]


def test_a_section_goes_overleaf_with_its_question_and_takes_nothing_else_along():
    written = b.Question(1, "Why", (), (asking("a", b.Lines(Address("1"), 20, 1)),))
    section = b.Heading((Text("Part II"),), "section"), b.Paragraph((Text("Show working."),))
    worked = b.Question(2, "Sum", (), (asking("a", b.Room(20, 1), one_box("2")),))
    first, second = texts(
        typst_pdf(page(b.Paragraph((Text("Read on."),)), written, *section, worked))
    )
    assert "1. Why" in first
    assert second.startswith("Part II Show working. 2. Sum")


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_picture_is_printed_at_its_size_with_its_text(kind):
    Image.new("RGB", (60, 30), "black").save(file := io.BytesIO(), kind)
    pdf = typst_pdf(page(b.Picture(file.getvalue(), kind, "A black bar", 20, 10)))
    assert ("Figure", "A black bar") in tags(pdf)
    with pypdfium2.PdfDocument(pdf) as document:
        dark = document[0].render(grayscale=True).to_numpy().squeeze()[:400] < 60
    assert (dark.sum(1).max(), dark.sum(0).max()) == pytest.approx((220, 110), abs=2)


def test_another_process_and_other_threads_give_the_same_bytes():
    pages = [handout(sheet(), version(*ALL)), key(sheet(), version(*ALL))] * 2
    with ThreadPoolExecutor(3) as pool:
        one, _, other, _ = pool.map(typst_pdf, pages)
    code = "from tests.render.test_typst import *; sys.stdout.buffer.write(everything(handout))"
    settings = {"cwd": ROOT, "env": os.environ | {"PYTHONHASHSEED": "7"}, "capture_output": True}
    assert one == other == subprocess.run([sys.executable, "-c", code], **settings).stdout


def test_a_missing_glyph_is_reported_once():
    with collected_warnings() as warnings:
        typst_pdf(page(b.Paragraph((Text("Ж \U0010fffd and \U0010fffd"),))))
    assert len(warnings) == 1
    assert "U+10FFFD" in warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        '#panic("x")',
        '"+panic()+"',
        '\\"+panic()+\\',
        "]#panic()[",
        "$#panic()$ @a <b> // /* \\u{41}",
    ],
)
def test_a_strangers_text_stays_text_wherever_it_stands(text):
    line, address = (Text(text),), Address(text, 0, 0)
    in_tex = re.sub(r"[\\{}]", "", text).replace("#", r"\#").replace("$", r"\$")
    prose = (b.Paragraph(line),)
    boxes = b.Boxes(((address, address),), 9, 2, "", text, text, False, "", (), ())
    blocks = [
        b.Masthead(text, text, "", text, (text,), line),
        b.Blanks((b.Blank("name-line", text, 90, text),)),
        b.Heading(line, "section"),
        b.Paragraph((Code(text), Text(" "), Link(f"https://example.org/{text}", line))),
        b.Paragraph((Maths(rf"\text{{{in_tex}}}"), Maths(rf"\operatorname{{{in_tex}}}"))),
        b.Listing(((("string", text),),)),
        b.Table("data", (), ((b.Cell(prose),),), ("left",), caption=text),
        b.Result("1", unit=text, note=text),
        b.Question(1, text, prose, (b.Part("", 1, "", prose, (boxes,)),)),
    ]
    pdf = typst_pdf(b.Page(text, tuple(blocks), text, scan=True))
    squeezed = re.sub(r"[\s\u200b]", "", "".join(texts(pdf)))
    assert squeezed.count(text.replace(" ", "")) >= 21
    assert {box.part for box in places(pdf).boxes} == {text}
    names, _ = stamps_for([Student(id="1", name=text)])
    assert text in texts(saved(names))[0]


def test_letters_of_a_formula_never_join_into_a_name():
    pdf = typst_pdf(page(b.Formula(r"panic(1) + sys.inputs + \mathrm{panic}(1)")))
    assert "panic(1)+sys.inputs+panic(1)" in texts(pdf)[0].replace(" ", "")


def test_typst_can_read_no_file_of_the_users(tmp_path, monkeypatch):
    secret = tmp_path / "secret.svg"
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="20">{}</svg>'
    secret.write_text(drawing.format('<text y="15">leaked</text>'), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert "#import" in texts(compiled(call("read", "/library.typ")))[0]
    for path in str(secret), secret.name, "../" * 20 + str(secret), "../fonts/README.md":
        with pytest.raises(QuizgenError):
            compiled(call("read", path))
        linked = drawing.format(f'<image href="{path}" width="99" height="20"/>').encode()
        with pytest.raises(QuizgenError):
            typst_pdf(page(b.Picture(linked, "svg", "A picture", 9, 2)))
