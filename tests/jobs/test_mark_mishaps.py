"""No kill, full disk or second process loses an answer or a point."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from quizgen.errors import QuizgenError
from quizgen.jobs.mark import mark
from quizgen.markbook.book import MarkBook
from quizgen.sheet.store import write_run
from tests.grading.classes import KEY, small_run
from tests.markbook.teacher import current_marks, edit, read_book, save, scores, table

ROOT = Path(__file__).parents[2]
HEADER = "id,1a,1b,2"
ANN = ["00417", *KEY["A"], "To have more."]
JOSE = ["00418", *KEY["B"], "Twice is nice."]
KIM = ["00522", *KEY["A"], "-"]


@pytest.fixture
def run(tmp_path):
    """Ann's points are in the book, and José's only in by-hand.csv."""
    run = tmp_path / "run"
    run.mkdir()
    write_run(small_run(), run)
    mark(run, save(tmp_path / "a.csv", HEADER, ANN, JOSE))
    edit(run / "marks/by-hand.csv", "00417", "2", points="3")
    mark(run)
    edit(run / "marks/by-hand.csv", "00418", "2", points="1", comment="Why nice?")
    return run


@pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
def test_marking_can_be_killed_at_every_step_of_its_writing(run, tmp_path):
    late, copies = save(tmp_path / "late.csv", HEADER, KIM), tmp_path / "copies"
    command = [sys.executable, "-m", "tests.jobs.killing", run, copies, late, "--add"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outcomes = []
    for copy in copies.iterdir():
        assert [row["points"] for row in table(copy / "marks/by-hand.csv")] == ["3", "1"]
        shown = [row["id"] for row in table(copy / "marks/grades.csv") if row["score"]]
        result = mark(copy)
        found = scores(result)
        assert (found["00417"], found["00418"], found.get("00522", 6)) == (9, 7, 6)
        assert set(shown) <= set(found)
        assert [(e.points, e.comment) for e in read_book(copy).points] == [
            (3, None),
            (1, "Why nice?"),
        ]
        left = {p.relative_to(copy / "marks").as_posix() for p in (copy / "marks").rglob("*")}
        assert left == {*result.files, "feedback", ".book", ".manifest.json", ".written.json"}
        outcomes.append("00522" in found)
    assert outcomes.count(False) == 8  # before BEGIN, each of six rows, and COMMIT
    assert outcomes.count(True) > 20


def test_a_full_disk_under_the_book_changes_nothing(run, tmp_path, monkeypatch):
    def connect(*arguments, usual=sqlite3.connect, **options):
        connection = usual(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")  # SQLite's own way to find the disk full
        return connection

    book, by_hand = read_book(run), (run / "marks/by-hand.csv").read_bytes()
    late = save(tmp_path / "late.csv", HEADER, [*KIM[:3], "Long. " * 3000])
    with monkeypatch.context() as patch, pytest.raises(QuizgenError, match="Free some space"):
        patch.setattr("sqlite3.connect", connect)
        mark(run, late, add=True)
    assert (read_book(run), (run / "marks/by-hand.csv").read_bytes()) == (book, by_hand)


@pytest.mark.parametrize(
    ("method", "number", "advice"),
    [("write_bytes", 28, "Free some space"), ("replace", 13, "Close by-hand.csv")],
)
def test_points_are_safe_when_the_results_cannot_be_written(
    run, monkeypatch, method, number, advice
):
    def failing(path, other, usual=getattr(Path, method)):  # noqa: B008
        if path.name == "by-hand.csv":
            raise OSError(number, os.strerror(number), str(run / "marks/by-hand.csv"))
        return usual(path, other)

    with monkeypatch.context() as patch, pytest.raises(QuizgenError, match=f"{advice}.* is safe"):
        patch.setattr(Path, method, failing)
        mark(run)
    shutil.rmtree(run / "marks")
    assert scores(current_marks(run)) == {"00417": 9, "00418": 7}


def test_markings_at_the_same_time_take_turns_and_the_grades_hold_them_all(run, tmp_path):
    late = save(tmp_path / "late.csv", HEADER, KIM)
    sam = save(tmp_path / "sam.csv", "id,part,points", [417, "1a", 1])
    lee = save(tmp_path / "lee.csv", "id,part,points", [418, "1b", 0])
    jobs = [{"responses": late, "add": True}, {"points": sam}, {"points": lee}]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda options: mark(run, **options), jobs))
    assert [row["score"] for row in table(run / "marks/grades.csv")] == ["6", "5", "6"]


def test_a_book_that_stays_busy_gives_a_message_and_can_still_be_read(run, monkeypatch):
    monkeypatch.setattr("quizgen.markbook.database.LOCK_TIMEOUT", 0.01)
    with MarkBook.open(run, "write"):
        with pytest.raises(QuizgenError, match="Another program is using it"):
            mark(run)
        assert scores(current_marks(run))["00417"] == 9
