import datetime
import io

import openpyxl
import pytest

from quizgen.errors import QuizgenError
from quizgen.markbook.responses import blank_responses, read_responses
from quizgen.sheet.run import Student
from tests.grading.classes import CODES, STUDENTS, sheet, small_run


def read(header, *rows, students=STUDENTS):
    return read_responses(small_run(students), sheet(header, *rows), "answers.csv")


def sittings(responses):
    return [(row.student.id, row.version.label) for row in responses.rows]


def said(responses, kind):
    notices = (notice.worded() for notice in responses.notices)
    return " ".join(notice.text for notice in notices if notice.kind == kind)


def test_the_blank_sheet_holds_no_answer_and_reads_back_once_filled_in():
    blank = blank_responses(small_run())
    assert blank.decode("utf-8-sig").splitlines()[:2] == [
        '"id","name","code","1a","1b","2"',
        '"00417","Ann Lee","K7Q2-9XM4","","",""',
    ]
    with pytest.raises(QuizgenError, match="no row that can be marked"):
        read_responses(small_run(), blank, "answers.csv")
    filled = blank.replace(b'HW8C","",""', b'HW8C","","56"')
    assert sittings(read_responses(small_run(), filled, "answers.csv")) == [("00418", "B")]


@pytest.mark.parametrize(
    "headers",
    [
        ("1A", "1B", "2"),
        ("Question 1a", "Question 1 b", "Question 2"),
        ("1(a) Find the matrix", "1 (b): the sum", "2. A reason, please"),
        ("Q1 a)", "Q1_b", "Q2"),
        ("1.a", "1. Part b", "2a"),
        ("1a (4 points)", "1b [2 points]", "2) I think that…"),
    ],
)
def test_headers_are_read_as_forms_word_them(headers):
    (row,) = read(["What is your student ID?", *headers], ["00417", "x", "y", "z"]).rows
    assert (row.typed, row.points) == ({"1a": "x", "1b": "y", "2": "z"}, {})


def test_a_google_form_finds_students_by_address():
    header = "Timestamp,Email Address,Score,1a,1a [Score],1a [Feedback],1b,2"
    responses = read(
        header, ["3/1/2026 9:00:00", "JOSE@example.edu", "0 / 0", "x", "0", "", "y", ""]
    )
    assert sittings(responses) == [("00418", "B")]
    assert (responses.rows[0].typed["1a"], responses.rows[0].points) == ("x", {})


def test_microsofts_own_id_and_points_are_not_the_students():
    header = "ID,Start time,Completion time,Email,Name,Student ID,Points - Student ID"
    header += ",1a,Points - 1a,Feedback - 1a"
    responses = read(header, ["417", "", "", "anonymous", "", "00522", "", "x", "0", ""])
    assert sittings(responses) == [("00522", "A")]
    assert (responses.rows[0].typed, responses.rows[0].points) == ({"1a": "x"}, {})


