"""Stale and conflicted books, merging, undoing, excusing, and the paper that counts."""

import shutil
from pathlib import Path

import pytest

from quizgen import history, mark, regrade
from quizgen.errors import QuizgenError
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.markbook.files import BOOK
from quizgen.sheet.store import write_run
from tests.grading.classes import CODES, KEY, small_run
from tests.jobs.test_mark_book import ANN, BY_HAND, HEADER, JOSE, KIM, move_ann_to_a_make_up
from tests.markbook.teacher import change_marks, edit, quizgen, said, save, scores, table

ANN_ID = "00417"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Ann and José have 6 points each, and their question 2 waits."""
    monkeypatch.chdir(tmp_path)
    Path("run").mkdir()
    write_run(small_run(), Path("run"))
    mark("run", save("a.csv", HEADER, ANN, JOSE))
    return Path("run")


def give(run, id, points, marker=None):
    change_marks(run, [MarkChange(id, "2", points)], marker)


def test_an_older_book_is_refused_until_the_newer_one_is_merged(run):
    shutil.copy(run / BOOK, "older")
    regrade(run, "2", full=True)
    mark(run)
    (run / BOOK).rename("newer")
    shutil.copy("older", run / BOOK)
    grades = (run / "marks/grades.csv").read_bytes()
    for job in (mark, lambda run: history(run, ANN_ID), lambda run: give(run, ANN_ID, 1)):
        with pytest.raises(QuizgenError, match="is older than the marks"):
            job(run)
    assert (run / "marks/grades.csv").read_bytes() == grades
    assert scores(mark(run, merge="newer")) == {ANN_ID: 10, "00418": 10}


def test_a_book_that_was_itself_merged_can_be_put_back_by_merging(run):
    give(shutil.copytree(run, "laptop"), ANN_ID, 3)
    mark(run, merge="laptop")
    (run / BOOK).rename("moved")
    assert scores(mark(run, merge="moved"))[ANN_ID] == 9


def test_a_lost_book_is_refused_until_its_marks_are_set_aside(run):
    (run / BOOK).unlink()
    with pytest.raises(QuizgenError, match=r'is missing.*rename the folder "marks"'):
        mark(run, "a.csv")
    (run / "marks").rename(run / "old-marks")
    assert len(mark(run, "a.csv").marks.papers) == 2


@pytest.mark.parametrize(
    "name", ["markbook (Sam's conflicted copy 2026-03-02).sqlite", "markbook-LAPTOP.sqlite"]
)
def test_a_conflicted_copy_is_refused_until_it_is_merged(run, name):
    shutil.copy(run / BOOK, run / "markbook-backup.sqlite")
    give(shutil.copytree(run, "laptop"), ANN_ID, 3)
    give(run, "00418", 1)
    shutil.copy(Path("laptop", BOOK), run / name)
    with pytest.raises(QuizgenError, match="holds answers or points") as refusal:
        mark(run)
    assert name in refusal.value.what
    assert scores(mark(run, merge=run / name)) == scores(mark(run)) == {ANN_ID: 9, "00418": 7}


def test_two_books_merge_to_the_same_grades_either_way_and_show_their_clash(run):
    laptop = shutil.copytree(run, "laptop")
    give(laptop, ANN_ID, 1, "Sam")
    give(run, ANN_ID, 2, "Lee")
    give(run, ANN_ID, 3, "Lee")
    mark(laptop, save("late.csv", HEADER, KIM))
    regrade(run, "1b", drop=True)
    shutil.copy(run / BOOK, "ours")
    for result in (mark(run, merge=laptop), mark(laptop, merge="ours")):
        assert scores(result) == {ANN_ID: 7, "00418": None, "00522": 4}
        assert "from Lee count (3), but Sam gives 1" in said(result, "disagreement")[0]
    edit(BY_HAND, ANN_ID, "2", marker="Teacher")
    assert (scores(mark(run))[ANN_ID], said(mark(run), "disagreement")) == (7, [])


def test_undoing_a_merge_takes_nothing_from_the_other_book(run):
    give(laptop := shutil.copytree(run, "laptop"), ANN_ID, 3)
    mark(run, merge=laptop)
    assert scores(mark(run, undo="last"))[ANN_ID] is None
    assert scores(mark(laptop, merge=run))[ANN_ID] == 9
    assert scores(mark(run, merge=laptop))[ANN_ID] == 9
    edit(BY_HAND, ANN_ID, "2", points="")
    assert scores(mark(run))[ANN_ID] is None


def test_what_is_no_book_of_this_run_is_not_merged(run):
    other = small_run()
    versions = tuple(v.model_copy(update={"code": f"ZZZZ-{v.label}"}) for v in other.versions)
    Path("other").mkdir()
    write_run(other.model_copy(update={"versions": versions}), Path("other"))
    mark("other", "a.csv")
    before = (run / BOOK).read_bytes()
    for wrong, why in [("other", "not in this run"), ("a.csv", "no mark book"), ("x", "no mark")]:
        with pytest.raises(QuizgenError, match=why):
            mark(run, merge=wrong)
    assert (run / BOOK).read_bytes() == before


def test_every_change_can_be_undone_in_turn_and_so_can_an_undo(run, capsys):
    def grades():
        return (run / "marks/grades.csv").read_text("utf-8")

    save("p.csv", "id,part,points,bonus", [ANN_ID, 2, 3, 1])
    save("b.csv", HEADER, [*ANN[:2], "31", ANN[3]], JOSE)
    shown = [grades()]
    for words in ("--blank 522", "--points p.csv", "b.csv", "--excuse 418", "--remove b.csv"):
        quizgen(capsys, "mark", run, *words.split())
        shown.append(grades())
    assert len(set(shown)) == 6
    for before in reversed(shown[:-1]):
        assert "Undid: " in quizgen(capsys, "mark", run, "--undo")
        assert grades() == before
    last = quizgen(capsys, "history", run).partition("\n\n")[0].splitlines()[-1]
    assert last.endswith("Undid: A blank paper from Kim Park")
    quizgen(capsys, "mark", run, "--undo", last.split()[0])
    assert grades() == shown[1]
    assert "no such change" in quizgen(capsys, "mark", run, "--undo", "99", status=2)


def test_undone_points_are_not_brought_back_by_a_copy_but_can_be_given_again(run):
    edit(BY_HAND, ANN_ID, "2", points="3")
    mark(run)
    shutil.copy(BY_HAND, "sam.csv")
    mark(run, undo="last")
    assert scores(mark(run, points="sam.csv"))[ANN_ID] is None
    edit(BY_HAND, ANN_ID, "2", points="3")
    assert scores(mark(run))[ANN_ID] == 9


def test_undoing_the_only_file_leaves_no_stale_grades(run):
    mark(run, undo="last")
    assert {row["status"] for row in table(run / "marks/grades.csv")} == {"missing"}
    assert not list(run.glob("marks/feedback/*"))


def test_an_excused_student_is_neither_graded_nor_missing(run):
    give(run, ANN_ID, 3)
    result = mark(run, excuse=["522", "417"])
    assert (result.marks.as_data()["excused"], result.marks.missing) == ([ANN_ID, "00522"], ())
    assert said(result, "excused") == ["Excused, so their answers do not count: Ann Lee (00417)."]
    rows = [(r["status"], r["score"], r["email"]) for r in table(run / "marks/grades.csv")[1:]]
    assert rows == [("excused", "", "ann@example.edu"), ("excused", "", "kim@example.edu")]
    assert not (run / "marks/grades-moodle.csv").exists()


def test_answers_typed_after_a_0_and_a_make_up_are_marked_by_the_make_up_s_key(run):
    mark(run, remove="a.csv", blank=ANN_ID)
    move_ann_to_a_make_up(run)
    change_marks(run, [MarkChange(ANN_ID, "1b", answer=KEY["B"][1])])
    (paper,) = mark(run).marks.papers
    assert (paper.version.label, paper.parts["1b"].verdict) == ("C", "right")


def test_the_teacher_chooses_the_paper_that_counts(run):
    give(run, ANN_ID, 3)
    move_ann_to_a_make_up(run)
    assert scores(mark(run, paper={ANN_ID: "C"}))[ANN_ID] is None
    mark(run, save("make-up.csv", HEADER, [ANN_ID, "-", "56", "-"]))
    assert scores(mark(run))[ANN_ID] == 2
    assert scores(mark(run, paper={ANN_ID: CODES["A"]}))[ANN_ID] == 9


def test_an_edited_view_is_kept_and_changes_no_mark(run):
    (run / "marks/grades.csv").write_text("mine")
    (run / "marks/marks.json").write_text('{"students": [], "book": 1}')
    edit(BY_HAND, ANN_ID, "2", points="3")
    result = mark(run)
    assert (scores(result)[ANN_ID], "grades.edited.csv" in result.warnings[0]) == (9, True)
    kept = {path.name: path.read_text() for path in run.glob("marks/*.edited.*")}
    assert (kept["grades.edited.csv"], len(kept)) == ("mine", 2)


def test_a_column_that_a_whole_class_left_empty_waits(run):
    rows = ([id, "-", "", "-"] for id in (ANN_ID, "00418", "00522"))
    result = mark(run, save("b.csv", HEADER, *rows), remove="a.csv")
    assert [paper.waiting for paper in result.marks.papers] == [["1b"]] * 3


def test_a_notice_about_a_paper_goes_once_that_is_corrected(run):
    wrong = mark(run, save("b.csv", "id,version,1b", ["00522", "B", "32"]))
    assert "that paper's key was used" in said(wrong, "code")[0]
    result = mark(run, paper={"00522": "A"})
    assert said(result, "code") == []


def test_a_shared_login_is_no_marker_s_name(run, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: "root")
    give(run, ANN_ID, 3)
    assert history(run, ANN_ID).events[-1].author == ""


def test_rows_that_name_nobody_stay_apart_in_two_files_with_one_name(run):
    write_run(small_run(students=()), run)
    mark(run, remove="a.csv")
    for answer in ("32", "31", "30"):
        result = mark(run, save("b.csv", "version,1b", ["A", answer]), add=True)
    assert [paper.typed["1b"] for paper in result.marks.papers] == ["32", "31", "30"]


def test_changes_that_are_only_tried_are_thrown_away(run):
    with MarkBook.open(run) as book:
        book.excuse(ANN_ID)
        assert len(book.marks().papers) == 1
    assert len(mark(run).marks.papers) == 2
