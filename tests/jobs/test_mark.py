"""`mark` from end to end, as a teacher uses it."""

import json
from pathlib import Path

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe

from quizgen.cli import main
from quizgen.errors import QuizgenError
from quizgen.jobs.history import history
from quizgen.jobs.mark import mark
from quizgen.problem.draw import DrawKey, draw
from quizgen.sheet.roster import read_roster
from quizgen.sheet.store import write_run
from tests.grading.classes import KEY, WHY, question_from, sheet, small_run
from tests.markbook.teacher import edit, scores, table

ROSTERS = Path(__file__).parents[1] / "fixtures" / "rosters"
ANN = ["00417", *KEY["A"], "To have more."]
JOSE = ["00418", "5 6; 8 9", "no idea", ""]


@pytest.fixture
def run(tmp_path):
    write_run(small_run(), tmp_path)
    return tmp_path


def marked(run, *rows, header="id,1a,1b,2", **options):
    (run / "answers.csv").write_bytes(sheet(header, *rows))
    return mark(run, run / "answers.csv", **options)


def enter(run, id, part, **cells):
    edit(run / "marks" / "by-hand.csv", id, part, **cells)


def test_json_follows_the_contract(run, capsys):
    (run / "answers.csv").write_bytes(sheet("id,1a,1b,2", ANN, JOSE))
    assert main(["mark", str(run), str(run / "answers.csv"), "--json"]) == 0
    printed = capsys.readouterr()
    data = json.loads(printed.out)
    ann, jose = data["students"]
    assert (ann["id"], ann["score"], ann["complete"]) == ("00417", 6, False)
    assert jose["parts"]["1a"] == {"verdict": "wrong", "score": 0, "mistake": "no-doubling"}
    assert [part["verdict"] for part in jose["parts"].values()][1:] == ["unreadable", "by-hand"]
    assert data["missing"] == ["00522"]
    assert "Kim Park (00522)" in printed.err


def test_nothing_unmarked_or_missing_passes_for_a_score(run):
    marked(run, ANN, ["00418", *KEY["B"], "-"])
    grades = [(r["id"], r["status"], r["score"]) for r in table(run / "marks/grades.csv")]
    assert grades == [
        ("00417", "incomplete: 2", ""),
        ("00418", "complete", "6"),
        ("00522", "missing", ""),
    ]
    assert table(run / "marks/grades-moodle.csv") == [
        {"Email address": "jose@example.edu", "Week 3": "6"}
    ]
    for page in ("feedback/00417.html", "report.html"):
        assert "incomplete" in (run / "marks" / page).read_text(encoding="utf-8").lower()


def test_a_part_without_a_column_waits_for_the_teacher(run):
    result = marked(run, ["00417", KEY["A"][0], "3"], header="id,1a,2 points")
    assert (result.marks.papers[0].score, result.marks.papers[0].waiting) == (7, ["1b"])


def test_points_comments_and_overrides_outlast_further_markings(run):
    marked(run, ANN, JOSE)
    listed = [(r["id"], r["part"], r["answer"]) for r in table(run / "marks/by-hand.csv")]
    assert listed == [
        ("00418", "1b", "no idea"),
        ("00417", "2", "To have more."),
        ("00418", "2", ""),
    ]
    enter(run, "00417", "2", points="3,5", comment="Nearly <all>.", mine="ask her")
    enter(run, "00417", "1b", points="1")
    marked(run, JOSE)  # another section's file, without Ann
    for _ in range(2):
        assert scores(marked(run, ANN, JOSE)) == {"00417": 8.5, "00418": None}
    assert "ask her" in [row["mine"] for row in table(run / "marks/by-hand.csv")]
    assert "Nearly &lt;all&gt;." in (run / "marks/feedback/00417.html").read_text(encoding="utf-8")


