"""One head with fixed numbers, whose score in row 1, column 1 is (−4 − 2 − 4 − 1) / 2."""

import html
import re

import pytest

from quizgen import make, mark, remedial, reprint

RECIPE = """\
title = "Head"
seed = "1"
roster = "class.csv"
versions = 1
solutions = true
formats = ["html"]
symbols = { Q = "U" }

[[sections]]
title = "By hand"

[[sections.questions]]
id = "attention/one-head"
set.Q = [[2, -1, -2, 1], [-2, -1, 0, 1], [-2, 1, 0, 0]]
set.K = [[-2, 2, 2, -1], [0, 1, 0, 1], [0, 0, -1, 2]]
"""
UNSCALED = "-11 0 4; 1 0 2; 6 1 0"


def text_of(path):
    """The words and signs of a page, with no spaces."""
    page = re.sub(r"<(style|annotation).*?</\1>|<[^>]+>", "", path.read_text("utf-8"), flags=re.S)
    return re.sub(r"\s", "", html.unescape(page))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    (folder / "class.csv").write_text("id,name\n1,Ada\n2,Bo\n")
    (folder / "sheet.toml").write_text(RECIPE)
    (folder / "typed.csv").write_text(f"id,1a\n1,{UNSCALED}\n2,-5.5 0 2; 0.5 0 9; 3 9 0\n")
    make(folder / "sheet.toml", out=folder / "run")
    mark(folder / "run", folder / "typed.csv")
    return folder / "run"


def test_solutions_work_one_entry_of_each_part_and_handouts_none(run):
    entry = r"Row\d,column\d\."
    assert len(re.findall(entry, text_of(next(run.glob("solutions/*.html"))))) == 3
    for handout in run.glob("handouts/**/*.html"):
        assert not re.search(entry, text_of(handout))


def test_feedback_works_the_first_wrong_entry_in_the_course_s_notation(run):
    first, second = (text_of(run / f"marks/feedback/{id}.html") for id in "12")
    assert re.search("Row1,column1.Multiplyrow1of[U𝑈]byrow1of[K𝐾]", first)
    assert re.search(r"Youprobablyleftout\(−11\)/", first)
    assert re.findall(r"Row\d,column\d\.", second) == ["Row2,column3."]
    assert "probably" not in second


def test_a_remedial_sheet_works_it_too_and_keeps_it_when_reprinted(run):
    folder = remedial(run, out=run.parent / "again", formats=["html"]).folder
    sheet = next(folder.glob("handouts/**/1.html"))
    before = text_of(sheet)
    assert re.search(r"Youprobablyleftout\(−11\)/", before)
    reprint(folder)
    assert text_of(sheet) == before
