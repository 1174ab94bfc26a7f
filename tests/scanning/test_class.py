"""From printed papers to grades."""

import json
import random
import shutil

import pikepdf
import pytest
from PIL import Image

from quizgen import make, mark, remedial
from quizgen.cli import main
from quizgen.errors import QuizgenError
from quizgen.jobs.scan import scan
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.problem.model import cells
from quizgen.scanning.files import pdf_page
from quizgen.scanning.records import add_pages, read_pages
from quizgen.scanning.review.placing import Placement
from quizgen.scanning.review.scans import Scans
from quizgen.sheet.layout import code_rect
from scripts.simulated_pen import Pen
from scripts.simulated_scanner import DEVICES, as_pdf, scanned
from tests.markbook.teacher import change_marks, current_marks, read_book
from tests.scanning.classroom import SCALE, Sitting, make_exam


def parts_of(run, id):
    return next(paper.parts for paper in current_marks(run).papers if paper.student.id == id)


def states(pile):
    return {page.scan.file: page.state for page in pile.pages.values()}


def page_from(pile, file):
    return next(id for id, page in pile.pages.items() if page.scan.file == file)


def test_scanned_papers_get_the_grades_of_the_same_answers_typed(run, tmp_path, capsys):
    typed_run = shutil.copytree(run, tmp_path / "typed")
    ann, bob, chance = Sitting(run, "ann"), Sitting(run, "bob"), random.Random(2)
    ann.write("1a", "3/7", "-3", "12", stacked=True)
    ann.write("1b", "0,75")
    ann.cross("2a", right := ann.parts["2a"].printed)
    ann.write("2b", "0.5")
    bob.write("1a", "3/7", "3", "")
    pen, rect = bob.at("1b")
    pen.scribble(rect, 3)
    bob.cross("2a", wrong := min(set("ABC") - {bob.parts["2a"].printed}))
    copier = DEVICES["black and white, 200 dpi, shrunk photocopy"]
    pages = ann.pages[2], bob.pages[1], ann.pages[1] | 255, ann.pages[1]
    (tmp_path / "a.pdf").write_bytes(as_pdf([scanned(page, copier, chance) for page in pages]))
    (tmp_path / "b.jpg").write_bytes(scanned(bob.pages[2], DEVICES["phone"], chance))
    (tmp_path / "c.pdf").write_text("not a scan")
    files = [str(tmp_path / name) for name in ("a.pdf", "b.jpg", "c.pdf")]

    assert main(["scan", str(run), *files, "--jobs", "1", "--json"]) == 0
    out, err = capsys.readouterr()
    data = json.loads(out)
    assert "c.pdf was not read" in err
    assert [data["pages"][key] for key in ("read", "unknown", "missing")] == [4, [], []]
    assert data["pages"]["blank"] == [{"file": "a.pdf", "page": 3}]
    assert data["students"][0]["parts"] == {
        "1a": {"cells": [[{"text": text, "sure": True} for text in ("3/7", "-3", "12")]]},
        "1b": {"cells": [[{"text": "0.75", "sure": True}]]},
        "2a": {"ticked": [right], "sure": True},
        "2b": {"written": True, "sure": True},
    }
    assert parts_of(run, "bob")["1b"].score is None

    scans = Scans(run)
    (waiting,) = [each for each in scans.entries() if each.reason]
    assert (waiting.student, waiting.entry.part) == ("bob", "1b")
    assert scans.entry_picture(waiting.id).startswith(b"\xff\xd8")
    with pytest.raises(QuizgenError, match="does not fit this box"):
        scans.correct({waiting.id: "three quarters"})
    scans.correct({waiting.id: "0.57"})
    before = read_book(run)
    assert scan(run, files).new == 0
    assert read_book(run) == before

    (points := tmp_path / "points.csv").write_text("id,part,points\nann,2b,0.5\n")
    (typed := tmp_path / "typed.csv").write_text(
        f"id,1a,1b,2a,2b\nann,3/7 -3 12,0.75,{right},Because.\nbob,3/7 3 ?,0.57,{wrong},-\n"
    )
    grades = (mark(run, points=points).folder / "grades.csv").read_text()
    assert grades == (mark(typed_run, typed, points=points).folder / "grades.csv").read_text()
    assert [each.score for each in parts_of(run, "ann").values()] == [3, 1, 1, 0.5]
    assert [each.score for each in parts_of(run, "bob").values()] == [1, 0, 0, 0]


