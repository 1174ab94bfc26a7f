"""From cells that a spreadsheet has touched, to the files that course systems import."""

import pytest

from quizgen import mark
from quizgen.errors import QuizgenError
from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper
from quizgen.grading.paper import mark_paper, questions_of
from quizgen.grading.parts import part_named
from quizgen.grading.wrong_papers import poor_fit
from quizgen.markbook.responses import read_points, read_responses, shared_out, spreadsheet_doubt
from quizgen.problem.model import Part
from quizgen.reports.grade_files import grade_files, import_notes
from quizgen.sheet.roster import read_roster
from quizgen.sheet.store import write_run
from tests.grading.classes import KEY, STUDENTS, sheet, small_run
from tests.markbook.teacher import said, save

GRADEBOOK = "Student,ID,SIS User ID,SIS Login ID,Section\nAnn Lee,9100,00417,al,ML"


def marked(*rows):
    run = small_run()
    responses = read_responses(run, sheet("id,1a,1b", *rows), "answers.csv")
    papers = []
    for row in responses.rows:
        marks = mark_paper(row.version, questions_of(run), row.typed)
        papers.append(MarkedPaper(row.student, row.version, marks))
    return papers, [notice.worded() for notice in responses.notices]


def graded(roster, title="Week 3", scores=((6, 10),)):
    students = read_roster(roster.encode(), "class.csv").students
    run = small_run(tuple(student.model_copy(update={"version": "A"}) for student in students))
    run = run.model_copy(update={"sheet": run.sheet.model_copy(update={"title": title})})
    papers = tuple(
        MarkedPaper(student, run.versions[0], {"2": Mark("by-hand", *score)})
        for student, score in zip(run.students, scores, strict=True)
    )
    marks = ClassMarks(papers, (), ())
    files = {
        name: data.decode("utf-8-sig").replace('"', "").splitlines()
        for name, data in grade_files(run, marks).items()
    }
    return run, files, " ".join(import_notes(run, marks))


@pytest.mark.parametrize("error", ["#NAME?", "#DIV/0!", "#N/A", "#¿NOMBRE?", "Err:509", "####"])
def test_an_error_cell_waits_for_the_teacher(error, tmp_path):
    write_run(small_run(), tmp_path)
    result = mark(tmp_path, save(tmp_path / "a.csv", "id,1a,1b", ["00417", error, error]))
    assert [result.marks.papers[0].parts[name].verdict for name in ("1a", "1b")] == [
        "unreadable"
    ] * 2
    assert f'turned the answer to 1a into "{error}"' in said(result, "date")[0]


@pytest.mark.parametrize(
    ("fields", "typed", "waits"),
    [
        ({"printed": "137438953472.00", "decimals": 2, "tolerance": 0.01}, "1.37439E+11", True),
        ({"printed": "137438953472.00", "decimals": 2, "tolerance": 0.01}, "137439000000", True),
        ({"printed": "137438953472.00", "decimals": 2, "tolerance": 0.01}, "137438953472", False),
        ({"printed": "1.37e11", "digits": 3, "tolerance": 1e9}, "1.5E+11", False),
        ({"printed": "12"}, "1.37439E+11", False),
    ],
)
def test_a_long_number_that_a_spreadsheet_shortened_waits(fields, typed, waits):
    part = Part(label="a", kind="number", points=1, ask="", answer=0, **fields)
    assert spreadsheet_doubt(typed, part, False) == ("shortened" if waits else "")


def test_answers_to_other_papers_get_a_warning():
    others, _ = marked(*([student.id, "2 4; 6 10", "22"] for student in STUDENTS))
    assert "only 0 of 6 answers" in poor_fit(others)[0].text
    weak, _ = marked(["00417", KEY["A"][0], "1"], ["00418", "5 6; 8 9", "1"], ["00522", "x", "1"])
    assert poor_fit(weak) == []


