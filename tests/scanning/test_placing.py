"""Pages that are unused, unexplained or in the wrong place never make a silent grade."""

import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from quizgen import make, makeup, mark, scan
from quizgen.cli import main
from quizgen.errors import QuizgenError
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.scanning.review.placing import Placement, UnconfirmedError
from quizgen.scanning.review.scans import Scans
from scripts.simulated_pen import Pen
from tests.scanning.classroom import Sitting


def sit(run, who, quarter="0.75"):
    """The two pages of a paper that earns 5 points, and has an open answer."""
    paper = Sitting(run, who)
    paper.write("1a", "3/7", "-3", "12")
    paper.write("1b", quarter)
    paper.cross("2a", paper.parts["2a"].printed)
    paper.write("2b", "4096")
    return list(paper.pages.values())


def torn(page):
    page = page.copy()
    page[-300:, -300:] = 255
    return page


def written_back(page):
    back = page | 255
    Pen(back, 4, random.Random(1)).scribble((100, 300, 200, 340), 3)
    return back


def save(path, *pages):
    first, *others = (Image.fromarray(page).reduce(2) for page in pages)
    first.save(path, save_all=True, append_images=others)
    return path


def papers(run):
    with MarkBook.open(run) as book:
        return {paper.student.id: paper for paper in book.marks().papers}


def scores(run, id):
    return [each.score for each in papers(run)[id].parts.values()]


def complete(run):
    return [id for id, paper in papers(run).items() if paper.as_data()["complete"]]


def give(run, *changes):
    with MarkBook.open(run, "write") as book:
        book.change(changes)


@pytest.fixture(scope="module")
def mixed_up(exam, tmp_path_factory):
    """Ann's pages and her written back, then Bob's, the second of them torn. Gives their ids."""
    run = shutil.copytree(exam, tmp_path_factory.mktemp("mixed") / "run")
    ann, bob = sit(run, "ann", "0.25"), sit(run, "bob")
    pages = ann[0], written_back(ann[0]), ann[1], bob[0], torn(bob[1])
    return run, list(scan(run, save(run.parent / "all.tif", *pages)).pile.pages)


@pytest.fixture
def pile(mixed_up, tmp_path):
    return shutil.copytree(mixed_up[0], tmp_path / "run"), *mixed_up[1]


def placing(run, confirmed=False):
    return Placement(Scans(run), confirmed=confirmed)


def test_a_total_is_not_complete_while_a_page_beside_the_paper_is_unplaced(pile):
    run, _, back, _, _, bobs = pile
    placing(run).place(bobs, "bob ray", 2)
    give(run, MarkChange("ann", "2b", 1), MarkChange("bob", "2b", 1))
    assert (scores(run, "ann"), complete(run)) == ([3, 0, 1, 1], ["bob"])
    assert any("Ann Lee" in each.text for each in mark(run).marks.notices)
    placing(run).ignore(back)
    assert complete(run) == ["ann", "bob"]
    placing(run).undo(back)
    assert complete(run) == ["bob"]


def test_a_page_under_the_wrong_student_is_asked_about_and_can_be_undone(pile):
    run, anns, _, _, _, bobs = pile
    give(run, MarkChange("ann", "2b", 1))
    with pytest.raises(UnconfirmedError, match=r"next to the pages of Bob.*already has a page 2"):
        placing(run).place(bobs, "ann", 2)
    with pytest.raises(UnconfirmedError, match="next to the pages of Bob"):
        placing(run).attach(bobs, "ann")
    with pytest.raises(UnconfirmedError, match="now belongs to Ann"):
        placing(run).attach(anns, "bob")
    assert scores(run, "ann") == [3, 0, 1, 1]

    placing(run, confirmed=True).place(bobs, "ann", 2)
    assert scores(run, "ann")[3] is None
    placing(run).undo(bobs)
    assert scores(run, "ann") == [3, 0, 1, 1]
    assert Scans(run).pile().pages[bobs].state == "unknown"


def test_a_page_that_does_not_fit_is_refused_even_when_confirmed(pile):
    run, _, back, _, _, bobs = pile
    for page, number in (bobs, 1), (back, 2):
        with pytest.raises(QuizgenError, match="print does not fit"):
            placing(run, confirmed=True).place(page, "bob", number)
    assert scores(run, "bob") == [3, 1, None, None]