def test_pages_without_a_student_are_placed_by_hand(run, tmp_path):
    spare = Sitting(run, 1)
    spare.write("1b", "0.75")
    spare.cross("2a", spare.parts["2a"].printed)
    size = [pixels / SCALE for pixels in spare.pages[2].shape[::-1]]
    left, top, _, _ = (round(edge * SCALE) for edge in code_rect(*size))
    spare.pages[2][top:, left:] = 255  # the corner is torn off
    spare.pages[2] = spare.pages[2][::-1, ::-1]
    pile = scan(run, [spare.save(n, tmp_path / f"{n}.png") for n in (1, 2)]).pile
    assert states(pile) == {"1.png": "unnamed", "2.png": "unknown"}
    assert pile.missing == [("ann", 1), ("ann", 2), ("bob", 1), ("bob", 2)]
    assert not current_marks(run).papers

    scans = Scans(run)
    with pytest.raises(QuizgenError, match='Did you mean "ann"'):
        Placement(scans).give(1, "anne")
    Placement(scans).give(1, "ann")
    assert [each.score for each in parts_of(run, "ann").values()] == [0, 1, None, None]
    Placement(scans).give(1, "bob")
    assert [paper.student.id for paper in current_marks(run).papers] == ["bob"]

    Placement(scans, confirmed=True).attach(page_from(pile, "2.png"), "bob")
    assert parts_of(run, "bob")["1a"].score is None  # it may be on the extra sheet
    Placement(scans).place(page_from(pile, "2.png"), "bob", 2)
    assert [each.score for each in parts_of(run, "bob").values()] == [0, 1, 1, 0]
    assert scans.pile().missing == [("ann", 1), ("ann", 2)]


def test_a_second_scan_that_differs_waits_but_never_undoes_a_correction(run, tmp_path):
    ann, scans = Sitting(run, "ann"), Scans(run)
    ann.write("1b", "0.75")
    scan(run, ann.save(1, tmp_path / "first.png"))
    scans.correct({scans.entries()[0].id: "3 / 7"})

    again = Sitting(run, "ann")
    again.write("1a", "5", "-3", "12")
    again.write("1b", "0.25")
    pile = scan(run, again.save(1, tmp_path / "second.png")).pile
    assert states(pile) == {"first.png": "repeated", "second.png": "placed"}
    entries = [(each.entry.text, each.entry.doubt) for each in scans.entries()]
    assert entries == [("3/7", None), ("-3", None), ("12", None), ("0.25", "differs")]

    change_marks(run, [MarkChange("ann", "1a", answer="3/7 -3 13")])
    scans.correct({scans.entries()[0].id: None})
    assert parts_of(run, "ann")["1a"].score == 2


def test_writing_that_an_earlier_release_left_unread_is_read_by_the_next_scan(run, tmp_path):
    ann = Sitting(run, "ann")
    ann.write("1b", "0.75")
    ann.cross("2a", ann.parts["2a"].printed)
    files = [ann.save(n, tmp_path / f"{n}.png") for n in (1, 2)]
    scan(run, files)
    with MarkBook.open(run, "write") as book:
        page = next(iter(read_pages(book).values()))
        unread = page.entries[-1].model_copy(update={"text": "?", "doubt": "no-model"})
        add_pages(book, page.model_copy(update={"entries": (*page.entries[:-1], unread)}))
    Scans(run).enter()
    assert [each.score for each in parts_of(run, "ann").values()] == [0, None, 1, 0]
    scan(run, files[1])
    assert parts_of(run, "ann")["1b"].score == 1