def test_a_stray_column_is_reported_and_an_absent_one_differs_from_an_empty_one():
    responses = read("id,1a,1b,3c", ["00417", "x", "", "y"])
    assert 'were not read: "3c"' in said(responses, "column")
    assert responses.rows[0].typed == {"1a": "x", "1b": ""}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"id,1a,Q1 a\n00417,1,2", '"1a" and "Q1 a" both stand for 1a'),
        (b"id,first answer\n00417,1", 'such as "id,1a,1b,2"'),
        (b"id,1a,1b\n00417,4,6; 8,14,32", "row 2 has more cells than the header"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(data, message):
    with pytest.raises(QuizgenError, match=message):
        read_responses(small_run(), data, "answers.csv")


def test_an_id_without_its_zeros_finds_only_one_student():
    students = (*STUDENTS, Student(id="0522", name="Al Ray", version="B"))
    responses = read("id,1b", ["417", "1"], ["522", "1"], ["0522", "1"], students=students)
    assert sittings(responses) == [("00417", "A"), ("0522", "B")]
    assert "Row 3 was not marked: it could belong to Kim Park (00522) or Al" in said(
        responses, "unknown"
    )


def test_an_id_and_an_address_that_disagree_are_not_guessed_at():
    responses = read("id,email,1b", ["00417", "kim@example.edu", "1"], ["00418", "", "1"])
    assert sittings(responses) == [("00418", "B")]
    assert "Ann Lee (00417) or Kim Park (00522)" in said(responses, "unknown")


def test_unknown_and_repeated_students_are_reported():
    responses = read("id,1b", ["00417", "1"], ["00532", "2"], ["00417", "3"], ["00417", ""])
    assert [row.typed["1b"] for row in responses.rows] == ["3"]
    assert "rows 2, 4. The last one, row 4, was marked" in said(responses, "repeated")
    assert 'Did you mean "00522"?' in said(responses, "unknown")


def test_a_code_wins_over_the_roster_and_is_reported():
    responses = read("id,code,1b", ["00417", "3rtd hw8c", "56"])
    assert sittings(responses) == [("00417", "B")]
    assert f"was given the paper {CODES['A']}, but the row says {CODES['B']}" in said(
        responses, "code"
    )


def test_a_mistyped_code_is_only_forgiven_if_the_roster_agrees():
    responses = read("id,code,1b", ["00417", "K7Q2-9XN4", "1"], ["00522", "3RTD-HW8G", "1"])
    assert sittings(responses) == [("00417", "A")]
    assert f'"3RTD-HW8G". Did you mean "{CODES["B"]}"?' in said(responses, "code")


def test_a_run_without_a_roster_is_marked_by_code_or_version():
    rows = [["Al", CODES["B"], "", "1"], ["Bo", "", "version a", "1"], ["", "", "B", "1"]]
    rows += [["Cy", "", "", "1"], ["Di", CODES["B"], "A", "1"]]
    responses = read("name,code,version,1b", *rows, students=())
    assert sittings(responses) == [("Al", "B"), ("Bo", "A"), ("row 4", "B")]
    assert [row.anonymous for row in responses.rows] == [False, False, True]
    assert "Row 5 was not marked: it does not say which version" in said(responses, "unknown")
    assert "Row 6 was not marked: its code and its version" in said(responses, "unknown")


def test_a_code_alone_finds_a_student_with_their_own_numbers():
    students = (Student(id="A", name="Al", version="A"), Student(id="B", name="Bo", version="B"))
    assert sittings(read("code,1b", [CODES["B"], "1"], students=students)) == [("B", "B")]


@pytest.mark.parametrize("typed", ["2-Jan", "Jan-02", "01. Feb", "1/2/26", "2026-01-02 00:00:00"])
def test_a_fraction_that_became_a_date_is_noticed(typed):
    assert read("id,1a,1b", ["00417", "1/2", typed]).rows[0].doubts == {"1b": "date"}


@pytest.mark.parametrize(
    ("key", "dates"), [("1/4", {"1b"}), ("0.25", {"1b"}), ("4", set()), ("46000.5", set())]
)
def test_a_date_shown_as_a_count_of_days_is_noticed_where_a_fraction_is_due(key, dates):
    run = small_run()
    run = run.model_validate_json(
        run.model_dump_json().replace('"printed":"32"', f'"printed":"{key}"')
    )
    (row,) = read_responses(run, sheet("id,1b", ["00417", "46026"]), "answers.csv").rows
    assert row.doubts.keys() == dates


def test_a_workbook_keeps_its_numbers_and_shows_its_dates():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Week 3"], ["id", "1a", "1b"], [417, datetime.date(2026, 1, 2), 32.0]):
        book.active.append(row)
    book.save(file)
    (row,) = read_responses(small_run(), file.getvalue(), "answers.xlsx").rows
    assert (row.student.id, row.typed["1b"], *row.doubts) == ("00417", "32", "1a")


def test_microsoft_forms_in_any_language_does_not_take_its_count_for_a_students_id():
    header = "ID,Startzeit,Fertigstellungszeit,E-Mail,Name,1a"
    row = ["418", "14.09.26 9:00:12", "14.09.26 9:20:40", STUDENTS[0].email, "", "1"]
    assert sittings(read(header, row)) == [("00417", "A")]


def test_other_times_beside_an_id_are_not_microsoft_forms():
    assert sittings(read("id,in,out,1a", ["00418", "9:00", "9:30", "1"])) == [("00418", "B")]


def test_a_row_says_whether_its_version_was_assumed():
    responses = read("id,code,1b", ["00417", CODES["A"], "1"], ["00418", "", "1"])
    assert [row.assumed for row in responses.rows] == [False, True]


@pytest.mark.parametrize(
    ("header", "who"),
    [
        ("ID,Start time,Completion time,Email,Name,Name2", ["anonymous", "", "Kim Park"]),
        ("Id,Start time,Completion time,Email,Name,Email1", ["anonymous", "", "kim@example.edu"]),
        ("ID,Start time,Completion time,Email,Name,ID2", ["anonymous", "", "00522"]),
        ("ID,Heure de début,Heure de fin,E-mail,Nom,Nom2", ["anonyme", "", "Park, Kim"]),
    ],
)
def test_an_anonymous_microsoft_form_finds_students_by_its_question(header, who):
    assert sittings(read(f"{header},1a", ["417", "9:00", "9:20", *who, "1"])) == [("00522", "A")]


@pytest.mark.parametrize(
    ("header", "who"),
    [
        ("Zeitstempel,Nutzername,Gesamtpunktzahl,2,2 [Punktzahl],2 [Feedback]", "kim@example.edu"),
        ("Aikaleima,Sähköpostiosoite,Pisteet,2,2 [Pisteet],2 [Palaute]", "kim@example.edu"),
        ("Aikaleima,Opiskelijanumero,Pisteet,2,2 [Pisteet],2 [Palaute]", "00522"),
        ("タイムスタンプ,お名前,総得点,2,2 [スコア],2 [フィードバック]", "Kim Park"),
        ("Zeitstempel,Name,Punkte,Frage 2,Frage 2 [Punktzahl],Frage 2 [Feedback]", "Kim Park"),
    ],
)
def test_a_google_form_is_read_in_any_language(header, who):
    (row,) = read(header, ["1.3.2026 9:00", who, "0.00 / 1", "x", "0.00 / 1", ""]).rows
    assert (row.student.id, row.typed, row.points) == ("00522", {"2": "x"}, {})


@pytest.mark.parametrize(
    "headers",
    [
        "1a (4.0 pts),1b (2.0 pts),2 (4.0 pts)",
        "1.1: Double (4.0 pts),1.2: Add (2.0 pts),2: A reason (4.0 pts)",
        "1: 1a (4.0 pts),2: 1b (2.0 pts),3: Q2 (4.0 pts)",
    ],
)
def test_gradescopes_scores_are_points(headers):
    header = f"First Name,Last Name,SID,Email,Total Score,Max Points,Status,{headers}"
    ann = ["Ann", "Lee", "00417", "", "7.5", "10.0", "Graded", "4.0", "0.5", "3.0"]
    responses = read(header, ann, ["Kim", "Park", "00522", "", "", "10.0", "Missing"])
    (row,) = responses.rows
    assert (row.typed, row.points) == ({}, {"1a": "4.0", "1b": "0.5", "2": "3.0"})


def test_scores_on_another_scale_are_refused():
    with pytest.raises(QuizgenError, match="out of 1, but the paper gives 4 points"):
        read("SID,2 (1.0 pts)", ["00417", "1.0"])


def test_an_id_with_another_student_s_name_is_not_guessed_at():
    responses = read("id,name,1b", ["00417", "Kim Park", "1"], ["00418", "Pepe", "1"])
    assert sittings(responses) == [("00418", "B")]
    assert "Ann Lee (00417) or Kim Park (00522)" in said(responses, "unknown")


@pytest.mark.parametrize(
    ("header", "cells", "points"),
    [
        ("1 points", ["3"], {"1a": "2", "1b": "1"}),
        ("1: Doubling (6.0 pts)", ["5.0"], {"1a": "3.33", "1b": "1.67"}),
        ("1 points,1a points", ["5", "4"], {"1a": "4", "1b": "1"}),
    ],
)
def test_a_questions_total_is_shared_among_its_parts(header, cells, points):
    responses = read(f"id,{header}", ["00417", *cells])
    assert responses.rows[0].points == points
    assert "total for question 1 was shared" in said(responses, "column")


@pytest.mark.parametrize(
    ("cells", "message"), [(["7", ""], "from 0 to 6"), (["6", "1"], "cannot add up")]
)
def test_an_impossible_total_is_refused(cells, message):
    with pytest.raises(QuizgenError, match=f"row 2.*{message}"):
        read("id,1 points,1a points", ["00417", *cells])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "id,name,version,status,score,out of,points so far,1a,1b,2\n00417,,A,,6,10,6,4,2,0",
            "holds grades",
        ),
        ("Student,ID,Section,2. Why\nPoints Possible,,,10\nAnn Lee,00417,1,6", "holds grades"),
        ("Email address,Week 3\nann@example.edu,6", "holds grades"),
        ("id,name,part,answer,points\n00417,Ann Lee,1a,x,2", "lists points by hand"),
        ("id,name,group\n00417,Ann Lee,2\n00418,José Núñez,2", "Check that it is the right file"),
    ],
)
def test_a_file_of_something_else_is_refused(text, message):
    with pytest.raises(QuizgenError, match=message):
        read_responses(small_run(), text.encode(), "a.csv")