def test_points_for_an_answer_that_has_changed_are_kept_but_not_used(run):
    marked(run, ANN)
    enter(run, "00417", "2", points="4")
    assert scores(marked(run, ANN)) == {"00417": 10}
    result = marked(run, [*ANN[:3], "Something else."])
    assert scores(result) == {"00417": None}
    assert any("has changed" in notice.text for notice in result.marks.notices)
    assert not (run / "marks/grades-moodle.csv").exists()
    assert scores(marked(run, ANN)) == {"00417": 10}


@pytest.mark.parametrize("points", ["5", "-1", "good", "nan"])
def test_impossible_points_are_refused_and_nothing_is_lost(run, points):
    marked(run, ANN)
    enter(run, "00417", "2", points=points)
    before = (run / "marks/by-hand.csv").read_bytes()
    with pytest.raises(QuizgenError, match=r"by-hand.csv, row 2: .* from 0 to 4"):
        marked(run, ANN)
    assert (run / "marks/by-hand.csv").read_bytes() == before


def test_points_given_in_two_places_are_reported_and_the_marker_s_count(run):
    marked(run, ANN)
    enter(run, "00417", "2", points="4")
    result = marked(run, [*ANN, "1"], header="id,1a,1b,2,2 points")
    assert scores(result) == {"00417": 10}
    (notice,) = [notice for notice in result.marks.notices if notice.kind == "disagreement"]
    assert "by-hand.csv count (4), but answers.csv gives 1" in notice.text


def test_an_answer_for_another_version_is_shown_to_the_teacher_alone(run):
    result = marked(run, ["00417", *KEY["B"], "-"])
    (notice,) = [notice for notice in result.marks.notices if notice.kind == "version"]
    assert "1a is right for version B (3RTD-HW8C)" in notice.text
    assert "Of their points, 2 (in 1b)" in notice.text
    assert "3RTD" not in (run / "marks/feedback/00417.html").read_text(encoding="utf-8")


def test_canvas_gets_its_own_columns_back(run):
    students = read_roster((ROSTERS / "canvas.csv").read_bytes(), "canvas.csv").students
    write_run(small_run(tuple(s.model_copy(update={"version": "A"}) for s in students)), run)
    marked(run, ["00417", *KEY["A"], "-"], JOSE)
    assert (run / "marks/grades-canvas.csv").read_text(encoding="utf-8").splitlines() == [
        '"Student","ID","SIS User ID","SIS Login ID","Section","Week 3"',
        '"Points Possible","","","","",10',
        '"Lee, Ann","9100","00417","s00417","ML 301",6',
    ]


def test_what_students_type_stays_text(run):
    write_run(small_run(students=()), run)
    row = ["../=1+1", "@<b>Al", "A", "=SUM(A1)", "<script>", "+cmd"]
    result = marked(run, row, header="id,name,version,1a,1b,2")
    for name in result.files:
        assert (run / "marks" / name).resolve().is_relative_to((run / "marks").resolve())
        if name.endswith(".csv"):
            cells = [cell for row in table(run / "marks" / name) for cell in row.values()]
            assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
        elif name.endswith(".html"):
            page = (run / "marks" / name).read_text(encoding="utf-8")
            assert "<script>" not in page
            assert "<b>Al" not in page


def test_marks_go_neither_among_the_handouts_nor_over_other_files(run):
    with pytest.raises(QuizgenError, match="is for students"):
        marked(run, ANN, out=run / "handouts" / "marks")
    (run / "grades.csv").write_text("mine", encoding="utf-8")
    with pytest.raises(QuizgenError, match="in the way"):
        marked(run, ANN, out=run)


@pytest.mark.parametrize("public", ["handouts", "solutions"])
def test_marks_do_not_go_where_another_run_s_class_would_get_them(run, tmp_path_factory, public):
    other = tmp_path_factory.mktemp("other")
    (other / "run.json").write_bytes((run / "run.json").read_bytes())
    with pytest.raises(QuizgenError, match="is for students"):
        marked(run, ANN, out=other / public)


