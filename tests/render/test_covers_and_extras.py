"""Covers, formula sheets, solutions, room to work, boxes, pictures and listings."""

import io
from itertools import chain, pairwise
from urllib.parse import parse_qsl

import pikepdf
import pytest
from PIL import Image

from quizgen.bank.notes import Reveals, SheetFormula
from quizgen.bank.pictures import parse_picture
from quizgen.render.html import html
from quizgen.render.page import blocks
from quizgen.render.page.blocks import Address
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key, solutions
from quizgen.render.page.listing import listing
from quizgen.render.page.walk import walk
from quizgen.render.weasy import weasy_pdf
from tests.render import samples
from tests.render.samples import BOXES, CHOICES, ONE_HEAD, part, problem, sheet, topic, version
from tests.render.test_pages import MM, letters, page_texts, words


def said(page):
    return words(html(page))


def found(page, kind):
    return [block for block in walk(page.blocks) if isinstance(block, kind)]


def address_of(url):
    """The place that a link stands for, if it is one to answer in."""
    fields = parse_qsl(url.partition("quizgen:answer?")[2])
    return fields and Address(**{k: int(v) if k in ("row", "column") else v for k, v in fields})


def places(pdf):
    """Each answer's address, page and rectangle, in millimetres from the bottom left."""
    with pikepdf.open(io.BytesIO(pdf)) as document:
        links = [
            (address_of(str(link.A.URI)), number, [float(n) / MM for n in link.Rect])
            for number, page in enumerate(document.pages, 1)
            for link in page.obj.get("/Annots", ())
        ]
    return [
        (address, number, (min(r[0], r[2]), min(r[1], r[3]), max(r[0], r[2]), max(r[1], r[3])))
        for address, number, r in links
        if address
    ]


def matrix_of(rows, columns):
    lines = (" ".join(str(1000 + r * columns + c) for c in range(columns)) for r in range(rows))
    return "; ".join(lines)


def png(width, height):
    Image.new("RGB", (width, height), "grey").save(saved := io.BytesIO(), "PNG")
    return parse_picture(saved.getvalue(), "picture.png")


def test_a_cover_has_the_rules_and_points_and_question_1_is_overleaf():
    fields = {"kind": "exam", "minutes": 90, "calculator": False, "allowed": "one page of notes"}
    exam = sheet(cover=True, instructions="No talking.", formula_sheet="Euler knew it.", **fields)
    cover, first, *_, last = page_texts(weasy_pdf(handout(exam, version(ONE_HEAD, CHOICES))))
    for wanted in (
        "Name Student ID Signature",
        "No talking.",
        "2 questions, worth 12 points in all. The time allowed is 90 minutes.",
        "No calculator allowed. Allowed: one page of notes.",
        "Question Points Score 1 7 2 5 Total 12",
    ):
        assert wanted in cover
    assert "One head" not in cover
    assert "1. One head" in first
    assert last.startswith("Formula sheet Euler knew it.")


@pytest.mark.parametrize("large_print", [False, True])
def test_a_long_points_table_is_cut_to_fit_the_line(large_print):
    page = handout(sheet(cover=True, large_print=large_print), version(*[problem(part("1"))] * 40))
    tables = found(page, blocks.Table)
    assert all(sum(table.widths) <= 1.001 for table in tables)
    columns = [column for table in tables for column in zip(*table.rows, strict=True)]
    names = [cell.blocks[0].content[0].text for cell in chain(*columns) if cell.header]
    assert names == [*map(str, range(1, 41)), "Total"]


def test_formulas_and_recaps_leave_out_what_the_paper_asks():
    formulas = [
        SheetFormula(text="Harmless."),
        SheetFormula(text="By tag.", reveals=["root"]),
        SheetFormula(text="By id.", reveals=["attention/sample"]),
    ]
    topics = {
        "a": topic("A", formulas=formulas, example="Worked.", reveals=Reveals(example=["root"])),
        "b": topic("B", recap="Told.", example="", reveals=Reveals(recap=["root"])),
    }
    study = sheet(topics=topics, formula_sheet=True)
    secrets = ("By tag.", "By id.", "Worked.", "Told.")
    asking = said(handout(study, version(problem(part("1"), asks=["root"]))))
    other = said(handout(study, version(problem(part("1"), question="masks/other"))))
    assert "Harmless." in asking
    assert [text for text in secrets if text in asking] == []
    assert all(text in other for text in secrets)