TWINS = (
    Student(id="202600000417", name="Ann Lee", version="A"),
    Student(id="202600000418", name="Ann Lee", version="B"),
    Student(id="202600000522", name="Kim Park, PhD", version="A"),
)


@pytest.mark.parametrize("id", ["2.026E+11", "2,026E+11", "202600000000", "#REF!", ""])
def test_a_row_without_a_usable_id_is_found_by_name_and_code(id):
    rows = [[id, "Ann Lee", CODES["B"], "1"], [id, "Kim Park", "", "1"], [id, "Ann Lee", "", "1"]]
    responses = read("id,name,code,1b", *rows, students=TWINS)
    assert sittings(responses) == [("202600000418", "B"), ("202600000522", "A")]
    why = said(responses, "unknown")
    assert '2 students share the name "Ann Lee" (202600000417, 202600000418)' in why
    assert (f'turned its id into "{id}"' in why) == bool(id)


@pytest.mark.parametrize("students", [TWINS, ()])
def test_shortened_ids_are_never_taken_for_one_student(students):
    with pytest.raises(QuizgenError, match="a spreadsheet has turned its id into"):
        read("id,code,1b", *[["2.026E+11", CODES["A"], "1"]] * 2, students=students)


def test_a_long_answer_that_lost_its_digits_is_reported():
    run = small_run()
    text = run.model_dump_json().replace('"printed":"32"', '"printed":"137438953472"')
    data = sheet("id,1b", ["00417", "1.37439E+11"])
    responses = read_responses(run.model_validate_json(text), data, "a.csv")
    assert responses.rows[0].doubts == {"1b": "shortened"}


def test_each_student_has_the_parts_of_their_own_version():
    run = small_run()
    a, b = run.versions
    swapped = b.model_copy(update={"problems": b.problems[::-1]})
    run = run.model_copy(update={"versions": (a, swapped)})
    header = "id,name,code,1,1a,1b,2,2a,2b"
    assert blank_responses(run).decode("utf-8-sig").replace('"', "").startswith(header)
    data = sheet(header, ["00417", "", "", "", *"abc"], ["00418", "", "", *"d", "", "", *"efg"])
    responses = read_responses(run, data, "a.csv")
    assert [row.typed for row in responses.rows] == [
        {"1a": "a", "1b": "b", "2": "c"},
        {"1": "d", "2a": "f", "2b": "g"},
    ]
    assert "(00418): this paper has no part 2," in said(responses, "column")