@pytest.mark.parametrize(("text", "points"), [("3", 3), ("0,5", 0.5), ("3E+00", 3), ("5e-01", 0.5)])
def test_points_are_read_as_spreadsheets_write_them(text, points):
    assert read_points(text, "row 2", 4) == points


@pytest.mark.parametrize(
    ("text", "why"),
    [("50%", "percentage"), ("2-Jan", "spreadsheet"), ("#REF!", "spreadsheet"), ("5", "0 to 4")],
)
def test_what_cannot_be_points_gets_its_reason(text, why):
    with pytest.raises(QuizgenError, match=f"row 2: .*{why}"):
        read_points(text, "row 2", 4)


def test_a_parts_name_is_read_as_spreadsheets_write_it():
    assert list(map(part_named, ["3.0", "10", "Q1 (a)", "1B"])) == ["3", "10", "1a", "1b"]


def test_shares_add_up_and_stay_within_their_parts():
    assert shared_out(1, {"a": 1, "b": 2, "c": 3}) == {"a": 0.17, "b": 0.33, "c": 0.5}
    assert shared_out(0.25, {"a": 0.125, "b": 0.125}) == {"a": 0.125, "b": 0.125}


def test_a_canvas_gradebook_with_split_names_gets_its_columns_back():
    header = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section"
    rows = "Points Possible,,,,,\nLee,Ann,9100,00417,al,ML\nStudent,Test,9999,,0a1b2c3d4e,ML"
    assert graded(f"{header}\n{rows}")[1]["grades-canvas.csv"] == [
        f"{header},Week 3",
        "Points Possible,,,,,,10",
        "Lee,Ann,9100,00417,al,ML,6",
    ]


def test_canvass_class_roster_prints_the_sis_id_and_imports_by_its_own():
    header = "Student Name,Student ID,Student SIS ID,Email,Section Name"
    run, files, _ = graded(f"{header}\nAnn Lee,9100,00417,ann@example.edu,ML")
    responses = [read_responses(run, sheet("id,2", [id, "x"]), "a") for id in ("9100", "00417")]
    assert [each.rows[0].student.id for each in responses] == ["00417", "00417"]
    assert files["grades-canvas.csv"][::2] == ["Student,ID,Section,Week 3", "Ann Lee,9100,ML,6"]


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("Midterm (2026)", "Midterm 2026"),
        ("Quiz (2) (2026)", "Quiz 2 2026"),
        ("Final Grade check", "Final grade check"),
        ("Section", "Section worksheet"),
        ("Quiz (part 2)", "Quiz (part 2)"),
    ],
)
def test_canvas_gets_a_heading_that_it_imports(title, heading):
    _, files, notes = graded(GRADEBOOK, title)
    assert files["grades-canvas.csv"][0].endswith(f"Section,{heading}")
    assert (heading in notes) == (title != heading)


def test_the_teacher_is_told_the_maximum_for_moodle():
    _, _, notes = graded("name,email\nAnn Lee,ann@example.edu", scores=[(8, 7)])
    assert "a maximum grade of 7" in notes
    assert "bonus points down to 7" in notes


def test_papers_with_different_totals_are_imported_as_percentages():
    _, files, notes = graded("id,name\n1,Ann\n2,Bo", scores=[(3, 4), (1, 3)])
    assert files["grades-moodle.csv"][1:] == ["1,75", "2,33.33"]
    assert "percentages" in notes


def test_a_student_whose_id_is_the_word_none_does_not_stop_the_marking(tmp_path):
    write_run(small_run(students=()), tmp_path)
    rows = [["None", "A", *KEY["A"]], ["s2", "Z", *KEY["A"]]]
    result = mark(tmp_path, save(tmp_path / "form.csv", "id,version,1a,1b", *rows))
    assert [(paper.student.id, paper.score) for paper in result.marks.papers] == [("None", 6)]
    assert said(result, "code") == ['Row 3 was not marked: no paper has the code or version "Z".']
