"""Papers that can be scanned: their marks, and where layout.json says that the boxes are."""

import shutil

import pikepdf
import pypdfium2
import pytest
import zxingcpp

import quizgen
from quizgen.printing import tasks
from quizgen.sheet.layout import PageCode, blank_file, read_layouts
from tests.printing.test_class import CHOICE, HEAD, bookmarks, files_in, roster, texts

CLASS = {"1": "Ann Lee", "2": "Bo Ek", "3": "Cy Young"}
SCALE = 3  # pixels to the point


@pytest.fixture(scope="module", params=["weasyprint", "typst"])
def exam(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "BATCH", 2)  # so that copies are made in both rounds
        return quizgen.make(
            questions=[CHOICE, "masks/empty-row", HEAD],
            kind="exam",
            cover=True,
            solutions=False,
            seed="1",
            roster=roster(folder, CLASS),
            versions=1,
            spares=2,
            formats=["pdf"],
            engine=request.param,
            out=folder / "run",
        )


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    settings = {"questions": ["softmax/weights-from-scores"], "kind": "quiz", "formats": ["pdf"]}
    return quizgen.make(**settings, roster=roster(folder, CLASS), out=folder / "run")


def pictures(path, scale=SCALE):
    with pypdfium2.PdfDocument(path) as document:
        return [page.render(scale, grayscale=True).to_numpy().squeeze().copy() for page in document]


def codes(path):
    """What each page's code says, at 150 dots to the inch."""
    found = [zxingcpp.read_barcodes(page[-150:, -150:].copy()) for page in pictures(path, 150 / 72)]
    return [PageCode.read(page[0].text) if page else None for page in found]


def test_each_box_has_its_outline_where_the_layout_says(exam):
    layouts = read_layouts(exam.folder)
    (boxes,) = layouts.layouts.values()
    assert [box.option for box in boxes if box.part == "1"] == list("ABCD")
    assert [(box.row, box.column) for box in boxes if box.part == "3c"] == [
        (row, column) for row in range(3) for column in range(2)
    ]
    pages = pictures(exam.folder / layouts.papers[2].file)
    for box in (box for box in boxes if box.option or box.row is not None):
        left, top, right, bottom = (round(SCALE * edge) for edge in box.rect)
        dark = pages[box.page - 1] < 200
        assert not dark[top + 4 : bottom - 4, left + 4 : right - 4].any(), box
        assert all(dark[y - 3 : y + 3, left + 2 : right - 2].any(0).all() for y in (top, bottom))
        assert all(dark[top + 2 : bottom - 2, x - 3 : x + 3].any(1).all() for x in (left, right))


def test_every_page_of_every_paper_has_its_own_code_in_the_print_file_too(exam):
    layouts = read_layouts(exam.folder)
    assert [(paper.student, paper.spare) for paper in layouts.papers] == [
        *((id, None) for id in CLASS),
        *((None, 1), (None, 2)),
    ]
    (pages,) = (blank.pages for blank in layouts.blanks.values())
    wanted = [[PageCode.of(exam.run, p, n + 1) for n in range(pages)] for p in layouts.papers]
    padded = [code for paper in wanted for code in paper + [None] * (pages % 2)]
    assert codes(exam.folder / "handouts/print.pdf") == padded
    assert codes(exam.folder / "handouts/students/3.pdf") == wanted[2]
    assert codes(exam.folder / blank_file(layouts.papers[0].layout)) == [None] * pages


@pytest.mark.parametrize("name", ["students/1.pdf", "students/3.pdf", "handout-A.pdf", "print.pdf"])
def test_no_link_of_ours_is_left_on_a_paper(exam, name):
    with pikepdf.open(exam.folder / "handouts" / name) as document:
        assert document.check_pdf_syntax() == []
        dictionaries = [o for o in document.objects if isinstance(o, pikepdf.Dictionary)]
        assert not any(b"quizgen:" in o.unparse(resolved=True) for o in dictionaries)


def test_a_worksheet_has_marks_only_if_asked(tmp_path):
    settings = {"questions": [CHOICE], "engine": "typst", "formats": ["pdf"], "spares": 1}
    plain = quizgen.make(**settings, out=tmp_path / "plain")
    assert set(codes(plain.handouts[0])) == {None}
    assert not any(name.startswith("layout") for name in plain.run.files)
    marked = quizgen.make(**settings, scan=True, out=tmp_path / "marked")
    (paper,) = read_layouts(marked.folder).papers
    assert codes(marked.folder / paper.file)[0] == PageCode.of(marked.run, paper, 1)


def test_reprints_keep_the_layouts_of_papers_that_were_sat(quiz, tmp_path):
    folder = shutil.copytree(quiz.folder, tmp_path / "run")
    first = read_layouts(folder)
    blanks = {name: (folder / blank_file(name)).read_bytes() for name in first.layouts}
    letter = quizgen.reprint(folder, paper="letter", out=folder)
    large = quizgen.reprint(folder, large_print_for=["2"])
    now = read_layouts(folder)
    assert len(now.layouts) == 3 + 3 + 1
    assert set(now.papers) == set(read_layouts(large.folder).papers) > set(first.papers)
    assert codes(letter.folder / now.papers[0].file)[0] == PageCode.of(quiz.run, now.papers[0], 1)
    assert all(now.layouts[name] == boxes for name, boxes in first.layouts.items())
    assert all((folder / blank_file(name)).read_bytes() == data for name, data in blanks.items())
    assert set(quizgen.reprint(folder).run.files) == set(files_in(folder))
    assert read_layouts(folder).layouts == now.layouts


def test_an_added_version_is_printed_and_the_other_papers_stay(quiz, tmp_path):
    folder = shutil.copytree(quiz.folder, tmp_path / "run")
    (folder / "responses.csv").write_text("typed in", encoding="utf-8")
    before = files_in(folder)
    run = quizgen.makeup(folder, ["2", "3"]).run
    after = files_in(folder)
    assert set(after) == set(run.files) > set(before)
    assert {name for name in before if before[name] != after[name]} == {
        *("handouts/students/2.pdf", "handouts/students/3.pdf", "keys/marking-sheet.pdf"),
        *("keys/who-has-which.csv", "layout.json", "run.json"),
    }
    assert bookmarks(folder / "handouts/print-A.pdf") == [("Bo Ek, 2", 0), ("Cy Young, 3", 2)]
    assert [paper.student for paper in read_layouts(folder).papers] == list("23123")
    again, code = quizgen.reprint(folder), run.versions[-1].code
    assert [code in texts(again, s.handouts[0])[0] for s in run.students] == [0, 1, 1]
