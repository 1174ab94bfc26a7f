"""A run that the released code scanned and marked, in a book of format 1."""

import json
import shutil
from pathlib import Path

import pytest

from quizgen import history, mark, scan
from quizgen.errors import QuizgenError
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.markbook.files import BOOK
from quizgen.scanning.review.comments import read_comments
from quizgen.scanning.review.scans import Scans
from tests.markbook.teacher import change_marks, current_marks, scores, table

STORED = Path(__file__).parents[1] / "fixtures" / "marked-2"


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(STORED / "run", tmp_path / "run")


def assert_same_grades(run, released):
    then, now = table(released), table(run / "marks/grades.csv")
    assert [{column: row[column] for column in then[0]} for row in now] == then


def test_it_is_read_whole_without_being_changed(run):
    then = json.loads((run / "marks/marks.json").read_bytes())
    now = current_marks(run).as_data()
    assert [now[key] for key in ("students", "rulings")] == [then["students"], then["rulings"]]
    for id, told in json.loads((STORED / "history.json").read_bytes()).items():
        events = [(e.part, e.time, e.author, e.kind) for e in history(run, id).events]
        assert events == [(e["part"], e["time"], e["author"], e["kind"]) for e in told["events"]]
    with MarkBook.open(run) as book:
        comments = read_comments(book, "softmax/words b")
    assert [(c.text, c.points) for c in comments] == [("Say why.", -0.5)]
    assert [each.entry.text for each in Scans(run).entries() if each.corrected] == ["0.7"]
    assert (run / BOOK).read_bytes() == (STORED / "run" / BOOK).read_bytes()


def test_it_marks_the_same_before_and_after_further_pages_are_scanned(run):
    mark(run)
    assert_same_grades(run, STORED / "run/marks/grades.csv")
    scan(run, sorted(STORED.glob("later/*.png")))
    mark(run)
    assert_same_grades(run, STORED / "later/grades.csv")


def test_a_copy_of_format_1_merges_with_its_upgraded_twin(run, tmp_path):
    change_marks(run, [MarkChange("cy", "2b", points=0)])
    assert "holds nothing" in mark(run, merge=[STORED / "run"]).warnings[0]
    assert scores(current_marks(run)) == {"ann": 3.5, "cy": 3.5, "di": 0}
    assert len(Scans(run).pile().pages) == 2


@pytest.mark.parametrize("with_pictures", [True, False])
def test_pages_scanned_in_another_copy_are_merged_and_can_be_taken_back(run, with_pictures):
    laptop = shutil.copytree(run, run.with_name("laptop"))
    scan(laptop, sorted(STORED.glob("later/*.png")))
    if not with_pictures:
        shutil.rmtree(laptop / "scans")
    result = mark(run, merge=laptop)
    assert_same_grades(run, STORED / "later/grades.csv")
    assert (
        "data:image/jpeg" in (run / "marks/feedback/bob.html").read_text("utf-8")
    ) == with_pictures
    assert any("picture" in warning for warning in result.warnings) != with_pictures
    mark(run, undo="last")
    assert_same_grades(run, STORED / "run/marks/grades.csv")
    assert len(Scans(run).pile().pages) == 2


def test_its_marks_are_not_written_over_once_the_book_is_gone(run):
    (run / BOOK).unlink()
    with pytest.raises(QuizgenError, match="is missing"):
        mark(run)
    assert not (run / BOOK).exists()