def test_a_stopped_scan_keeps_its_pages_and_goes_on(run, tmp_path):
    def stop(done, _):
        if done:
            raise KeyboardInterrupt

    (ann := Sitting(run, "ann")).write("1b", "0.75")
    files = [ann.save(1, tmp_path / "1.png"), tmp_path / "tiny.png"]
    Image.new("L", (9, 9)).save(files[1])
    with pytest.raises(KeyboardInterrupt):
        scan(run, files, progress=stop)
    assert parts_of(run, "ann")["1a"].verdict == "blank"
    scanned = scan(run, files)
    assert (scanned.new, states(scanned.pile)) == (1, {"1.png": "placed", "tiny.png": "damaged"})


def test_a_page_of_another_run_is_given_to_nobody(run, tmp_path):
    page = Sitting(run, "ann").save(1, tmp_path / "old.png")
    code = json.loads((run / "run.json").read_text())["versions"][0]["code"]
    for name in ("run.json", "layout.json"):
        (run / name).write_text((run / name).read_text().replace(code, "AAAA-AAAA"))
    assert states(scan(run, page).pile) == {"old.png": "foreign"}


KINDS = """
title = "Kinds"
level = "intro"
minutes = 3
[variables]
d = "integers(2, 512)"
[steps]
count = "4 * d"
[[parts]]
ask = "Put the steps in order."
order = ["Project.", "Score.", "Mask."]
[[parts]]
ask = "How many biases are there, in terms of $d$?"
answer = "count"
"""


def test_letters_are_read_and_an_expression_is_typed_in_large_print_too(tmp_path):
    run = make_exam(tmp_path, {"kinds": KINDS}, paper="letter", large_print=True)
    ann = Sitting(run, "ann")
    ann.write("1a", *ann.parts["1a"].printed.split())
    ann.write("1b", "4D")
    scan(run, [ann.save(n, tmp_path / f"{n}.png") for n in ann.pages])
    assert [each.score for each in parts_of(run, "ann").values()] == [1, None]
    scans = Scans(run)
    scans.correct({scans.entries()[-1].id: "2d + 2d"})
    assert parts_of(run, "ann")["1b"].verdict == "right"


def test_a_back_that_says_it_is_blank_is_blank_until_someone_writes_on_it(tmp_path):
    run = make_exam(tmp_path, {"kinds": KINDS})
    with pikepdf.open(run / "handouts" / "print.pdf") as pdf:
        del pdf.pages[2:]
        pdf.save(tmp_path / "ann.pdf")
    back = pdf_page(tmp_path / "ann.pdf", 2, 2)
    Pen(back, 2, random.Random(1)).cross((100, 500, 130, 530))
    Image.fromarray(back).save(tmp_path / "back.png")
    scanned = scan(run, [tmp_path / "ann.pdf", tmp_path / "back.png"])
    assert [page.state for page in scanned.pile.pages.values()] == ["placed", "blank", "unknown"]
    assert "Nothing is written on the paper of ann" in scanned.warnings[0]


def test_remedial_sheets_are_scanned_and_report_the_cures(tmp_path):
    (roster := tmp_path / "class.csv").write_text("id,name\nann,Ann Lee\nbob,Bob Ray\n")
    settings = {"roster": roster, "versions": 1, "seed": "cure", "formats": ["html"]}
    first = make(questions=["attention/one-head"], out=tmp_path / "exam", **settings)

    def slip(part):
        return next((w.printed for w in part.wrong if w.mistake == "no-scale"), part.printed)

    scores = slip(first.run.versions[0].problems[0].parts[0])
    (typed := tmp_path / "typed.csv").write_text(f"id,1a\nann,{scores}\nbob,{scores}\n")
    mark(first.folder, typed)
    run, files = remedial(first.folder, minutes=5).folder, []
    for id, answer in ("ann", lambda part: part.printed), ("bob", slip):
        paper = Sitting(run, id)
        for name, part in paper.parts.items():
            paper.write(name, *(text for row in cells(answer(part)) for text in row))
        files += [paper.save(number, tmp_path / f"{id}-{number}.png") for number in paper.pages]
    scan(run, files)
    cures = mark(run).marks.as_data()["cures"]
    assert cures == [{"mistake": "no-scale", "cured": ["ann"], "again": ["bob"], "unclear": []}]
