"""Make-up papers and remedial sheets."""

import csv
import shutil

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.cli import main
from quizgen.sheet.store import read_run

HEAD, WHY = "attention/one-head", "scaling/why-scale"


@pytest.fixture
def exam(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_text("id,name\n1,Ann Lee\n2,Bo Kim\n3,Cy Roe\n4,Di Fox\n")
    settings = {"questions": [HEAD, WHY], "points": 20, "roster": "class.csv", "formats": ["html"]}
    return lambda **more: quizgen.make(out="exam", solutions=False, **settings, **more).run


def answers(run, id, mistake=None):
    """The key of the student's paper, or what the mistake gives."""
    label = next(student.version for student in run.students if student.id == id)
    version = next(version for version in run.versions if version.label == label)
    row = {"id": id}
    for number, problem in enumerate(version.problems, 1):
        for part in problem.parts:
            slips = {wrong.mistake: wrong.printed for wrong in part.wrong}
            row[problem.part_name(number, part)] = slips.get(mistake, part.printed)
    return row


def mark(folder, *rows, **settings):
    with open("typed.csv", "w", newline="") as file:  # noqa: PTH123
        writer = csv.DictWriter(file, list({name: 0 for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)
    return quizgen.mark(folder, "typed.csv", **settings).marks.as_data()


@pytest.mark.parametrize("versions", [2, None])
def test_a_makeup_moves_nobody_else_and_ends_in_one_grades_file(exam, tmp_path, versions):
    first = exam(versions=versions)
    mark("exam", *(answers(first, id) for id in "134"))
    others = {id: (tmp_path / f"exam/handouts/students/{id}.html").read_bytes() for id in "134"}

    assert main(["makeup", "exam", "2"]) == 0
    run = read_run("exam")
    *old, new = run.versions
    assert [v.code for v in old] == [v.code for v in first.versions]
    assert all(new.problems[0].given != version.problems[0].given for version in old)
    moved = [
        now.id
        for now, then in zip(run.students, first.students, strict=True)
        if now.version != then.version
    ]
    assert moved == ["2"]
    pages = {id: (tmp_path / f"exam/handouts/students/{id}.html").read_bytes() for id in "1234"}
    assert new.code.encode() in pages.pop("2")
    assert pages == others

    marks = mark("exam", answers(run, "2"), add=True)
    assert [(s["id"], s["score"], s["out_of"]) for s in marks["students"]] == [
        (id, 20, 20) for id in "1234"
    ]


def test_a_makeup_changes_only_the_code_in_an_empty_row_of_the_filled_in_sheet(exam, tmp_path):
    a, b = (version.code for version in exam(versions=2).versions)
    sheet = f"id;name;code;2\r\n1;Ann Lée;{a};B\r\n2;Bo Kim;{b};\r\n4;Di Fox;{b};\r\n"
    (tmp_path / "exam/responses.csv").write_bytes(sheet.encode("cp1252"))
    made = quizgen.makeup("exam", ["1", "2"])
    wanted = sheet.replace(f"Bo Kim;{b}", f"Bo Kim;{made.run.versions[-1].code}")
    assert (tmp_path / "exam/responses.csv").read_bytes() == wanted.encode("cp1252")
    (warning,) = made.warnings
    assert "the row of 1 is not empty" in warning


def test_a_makeup_for_nobody_on_the_roster_changes_nothing(exam):
    first = exam(versions=2)
    with pytest.raises(QuizgenError, match='No student has the id "9"'):
        quizgen.makeup("exam", ["2", "9"])
    assert read_run("exam") == first


def test_remedial_sheets_test_each_students_own_mistake_and_report_the_cures(exam, tmp_path):
    first = exam(versions=2)
    with pytest.raises(QuizgenError, match="no marks yet"):
        quizgen.remedial("exam")
    slipped = answers(first, "2", "no-scale")
    blank = answers(first, "4") | {"2": "-"}
    mark("exam", answers(first, "1"), slipped, answers(first, "3", "no-scale"), blank)

    made = quizgen.remedial("exam", formats=["html"], out="cure")
    run = made.run
    assert [student.id for student in run.students] == ["2", "3", "4"]
    two, _, four = run.versions
    assert [lesson.mistake for lesson in two.lessons] == ["no-scale"]
    for problem in two.problems:
        assert "no-scale" in {wrong.mistake for part in problem.parts for wrong in part.wrong}
        assert problem.given != first.versions[1].problems[0].given
    assert sum(problem.minutes for problem in two.problems) <= 20
    assert {problem.topic for problem in four.problems} == {"scaling"}
    assert WHY not in {problem.question for problem in four.problems}
    page = (tmp_path / "cure/handouts/students/2.html").read_text("utf-8")
    assert slipped["1a"] in page
    assert "You probably" in page

    marks = mark("cure", answers(run, "2"), answers(run, "3", "no-scale"), answers(run, "4"))
    assert marks["cures"] == [
        {"mistake": "no-scale", "cured": ["2"], "again": ["3"], "unclear": []}
    ]
    assert marks["students"][2]["out_of"] == sum(problem.points for problem in four.problems)

    shutil.rmtree("exam")
    assert quizgen.remedial("cure", formats=["html"], out="more").run.students[0].id == "3"
    for job, says in (
        (lambda: quizgen.makeup("cure", "2"), "no make-up paper"),
        (lambda: quizgen.make("cure/sheet.toml"), "not from a recipe"),
        (lambda: quizgen.make(resit="cure"), "no resit"),
    ):
        with pytest.raises(QuizgenError, match=says):
            job()