def test_answers_with_points_wait_again_for_an_extra_sheet(pile):
    run, _, back, *_ = pile
    give(run, MarkChange("ann", "1b", 0.5), MarkChange("ann", "2b", 1))
    placing(run).attach(back, "ann")
    assert scores(run, "ann") == [3, None, 1, None]
    give(run, MarkChange("ann", "1b", 1), MarkChange("ann", "2b", 0.5))
    assert scores(run, "ann") == [3, 1, 1, 0.5]
    placing(run).attach(back, "ann", "1a")  # it may correct what the boxes say
    assert scores(run, "ann") == [None, 0.5, 1, 1]


def test_an_unused_paper_is_an_absence_and_an_unused_make_up_replaces_nothing(run, tmp_path):
    (typed := tmp_path / "typed.csv").write_text("id,1a,1b\nann,3/7 -3 12,0.75\n")
    mark(run, typed)
    makeup(run, ["ann"])
    unused = [page for id in ("ann", "bob") for page in Sitting(run, id).pages.values()]
    (warning,) = scan(run, save(tmp_path / "unused.tif", *unused)).warnings
    assert "ann, bob, so they count as absent" in warning
    assert scores(run, "ann")[:2] == [3, 1]
    assert [student.id for student in mark(run).marks.missing] == ["bob"]


def test_an_empty_part_of_a_black_and_white_scan_waits(run, tmp_path):
    ann = Sitting(run, "ann")
    ann.write("1b", "0.75")
    pen = [page.copy() for page in ann.pages.values()]
    ann.write("1a", "3/7", "-3", "12")
    ann.write("2b", "4096")
    pencilled = (np.minimum(a, b | 192) for a, b in zip(pen, ann.pages.values(), strict=True))
    first, second = (Image.fromarray(page > 150) for page in pencilled)
    first.save(tmp_path / "ann.pdf", save_all=True, append_images=[second], resolution=300)
    scan(run, tmp_path / "ann.pdf")
    assert scores(run, "ann") == [None, 1, None, None]
    scans = Scans(run)
    scans.correct({each.id: "" for each in scans.entries() if each.entry.part == "2a"})
    assert scores(run, "ann")[2] == 0


def test_missing_pages_are_not_called_missing_columns(run, tmp_path):
    scan(run, save(tmp_path / "first.tif", sit(run, "ann")[0]))
    said = " ".join(each.text for each in mark(run).marks.notices)
    assert "column" not in said
    assert "2a, 2b have not been scanned" in said


def test_both_halves_of_a_sheet_are_read(run, tmp_path):
    ann, bob = sit(run, "ann"), sit(run, "bob")
    sheets = np.hstack(ann), np.rot90(np.hstack([written_back(bob[0]), bob[0]]))
    scanned = scan(run, save(tmp_path / "a3.tif", *sheets))
    assert sorted(page.state for page in scanned.pile.pages.values()) == ["placed"] * 3 + [
        "unknown"
    ]
    assert (scores(run, "ann"), scores(run, "bob")[:2]) == ([3, 1, 1, None], [3, 1])


def test_scan_names_the_cause_of_each_page_that_it_cannot_use(run, exam, tmp_path, capsys):
    settings = {"bank": [exam.parent / "bank"], "kind": "quiz", "spares": 1, "formats": ["pdf"]}
    other = make(questions=["softmax/words"], out=tmp_path / "week-2", **settings).folder
    as_letter = np.pad(sit(run, "ann")[0][:3300], ((0, 0), (0, 70)), constant_values=255)
    file = save(tmp_path / "a.tif", as_letter, Sitting(other, 1).pages[1])
    assert main(["scan", str(run), str(file), "--jobs", "1"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "page 1. Its code may be cut off: the paper is A4, but the scan is Letter." in said
    assert 'page 2. It belongs to the run "week-2".' in said


def test_scans_of_the_first_release_keep_their_points_until_the_pages_change(tmp_path):
    """It has a page placed by hand, an extra sheet, a correction, and points for that sheet."""
    run = shutil.copytree(Path(__file__).parents[1] / "fixtures/scanned-1", tmp_path / "run")
    scans = Scans(run)
    scans.correct({scans.entries()[0].id: "3/7"})
    assert (scores(run, "ann"), complete(run)) == ([3, 1, 1, 0.5], ["ann"])
    (extra,) = scans.pile().papers["ann"].extras
    placing(run).ignore(extra.scan.id)
    assert scores(run, "ann") == [3, 1, 1, None]
