"""Rulings for the whole class."""

import pytest

from quizgen.bank.files import parse_question
from quizgen.bank.source import Source
from quizgen.errors import QuizgenError
from quizgen.jobs.mark import mark
from quizgen.jobs.regrade import regrade
from quizgen.markbook.book import MarkChange
from quizgen.problem.draw import DrawKey, draw
from quizgen.sheet.store import write_run
from tests.grading.classes import KEY, small_run
from tests.markbook.teacher import (
    change_marks,
    current_marks,
    read_book,
    said,
    save,
    scores,
    table,
)

COLOUR = """
title = "Colour"
[[parts]]
ask = "Which is a colour?"
points = 3
options = [
  { text = "red", right = true, why = "It is." },
  { text = "orange", why = "It is a fruit." },
  { text = "seven", why = "It is a number." },
]
"""


@pytest.fixture
def run(tmp_path):
    """Ann and José forgot to double, and went on from that. Kim is right, and waits for 2."""
    write_run(small_run(), tmp_path)
    rows = [[417, "2 3; 4 7", "16", "-"], [418, "5 6; 8 9", "28", "-"], [522, *KEY["A"], "So."]]
    mark(tmp_path, save(tmp_path / "a.csv", "id,1a,1b,2", *rows))
    return tmp_path


def totals(marks):
    return [(paper.score, paper.out_of) for paper in marks.papers]


def test_a_dropped_part_lowers_the_maximum_and_waits_for_nobody(run):
    regrade(run, "2", drop=True, why="Not taught.")
    assert [r["score"] for r in table(run / "marks/grades.csv")] == ["2", "2", ""]
    assert mark(run).marks.rulings == ("2 is dropped. Not taught.",)
    grades = [(r["score"], r["out of"]) for r in table(run / "marks/grades.csv")]
    assert grades == [("2", "6"), ("2", "6"), ("6", "6")]
    assert "Not counted for anyone" in (run / "marks/feedback/00417.html").read_text("utf-8")


def test_a_paper_with_every_part_dropped_is_still_written(run):
    regrade(run, "1", drop=True)
    regrade(run, "2", drop=True)
    assert totals(mark(run).marks) == [(0, 0)] * 3


def test_a_dry_run_shows_who_gains_and_writes_nothing(run):
    done = regrade(run, "1a", full=True, dry_run=True)
    gains = [(e.after.student.id, e.before.score, e.after.score) for e in done.effects]
    assert gains == [("00417", 2, 6), ("00418", 2, 6)]
    assert (done.written, read_book(run).rulings) == (False, ())


def test_undo_takes_back_the_last_ruling_even_if_it_was_given_twice(run):
    regrade(run, "1a", full=True)
    assert [regrade(run, "Q1 (a)", drop=True).written for _ in range(2)] == [True, False]
    assert totals(regrade(run, "1a", undo=True).marks)[0] == (6, 10)
    assert totals(regrade(run, "1", undo=True).marks)[0] == (2, 10)
    with pytest.raises(QuizgenError, match="no ruling on 1a"):
        regrade(run, "1a", undo=True)


def test_a_ruling_that_a_later_one_overrules_is_not_listed(run):
    regrade(run, "2", drop=True)
    assert regrade(run, "2", full=True).marks.rulings == ("Everyone gets full marks for 2.",)
    assert regrade(run, "2", undo=True).marks.rulings == ("2 is dropped.",)


def test_a_mistake_is_accepted_in_every_version_and_a_number_in_one(run):
    assert totals(regrade(run, "1a", accept="no-doubling").marks)[:2] == [(6, 10), (6, 10)]
    regrade(run, "1a", undo=True)
    with pytest.raises(QuizgenError, match="--version A"):
        regrade(run, "1a", accept="5 6; 8 9")
    mark(run, save(run / "b.csv", "id,1a", [417, "5 6; 8 9"]), add=True)
    done = regrade(run, "1a", accept="5 6; 8 9", version="b")
    assert [effect.after.student.id for effect in done.effects] == ["00418"]


def test_an_accepted_answer_beats_earlier_points_and_can_be_overruled_later(run):
    change_marks(run, [MarkChange("417", "1a", points=1), MarkChange("522", "1a", points=3)])
    marks = regrade(run, "1a", accept="no-doubling").marks
    assert [paper.parts["1a"].score for paper in marks.papers] == [4, 4, 3]
    change_marks(run, [MarkChange("418", "1a", points=0)])
    assert scores(current_marks(run))["00418"] == 2
    assert "the answer you accepted gives 4" in said(current_marks(run), "disagreement")[0]


def test_an_option_is_accepted_whatever_its_letter(tmp_path):
    question = parse_question("sums/colour", Source("colour.toml", COLOUR))
    drawn = (draw(question, DrawKey(str(seed))) for seed in range(30))
    letters = {next(o.letter for o in p.parts[0].options if o.text == "orange"): p for p in drawn}
    (on_a, first), (on_b, second) = list(letters.items())[:2]
    stored = small_run()
    pairs = zip(stored.versions, (first, second), strict=True)
    versions = tuple(version.model_copy(update={"problems": (p,)}) for version, p in pairs)
    changed = {"versions": versions, "questions": {"sums/colour": COLOUR}}
    write_run(stored.model_copy(update=changed), tmp_path)
    seven = next(o.letter for o in first.parts[0].options if o.text == "seven")
    mark(tmp_path, save(tmp_path / "a.csv", "id,1", [417, on_a], [418, on_b], [522, seven]))
    with pytest.raises(QuizgenError, match="--version"):
        regrade(tmp_path, "1", accept=on_a)
    done = regrade(tmp_path, "1", accept=on_a, version="A")
    assert scores(done) == {"00417": 3, "00418": 3, "00522": 0}


@pytest.mark.parametrize(
    ("part", "options", "message"),
    [
        ("7", {"drop": True}, 'no part "7". It has 1a, 1b, 2'),
        ("1a", {}, "Choose one ruling"),
        ("1a", {"drop": True, "full": True}, "Choose one ruling"),
        ("1a", {"drop": True, "version": "A"}, "every version"),
        ("1", {"accept": "3"}, "one of 1a, 1b"),
        ("1a", {"accept": "no-dubling"}, 'Did you mean "no-doubling"'),
        ("1b", {"accept": "3", "version": "Z"}, 'no version "Z"'),
        ("2", {"accept": "Because."}, "open question"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused(run, part, options, message):
    with pytest.raises(QuizgenError, match=message):
        regrade(run, part, **options)


def test_where_papers_hold_different_questions_all_goes_by_question(tmp_path):
    stored = small_run()
    a, b = stored.versions
    versions = (
        a.model_copy(update={"problems": a.problems[:1]}),
        b.model_copy(update={"problems": b.problems[::-1]}),
    )
    write_run(stored.model_copy(update={"versions": versions, "mixed": True}), tmp_path)
    rows = [[417, "", KEY["A"][0], "1", "", ""], [418, "-", "", "", KEY["B"][0], "1"]]
    result = mark(tmp_path, save(tmp_path / "a.csv", "id,1,1a,1b,2a,2b", *rows))
    assert totals(result.marks) == [(4, 6), (4, 10)]
    assert (tmp_path / "marks/report.html").read_text("utf-8").count("Doubling") == 1
    with pytest.raises(QuizgenError, match="different questions"):
        regrade(tmp_path, "1b", drop=True)
    assert totals(regrade(tmp_path, "sums/doubling:b", drop=True).marks) == [(4, 4), (4, 8)]
    assert totals(regrade(tmp_path, "2b", undo=True, version="B").marks) == [(4, 6), (4, 10)]
