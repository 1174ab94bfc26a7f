"""Answers and points that come in pieces, from several people, in any order."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from quizgen.errors import QuizgenError
from quizgen.grading.entries import AnswerEntry, EntrySource
from quizgen.grading.marks import fingerprint
from quizgen.jobs.history import history
from quizgen.jobs.mark import mark
from quizgen.jobs.regrade import regrade
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.markbook.files import BOOK
from quizgen.sheet.store import write_run
from tests.grading.classes import CODES, KEY, STUDENTS, small_run
from tests.markbook.teacher import (
    change_marks,
    current_marks,
    edit,
    read_book,
    said,
    save,
    scores,
    table,
)

HEADER = "id,1a,1b,2"
ANN = ["00417", *KEY["A"], "To have more."]
JOSE = ["00418", *KEY["B"], "Twice is nice."]
KIM = ["00522", *KEY["A"], "-"]
BY_HAND = Path("run/marks/by-hand.csv")
RELEASED = Path(__file__).parents[1] / "fixtures" / "marked-1"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("run").mkdir()
    write_run(small_run(), Path("run"))
    return Path("run")


def scanned(run, *answers, kind="scan"):
    with MarkBook.open(run, "write") as book:
        book.add(
            EntrySource(kind, "a.pdf"),
            [AnswerEntry("00417", CODES["A"], *each) for each in answers],
        )


def part(result, name, student=0):
    return getattr(result, "marks", result).papers[student].parts[name]


def test_a_new_file_takes_away_no_answer_that_it_does_not_hold(run):
    mark(run, save("first.csv", HEADER, ANN, JOSE))
    assert list(scores(mark(run, save("late.csv", HEADER, KIM)))) == ["00417", "00418", "00522"]
    result = mark(run, save("first.csv", HEADER, ["00418", "", "55", ""]))
    assert [paper.score for paper in result.marks.papers] == [6, 4, 6]
    assert "no longer has some answers of 00417, 00418" in said(result, "repeated")[0]
    assert said(result, "disagreement") == []
    result = mark(run, "first.csv", remove=["first.csv"])
    assert [paper.score for paper in result.marks.papers] == [0, 6]
    assert result.warnings == ("The new file leaves 1 student without answers.",)
    assert "replaced or removed" in history(run, "417").events[0].what


def test_a_file_that_was_added_by_mistake_is_refused_and_if_forced_can_be_removed(run):
    mark(run, save("a.csv", HEADER, ANN, JOSE, KIM))
    save("other.csv", "id,1a,1b", [417, "1 9; 9 1", "7"], [522, "3 9; 9 3", "5"])
    before = read_book(run)
    with pytest.raises(QuizgenError, match=r"not entered\. Almost nothing fits") as refusal:
        mark(run, "other.csv", add=True)
    assert (refusal.value.code, read_book(run)) == ("poor-fit", before)
    forced = mark(run, "other.csv", add=True, force=True)
    assert said(forced, "fit")[0].startswith("other.csv: Almost nothing")
    assert scores(mark(run, "other.csv", add=True)) == scores(forced)  # it is not asked twice
    result = mark(run, remove=["other.csv"])
    assert (scores(result)["00522"], result.marks.notices) == (6, ())
    with pytest.raises(QuizgenError, match="No responses count"):
        mark(run, remove=["other.csv"])


def test_marking_the_same_file_again_adds_nothing_to_the_book(run):
    mark(run, save("a.csv", HEADER, ANN))
    edit(BY_HAND, "00417", "2", points="3", comment="Fine.")
    mark(run, "a.csv")
    book = read_book(run)
    mark(run, "a.csv")
    assert read_book(run) == book


@pytest.mark.parametrize("together", [True, False])
def test_assistants_bring_their_own_questions_and_empty_cells_replace_nothing(run, together):
    one = save("one.csv", HEADER, ["00417", KEY["A"][0], "", ""])
    two = save("two.csv", HEADER, ["00417", "", "32", "-"])
    if not together:
        assert "Nobody has an answer to 1b" in said(mark(run, one), "column")[0]
    result = mark(run, [one, two]) if together else mark(run, two, add=True)
    assert scores(result) == {"00417": 6}
    assert said(result, "column") + said(result, "disagreement") == []


def test_a_part_without_a_column_is_reported_until_a_file_brings_it(run):
    assert "answers to 1b, 2" in said(mark(run, save("a.csv", "id,1a", ANN[:2])), "column")[0]
    assert not said(mark(run, save("b.csv", "id,1b,2", ["417", "32", "-"]), add=True), "column")


def test_the_later_file_wins_and_an_unchanged_cell_does_not_become_later(run):
    mark(run, save("all.csv", HEADER, ["00417", "4, 6; 8, 14.0", "23", "-"]))
    result = mark(run, save("fix.csv", "id,1a,1b", ANN[:3]), add=True)
    assert said(result, "disagreement") == [
        'Ann Lee (00417), 1b: "32" from fix.csv counts, but all.csv has "23".'
    ]
    grown = save("all.csv", HEADER, ["00417", "4, 6; 8, 14.0", "23", "-"], KIM)
    assert scores(mark(run, grown))["00417"] == 6
    assert scores(mark(run, save("all.csv", HEADER, [*ANN[:2], "24", "-"])))["00417"] == 4


def test_a_correction_beats_a_file_which_beats_a_scan_in_any_order(run):
    mark(run, save("a.csv", "id,1b", ["00417", "31"]))
    scanned(run, ("1a", KEY["A"][0]), ("1b", "30"), ("2", ""))
    result = mark(run)
    assert (part(result, "1b").typed, scores(result)) == ("31", {"00417": 4})
    assert 'the scan a.pdf has "30"' in said(result, "disagreement")[0]
    change_marks(run, [MarkChange("417", "1b", answer="32")], marker="Lee")
    assert said(mark(run), "disagreement") == [
        'Ann Lee (00417), 1b: "32" from the correction by Lee counts, but a.csv has "31".'
    ]
    scanned(run, ("1b", "38"))
    result = mark(run, save("a.csv", "id,1b", ["00417", "33"]))
    assert scores(result) == {"00417": 6}
    assert "the correction by Lee counts" in said(result, "disagreement")[0]
    change_marks(run, [MarkChange("417", "1b", answer="")])
    assert part(mark(run), "1b").typed == "33"


def test_a_doubtful_scan_waits_and_a_withdrawn_one_is_gone(run):
    scanned(run, ("1a", KEY["A"][0], "review"), ("1b", "32"), ("2", ""))
    assert (part(mark(run), "1a").score, part(mark(run), "1a").doubt) == (None, "review")
    scanned(run, ("1a", None), ("1b", None), ("2", None))
    assert current_marks(run).papers == ()


def test_points_for_an_answer_on_paper_stay_when_the_paper_is_scanned(run):
    mark(run, save("a.csv", HEADER, [*ANN[:3], ""]))
    edit(BY_HAND, "00417", "2", points="3")
    mark(run)
    scanned(run, ("2", "(on paper)"))
    assert scores(mark(run)) == {"00417": 9}


def test_a_spare_s_code_in_one_file_holds_for_a_file_without_codes(run):
    mark(run, save("a.csv", "id,code,1a", ["00417", CODES["B"], KEY["B"][0]]))
    assert scores(mark(run, save("b.csv", "id,1b,2", ["417", "56", "-"]), add=True)) == {"00417": 6}


def test_rows_that_name_nobody_are_different_students_in_different_files(run):
    write_run(small_run(students=()), run)
    mark(run, save("a.csv", "version,1a,1b,2", ["A", *KIM[1:]]))
    result = mark(run, save("b.csv", "version,1a,1b,2", ["A", "-", "-", "-"]), add=True)
    assert list(scores(result).values()) == [6, 0]


def test_two_markers_copies_merge_and_an_old_copy_undoes_nothing(run):
    mark(run, save("a.csv", HEADER, ANN, JOSE))
    for name in ("sam.csv", "lee.csv", "old.csv"):
        shutil.copy(BY_HAND, name)
    edit("sam.csv", "00417", "2", points="3", comment="Short.")
    edit("lee.csv", "00418", "2", points="1")
    edit("lee.csv", "00417", "2", comment="Neat.")
    mark(run, points="sam.csv", marker="Sam")
    result = mark(run, points=["lee.csv"], marker="Lee")
    assert scores(result) == {"00417": 9, "00418": 7}
    assert part(result, "2").comment == "Short.\nNeat."
    assert [row["marker"] for row in table(BY_HAND)] == ["Sam", "Lee"]

    edit(BY_HAND, "00417", "2", points="4")
    assert said(mark(run), "disagreement") == []
    edit("sam.csv", "00418", "1b", points="1")
    result = mark(run, points=["old.csv", "sam.csv"], marker="Sam")
    assert scores(result) == {"00417": 10, "00418": 6}
    assert "were read before" in said(result, "by-hand")[-1]
    shutil.copy("old.csv", BY_HAND)
    assert scores(mark(run)) == {"00417": 10, "00418": 6}


def test_markers_who_did_not_see_each_other_s_points_are_reported(run):
    mark(run, save("a.csv", HEADER, ANN))
    mark(run, points=save("sam.csv", "id,part,points", ["417", "2", "3"]), marker="Sam")
    result = mark(run, points=save("lee.csv", "id,part,points", ["417", "2", "1"]), marker="Lee")
    assert said(result, "disagreement") == [
        "Ann Lee (00417), 2: the points from Lee in lee.csv count (1), but Sam in sam.csv gives 3."
        ' To agree, put your name under "marker" in by-hand.csv.'
    ]
    assert scores(mark(run, points="sam.csv")) == {"00417": 7}
    edit(BY_HAND, "00417", "2", points="2")
    assert said(mark(run), "disagreement") == []


def test_points_can_go_back_and_forth_and_be_taken_back(run):
    mark(run, save("a.csv", HEADER, KIM))
    for points, total in [("1", 5), ("0", 4), ("1", 5), ("0", 4), ("", 6), ("1", 5)]:
        edit(BY_HAND, "00522", "1b", points=points)
        assert scores(mark(run)) == {"00522": total}


def test_an_emptied_cell_in_an_old_copy_takes_back_no_later_points(run):
    mark(run, save("a.csv", HEADER, ANN), points=save("p.csv", "id,part,points", [417, 2, 1]))
    shutil.copy(BY_HAND, "old.csv")
    change_marks(run, [MarkChange("417", "2", points=4)])
    edit("old.csv", "00417", "2", points="")
    assert scores(mark(run, points="old.csv")) == {"00417": 10}


def test_a_points_file_is_read_as_a_spreadsheet_saves_it(run):
    mark(run, save("a.csv", HEADER, ANN, JOSE))
    Path("p.csv").write_text("Week 3\nStudent ID;Part;Points\n417.0;2.0;3E+00\n418;Q2;0,5\n")
    assert scores(mark(run, points="p.csv")) == {"00417": 9, "00418": 6.5}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[417, 2, 1], [418, 2, "50%"]], "row 3: .* percentage"),
        ([[417, 2, 1], [418, 2, 5]], 'from 0 to 4. Extra points go under "bonus"'),
        ([[417, 2, 1], [417, 2, 2]], "same student and part"),
        ([[1, 2, 1], [2, 2, 1]], "No row of p.csv fits"),
    ],
)
def test_a_points_file_with_a_fault_enters_nothing(run, rows, message):
    mark(run, save("a.csv", HEADER, ANN, JOSE))
    with pytest.raises(QuizgenError, match=message):
        mark(run, points=save("p.csv", "id,part,points", *rows))
    assert read_book(run).points == ()


def test_a_copy_that_comes_back_empty_is_pointed_out(run):
    mark(run, save("a.csv", HEADER, ANN))
    result = mark(run, points=shutil.copy(BY_HAND, "sam.csv"))
    assert said(result, "by-hand") == ["sam.csv has no points in it. Was it saved?"]


def test_a_bonus_goes_on_top_of_any_mark_and_the_automatic_one_is_kept(run):
    mark(run, save("a.csv", HEADER, ANN))
    rows = [[417, "2", 4, 1], [417, "1b", "", "0,5"]]
    result = mark(run, points=save("p.csv", "id,part,points,bonus", *rows), marker="Sam")
    assert (scores(result), result.marks.papers[0].out_of) == ({"00417": 11.5}, 10)
    assert part(result, "1b").as_data()["automatic"] == {"verdict": "right", "score": 2}
    assert "a bonus of 1 point" in (run / "marks/feedback/00417.html").read_text("utf-8")


def test_an_exam_that_is_marked_on_paper_needs_only_points(run):
    rows = [[417, "1a", 4], [417, "1b", 0], [417, "2", 2.5]]
    assert scores(mark(run, points=save("p.csv", "id,part,points", *rows))) == {"00417": 6.5}


def test_a_blank_paper_gets_0_until_answers_turn_up(run):
    assert scores(mark(run, save("a.csv", HEADER, KIM), blank=["417"])) == {"00417": 0, "00522": 6}
    with pytest.raises(QuizgenError, match="has answers"):
        mark(run, blank=["522"])
    result = mark(run, save("b.csv", HEADER, [*ANN[:3], ""]), add=True)
    assert (result.marks.papers[0].score, result.marks.papers[0].waiting) == (6, ["2"])


def test_retyping_an_unreadable_answer_marks_what_follows_from_it(run):
    result = mark(run, save("a.csv", HEADER, ["00417", "4 6; 8 l5", "33", "-"]))
    assert result.marks.papers[0].waiting == ["1a", "1b"]
    change_marks(run, [MarkChange("00417", "1a", answer="4 6; 8 15")])
    assert scores(current_marks(run)) == {"00417": 3 + 2}


def test_a_form_that_showed_another_answer_gives_no_points_to_the_new_one(run):
    shown = mark(run, save("a.csv", HEADER, ANN)).marks.papers[0].check("2")
    mark(run, save("a.csv", HEADER, [*ANN[:3], "No idea."]))
    change_marks(run, [MarkChange("00417", "2", points=4, check=shown)])
    assert scores(mark(run)) == {"00417": None}
    edit(BY_HAND, "00417", "2", check="")
    assert (scores(mark(run)), said(mark(run), "by-hand")) == ({"00417": 10}, [])


def move_ann_to_a_make_up(run):
    stored = small_run((STUDENTS[0].model_copy(update={"version": "C"}), *STUDENTS[1:]))
    third = stored.versions[1].model_copy(update={"label": "C", "code": "CCCC", "makeup": True})
    write_run(stored.model_copy(update={"versions": (*stored.versions, third)}), run)


def test_a_row_that_is_corrected_after_a_make_up_stays_with_the_old_paper(run):
    mark(run, save("a.csv", HEADER, [*ANN[:2], "23", ANN[3]]))
    move_ann_to_a_make_up(run)
    (paper,) = mark(run, save("a.csv", HEADER, ANN)).marks.papers
    assert (paper.version.label, paper.score) == ("A", 6)


@pytest.mark.parametrize("place", ["run/responses.csv", "elsewhere.csv"])
def test_a_make_up_leaves_answers_that_the_first_release_marked_with_their_paper(run, place):
    shutil.copytree(RELEASED, run, dirs_exist_ok=True)
    (run / "responses.csv").rename(place)
    with MarkBook.open(run, "write"):
        pass
    move_ann_to_a_make_up(run)
    assert scores(mark(run, place))["00417"] == 8.5


def test_a_make_up_counts_once_its_answers_come_and_old_rows_stay_with_the_old_paper(run):
    mark(run, save("a.csv", HEADER, ["00417", KEY["A"][0], "", "-"], KIM))
    move_ann_to_a_make_up(run)
    result = mark(run, "a.csv")
    assert (scores(result)["00417"], "make-up" in said(result, "code")[0]) == (4, True)
    mark(run, save("b.csv", HEADER, ["00417", "", "56", "-"]), add=True)
    result = mark(run, "a.csv")
    assert (scores(result), said(result, "code")) == ({"00417": 2, "00522": 6}, [])


def test_a_moved_run_marks_from_its_book_alone(run):
    mark(run, save("a.csv", HEADER, ANN), points=save("p.csv", "id,part,points", [417, 2, 1]))
    run.rename("moved")
    shutil.rmtree("moved/marks")
    Path("a.csv").unlink()
    assert scores(mark("moved")) == {"00417": 7}


def test_a_read_only_run_keeps_what_is_entered_beside_the_results(run, monkeypatch):
    mark(run, save("a.csv", HEADER, ANN))
    before = (run / BOOK).read_bytes()
    monkeypatch.setattr("quizgen.markbook.book.is_writable", lambda folder: False)
    assert "read-only" in mark(run, save("b.csv", HEADER, KIM), add=True, out="mine").warnings[-1]
    edit("mine/by-hand.csv", "00417", "2", points="2")
    assert scores(mark(run, out="mine")) == {"00417": 8, "00522": 6}
    result = mark(run, save("c.csv", HEADER, JOSE), remove=["a.csv"], out="mine")
    assert scores(result) == {"00418": None, "00522": 6}
    regrade(run, "2", full=True, out="mine")
    assert scores(mark(run, out="mine")) == {"00418": 10, "00522": 10}
    told = [event.what for event in history(run, "00417", out="mine").events if event.part == "2"]
    assert [what.split()[0] for what in told] == ["a.csv", "Gave", "Everyone"]
    assert history(run, "00522", out="mine").paper.score == 10
    assert (run / BOOK).read_bytes() == before


def test_the_book_cannot_be_rewritten_and_a_damaged_one_is_named(run):
    mark(run, save("a.csv", HEADER, ANN))
    with closing(sqlite3.connect(run / BOOK)) as raw, pytest.raises(sqlite3.IntegrityError):
        raw.execute("DELETE FROM answers")
    (run / BOOK).write_text("Not a database. " * 20)
    with pytest.raises(QuizgenError, match=r"markbook.sqlite .* damaged"):
        mark(run)


def test_feedback_pdfs_stay_and_only_those_that_change_are_made_again(run, monkeypatch):
    made = []

    def printed(page, engine):
        made.append(page.footer.split()[0])
        return page.blocks[0].facts[1].encode()

    monkeypatch.setattr("quizgen.reports.marks_folder.page_pdf", printed)
    mark(run, save("a.csv", HEADER, ANN, KIM), pdf=True)
    edit(BY_HAND, "00417", "2", points="2")
    mark(run)
    mark(run, save("a.csv", HEADER, ANN))
    pdfs = {path.stem: path.read_text() for path in run.glob("marks/feedback/*.pdf")}
    assert pdfs == {"00417": "8 of 10 points", "00522": "6 of 10 points"}
    assert made == ["00417", "00522", "00417"]


@pytest.mark.parametrize("files", [[], ["run/responses.csv"]])
def test_a_folder_that_the_first_release_marked_opens_whole(run, files):
    shutil.copytree(RELEASED, run, dirs_exist_ok=True)
    so_far = [paper.score for paper in current_marks(run).papers]
    assert (so_far, (run / BOOK).exists()) == ([8.5, 1, 6], False)
    edit(BY_HAND, "00418", "2", points="2")
    result = mark(run, files)
    assert scores(result) == {"00417": 8.5, "00418": 3, "00522": None}
    comments = [part(result, "1b").comment, part(result, "2").comment, part(result, "2", 1).comment]
    assert comments == ["No working.", "Nearly all.", "See me."]
    mark(run)
    rows = [(r["id"], r["answer"], r["points"], r["mine"]) for r in table(BY_HAND)]
    assert ("00417", "To have more.", "3.5", "ask her") in rows
    assert rows[-2:] == [("00522", "Because.", "2", ""), ("999", "", "4", "")]


def test_adding_to_such_a_folder_never_drops_the_rest_of_the_class(run):
    shutil.copytree(RELEASED, run, dirs_exist_ok=True)
    (run / "responses.csv").rename("elsewhere.csv")
    save(run / "responses.csv", HEADER, ANN)
    save("b.csv", HEADER, KIM)
    (run / "marks/uploaded").mkdir()
    shutil.copy("elsewhere.csv", run / "marks/uploaded")
    assert scores(mark(run, "b.csv", add=True)) == {"00417": 8.5, "00418": None, "00522": 6}
    assert history(run, "00417").paper.typed["1a"] == "4 6; 8 14"


def test_such_a_folder_opens_with_its_scores_when_its_responses_are_gone(run):
    shutil.copytree(RELEASED, run, dirs_exist_ok=True)
    (run / "responses.csv").rename("elsewhere.csv")
    page = (run / "marks/feedback/00418.html").read_bytes()
    assert history(run, "00417").paper.score == 8.5
    edit(BY_HAND, "00418", "2", points="2")
    edit(BY_HAND, "00522", "1a", points="3")
    edit(BY_HAND, "00417", "1b", points="0.5")
    for result in (mark(run), mark(run)):
        assert [paper.score for paper in result.marks.papers] == [4 + 0.5 + 3.5, 0 + 1 + 2, 3 + 2]
        assert [paper.waiting for paper in result.marks.papers] == [[], [], ["2"]]
        assert [part(result, "2", i).comment for i in (0, 1)] == ["Nearly all.", "See me."]
        assert "scores were kept" in said(result, "column")[0]
        assert said(result, "disagreement") == []
    assert (run / "marks/earlier-feedback/00418.html").read_bytes() == page
    with pytest.raises(QuizgenError, match="not their answers"):
        regrade(run, "1a", accept="no-doubling")
    result = mark(run, "elsewhere.csv")
    assert (part(result, "1a", 1).mistake, scores(result)["00418"]) == ("no-doubling", 3)
    assert said(result, "column") == []


def test_a_kept_score_gives_way_to_an_answer_that_is_typed_later(run):
    shutil.copytree(RELEASED, run, dirs_exist_ok=True)
    (run / "responses.csv").unlink()
    result = mark(run, save("fix.csv", "id,1a,1b", ["00418", KEY["B"][0], ""]), add=True)
    assert [paper.score for paper in result.marks.papers] == [8.5, 4 + 1, 6]


def test_an_old_plain_points_file_undoes_nothing_under_another_name(run):
    mark(run, save("a.csv", HEADER, ANN), points=save("p.csv", "id,part,points", [417, 2, 3]))
    change_marks(run, [MarkChange("417", "2", points=1)])
    assert scores(mark(run, points="p.csv", marker="Sam")) == {"00417": 7}


def test_marks_whose_book_is_gone_are_not_written_over(run):
    mark(run, save("a.csv", HEADER, ANN, JOSE))
    (run / BOOK).unlink()
    with pytest.raises(QuizgenError, match=r"markbook.sqlite is missing"):
        mark(run, save("b.csv", HEADER, KIM), add=True)


@pytest.mark.parametrize(("then", "now"), [("", "#NAME?"), ("0.325", "32.5%")])
def test_points_stay_for_a_workbook_s_cell_that_the_first_release_read_otherwise(run, then, now):
    check = fingerprint("00417", CODES["A"], "1b", then)
    BY_HAND.parent.mkdir()
    save(BY_HAND, "id,part,answer,points,check", ["00417", "1b", then, "1.5", check])
    assert part(mark(run, save("a.csv", "id,1b", ["00417", now])), "1b").score == 1.5


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    [
        ("137438953472", "1.37439E+11", "unreadable"),
        ("137438953472", "1,37E+11", "unreadable"),
        ("137438953472", "137439000000", "unreadable"),
        ("-137438953472", "-1.37439E+11", "unreadable"),
        ("1152921504606846976", "1152921504606840000", "unreadable"),
        ("137438953472", "137438953471", "wrong"),
        ("137438953472", "137438953472", "right"),
        ("120000000000", "1.2E+11", "right"),
    ],
)
def test_a_long_number_that_a_spreadsheet_shortened_waits(run, key, typed, verdict):
    stored = run / "run.json"
    stored.write_bytes(stored.read_bytes().replace(b'"printed":"32"', b'"printed":"%d"' % int(key)))
    assert part(mark(run, save("a.csv", HEADER, [*ANN[:2], typed, ""])), "1b").verdict == verdict


def test_files_with_something_unread_are_pointed_out_until_it_is_read(run):
    mark(run, save(run / "responses.csv", HEADER, ANN))
    save(run / "responses.csv", f"{HEADER},mine", [*ANN, "seen"])
    assert mark(run).warnings == ()
    save(run / "responses.csv", HEADER, ANN, JOSE)
    copy = save(run / "marks/by-hand (1).csv", "id,part,points", ["00417", "2", "3"])
    assert ["not read" in warning for warning in mark(run).warnings] == [True, True]
    mark(run, run / "responses.csv", points=copy)
    assert mark(run).warnings == ()