def test_the_heading_takes_a_logo_and_a_due_date_and_can_lose_the_level():
    own = sheet(logo="logo.png", pictures={"logo.png": png(900, 300)}, due="4 May")
    page = handout(own.model_copy(update={"show_level": False}), version(ONE_HEAD))
    logo = page.blocks[0].logo
    assert (logo.width, logo.width / logo.height) == pytest.approx((10, 3))
    assert "Due 4 May" in said(page)
    assert "Level" not in said(page)
    assert "Level: core." in said(handout(own, version(ONE_HEAD)))


def test_solutions_have_the_working_and_none_of_the_teachers_notes():
    paper = version(ONE_HEAD, BOXES, CHOICES)
    for_teacher, for_students = said(key(sheet(), paper)), said(solutions(sheet(), paper))
    for shown in ("Dot each query with each key.", "0.060.770.17", "Permuting the tokens"):
        assert shown in for_students
    for note in ("accept ±", "If they wrote", "Credit.", "Full credit", "Source:", "model-written"):
        assert note in for_teacher
        assert note not in for_students


def test_what_is_left_of_a_page_is_shared_by_need():
    parts = [part("1", label, room=room) for label, room in zip("abc", (1, 1, 3), strict=True)]
    boxes = places(weasy_pdf(handout(sheet(scan=True), version(problem(*parts)))))
    feet = [rect[1] for _, _, rect in boxes]
    second, third = (above - below for above, below in pairwise(feet))
    assert 20 < feet[-1] < 30  # the margin is 20 mm, and "exact" stands below the box
    assert third > 2 * second


def test_ruled_lines_that_have_grown_are_one_place():
    written = problem(part("", kind="open", answer="Because."))
    [(address, _, rect)] = places(weasy_pdf(handout(sheet(scan=True), version(written))))
    assert address == Address("1")
    assert rect[3] - rect[1] == pytest.approx(10 * 8, rel=0.1)  # ten lines, about 8 mm apart
    assert rect[3] > 220


def test_every_box_can_be_found_is_large_enough_and_is_clear_of_the_others():
    page = handout(sheet(scan=True), version(ONE_HEAD, BOXES, CHOICES))
    boxes = places(weasy_pdf(page))
    by_address = {address: rect for address, _, rect in boxes}
    assert len(by_address) == len(boxes) == (9 + 9 + 6) + (16 + 4 + 1 + 1 + 2) + (3 + 4 + 4 + 1)

    def size(*address, **option):
        left, bottom, right, top = by_address[Address(*address, **option)]
        return right - left, top - bottom

    assert size("1a", 2, 2) >= (16, 0)
    assert 9 <= size("1a", 2, 2)[1] < 11 <= size("2c", 0, 0)[1]  # 2c is a fraction
    assert size("3a", option="C") == pytest.approx((4.3, 4.3), abs=0.1)
    assert by_address[Address("1a", 0, 1)][0] - by_address[Address("1a", 0, 0)][2] >= 1
    assert by_address[Address("1a", 0, 0)][1] - by_address[Address("1a", 1, 0)][3] >= 1
    assert "To take a cross back, fill the box in completely." in said(page)
    assert "Circle" not in said(page)


def test_a_compact_sheet_has_no_boxes_and_still_says_how_to_answer():
    page = handout(sheet(compact=True), version(ONE_HEAD, BOXES, CHOICES))
    assert found(page, blocks.Room | blocks.Boxes | blocks.Lines) == []
    assert "(to 3 significant digits; in MiB)" in said(page)
    assert "rows: the, animal, was, tired" in said(page)
    many = handout(sheet(compact=True), version(*[ONE_HEAD] * 9))
    assert len(page_texts(weasy_pdf(many))) == 2


@pytest.mark.parametrize("shape", [(40, 2), (2, 24)])
def test_a_large_matrix_is_printed_whole_and_at_full_size(shape):
    printed = matrix_of(*shape)
    big = problem(part(printed), prompt=f"$$X = {{{samples.matrix(printed)}}}$$")
    large = sheet(large_print=True, paper="letter", scan=True)
    asked, solved = (weasy_pdf(build(large, version(big))) for build in (handout, key))
    for pdf, times in ((asked, 1), (solved, 2)):
        text = " ".join(page_texts(pdf))
        assert {text.count(entry) for entry in printed.replace(";", "").split()} == {times}
        for _, (left, bottom, right, _), size, _ in letters(pdf):
            assert size > 17.9 and bottom > 5 * MM and 22 * MM < left < right < 194 * MM
    boxes = places(asked)
    assert len({address for address, _, _ in boxes}) == shape[0] * shape[1]
    assert all(rect[1] >= 20 and rect[0] >= 22.9 and rect[2] <= 193 for _, _, rect in boxes)