def test_points_that_are_not_read_get_a_warning(run):
    marked(run, ANN)
    (run / "marks/by-hand.xlsx").write_bytes(b"")
    assert "by-hand.xlsx was not read" in marked(run, ANN).warnings[0]


def test_points_in_the_usual_place_count_wherever_the_results_go(run):
    marked(run, ANN)
    enter(run, "00417", "2", points="3")
    assert scores(marked(run, ANN, out=run / "elsewhere")) == {"00417": 9}


def test_feedback_shows_givens_and_working_where_points_were_lost(run, monkeypatch):
    def shown(id):
        page = (run / f"marks/feedback/{id}.html").read_text(encoding="utf-8")
        return ["Let " in page, "Multiply each entry by two." in page]

    marked(run, ANN, JOSE)
    assert (shown("00417"), shown("00418")) == ([False, False], [True, True])
    monkeypatch.setattr("quizgen.reports.marks_folder.MOST_WORKED", 1)
    assert "hints in place of the working" in marked(run, ANN, JOSE).warnings[0]
    assert shown("00418") == [False, False]
    assert marked(run, ANN, JOSE, pdf=True).warnings == ()
    assert shown("00418") == [True, True]


def test_feedback_does_not_call_a_continued_mistake_right(run):
    marked(run, ["00417", "2 3; 4 7", "16", "-"], ["00418", "10 12; 16 19", "57", "-"])
    ann, jose = (
        (run / f"marks/feedback/{id}.html").read_text(encoding="utf-8") for id in ("00417", "00418")
    )
    assert "carries on the mistake in 1a" in ann
    assert "This is right" not in ann
    assert "This is right, going on from your answer to 1a" in jose


def test_feedback_says_why_an_answer_could_not_be_read(run):
    marked(run, ["00417", "-", "2-Jan", "-"])
    page = (run / "marks/feedback/00417.html").read_text(encoding="utf-8")
    assert "A spreadsheet has turned this answer into a date" in page
    said = [event.what for event in history(run, "00417").events if event.part == "1b"]
    assert said[0].endswith("into a date or a time.")


def test_feedback_shows_gaps_as_they_were_typed(run):
    assert scores(marked(run, ["00417", "4 6; ? ?", "-", "-"])) == {"00417": 2}
    assert (run / "marks/feedback/00417.html").read_text(encoding="utf-8").count("<u>?</u>") == 2


def test_feedback_as_pdf_names_the_mistake(run):
    assert marked(run, JOSE, pdf=True).warnings == ()
    with pypdfium2.PdfDocument(run / "marks/feedback/00418.pdf") as pdf:
        text = pdf[0].get_textpage().get_text_bounded()
    assert "José Núñez" in text
    assert "You probably forgot to double." in text


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_are_accessible_on_a_phone(run, browser, scheme):
    marked(run, ANN, JOSE)
    with browser.new_page(viewport={"width": 360, "height": 640}, color_scheme=scheme) as page:
        for name in ("report.html", "feedback/00418.html"):
            page.goto((run / "marks" / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            result = Axe().run(page)
            assert result.violations_count == 0, result.generate_report()


def test_a_marking_guide_is_plain_text_in_the_file_for_markers(tmp_path):
    guide = """credit = ['Says *why*.', 'Names $x$.']"""
    text = WHY.replace('credit = "Any reason."', guide)
    stored = small_run()
    problems = (stored.versions[0].problems[0], draw(question_from(text), DrawKey("1")))
    versions = tuple(v.model_copy(update={"problems": problems}) for v in stored.versions)
    questions = stored.questions | {"sums/question": text}
    write_run(stored.model_copy(update={"versions": versions, "questions": questions}), tmp_path)
    marked(tmp_path, ANN)
    (row,) = table(tmp_path / "marks/by-hand.csv")
    assert [line.strip() for line in row["key"].splitlines()] == [
        "To have more.",
        "Credit:",
        "- 2 points: Says why.",
        "- 2 points: Names x.",
    ]