def test_a_precision_note_stays_with_its_grid():
    parts = [each.model_copy(update={"room": 5}) for each in ONE_HEAD.parts]
    pdf = weasy_pdf(handout(sheet(large_print=True), version(problem(*parts))))
    noted = [text for text in page_texts(pdf) if "to 2 decimals" in text]
    assert len(noted) == 3
    assert all("Find the" in text for text in noted)


def test_a_picture_is_printed_with_its_text_and_fits_the_page():
    shown = problem(part("1"), prompt="See.\n\n![A <tall> block](picture:p.png)")
    page = handout(sheet(pictures={"p.png": png(500, 2000)}), version(shown))
    assert 'alt="A &lt;tall&gt; block"' in html(page)
    with pikepdf.open(io.BytesIO(weasy_pdf(page))) as document:
        assert [len(each.get_images()) for each in document.pages] == [1]


def test_a_listing_is_numbered_and_highlighted_without_colour():
    code = listing('if x:\n\n\ty = "a"  # b\n', "python")
    assert code.numbered
    assert code.lines == (
        (("keyword", "if"), ("plain", " x:")),
        (),
        (("plain", "    y = "), ("string", '"a"'), ("plain", "  "), ("comment", "# b")),
    )
    assert listing("if x:\n  y", "") == blocks.Listing(((("plain", "if x:"),), (("plain", "  y"),)))


def test_keywords_are_bold_and_comments_slanted_in_print():
    shown = problem(part("1"), prompt="```python\nif x:  # why\n    y\n```")
    with pikepdf.open(io.BytesIO(weasy_pdf(handout(sheet(), version(shown))))) as document:
        fonts = {str(font.BaseFont) for font in document.pages[0].Resources.Font.values()}
    assert len({name for name in fonts if "Mono" in name}) == 3


def test_a_long_line_of_code_keeps_its_indent():
    code = "```python\nif x:\n        Z = " + "y + " * 30 + "Q\n```"
    pdf = weasy_pdf(handout(sheet(), version(problem(part("1"), prompt=code))))
    boxes = [(letter, box) for letter, box, _, _ in letters(pdf)]
    start, end = (next(box for letter, box in boxes[-120:] if letter == x) for x in "ZQ")
    wrapped = [box[0] for _, box in boxes if abs(box[3] - end[3]) < 4]
    assert end[3] < start[1]
    assert min(wrapped) > start[0]


_WIDE_TABLE = "\n".join(["|" + "|".join(row * 14) + "|" for row in (["head"], ["-"], ["0.1234"])])
_TALL_TABLE = "| a |\n|---|\n" + "".join(f"| row {n} |\n" for n in range(60))
_LINES = r"$$\begin{aligned}" + r" \\ ".join(f"x &= {n}" for n in range(40)) + r"\end{aligned}$$"
_CODE = "```python\n" + "".join(f"x{n} = {'9' * 90}\n" for n in range(20)) + "```"


@pytest.mark.parametrize("build", [handout, key])
def test_nothing_runs_off_the_page(build):
    long = "Supercalifragilistic" * 4
    labels = {"row_labels": (long, "b"), "column_labels": (long, "b")}
    awkward = problem(
        part("1 2; 3 4", unit=long, symbol=" + ".join("x" * 12), **labels),
        samples.choice([long, f"${'x' * 70}$"], "A", "b"),
        title=long,
        prompt="\n\n".join([_WIDE_TABLE, _TALL_TABLE, _LINES, _CODE, f"`{long}` End."]),
    )
    fields = {"title": long, "course": long, "due": long, "large_print": True, "scan": True}
    pdf = weasy_pdf(build(sheet(cover=True, **fields), version(awkward)))
    for letter, (left, bottom, right, top), _, (_, height) in letters(pdf):
        assert 19 * MM < left <= right < 191 * MM, letter
        assert 5 * MM < bottom <= top < height - 14 * MM, letter
    text = "".join(page_texts(pdf))
    assert text.count("0.1234") == 14
    assert all(end in text for end in ("row 59", "= 39", "x19", "End."))
    assert all(rect[0] > 19 and rect[2] < 191 for _, _, rect in places(pdf))
